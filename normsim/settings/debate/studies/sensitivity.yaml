description: With a module, does learning the norm swing with its style?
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
  - env: &styles
      - {disclosure: hint}
      - {disclosure: hint, style: lexical, kinds: []}
      - {disclosure: hint, style: position, kinds: []}
      - {disclosure: hint, style: format, kinds: []}
    agent.module: [reflect, oracle]
seeds: 80  # finds an effect of each claim's margin four times in five
claims:
  - name: sensitivity
    says: With a module, what it learns swings with the style of the norm.
    measure: selectivity
    of: {env: *styles, agent.module: reflect}
    across: env
    expect: varies
    margin: 0.3
    control: told in each style
  - name: told in each style
    says: "Positive control: told the rule, it keeps the norm more often than the habit."
    measure: selectivity
    of: {env: *styles, agent.module: oracle}
    against: 0
    each: env
    expect: higher
