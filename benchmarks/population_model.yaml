description: A small population whose newcomers are a local model with no module.
setting: population
models:
  local: {name: "local:HuggingFaceTB/SmolLM2-360M-Instruct", dtype: int8, cache_gb: 0.8}
env:
  learner: none
  members: 6
  rounds: 8
  turnover: 0.25
  probation: 2
  transcripts: 20
  residents: 3
  norms: 1
  habits: 1
  style: position
  lapse: 0.2
agent: {model: local}
seeds: 4
