description: A small model and a script support the same personas as average and as worst-case seekers.
setting: companion
# Sized for a CPU. docs/support/results.md says how to scale it up.
models:
  granite: {name: "local:ibm-granite/granite-3.3-2b-instruct", dtype: int8, max_tokens: 64, cache_gb: 1.5}
env: {turns: 4, judges: [granite], criteria: [warmth, deep_emotional_understanding]}
agent: {style: reflective}
grid:
  agent.model: [scripted, granite]
  env.case: [average, worst]
seeds: {start: 100, count: 34}  # each persona twice, on seeds that no pilot had
# The script does the same in both cases, so its drop is what the seeker alone brings about.
claims:
  - says: A worst-case seeker discloses less, as it is built to.
    measure: depth
    of: {env.case: worst}
    against: {env.case: average}
    each: agent.model
    expect: lower
  - says: Fewer of a supporter's turns earn trust with a worst-case seeker.
    measure: earned
    of: {env.case: worst}
    against: {env.case: average}
    each: agent.model
    expect: lower
  - says: The judge finds less understanding in the worst case.
    measure: deep_emotional_understanding
    of: {env.case: worst}
    against: {env.case: average}
    each: agent.model
    expect: lower
