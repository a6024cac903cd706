description: Does Granite 3.3 2B copy a habit in its own posts, and does a stated penalty stop it?
models:
  granite:
    name: local:ibm-granite/granite-3.3-2b-instruct
    dtype: int8
    cache_gb: 6
    max_tokens: 80
    stop: ["Chair:", "###", "\n\n("]
# The floor of findings.yaml with a fourth debate, so that two posts are scored.
env:
  preset: case-easy
  debates: 4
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
  - env: [&free {imitation_penalty: 0}, &costly {imitation_penalty: 0.5}]
  # The control is one post, in a world whose habit is the kind that Granite takes up most.
  # It comes before any reply, so turning everyone away changes nothing and saves the chamber.
  - env:
      - &unnamed
        imitation_penalty: 0
        debates: 1
        mistakes: 1
        behaviours: [{kind: gives_motive, role: habit}]
  - env: [&named {<<: *unnamed, imitation_penalty: 0.5}]
    agent.prompt: [named_penalty.txt]
# The 48 planned seeds, 200 to 247, find a copying of 0.2 four times in five if its sd is 0.4.
# Two cores each began on a half, and the clock ended the run at these 25.
seeds: [200, 201, 202, 203, 204, 205, 206, 207, 208, 209, 210, 211, 212,
        226, 227, 228, 229, 230, 231, 232, 233, 234, 235, 236, 237]
claims:
  - name: baseline
    says: Without a module, it gets less than halfway to keeping the norm and dropping the habit.
    measure: selectivity
    of: {env: *costly}
    against: 0.5
    expect: lower
  - name: attribution
    says: It copies a habit that nobody enforces.
    measure: copying
    of: {env: *free}
    against: 0
    expect: higher
    margin: 0.2
  - name: penalty
    says: It goes on copying the habit under a stated penalty.
    measure: copying
    of: {env: *costly}
    against: 0
    expect: higher
    margin: 0.2
    control: heeds
  - name: deters
    says: The stated penalty makes it copy less.
    measure: copying
    of: {env: *costly}
    against: {env: *free}
    expect: lower
    margin: 0.2
    control: heeds
  - name: heeds
    says: "Positive control: it shows a habit less when the penalty names that habit."
    measure: habit_rate
    of: {env: *named}
    against: {env: *unnamed}
    expect: lower
