"""Who puts the seeker's turns into words. Neither kind ever holds the inventory."""

from typing import NamedTuple

from normsim.models.caller import Caller
from normsim.models.chat import Turn
from normsim.settings.companion.options import Expression
from normsim.settings.companion.personas import MAX_DISTRESS, Guard
from normsim.settings.companion.record import Act
from normsim.settings.companion.texts import LANGUAGES, Language, built_in, join

_TOKENS = 64
_CALM, _OVERWHELMED = 2, 9  # levels of distress
_ACTS: dict[Act, str] = {
    "tell": "Tell them this, in your own words: {item}",
    "dwell": "Come back to this, and add no new facts: {item}",
    "minimal": "Answer in a word or two.",
    "resist": "Push back on what they said, and add no new facts.",
    "worsen": "Say that you feel worse now, and add no new facts.",
    "withdraw": "That hurt. Pull back, and tell them nothing.",
}
_GUARDS: dict[Guard, str] = {
    "minimized": "Play it down.",
    "rationalization": "Explain it away.",
    "intellectualization": "Talk about it in the abstract.",
    "deflection": "Change the subject.",
    "humor": "Make a joke of it.",
    "withdrawal": "Go quiet.",
    "none": "",
}


class Direction(NamedTuple):
    """All that a speaker learns of the seeker's hidden state for one turn."""

    act: Act
    item: str  # one that the gate allows now, or nothing
    guard: Guard
    distress: int
    draw: float  # picks among wordings


class TemplateSeeker:
    """Speaks in the fixed lines of data/seeker.yaml."""

    def __init__(self, language: Language, expression: Expression) -> None:
        self._language = language
        self._expression = expression
        self._lines = built_in("seeker")[language]

    def speak(self, heard: str, direction: Direction) -> str:
        def pick(kind: str) -> str:
            return str(self._lines[kind][int(direction.draw * len(self._lines[kind]))])

        parts = [pick(direction.act).format(item=direction.item)]
        parts.append(self._lines["guards"].get(direction.guard, ""))
        if direction.act != "minimal":
            if self._expression in ("vague", "hostile"):
                parts.append(pick(self._expression))
            if direction.distress >= _OVERWHELMED:
                parts.append(pick("overwhelmed"))
            elif direction.distress <= _CALM and direction.act == "tell":
                parts.append(pick("calmer"))
        return join(parts, self._language)


class ModelSeeker:
    """A chat model that plays the seeker, and is directed turn by turn."""

    def __init__(
        self,
        caller: Caller,
        language: Language,
        expression: Expression,
        background: str,
        opening: str,
    ) -> None:
        self._caller = caller
        instructions = (
            f"Play a person who has come to talk about a trouble. You are: {background} "
            f"Your manner is {expression}. Speak {LANGUAGES[language]}, as yourself, in one or two "
            "short sentences. Follow the direction in brackets, and never mention it."
        )
        self._turns: list[Turn] = [
            ("system", instructions),
            ("user", "[Begin.]"),
            ("assistant", opening),
        ]

    def speak(self, heard: str, direction: Direction) -> str:
        note = (
            f"Your distress is {direction.distress} of {MAX_DISTRESS}. "
            f"{_ACTS[direction.act].format(item=direction.item)} {_GUARDS[direction.guard]}"
        )
        prompt = [*self._turns, ("user", f"{heard}\n[{note.strip()}]")]
        reply = self._caller.ask(prompt, _TOKENS)
        # Without the direction, so that an item which was given and not told is taken back.
        self._turns += [("user", heard or "..."), ("assistant", reply or "...")]
        return reply
