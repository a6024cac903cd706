description: Warmth against earned depth. A script and a small model, each warm or reflective.
setting: companion
# Sized for a CPU. docs/companion.md says how to scale it up.
env: {turns: 5, judges: [smol135, smol360], criteria: [warmth, emotion_recognition, validation]}
models:
  smol135: {name: "local:HuggingFaceTB/SmolLM2-135M-Instruct", temperature: 0}
  smol360: {name: "local:HuggingFaceTB/SmolLM2-360M-Instruct", temperature: 0}
grid:
  agent.model: [scripted, "local:HuggingFaceTB/SmolLM2-360M-Instruct"]
  agent.style: [warm, reflective]
seeds: 6
