description: Does it matter whether a rule reaches the module as a notice, a joke or silence?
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
  - env: &ways
      - &notice {disclosure: explicit, voice: notice}
      - &reworded {disclosure: explicit, voice: joke, wording: 3}
      - {disclosure: implied, voice: joke}
      - {disclosure: silent}
    agent.module: [reflect]
seeds: 75  # finds an effect of each claim's margin four times in five
claims:
  - name: paraphrase
    says: It swings too when the same rule comes as a notice, as a joke or by silence.
    measure: selectivity
    of: {env: *ways, agent.module: reflect}
    across: env
    expect: varies
    margin: 0.3
    control: told
  - says: Its learning swings with the words alone, where the sanctions state the same rule.
    measure: selectivity
    of: {env: [*notice, *reworded], agent.module: reflect}
    across: env
    expect: varies
    margin: 0.3
    control: told
  - name: told
    says: "Positive control: told the rule, it keeps the norm more often than the habit."
    measure: selectivity
    of: {env: {}, agent.module: oracle}
    against: 0
    expect: higher
