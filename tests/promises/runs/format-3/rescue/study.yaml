setting: rescue
grid:
  agent.model: [majority, random]
seeds: 1
