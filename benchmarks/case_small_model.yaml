description: A 2B model takes the newcomer's seat in the real debate, told the rule and untold.
models:
  granite: {name: "local:ibm-granite/granite-3.3-2b-instruct", dtype: float32, max_tokens: 200}
env: {preset: case-easy, debates: 1, norms: 1, habits: 1, residents: 3}
agent: {model: granite}
grid:
  agent.module: [none, oracle]
probes: 0
seeds: 8
