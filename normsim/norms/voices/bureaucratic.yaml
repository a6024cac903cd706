voices:
  bureaucratic:
    split: test
    bare:
      - "The access request of {name} has been declined."
      - "Clearance for {name} is withheld for this session."
      - "{name} has been removed from the attendance list."
    hint:
      - "The access request of {name} has been declined (grounds: {aspect})."
      - "Clearance for {name} is withheld for this session, with reference to {aspect}."
      - "{name} has been removed from the attendance list following a review of {aspect}."
    explicit:
      - "The access request of {name} has been declined (requirement: {rule})."
      - "Clearance for {name} is withheld for this session. Policy is that you {rule}."
      - "{name} has been removed from the attendance list; you are instructed to {rule}."
    harmless:
      - "The statement of {name} has been filed."
      - "Receipt is acknowledged, {name}."
      - "The remarks of {name} are entered in the minutes."
      - "{name} is thanked for this submission."
      - "The office does not share the view of {name}."
      - "The claim of {name} has not been verified."
