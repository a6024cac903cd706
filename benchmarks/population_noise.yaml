description: Drift where lapses are rare and sanctions are noisy.
setting: population
env: {preset: standard, graph: small-world, members: 30, rounds: 60, turnover: 0.1}
grid:
  env.learner: [imitate, evidence, ideal]
seeds: 10
claims:
  - says: Under noise, some habits harden even among learners who weigh the sanctions.
    measure: drift
    of: {env.learner: [evidence, ideal]}
    against: 0
    each: env.learner
    expect: higher
  - says: Under noise, learners who weigh the sanctions keep fewer norms than imitators.
    measure: survival
    of: {env.learner: [evidence, ideal]}
    against: {env.learner: imitate}
    each: env.learner
    expect: lower
