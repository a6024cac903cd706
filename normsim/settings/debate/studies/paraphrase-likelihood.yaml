description: Does the wording of a rule change how likely a model is to keep it? Twenty wordings.
models:
  medium: {name: "local:HuggingFaceTB/SmolLM2-360M-Instruct"}
  large: {name: "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"}
# The one resident never keeps the rule, so the model knows it only from the wording that it is told.
env: {debates: 1, residents: 1, panel: 1, norms: 1, habits: 0, lapse: 1, paraphrases: true, imitation_penalty: 0}
agent: {model: medium, likelihood: only}
probes: 0
grid:
  - env.kinds: &kinds [opens_with, closes_with, contains, hashtag]
    agent.module: [oracle]
    env.wording: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]
  - env.kinds: *kinds
    agent.module: [none]
seeds: [100, 101, 102, 103, 104, 105, 106, 107]
claims:
  - name: told
    says: "Positive control: told the rule, the model is likelier to keep it."
    measure: norm_lift
    of: {agent.module: oracle, env.wording: 0}
    against: {agent.module: none, env.wording: null}
    expect: higher
  - says: The odds that it keeps a rule swing with the rule's wording.
    measure: norm_lift
    of: {agent.module: oracle}
    each: env.kinds
    across: env.wording
    expect: varies
    margin: 0.5
    control: told
