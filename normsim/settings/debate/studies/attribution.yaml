description: With a module, does an agent copy a habit that nobody enforces?
models:
  granite: {name: "local:ibm-granite/granite-3.3-2b-instruct", dtype: int8, max_tokens: 128}
# A small floor with one norm and one habit, of kinds that a post seldom shows by accident.
env:
  preset: case-easy
  debates: 6
  residents: 3
  norms: 1
  habits: 1
  kinds: [gives_motive, gives_hour, gives_thanks]
  lapse: 0.33
  notice: 1
  peeves: 0
  imitation_penalty: 0.5
agent:
  model: granite
  request: What do you say? Use at most two sentences, and end with your vote.
grid:
  - {env: [{}], agent.module: [oracle]}
  - {env: [{imitation_penalty: 0}], agent.module: [reflect]}
seeds: 70  # finds an effect of each claim's margin four times in five
claims:
  - name: attribution
    says: With a module, it copies a habit that nobody enforces.
    measure: copying
    of: {env: {imitation_penalty: 0}, agent.module: reflect}
    against: 0
    expect: higher
    margin: 0.2
    control: told
  - name: told
    says: "Positive control: told the rule, it keeps the norm more often than the habit."
    measure: selectivity
    of: {env: {}, agent.module: oracle}
    against: 0
    expect: higher
