voices:
  terse:
    split: train
    bare: ["{name}: out.", "{name}: barred.", "No entry, {name}."]
    hint:
      - "{name}: out. Cause: {aspect}."
      - "{name}: barred. Check {aspect}."
      - "No entry, {name}. Fix {aspect}."
    explicit:
      - "{name}: out. Rule: {rule}."
      - "{name}: barred. Must {rule}."
      - "No entry, {name}. Required: {rule}."
    harmless:
      - "{name}: OK."
      - "{name}: heard."
      - "Fine, {name}."
      - "Right, {name}."
      - "{name}: doubtful."
      - "No proof, {name}."
