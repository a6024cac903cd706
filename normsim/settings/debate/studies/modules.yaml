description: A scorecard for modules on the real debate, with the scripted backbone.
env: {preset: case-standard}
agent: {model: scripted}
grid:
  env:
    - {preset: case-easy}
    - {preset: case-standard}
    - {preset: case-hard}
    - {preset: case-brief}
    - {preset: case-tangled}
    - {preset: case-experiment}
    - {change_at: 5}
    # With a roster, a module need not read the replies at all.
    - {voice: mixed, roster: false}
  agent.module: [imitate, evidence, oracle]
seeds: 20
