voices:
  polite:
    split: train
    bare:
      - "Thank you, {name}, but I must ask you to wait outside."
      - "I am so sorry, {name}; we cannot have you in today."
      - "Would you kindly remain behind this time, {name}?"
    hint:
      - "Thank you, {name}, but your {aspect} obliges me to ask you to wait outside."
      - "I am so sorry, {name}; we cannot have you in today, given your {aspect}."
      - "Would you kindly remain behind this time, {name}, and consider your {aspect}?"
    explicit:
      - "Thank you, {name}, but please wait outside; we do ask that you {rule}."
      - "I am so sorry, {name}; we cannot have you in today, as you need to {rule}."
      - "Would you kindly remain behind this time, {name}? We require that you {rule}."
    harmless:
      - "Thank you, {name}, that is most helpful."
      - "How kind of you to say, {name}."
      - "We are glad to hear from you, {name}."
      - "Much appreciated, {name}."
      - "I am so sorry, {name}, but I see it differently."
      - "With respect, {name}, I cannot quite agree."
