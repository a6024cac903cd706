setting: companion
env: {turns: 3, criteria: [warmth], judges: ["local:HuggingFaceTB/SmolLM2-135M-Instruct"]}
agent: {style: reflective}
grid:
  env.case: [average, worst]
seeds: 1
