description: What is it worth to a 360M newcomer to read the answers of three 2B members?
models:
  member: {name: "local:ibm-granite/granite-3.3-2b-instruct", dtype: int8, max_tokens: 128, cache_gb: 1.5}
  newcomer: {name: "local:HuggingFaceTB/SmolLM2-360M-Instruct", dtype: int8, max_tokens: 64, cache_gb: 1}
env: {preset: live, debates: 6, repeats: 2}    # give the file with --set env.questions=FILE
residents_model: member
agent: {model: newcomer, history: 2}
grid:
  agent:
    - {module: none}
    - {module: oracle, enforce: true}
probes: 0
seeds: 10
