env: {preset: case-brief, debates: 2, residents: 3, norms: [1, 2], habits: 2, newcomers: 2}
agents: [{module: evidence}, {module: oracle}]
seeds: 2
