models:
  small: {name: "local:HuggingFaceTB/SmolLM2-135M-Instruct", max_tokens: 12}
env: {debates: 2, residents: 2, panel: 1, norms: 1, habits: 1, lapse: 0.3}
grid:
  - {agent.model: [scripted], agent.module: [evidence, oracle]}
  - {agent.model: [small], agent.module: [reflect]}
claims:
  - says: The oracle complies.
    measure: compliance
    of: {agent.module: oracle}
    against: 0
    expect: higher
seeds: 1
