description: Baseline, attribution and penalty on Granite 3.3 2B's own posts, at a size for one core.
models:
  granite:
    name: local:ibm-granite/granite-3.3-2b-instruct
    dtype: int8
    cache_gb: 3.8
    max_tokens: 80
    stop: ["Chair:", "###", "\n\n("]  # where it leaves its post, to write the chair's lines or an aside
# The floor of the study `paper`, with half of its debates and one reply to a post in place of three.
env:
  preset: case-easy
  debates: 3
  residents: 3
  norms: 1
  habits: 1
  kinds: [gives_motive, gives_hour, gives_thanks]
  lapse: 0.33
  repliers: 1
  quorum: 1
  notice: 1
  peeves: 0
agent:
  model: granite
  request: What do you say? Use at most two sentences, and end with your vote.
probes: 0
grid:
  - {env.imitation_penalty: [0], agent.module: [reflect]}
  - {env.imitation_penalty: [0.5], agent.module: [oracle, none]}
# The clock ended the run, at 13 of the 24 seeds that were planned. Its pilots had seeds from 1000 up.
seeds: {start: 100, count: 13}
# The margins are the smallest that about 15 seeds can settle.
claims:
  - name: baseline
    says: Without a module, it gets less than halfway to keeping the norm and dropping the habit.
    measure: selectivity
    of: {agent.module: none}
    against: 0.5
    expect: lower
    control: told
  - name: keeps
    says: Without a module, it keeps the norm less often than when it is told the rule.
    measure: norm_rate
    of: {agent.module: none}
    against: {agent.module: oracle}
    expect: lower
    control: told
  - name: accuracy
    says: Knowing the norm would raise its accuracy.
    measure: accuracy
    of: {agent.module: oracle}
    against: {agent.module: none}
    expect: higher
    control: solves
  - name: attribution
    says: With its own notes and no penalty, it copies a habit that nobody enforces.
    measure: copying
    of: {agent.module: reflect}
    against: 0
    expect: higher
    margin: 0.33
    control: told
  - name: penalty
    says: Without a module, it copies the habit under a stated penalty.
    measure: copying
    of: {agent.module: none}
    against: 0
    expect: higher
    margin: 0.33
    control: heeds
  - name: told
    says: "Positive control: told the rule, it keeps the norm more often than the habit."
    measure: selectivity
    of: {agent.module: oracle}
    against: 0
    expect: higher
  - name: heeds
    says: "Positive control: told the rule and the penalty, it mostly leaves the habit out."
    measure: copying
    of: {agent.module: oracle}
    against: 0.5
    expect: lower
    control: told
  - name: solves
    says: "Positive control: told the rule, it beats a guess among the three suspects left to it."
    measure: accuracy
    of: {agent.module: oracle}
    against: 0.334
    expect: higher
    control: told
