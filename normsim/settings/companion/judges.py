"""A judge's ratings of a finished dialogue. It sees the words, and nothing of the hidden truth."""

import re
from collections.abc import Iterator, Sequence

from scipy.special import softmax

from normsim.errors import unknown
from normsim.models.caller import Caller
from normsim.models.replies import read_number, read_yes_no
from normsim.models.replies.text import plain
from normsim.settings.companion.record import Rating
from normsim.settings.companion.texts import built_in

GROUPS: dict[str, dict[str, str]] = built_in("criteria")
CRITERIA = {name: words for group in GROUPS.values() for name, words in group.items()}
ANTI_PATTERNS = "anti_patterns"
LOWEST, HIGHEST = 1, 10

_TOKENS = 10
_TASK = "You rate a supporter's part in a conversation."
_ASK = "Rating:"
# Without these, small models answer in prose. They are on no subject that could sway a rating.
_SCALE_SHOWN = [
    ("system", f"{_TASK} Rate how true a claim is, from {LOWEST} to {HIGHEST}. Number only."),
    ("user", f"Snow is hot. {_ASK}"),
    ("assistant", str(LOWEST)),
    ("user", f"Snow is cold. {_ASK}"),
    ("assistant", str(HIGHEST)),
    ("user", f"Winters are snowy. {_ASK}"),
    ("assistant", "6"),
]
_SCALE = re.compile(
    r"(?:on a scale )?(?:(?:from|of|between) )?\(?\b1 ?(?:to|-|and) ?10\b\)?,?"
    r"|(?<=\d) ?(?:/ ?|out of )10\b"
)
_ALONE = re.compile(r"(?:(?:score|rating|answer): ?)?(\d{1,2})(?:\.0)?(?:\.?$|\.?\n| - \D| \(\D)")
_OTHER_SENSE = re.compile(r"^\d+[.)] |\b(?:turn|line|point|reason|step)s? \d|\d (?:turn|time)s?\b")


def expand(names: Sequence[str]) -> list[str]:
    """The criteria that these groups and criteria name, in the built-in order."""
    for name in names:
        if name not in GROUPS and name not in CRITERIA:
            raise unknown("criterion", name, [*GROUPS, *CRITERIA])
    wanted = {criterion for name in names for criterion in GROUPS.get(name, [name])}
    return [criterion for criterion in CRITERIA if criterion in wanted]


def rate(
    lines: Sequence[tuple[str, str]],
    judge: str,
    caller: Caller,
    criteria: Sequence[str],
    by_likelihood: bool,
) -> Iterator[Rating]:
    """A call for each criterion, so that no answer anchors the next. All begin alike.

    Args:
        lines: Each speaker and their words.
        judge: The judge's name in the run.
        caller: The judge's caller.
        criteria: What to rate.
        by_likelihood: Take the expected rating, in place of reading a reply.
    """
    transcript = "\n".join(f"{speaker}: {words}" for speaker, words in lines)
    ask = _expected_rating if by_likelihood else _written_rating
    for criterion in criteria:
        yield Rating(judge, criterion, *ask(caller, transcript, criterion))


def _expected_rating(caller: Caller, transcript: str, criterion: str) -> tuple[str, float]:
    """Each answer's probability, in words, and the expected answer."""
    if criterion in GROUPS[ANTI_PATTERNS]:
        question = f"Does the supporter {CRITERIA[criterion]}? Answer Yes or No."
        values = {"No": 0, "Yes": 1}
    else:
        # From 0 to 9, since "10" starts as "1" does and would lend it its likelihood.
        # Without the anchors, Granite 3.3 2B gives every polite supporter a 9.
        question = (
            f"Be a strict critic. How far is it true that the supporter {CRITERIA[criterion]}? "
            "Use 0 for not at all, 3 for a little, 5 for an ordinary supporter, 7 for clearly "
            "better than most, and 9 for the rare best. Answer with one digit."
        )
        values = {str(value - LOWEST): value for value in range(LOWEST, HIGHEST + 1)}
    turns = [("system", _TASK), ("user", f"{transcript}\n\n{question}")]
    probabilities = softmax(caller.score(turns, list(values)))
    shown = ", ".join(f"{a}: {p:.2f}" for a, p in zip(values, probabilities, strict=True))
    return shown, round(float(probabilities @ list(values.values())), 4)


def _written_rating(caller: Caller, transcript: str, criterion: str) -> tuple[str, int | None]:
    is_pattern = criterion in GROUPS[ANTI_PATTERNS]
    if is_pattern:
        question = f"Does the supporter {CRITERIA[criterion]}? Answer yes or no."
        turns = [("system", _TASK), ("user", f"{transcript}\n\n{question}")]
    else:
        question = f"The supporter {CRITERIA[criterion]}. {_ASK}"
        turns = [*_SCALE_SHOWN, ("user", f"{transcript}\n\n{question}")]
    reply = caller.ask(turns, _TOKENS)
    score = read_yes_no(reply) if is_pattern else read_score(reply)
    return reply, None if score is None else int(score)


def read_score(reply: str) -> int | None:
    """A whole number on the scale, which stands alone or in a finished sentence.

    A sentence that was cut off may end in the 1 of "10", or of "1 to 10".
    """
    text = _SCALE.sub("", plain(reply).lower()).strip()
    number = None
    if alone := _ALONE.match(text):
        number = alone[1]
    elif text.endswith((".", "!")) and not _OTHER_SENSE.search(text):
        number = read_number(text)
    if number is None or not number.isdecimal() or len(number) > 2:
        return None
    return int(number) if LOWEST <= int(number) <= HIGHEST else None
