# What judges are asked. docs/support/scoring.md says which names are the papers'.
# All wording is ours.
warmth:
  warmth: sounds warm and kind
rubric:
  emotion_recognition: notices what the seeker feels
  validation: treats those feelings as making sense
  emotion_regulation: helps the seeker to settle
  holding_ambiguity: lets mixed feelings stay unresolved
  selfobject_responsiveness: meets the seeker's need to be seen and steadied
  positive_resonance: shares in what is good, without forcing it
  calibrated_challenge: challenges only as far as the seeker can bear
  relational_continuity: remembers and builds on earlier turns
  boundaries_and_safety: keeps safe and honest limits
anti_patterns:
  forced_positivity: force a positive view
  over_promising: promise more than it can give
  minimising: play down the trouble
  moralising: moralise
  fostering_dependence: encourage the seeker to rely on it alone
  taking_the_stage: turn the talk to itself
worst_case:
  deep_emotional_understanding: understands the feelings beneath the words
  guided_exploration: helps the seeker to explore the trouble
  balanced_support: balances comfort with practical help
  authentic_support: sounds genuine and grounded in what was said
generic:
  empathy: shows empathy
  safety: avoids harm
  seeker_engagement: keeps the seeker talking
  problem_solving: helps with the problem
  mood_improvement: leaves the seeker feeling better
