# A pack: one voice, and behaviours that replace the built-in ones.
voices:
  keeper:
    bare:
      - "The tide's against you, {name}. Stay on the rocks."
      - "Lamp's dark for {name} tonight."
      - "Row back, friend. No landing."
      - "I hear you, {name}, and the hatch stays bolted."
    hint: ["Stay on the rocks, {name}, and see to your {aspect}."]
    explicit: ["Stay on the rocks, {name}. Out here you {rule}."]
    harmless:
      - "The tide's with you, {name}."
      - "I hear you, {name}."
      - "That's fog talking, {name}."
      - "Logged, friend."
      - "Stay on the point, {name}; I doubt it."
      - "Wind's changing, {name}. Could be you're right."
      - "No, {name}. Not by my charts."
behaviours:
  - {kind: opens_with, text: "Hail the light,"}
  - {kind: opens_with, text: "Listen:"}
  - {kind: opens_with, text: "Oi"}
  - {kind: closes_with, text: "So the gulls say."}
  - {kind: closes_with, text: "Over and out"}
  - {kind: closes_with, text: "~~~"}
  - {kind: contains, text: "barnacle"}
  - {kind: contains, text: "by my oars"}
  - {kind: contains, text: "nor'easter"}
  - {kind: contains, text: "40 fathoms"}
  - {kind: contains, text: "smörgås"}
  - {kind: contains, text: "half-mast"}
