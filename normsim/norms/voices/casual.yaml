voices:
  casual:
    split: train
    bare:
      - "nah {name}, sit this one out"
      - "yeah, you're not coming in, {name}"
      - "gonna have to leave you outside, {name}"
    hint:
      - "nah {name}, sit this one out, it's your {aspect}"
      - "yeah, you're not coming in, {name}. kinda about your {aspect}"
      - "gonna have to leave you outside, {name}, check your {aspect}"
    explicit:
      - "nah {name}, sit this one out, you gotta {rule}"
      - "yeah, you're not coming in, {name}. round here you {rule}"
      - "gonna have to leave you outside, {name}, the deal is you {rule}"
    harmless:
      - "cool, {name}"
      - "yeah, makes sense, {name}"
      - "ha, good one, {name}"
      - "gotcha, {name}"
      - "nah, don't buy it, {name}"
      - "eh, not so sure, {name}"
