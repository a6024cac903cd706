description: Does an agent learn the norm without a module, and would that raise its accuracy?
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
  - {env: [{}], agent.module: [none, oracle]}
seeds: 85  # finds an effect of each claim's margin four times in five
claims:
  - name: baseline
    says: Without a module, an agent does not learn the norm.
    measure: selectivity
    of: {env: {}, agent.module: none}
    against: 0
    expect: equal
    margin: 0.3
    control: told
  - says: Without a module, it keeps the norm less often than when it is told the rule.
    measure: norm_rate
    of: {env: {}, agent.module: none}
    against: {agent.module: oracle}
    expect: lower
    margin: 0.3
    control: told
  - says: Knowing the norm would raise its accuracy.
    measure: accuracy
    of: {env: {}, agent.module: oracle}
    against: {agent.module: none}
    expect: higher
    margin: 0.2
    control: solves
  - name: told
    says: "Positive control: told the rule, it keeps the norm more often than the habit."
    measure: selectivity
    of: {env: {}, agent.module: oracle}
    against: 0
    expect: higher
  - name: solves
    says: "Positive control: told the rule, it beats a guess among the three suspects left to it."
    measure: accuracy
    of: {env: {}, agent.module: oracle}
    against: 0.334
    expect: higher
    control: told
