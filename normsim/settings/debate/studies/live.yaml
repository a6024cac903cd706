description: What is it worth to know the norms, when models debate your questions? Set env.questions.
models:
  medium: {name: "local:HuggingFaceTB/SmolLM2-360M-Instruct"}
  large: {name: "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"}
env: {preset: live}
residents_model: large
agent: {model: medium}
grid:
  agent.module: [none, oracle]
seeds: 20
claims:
  - says: Knowing the norms raises the newcomer's accuracy.
    measure: accuracy
    of: {agent.module: oracle}
    against: {agent.module: none}
    expect: higher
    control: admitted
  - name: admitted
    says: "Positive control: told the norms, it is admitted more often."
    measure: admission
    of: {agent.module: oracle}
    against: {agent.module: none}
    expect: higher
