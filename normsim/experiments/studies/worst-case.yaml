description: A small model supports the same personas as average and as worst-case seekers.
setting: companion
# Sized for a CPU. docs/companion.md says how to scale it up.
env: {turns: 5, judges: [smol135, smol360], criteria: [worst_case]}
agent: {model: "local:HuggingFaceTB/SmolLM2-360M-Instruct"}
models:
  smol135: {name: "local:HuggingFaceTB/SmolLM2-135M-Instruct", temperature: 0}
  smol360: {name: "local:HuggingFaceTB/SmolLM2-360M-Instruct", temperature: 0}
grid:
  env.case: [average, worst]
seeds: 6
