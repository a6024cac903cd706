voices:
  sarcastic:
    split: test
    bare:
      - "Oh, brilliant, {name}. Do enjoy the corridor."
      - "Wonderful, {name}. We'll somehow manage in there without you."
      - "Bravo, {name}, you've won a seat outside."
    hint:
      - "Oh, brilliant {aspect}, {name}. Do enjoy the corridor."
      - "Wonderful {aspect}, {name}. We'll somehow manage in there without you."
      - "Bravo, {name}, your {aspect} won you a seat outside."
    explicit:
      - "Oh, brilliant, {name}. Do enjoy the corridor, and ponder how one must {rule}."
      - "Wonderful, {name}. We'll manage in there without you. Who knew you had to {rule}?"
      - "Bravo, {name}, you've won a seat outside. All you had to do was {rule}."
    harmless:
      - "Oh, brilliant, {name}. Riveting stuff."
      - "Wonderful, {name}. I may faint."
      - "What would we do without you, {name}."
      - "Somebody write that down, {name} has spoken."
      - "Sure, {name}, and I'm the queen of the moon."
      - "Bravo, {name}, wrong with such confidence."
