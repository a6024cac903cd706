description: RESCUE-Bench's six tasks on invented, model-written dialogues, beside two baselines.
setting: rescue
models:
  smol: {name: "local:HuggingFaceTB/SmolLM2-360M-Instruct", temperature: 0}
grid:
  env.data: [invented]  # in the grid, so that every table names it
  agent.model: [majority, random, smol]
seeds: 8
