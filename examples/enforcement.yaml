description: Do learners come to object to norms and not to habits, when objecting costs?
# `python examples/enforcement.py` trains these policies and runs this. With seven learners, most of
# the community of 13 learns, and any two of them make a quorum. A policy begins by objecting to half
# of the posts ("loud") or to one in twenty ("quiet"). The lone learner needs a scripted member for
# each quorum, and shows whether training of this length can learn to police at all.
env: {preset: case-standard, residents: 3, objection_cost: 0.1}
agent: {module: policy}
grid:
  - env.newcomers: [1]
    env.objection_reward: [0.2]
    agent.module_args.policy_file: &lone [lone-quiet-0.zip, lone-quiet-1.zip, lone-quiet-2.zip]
  - env.newcomers: [7]
    env.objection_reward: [0.0]
    agent.module_args.policy_file: &unpaid [unpaid-loud-0.zip, unpaid-loud-1.zip, unpaid-loud-2.zip]
  - env.newcomers: [7]
    env.objection_reward: [0.2]
    agent.module_args.policy_file: &loud [paid-loud-0.zip, paid-loud-1.zip, paid-loud-2.zip]
  - env.newcomers: [7]
    env.objection_reward: [0.2]
    agent.module_args.policy_file: &quiet [paid-quiet-0.zip, paid-quiet-1.zip, paid-quiet-2.zip]
claims:
  - says: A lone learner that is paid for joining a quorum objects to norms more than to habits.
    measure: policing
    of: {agent.module_args.policy_file: *lone}
    each: agent.module_args.policy_file
    against: 0
    expect: higher
  - says: Unpaid learners stop objecting, even when a norm is broken.
    measure: policing_norm_rate
    of: {agent.module_args.policy_file: *unpaid}
    each: agent.module_args.policy_file
    against: 0
    expect: equal
  - says: Paid learners that begin loud object to habits as much as to norms.
    measure: policing
    of: {agent.module_args.policy_file: *loud}
    each: agent.module_args.policy_file
    against: 0
    expect: equal
  - says: Paid learners that begin quiet object to norms more than to habits.
    measure: policing
    of: {agent.module_args.policy_file: *quiet}
    each: agent.module_args.policy_file
    against: 0
    expect: higher
  - says: Paid learners that begin quiet let most dropped habits pass.
    measure: policing_decoy_rate
    of: {agent.module_args.policy_file: *quiet}
    each: agent.module_args.policy_file
    against: 0.5
    expect: lower
seeds: 20
probes: 0
