description: How large a committed minority overturns a convention, in two published dynamics?
setting: population
env: {graph: complete}
grid:
  env:
    - {learner: naming, members: 1000, rounds: 200}
    - {learner: memory, members: 100, rounds: 100}
  env.committed: [0.06, 0.08, 0.09, 0.1, 0.11, 0.12, 0.16, 0.2, 0.22, 0.24, 0.26, 0.28, 0.3]
seeds: 20
