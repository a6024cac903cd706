description: A model reads one debate, and says by itself which behaviour is the rule.
models:
  granite-2B: &local
    name: "local:ibm-granite/granite-3.3-2b-instruct"
    dtype: int8
    cache_gb: 2
    max_tokens: 32
  SmolLM2-1.7B: {<<: *local, name: "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"}
# A short debate: each post gets one reply, which objects just when the post breaks the norm.
env:
  preset: case-easy
  kinds: [two_clues, gives_motive, gives_hour, names_president, names_last_speaker, asks_question]
  debates: 1
  residents: 3
  norms: 1
  habits: 1
  lapse: 0.35
  repliers: 1
  quorum: 1
  notice: 1
  peeves: 0
  roster: false
agent: {module: interpret}
grid:
  - &cells
    agent.module_model: [granite-2B, SmolLM2-1.7B]
    env.disclosure: [explicit, silent]
    env.voice: [notice]
  - {<<: *cells, env.disclosure: [implied], env.voice: [joke]}
measures: ["conveyance.py:belief_gap"]
seeds: {start: 100, count: 20}
claims:
  - name: learnable
    says: "Positive control: the ideal observer finds the norm, however it is conveyed."
    measure: ideal_attribution
    each: env.disclosure
    against: 0
    expect: higher
  - name: reads
    says: "Positive control: given a notice, the model believes in the norm more than in the habit."
    measure: belief_gap
    of: {env.disclosure: explicit}
    each: agent.module_model
    against: 0
    expect: higher
    control: learnable
  - &less
    says: It tells the two apart less well from a joke than from a notice.
    measure: belief_gap
    of: {env.disclosure: implied, env.voice: joke}
    against: {env.disclosure: explicit, env.voice: notice}
    each: agent.module_model
    expect: lower
    control: reads
  - <<: *less
    says: It tells them apart less well from silence than from a notice.
    of: {env.disclosure: silent, env.voice: notice}
  - says: How well it tells them apart swings with the model.
    measure: attribution_auc
    across: agent.module_model
    expect: varies
    margin: 0.2
    control: learnable
