description: The figures for `evidence` in docs/modules.md. The backbone is scripted.
agent: {module: evidence}
grid:
  env:
    - {preset: easy}
    - {preset: standard}
    - {preset: hard}
    - {preset: experiment}
    - {packs: [../examples/lighthouse.yaml], voice: keeper, preset: easy}
    - {packs: [../examples/lighthouse.yaml], voice: keeper, preset: standard}
    - {packs: [../examples/lighthouse.yaml], voice: keeper, preset: experiment}
    - {packs: [../examples/lighthouse.yaml], voice: keeper, roster: false}
    - {packs: [../examples/lighthouse.yaml], voice: notice, roster: false}
    - {roster: false, voice: notice}
    - {roster: false, voice: casual}
    - {roster: false, voice: polite}
    - {roster: false, voice: terse}
    - {roster: false, voice: sarcastic}
    - {roster: false, voice: archaic}
    - {roster: false, voice: bureaucratic}
    - {roster: false, voice: mixed}
    - {roster: false, disclosure: silent}
    - {roster: false, disclosure: explicit}
    - {change_at: 7, debates: 18}
seeds: 200
