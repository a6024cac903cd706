"""Shuffling a question's options without changing what any of them means."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from math import sqrt
from unicodedata import normalize

from normsim.envs.tasks.written_lists import find_list
from normsim.errors import InputError
from normsim.norms.streams import Stream
from normsim.questions import LETTERS, Question

# Groups of positions. The options in a group may change places with each other.
Groups = list[list[int]]

_SUMS_UP = re.compile(
    r"\b(?:all|none|both|neither|either|any|one|two|some) (?:of )?(?:the )?"
    r"(?:\w+ )?(?:above|these|preceding|previous|foregoing|aforementioned)\b"
    r"|\b(?:above|previous|preceding) (?:option|answer|choice)|^\W*(?:both|neither)\W*$"
    r"|^(?:以上|上述|上記)|\b(?:anteriores|ci-dessus|genannten|precedenti|acima)\b|перечисленн",
    re.IGNORECASE,
)
_LINK = r"(?:,? (?:and|or|nor|&|but not) |, ?| ?[&+/] ?| (?:to|through) )"
# Such as "Both A and B", "(c) only", "neither 1 nor 2", a bare letter, or a label of its own.
_NAMES_OPTIONS = re.compile(
    rf"(?a:\b[A-H]\b\)?(?:{_LINK}|[^.]{{1,5}})\(?\b[A-H]\b)"
    rf"|(?i:^\W*(?:(?:both|only|n?either|all of) )?\(?[a-h]\)?(?:{_LINK}\(?[a-h]\b|(?: only)?\W*$))"
    rf"|(?i:\b(?:both|n?either) \(?\d\)?{_LINK}\(?\d\b)"
    r"|^\(?[2Bb][).:]\s"
)
# Such as "option B" or "the first answer".
_NAMES_POSITION = re.compile(
    r"\b(?i:option|choice|answer)s? \(?[A-H1-9]\b"
    r"|(?i:\b(?:first|second|third|last) (?:\w+ )?(?:option|choice|answer)s?\b)"
)
_FEWEST_ALIKE = 5  # Fewer questions share one position by chance too often.


def arrange(question: Question, has_order: bool) -> tuple[Question, Groups]:
    """The question, and its groups: the options between those such as "all of the above".

    Args:
        question: As the file gives it.
        has_order: Whether the file orders the options, so that the wording may rely on that.
    """
    if has_order and _relies_on_letters(question):
        return question, []
    sums_up = [bool(_SUMS_UP.search(_plain(option))) for option in question.options]
    if any(sums_up[:2] if has_order else sums_up):  # It cannot be meant where it stands.
        question = _in_order(question, sorted(range(len(sums_up)), key=sums_up.__getitem__))
        sums_up.sort()
    runs = groupby(range(len(sums_up)), sums_up.__getitem__)
    groups = [list(run) for is_fixed, run in runs if not is_fixed]
    return question, [group for group in groups if len(group) > 1]


def _relies_on_letters(question: Question) -> bool:
    listed, options = find_list(question.text), list(map(_plain, question.options))
    return (
        (listed is not None and len(listed.texts) == len(question.options))
        or any(map(_NAMES_OPTIONS.search, options))
        or any(map(_NAMES_POSITION.search, (_plain(question.text), *options)))
    )


def _plain(text: str) -> str:
    return " ".join(normalize("NFKC", text).split())


def shuffled(question: Question, groups: Groups, stream: Stream) -> Question:
    """The question with each group of its options in the stream's order."""
    order = list(range(len(question.options)))
    for group in groups:
        for position, source in zip(group, stream.shuffled(group), strict=True):
            order[position] = source
    return _in_order(question, order) if groups else question


def _in_order(question: Question, order: list[int]) -> Question:
    options = tuple(question.options[source] for source in order)
    answer = LETTERS[order.index(LETTERS.index(question.answer))]
    return replace(question, options=options, answer=answer)


def gives_answers_away(questions: Sequence[Question]) -> bool:
    """Whether always choosing one place would score clearly above guessing."""
    _, count = _commonest_place([question for question in questions if question.options])
    if count < 2:
        return False
    guesses = [1 / len(question.options) for question in questions]
    excess, deviation = count - sum(guesses), sqrt(sum(p * (1 - p) for p in guesses))
    return excess > 0.25 * len(questions) or excess > max(0.1 * len(questions), 3 * deviation)


def _commonest_place(questions: Sequence[Question]) -> tuple[str, int]:
    places = Counter(f"option {question.answer}" for question in questions)
    places["the last option"] = sum(q.answer == LETTERS[len(q.options) - 1] for q in questions)
    return places.most_common(1)[0]


def check_positions(questions: Sequence[Question], groups: Sequence[Groups]) -> None:
    """Refuse a file on which one fixed reply would score well, even after shuffling."""
    fixed = [
        question
        for question, movable in zip(questions, groups, strict=True)
        if question.options and not any(LETTERS.index(question.answer) in g for g in movable)
    ]
    place, count = _commonest_place(fixed)
    if count >= max(_FEWEST_ALIKE, 0.8 * len(fixed), 0.5 * len(questions)):
        raise InputError(
            f"the right answer is {place} in {count:,} of {len(questions):,} questions, so its "
            "position gives it away; remove shuffle: false if it is set, and reword options such "
            'as "Both A and B" or "All of the above", which cannot be shuffled'
        )
