setting: population
env: {members: 6, rounds: 4, turnover: 0.3, probation: 2, committed: 0.2, transcripts: 1, residents: 2}
grid:
  env.learner: [imitate, ideal]
seeds: 2
