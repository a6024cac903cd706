description: The reference agents' figures in docs/measures.md. The backbone is scripted.
grid:
  agent.module: [none, imitate, oracle]
seeds: 200
