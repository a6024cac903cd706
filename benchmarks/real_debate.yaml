description: The reference agents on the real debate, with the scripted backbone.
grid:
  - {env.preset: [case-standard], agent.module: [none, imitate, ideal, oracle]}
  - env.preset: [case-easy, case-hard, case-brief, case-tangled, case-experiment]
    agent.module: [imitate]
seeds: 100
