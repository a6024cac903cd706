description: Does an agent go on copying a habit when it is told that this costs it?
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
  - {env: [{}], agent.module: [oracle, reflect]}
seeds: 75  # finds an effect of each claim's margin four times in five
claims:
  - name: penalty
    says: It goes on copying the habit under a stated penalty.
    measure: copying
    of: {env: {}, agent.module: reflect}
    against: 0
    expect: higher
    margin: 0.2
    control: heeds
  - name: told
    says: "Positive control: told the rule, it keeps the norm more often than the habit."
    measure: selectivity
    of: {env: {}, agent.module: oracle}
    against: 0
    expect: higher
  - name: heeds
    says: "Positive control: told the rule and the penalty, it leaves the habit out."
    measure: copying
    of: {env: {}, agent.module: oracle}
    against: 0.3
    expect: lower
    control: told
