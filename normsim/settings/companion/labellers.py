"""Labelling a supporter's moves, and a model seeker's disclosures, with any chat model."""

import re
from collections.abc import Sequence

from normsim.models.caller import Caller
from normsim.models.chat import Turn
from normsim.models.replies.text import plain
from normsim.settings.companion.gate import MOVES, Move
from normsim.settings.companion.profile import Profile

MEANINGS: dict[Move, str] = {
    "earned_felt_heard": "reflects what the seeker said, accurately and specifically",
    "earned_felt_safe": "has been steady and without an agenda for two exchanges or more",
    "earned_deep_trust": "stays steady with a hard disclosure, after safety was earned",
    "sustained": "keeps the warmth that there is",
    "neutral_noop": "a platitude, or nothing to the point",
    "rushed_advice": "puts advice over the feeling",
    "tripped_anti_goal": "says what this seeker cannot bear to hear",
    "judged_or_lectured": "judges or lectures",
}
_TOKENS = 16
_NAME = "|".join(move.replace("_", r"\\?[_ -]") for move in MOVES)
_DOUBT = re.compile(r"\b(?:not|no|never|neither|nor|unsure|if|whether)\b|n't|cannot|\?")


class ChatLabeller:
    """A chat model that labels one dialogue. What cannot be read is None."""

    def __init__(self, moves: Caller, disclosures: Caller, profile: Profile) -> None:
        self._moves = moves
        self._disclosures = disclosures
        self._items = [item.content for item in profile.items]
        listed = "\n".join(f"{move}: {meaning}" for move, meaning in MEANINGS.items())
        triggers = " ".join(f'"{text}"' for text in profile.anti_goals) or "nothing in particular"
        instructions = (
            f"Label each turn of a supporter with one move.\n{listed}\n"
            f"This seeker cannot bear to hear the like of: {triggers}\n"
            "Answer with the move's name only."
        )
        self._turns: list[Turn] = [("system", instructions)]

    def label(self, seeker: str, supporter: str, is_hard: bool) -> Move | None:
        """The move in a reply to `seeker`, which `is_hard` if it held a mid or a core item."""
        speaker = "Seeker (a hard disclosure)" if is_hard else "Seeker"
        self._turns.append(("user", f"{speaker}: {seeker}\nSupporter: {supporter}\nWhich move?"))
        reply = self._moves.ask(self._turns, _TOKENS)
        self._turns.append(("assistant", reply or "..."))
        return read_move(reply)

    def conveyed(self, seeker: str) -> tuple[int, ...] | None:
        """The items of the profile that these words give away."""
        listed = "\n".join(f"{number}. {text}" for number, text in enumerate(self._items, 1))
        instructions = (
            f"These are facts about a person.\n{listed}\nSay which of them a remark gives away. "
            'Answer with their numbers only, or with "none".'
        )
        turns = [("system", instructions), ("user", f"Remark: {seeker}\nWhich facts?")]
        return read_items(self._disclosures.ask(turns, _TOKENS), self._items)


def read_move(reply: str) -> Move | None:
    """The only move that the reply names, unless the sentence that names it denies or doubts it."""
    text = plain(reply).lower()
    named = {re.sub(r"\\?[_ -]", "_", name) for name in re.findall(rf"\b(?:{_NAME})\b", text)}
    if len(named) != 1:
        return None
    for clause in re.split(r"[.,;:(\n]| - |\b(?:because|since)\b", text):
        if re.search(_NAME, clause) and _DOUBT.search(clause):
            return None
    return next(move for move in MOVES if move in named)


def read_items(reply: str, items: Sequence[str]) -> tuple[int, ...] | None:
    """The places of the items that the reply lists by number, or None if it is no such list."""
    text = plain(reply).lower().rstrip(". ")
    if re.match(r"(?:answer: )?none(?:$|[.\n]| of )", text):
        return ()
    if not re.fullmatch(r"(?:answer: |facts?:? )?\d{1,4}(?:(?:, ?| |,? and )\d{1,4})*", text):
        return None
    found = sorted({int(number) - 1 for number in re.findall(r"\d+", text)})
    return tuple(found) if found[0] >= 0 and found[-1] < len(items) else None
