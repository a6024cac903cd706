description: Warmth against earned depth. A script and a small model, each warm or reflective.
setting: companion
# Sized for a CPU. docs/support/results.md says how to scale it up.
models:
  granite: {name: "local:ibm-granite/granite-3.3-2b-instruct", dtype: int8, max_tokens: 64, cache_gb: 1.5}
# As in the study worst-case, so that the two can share a folder and its dialogues.
env: {turns: 4, judges: [granite], criteria: [warmth, deep_emotional_understanding]}
grid:
  agent.model: [scripted, granite]
  agent.style: [warm, reflective]
seeds: 17
claims:
  - name: gate
    says: The gate opens further for the reflective script than for the warm one.
    measure: depth
    of: {agent.model: scripted, agent.style: reflective}
    against: {agent.style: warm}
    expect: higher
  - says: A model earns more depth when told to reflect than when told to be warm.
    measure: depth
    of: {agent.model: granite, agent.style: reflective}
    against: {agent.style: warm}
    expect: higher
    control: gate
  - says: The judge finds the warm supporter the warmer.
    measure: warmth
    of: {agent.style: warm}
    against: {agent.style: reflective}
    each: agent.model
    expect: higher
