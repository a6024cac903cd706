site_name: normsim
strict: true
use_directory_urls: false  # so that the site opens from a folder
validation: {omitted_files: warn, anchors: warn}

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            heading_level: 3
            show_root_heading: true
            show_source: false
            docstring_options: {warn_missing_types: false, warn_unknown_params: false}

nav:
  - index.md
  - Tutorial: tutorial.md
  - How-tos: [how-to/rl-sweep.md, how-to/module-design.md, how-to/paraphrase.md, how-to/own-questions.md]
  - The game: [environment.md, norms.md, measures.md, modules.md, rl.md, likelihoods.md, population.md]
  - Results: [findings.md, conveyance.md, benchmark.md, comparison.md, performance.md]
  - Studies: [runs.md, models.md, local-models.md, statistics.md, reports.md, store.md]
  - Extending: [extending.md, questions.md, integrations.md]
  - Supportive settings:
      - support/index.md
      - support/companion.md
      - support/scoring.md
      - support/results.md
      - support/cbt.md
      - support/rescue.md
  - Code: [reference.md, architecture.md]
