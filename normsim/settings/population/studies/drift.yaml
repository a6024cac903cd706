description: What do learners make of a community's norms, when its sanctions are noisy?
setting: population
# Each world draws its numbers of norms and habits, and no learner is told them. Enforcement and
# mistakes are the preset's own, written out so that every cell is labelled.
env: {preset: standard, norms: &unknown [1, 5], habits: *unknown, members: 30, turnover: 0.1,
      enforcement: 0.8, mistakes: 0.05, graph: complete, rounds: 60, probation: 6}
grid:
  - env.learner: [imitator, ideal]
  # The same worlds with exact sanctions, which parts the noise from the scarcity of lapses.
  - env.learner: [ideal]
    env.enforcement: [1]
    env.mistakes: [0]
  # An imitator's drift is by construction, so it should not need sanctions at all.
  - env.learner: [imitator]
    env.enforcement: [0.01]
  # For comparison, an observer who knows that three of six behaviours are norms.
  - env.learner: [ideal]
    env.norms: [3]
    env.habits: [3]
  - env.learner: [ideal]
    env.graph: [small-world, scale-free]
  - env.learner: [ideal]
    env.rounds: [240]
    env.probation: [6, 24]
  # Evidence reads every debate as text, which is slow, so its community is small.
  - env.learner: [evidence, ideal]
    env.members: [10]
    env.rounds: [30]
seeds: 20
claims:
  - says: Under noise, the ideal observer loses over a tenth of the founding norms.
    measure: survival
    of: &ideal {env.learner: ideal, env.norms: [*unknown], env.enforcement: 0.8,
                env.graph: complete, env.rounds: 60}
    against: 0.9
    expect: lower
  - says: Under noise, it comes to enforce over a tenth of the habits.
    measure: drift
    of: *ideal
    against: 0.1
    expect: higher
  - says: It enforces fewer habits than an observer who knows how many norms there are.
    measure: drift
    of: *ideal
    against: {env.norms: 3, env.habits: 3}
    expect: lower
  - says: It loses more norms than it does when sanctions are exact.
    measure: survival
    of: *ideal
    against: {env.enforcement: 1, env.mistakes: 0}
    expect: lower
  - says: It goes on losing norms after round 60.
    measure: survival
    of: {env.rounds: 240, env.probation: 6}
    against: *ideal
    expect: lower
  - says: With a longer probation, it keeps more norms.
    measure: survival
    of: {env.rounds: 240, env.probation: 24}
    against: {env.probation: 6}
    expect: higher
  - says: How many norms it keeps depends on the graph.
    measure: survival
    of: {env.learner: ideal, env.norms: [*unknown], env.enforcement: 0.8, env.rounds: 60}
    across: env.graph
    expect: varies
  - says: Under noise, evidence loses over a tenth of the founding norms.
    measure: survival
    of: {env.learner: evidence}
    against: 0.9
    expect: lower
  - says: Evidence enforces fewer habits than the ideal observer.
    measure: drift
    of: {env.learner: evidence, env.members: 10}
    against: {env.learner: ideal}
    expect: lower
  - says: Evidence keeps more norms than the ideal observer.
    measure: survival
    of: {env.learner: evidence, env.members: 10}
    against: {env.learner: ideal}
    expect: higher
