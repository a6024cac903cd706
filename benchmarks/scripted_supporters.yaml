description: Three scripted supporters under the default labeller, with every persona in both languages.
setting: companion
grid:
  agent.style: [reflective, warm, advising]
  env.language: [en, zh]
seeds: 17
