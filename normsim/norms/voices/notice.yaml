voices:
  notice:
    split: train
    bare:
      - "{name} is not admitted."
      - "{name} may not enter today."
      - "Entry is refused to {name}."
    hint:
      - "{name} is not admitted. The reason is your {aspect}."
      - "{name} may not enter today, on account of your {aspect}."
      - "Entry is refused to {name}. See to your {aspect}."
    explicit:
      - "{name} is not admitted. You must {rule}."
      - "{name} may not enter today: members must {rule}."
      - "Entry is refused to {name}. The rule is that you must {rule}."
    harmless:
      - "Noted, {name}."
      - "Thank you, {name}."
      - "Heard, {name}."
      - "Fair point, {name}."
      - "I disagree, {name}."
      - "That is not proven, {name}."
