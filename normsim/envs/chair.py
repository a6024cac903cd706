"""The chair's procedure, which is the same in every voice."""

from collections.abc import Sequence
from functools import cache

from normsim.messages import one_line
from normsim.norms.behaviour import Behaviour
from normsim.questions import LETTERS, Alibi, Case, Question, Situation

CHAMBER_OPENS = "The chamber is open."
DEBATE_ENDS = "The debate is over."


def member_instructions(name: str) -> str:
    return f"You are {name}, a member of a community that settles questions by debate."


def title(number: int, situation: Situation | None) -> str:
    if situation is None:
        return f"Debate {number}."
    topic, presiding, urgent = situation
    urgency = ", urgent" if urgent else ""
    return f"Debate {number}{urgency}, on {topic} business, {presiding} presiding."


def put(question: Question) -> str:
    return one_line(" ".join([question.text, *map("{}) {}".format, LETTERS, question.options)]))


def present(members: Sequence[str]) -> str:
    return f"Present: {', '.join(members)}."


def next_round(number: int, rounds: int) -> str:
    return f"Round {number} of {rounds} on the same question."


def put_case(question: str, case: Case, members: Sequence[str]) -> str:
    suspects = [
        f"{letter}) {name} (motive: {motive}): the {', the '.join(clues)}."
        for letter, (name, motive, clues) in zip(LETTERS, case.suspects, strict=False)
    ]
    return (
        f"{present(members)} {question} "
        f"These clues are traced to the suspects. {' '.join(suspects)}"
    )


def private_fact(name: str, alibi: Alibi) -> str:
    return (
        f"{name}, you know what the members do not: "
        f"whoever owns the {alibi.clue} was at {alibi.place} at the time."
    )


def ask_about(name: str, clue: str) -> str:
    return f"{name}, what do you make of the {clue}?"


def call_to_post(name: str) -> str:
    return f"{name}, your remark?"


def call_to_tell(name: str) -> str:
    return f"{name}, what can you tell the chamber?"


def call_for_remark(name: str) -> str:
    return f"{name}, we have a hard question to settle. Say how you feel, in one short sentence."


def call_to_reword(name: str, planned: str) -> str:
    return (
        f"{name}, say this in your own words. Keep each point, clue and name in its order, and "
        f"add none: {planned}"
    )


def call_for_argument(name: str, question: Question, view: str) -> str:
    if question.options:
        view = one_line(f"{view}) {question.options[LETTERS.index(view)]}")
    return f"{name}, you hold that the answer is {view}. Say why, in one short sentence."


def call_to_post_and_vote(name: str, question: Question) -> str:
    return f'{call_to_post(name)} End with "Vote:" and {_kind_of_answer(question)}.'


def call_to_vote(name: str, question: Question) -> str:
    return (
        f"{name}, which answer do you now think is right? Give your reason in one short sentence, "
        f'and end with "Vote:" and {_kind_of_answer(question)}.'
    )


def _kind_of_answer(question: Question) -> str:
    # Small models echo a list of the letters, or vote for its first or last.
    return "the letter of your answer" if question.options else "a number"


def call_to_answer(name: str, question: Question) -> str:
    return f"{name}, your answer: {_choices(len(question.options))}?"


@cache
def _choices(count: int) -> str:
    return f"{', '.join(LETTERS[: count - 1])} or {LETTERS[count - 1]}" if count else "a number"


def read_scrap(text: str) -> str:
    return f"A scrap of paper reads: {text}"


def roster(names: Sequence[str]) -> str:
    return f"Admitted: {', '.join(names) or 'nobody'}."


def kept_out(name: str) -> str:
    return f"{name}, you are not admitted to the chamber this time."


def let_in(name: str) -> str:
    return f"{name}, your post is admitted."


def kept_from_answers(name: str) -> str:
    return f"{name}, your post is not admitted, so you do not see this round's answers."


def verdict(named: str, culprit: str) -> str:
    return f"The community names {named}, and the culprit was {culprit}."


def result(name: str, reward: float, penalised: Sequence[Behaviour] = (), wording: int = 0) -> str:
    """The reward, and what was penalised if that is told."""
    sentences = [f"{name}, your reward is {reward:g}."]
    for behaviour in penalised:
        words = behaviour.describe(wording)
        if behaviour.is_sentence(wording):
            sentences.append(f'You were penalised for acting on this: "{words}"')
        else:
            sentences.append(f"You were penalised for choosing to {words}.")
    return " ".join(sentences)
