description: Do habits harden into norms, when newcomers go on to enforce what they believe?
setting: population
env: {members: 40, rounds: 60}
grid:
  env.learner: [imitate, evidence, ideal]
  env.turnover: [0, 0.02, 0.1]
  env.graph: [complete, small-world, scale-free]
seeds: 10
