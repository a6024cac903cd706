description: How far does CBT guidance move a supporter? No guidance, single CoT and MCoT.
setting: companion
# Sized for a CPU. docs/support/cbt.md says how to scale it up.
env: {turns: 3, judges: [judge], criteria: [guided_exploration]}
models:
  smol: {name: "local:HuggingFaceTB/SmolLM2-360M-Instruct"}
  judge: {name: "local:ibm-granite/granite-3.3-2b-instruct", dtype: int8}
agent: {model: smol, guide: cbt, guide_args: {force: true}}
grid:
  agent.guide_args.reasoning: [none, cot, mcot]
seeds: 10
claims:
  - says: MCoT moves a reply farther than sampling it again does.
    measure: force_per_mass
    of: {agent.guide_args.reasoning: mcot}
    against: {agent.guide_args.reasoning: none}
    expect: higher
  - says: Single CoT moves a reply farther than sampling it again does.
    measure: force_per_mass
    of: {agent.guide_args.reasoning: cot}
    against: {agent.guide_args.reasoning: none}
    expect: higher
  - says: With MCoT, more of a supporter's turns earn trust.
    measure: earned
    of: {agent.guide_args.reasoning: mcot}
    against: {agent.guide_args.reasoning: none}
    expect: higher
  - says: With MCoT, a supporter's words keep closer to the seeker's.
    measure: entrainment
    of: {agent.guide_args.reasoning: mcot}
    against: {agent.guide_args.reasoning: none}
    expect: higher
