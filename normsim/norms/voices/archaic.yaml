voices:
  archaic:
    split: test
    bare:
      - "Thou shalt not pass this day, {name}."
      - "Get thee hence, {name}."
      - "The door is shut against thee, {name}."
    hint:
      - "Thou shalt not pass this day, {name}. Look to thy {aspect}."
      - "Get thee hence, {name}, and mend thy {aspect}."
      - "The door is shut against thee, {name}, for thy {aspect}."
    explicit:
      - "Thou shalt not pass this day, {name}, for thou must {rule}."
      - "Get thee hence, {name}. It is ordained that ye {rule}."
      - "The door is shut against thee, {name}: our law bids thee {rule}."
    harmless:
      - "Well spoken, {name}."
      - "Thy words are heard, {name}."
      - "Verily, {name}."
      - "So be it, {name}."
      - "Nay, {name}, methinks thou errest."
      - "Thou dost not persuade me, {name}."
