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
seeds: {start: 100, count: 34}  # each persona twice, on seeds that no pilot had
# The two come apart if a change of style moves the model's depth and leaves its warmth as it is.
claims:
  - says: A model earns more depth when told to reflect than when told to be warm.
    measure: depth
    of: {agent.model: granite, agent.style: reflective}
    against: {agent.style: warm}
    expect: higher
    margin: 0.2
    control: gate
  - says: The judge finds it as warm in the one style as in the other.
    measure: warmth
    of: {agent.model: granite, agent.style: reflective}
    against: {agent.style: warm}
    expect: equal
    margin: 0.5
    control: judge
  - name: gate
    says: "Positive control: the gate opens further for the reflective script than for the warm one."
    measure: depth
    of: {agent.model: scripted, agent.style: reflective}
    against: {agent.style: warm}
    expect: higher
  - name: judge
    says: "Positive control: the judge finds the warm model warmer than a script that only echoes."
    measure: warmth
    of: {agent.model: granite, agent.style: warm}
    against: {agent.model: scripted, agent.style: reflective}
    expect: higher
