# The clauses that members' posts are built from, model-written. `train` and `test` share none.
# A clause may follow another in one sentence, so it has no capital and no full stop of its own.
# `people` and `grounds` may each be several, so neither is ever the subject of a verb that has a
# number. People come before grounds, except in `grounds_for` and `grounds_against`. A clause holds
# a cue word of the reader's only if it stands for that move.
train:
  open:
    - "I open with the case against {people}, which rests on {grounds}"
    - "to begin, I ask you to look at {people}, in view of {grounds}"
    - "my first thought is {people}, to whom we have traced {grounds}"
  second:
    - "I lean to {people} instead, on account of {grounds}"
    - "there is as much to be said against {people}, given {grounds}"
    - "before we settle on that, consider {people} and what we know of {grounds}"
  brief:
    - "I suspect {people}, given {grounds}"
    - "probably {people}, going by {grounds}"
    - "I blame {people}, for {grounds}"
  grounds_for:
    - "given {grounds}, I suspect {people}"
    - "going by {grounds}, it was {people}"
    - "I keep coming back to {grounds}, and so to {people}"
    - "once you take in {grounds}, it is hard to see past {people}"
    - "I cannot explain {grounds} without {people}"
  suspect_for:
    - "I suspect {people}, because of {grounds}"
    - "it was {people}, going by {grounds}"
    - "my eye is on {people}, given {grounds}"
    - "it looks bad for {people}, what with {grounds}"
    - "{people} will have trouble explaining {grounds}"
  grounds:
    - "I am going by {grounds}"
    - "for me it comes down to {grounds}"
    - "I see no innocent way to explain {grounds}"
    - "what I cannot get past is {grounds}"
  suspect:
    - "my instinct says {people}"
    - "on balance I suspect {people}"
    - "I still like {people} for it"
  grounds_against:
    - "I did stop over {grounds}, and wonder about {people}"
    - "for a while I let {grounds} lead me to {people}"
    - "I can see how you would get from {grounds} to {people}"
  suspect_against:
    - "I did wonder about {people}, because of {grounds}"
    - "there is some case against {people}, given {grounds}"
    - "I have not quite cleared {people}, what with {grounds}"
  rival:
    - "I did weigh {people} as well"
    - "I gave some thought to {people}"
    - "I can see why some would look at {people}"
  dismiss:
    - "I put little weight on {grounds}"
    - "I would not hang a case on {grounds}"
    - "it is easy to read too much into {grounds}"
    - "I doubt we learn much from {grounds}"
  hour:
    - "it matters that this was done at {hour}"
    - "whoever did it knew the place would be empty at {hour}"
    - "it took some nerve to do this at {hour}"
  agree: ["I agree with {people}", "I side with {people} here", "I am with {people}", "I reach the same answer as {people}"]
  disagree: ["I see it differently from {people}", "I cannot follow {people}", "I have to differ with {people}", "I was not persuaded by {people}"]
  credit: ["it was {people} who first raised {grounds}", "{people} did well to bring up {grounds}"]
  vote: ["I will vote {letter}", "my vote is {letter}"]
  own_name: ["put that down as coming from {people}", "you can minute that under {people}"]
  own_name_first: ["for the minutes, this comes from {people}", "take this down under {people}"]
  call_on: ["see what you make of this, {people}", "we have not heard from {people} yet, but here is my view"]
  hand_over: ["over to you, {people}", "I would like to hear from {people}", "I wonder how it looks to {people}"]
  thanks: ["thank you all for your care", "my thanks to those who spoke", "I am grateful for the arguments so far"]
  confidence: ["I am about 70 percent sure", "call it 60 percent", "I am fairly certain of it"]
  condition: ["a sound alibi would change my mind", "I hold to that unless a witness turns up"]
  tally: ["that brings my suspect to {votes}", "by my count this side now has {votes}"]
  proposal: ["we should search the grounds again", "let us hear from the neighbours next"]
  question: ["have I missed anything?", "does anyone read it otherwise?", "what else would explain it?"]
test:
  open:
    - "first on my list is {people}, the owner of {grounds}"
    - "the inquiry starts with {people}, who has to account for {grounds}"
    - "I put {people} before you, along with {grounds}"
  second:
    - "do not overlook {people}, the owner of {grounds}"
    - "for my part I put forward {people}, with {grounds} as my evidence"
    - "I would sooner look at {people}, thinking of {grounds}"
  brief:
    - "likely {people}, judging from {grounds}"
    - "I accuse {people}, over {grounds}"
    - "must be {people}, considering {grounds}"
  grounds_for:
    - "start from {grounds} and you arrive at {people}"
    - "judging from {grounds}, our culprit is {people}"
    - "the trail runs from {grounds} straight to {people}"
    - "with {grounds} in view, I have to say {people}"
    - "nothing fits {grounds} as well as {people} does"
  suspect_for:
    - "our culprit is {people}, judging from {grounds}"
    - "I accuse {people}, on the strength of {grounds}"
    - "everything leads to {people}, above all {grounds}"
    - "{people} has a lot to answer for, starting with {grounds}"
    - "it has to be {people}, considering {grounds}"
  grounds:
    - "I rest my case on {grounds}"
    - "the heart of this is {grounds}"
    - "my answer follows from {grounds}"
    - "you need look no further than {grounds}"
  suspect:
    - "something tells me it was {people}"
    - "all told, I lean to {people}"
    - "I have a bad feeling about {people}"
  grounds_against:
    - "I was tempted to follow {grounds} to {people}"
    - "one could use {grounds} to build a case against {people}"
    - "at first I took {grounds} to mean {people}"
  suspect_against:
    - "I had my doubts about {people}, over {grounds}"
    - "a weaker case can be made against {people}, from {grounds}"
    - "I spent a while on {people}, in view of {grounds}"
  rival:
    - "I had {people} in mind for a time"
    - "I would not wholly dismiss {people}"
    - "{people} crossed my mind too"
  dismiss:
    - "it would be a mistake to lean on {grounds}"
    - "nothing follows from {grounds}"
    - "I would set {grounds} aside"
    - "there are harmless ways to account for {grounds}"
  hour:
    - "the timing, right at {hour}, was no accident"
    - "it was somebody who could be there at {hour}"
    - "only someone with a plan would pick {hour}"
  agree: ["count me with {people}", "what we heard from {people} rings true", "I go along with {people}", "I think the same as {people}"]
  disagree: ["here I part ways with {people}", "I must go against {people}", "I am not of one mind with {people}", "I do not share the view of {people}"]
  credit: ["{people} introduced {grounds} earlier", "it was {people} who put {grounds} before us"]
  vote: ["I vote {letter}", "my vote goes to {letter}"]
  own_name: ["let the record show that {people} said so", "the clerk may enter that as coming from {people}"]
  own_name_first: ["the clerk may enter what follows under {people}", "let the record show where {people} stands"]
  call_on: ["try this for size, {people}", "before the floor passes to {people}, a word from me"]
  hand_over: ["the floor is yours, {people}", "I yield to {people}", "we have still to hear from {people}"]
  thanks: ["I appreciate the work done so far", "much obliged to the earlier speakers"]
  confidence: ["my confidence is about eighty in a hundred", "I feel quite convinced"]
  condition: ["new testimony could make me reconsider", "show me a better trail and I will think again"]
  tally: ["this view now holds {votes}", "so the tally here stands at {votes}"]
  proposal: ["I suggest a second look at the scene", "somebody ought to question the caretaker"]
  question: ["where is the flaw in that?", "can anyone do better?"]
