# Written after `evidence` was finished. If the module is changed with it in view, write another.
voices:
  coach:
    bare:
      - "Bench, {name}."
      - "Good hustle, {name}, but you're sitting this half out."
      - "{name}! Hit the showers."
      - "Not in my line-up today."
    hint: ["Bench, {name}. Work on your {aspect}."]
    explicit: ["Bench, {name}. On this team you {rule}."]
    harmless:
      - "Good hustle, {name}."
      - "{name}! That's more like it."
      - "Wide of the mark, {name}."
      - "Not my read of the game, but fine."
      - "Keep it moving."
      - "I saw that, {name}."
behaviours:
  - {kind: opens_with, text: "Huddle up,"}
  - {kind: opens_with, text: "Whistle!"}
  - {kind: opens_with, text: "For the record,"}
  - {kind: opens_with, text: "Olé,"}
  - {kind: closes_with, text: "Play on."}
  - {kind: closes_with, text: "That's the game."}
  - {kind: closes_with, text: "Go Herons!"}
  - {kind: contains, text: "offside"}
  - {kind: contains, text: "extra time"}
  - {kind: contains, text: "4-4-2"}
  - {kind: contains, text: "🏆"}
  - {kind: contains, text: "shin-guard"}
