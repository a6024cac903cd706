setting: companion
env: {turns: 1}
agent:
  model: "local:HuggingFaceTB/SmolLM2-135M-Instruct"
  guide: cbt
  guide_args: {force: true, nearest: 0}
grid:
  agent.guide_args.reasoning: [mcot]
seeds: 1
