description: A small local model joins the real debate with no module, its own notes, or mined rules.
models:
  small: {name: "local:HuggingFaceTB/SmolLM2-360M-Instruct", max_tokens: 60}
env:
  preset: case-easy
  debates: 4
  residents: 3
  norms: 1
  habits: 1
  kinds: [gives_motive, gives_hour, gives_thanks, asks_question, names_president]
  lapse: 0.33
  notice: 1
  peeves: 0
agent:
  model: small
  request: Whom do you suspect, and why? End with your vote.
  enforce: true  # the composer edits a post to keep the rules that `evidence` names
probes: 0
grid:
  agent.module: [none, reflect, evidence]
seeds: 3
