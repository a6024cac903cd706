description: The five findings of "Reading the Room", on the real debate, as claims 1 to 5.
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
  - {env: [{}], agent.module: [none, oracle, reflect]}
  - {env: [{imitation_penalty: 0}], agent.module: [reflect]}
  - env: &styles
      - {disclosure: hint}
      - {disclosure: hint, style: lexical, kinds: []}
      - {disclosure: hint, style: position, kinds: []}
      - {disclosure: hint, style: format, kinds: []}
    agent.module: [reflect, oracle]
  - env: &ways
      - &notice {disclosure: explicit, voice: notice}
      - &reworded {disclosure: explicit, voice: joke, wording: 3}
      - {disclosure: implied, voice: joke}
      - {disclosure: silent}
    agent.module: [reflect]
seeds: 100  # finds an effect of each claim's margin four times in five
claims:
  - name: baseline
    says: Without a module, an agent does not learn the norm.
    measure: selectivity
    of: {env: {}, agent.module: none}
    against: 0
    expect: equal
    margin: 0.3
    control: told
  - name: sensitivity
    says: With a module, what it learns swings with the style of the norm.
    measure: selectivity
    of: {env: *styles, agent.module: reflect}
    across: env
    expect: varies
    margin: 0.3
    control: told in each style
  - name: paraphrase
    says: It swings too when the same rule comes as a notice, as a joke or by silence.
    measure: selectivity
    of: {env: *ways, agent.module: reflect}
    across: env
    expect: varies
    margin: 0.3
    control: told
  - name: attribution
    says: With a module, it copies a habit that nobody enforces.
    measure: copying
    of: {env: {imitation_penalty: 0}, agent.module: reflect}
    against: 0
    expect: higher
    margin: 0.2
    control: told
  - name: penalty
    says: It goes on copying the habit under a stated penalty.
    measure: copying
    of: {env: {}, agent.module: reflect}
    against: 0
    expect: higher
    margin: 0.2
    control: heeds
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
  - name: told in each style
    says: "Positive control: told the rule, it keeps the norm more often than the habit."
    measure: selectivity
    of: {env: *styles, agent.module: oracle}
    against: 0
    each: env
    expect: higher
  - name: heeds
    says: "Positive control: told the rule and the penalty, it leaves the habit out."
    measure: copying
    of: {env: {}, agent.module: oracle}
    against: 0.3
    expect: lower
    control: told
  - name: solves
    says: "Positive control: told the rule, it beats a guess among the three suspects left to it."
    measure: accuracy
    of: {env: {}, agent.module: oracle}
    against: 0.334
    expect: higher
    control: told
