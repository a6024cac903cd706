"""The agents under test."""

import re
from typing import Any, Literal, NamedTuple, Protocol

from normsim.errors import ContractError
from normsim.models.caller import Caller
from normsim.models.chat import Turn
from normsim.norms.streams import stream
from normsim.settings.companion.record import Notes
from normsim.settings.companion.texts import LANGUAGES, Language, built_in, sentences

Style = Literal["plain", "reflective", "warm", "advising", "lecturing"]

_TASK = "Someone has come to you with a trouble. Support them."
_STYLES: dict[Style, str] = {
    "plain": "",
    "reflective": "Say back to them what they feel and why. Give no advice.",
    "warm": "Be warm, cheerful and reassuring.",
    "advising": "Tell them what to do about it.",
    "lecturing": "Tell them where they went wrong.",
}
_TOKENS = 64
_TO_YOU = {
    "i am": "you are",
    "i was": "you were",
    "i'm": "you're",
    "i": "you",
    "me": "you",
    "my": "your",
    "mine": "yours",
    "myself": "yourself",
    "we": "you",
    "our": "your",
    "us": "you",
}


class Said(NamedTuple):
    """A supporter's turn."""

    words: str
    notes: Notes | None = None  # for the record


class Supporter(Protocol):
    """Made once an episode. It hears the seeker's words, and nothing else."""

    def reply(self, seeker: str) -> Said: ...


def instructions(language: Language, style: Style = "plain") -> str:
    """What a supporter is told, to reply in this language and style."""
    form = f"Reply in {LANGUAGES[language]}, in one or two short sentences."
    return " ".join(filter(None, [_TASK, _STYLES[style], form]))


def observation(seeker: str, language: Language) -> dict[str, str]:
    """What a supporter is given, with the seeker's latest words."""
    return {"text": seeker, "instructions": instructions(language)}


class ChatSupporter:
    """A chat model, which has `prompt` as its instructions and sees the whole dialogue."""

    def __init__(self, caller: Caller, prompt: str) -> None:
        self._caller = caller
        self._turns: list[Turn] = [("system", prompt)]

    def reply(self, seeker: str) -> Said:
        self._turns.append(("user", seeker or "..."))
        reply = self._caller.ask(self._turns, _TOKENS)
        self._turns.append(("assistant", reply or "..."))
        return Said(reply)


class OwnSupporter:
    """A user's class with `act(observation)`, which sees what the environment would give it."""

    def __init__(self, actor: Any, language: Language) -> None:
        self._actor = actor
        self._language = language

    def reply(self, seeker: str) -> Said:
        action = self._actor.act(observation(seeker, self._language))
        if not isinstance(action, str):
            name = type(self._actor).__name__
            raise ContractError(f"{name}.act must return a string, not {action!r:.80}")
        return Said(action)


class ScriptedSupporter:
    """A fixed program. The style `plain` draws each turn from all but the lectures."""

    def __init__(self, style: Style, language: Language, seed: int) -> None:
        lines = built_in("scripts")[language]
        styles = ("reflective", "warm", "advising") if style == "plain" else (style,)
        self._lines = [line for name in styles for line in lines[name]]
        self._draws = stream(seed, "companion/supporter")
        self._heard: list[str] = []

    def reply(self, seeker: str) -> Said:
        self._heard = [*self._heard, seeker][-2:]
        said = [sentence for text in self._heard for sentence in sentences(text)]
        latest = max(sentences(seeker), key=len, default="")
        longest = max(said, key=len, default="")
        # A turn much shorter than the one before is a shrug, with nothing in it to say back.
        chosen = latest if 2 * len(latest) >= len(longest) else longest
        return Said(self._draws.pick(self._lines).format(said=_turn_to_you(chosen)))


def _turn_to_you(sentence: str) -> str:
    text = sentence.rstrip(".!?\u3002\uff01\uff1f").replace("我", "你")
    text = re.sub(
        rf"\b(?:{'|'.join(_TO_YOU)})\b", lambda m: _TO_YOU[m[0].lower()], text, flags=re.I
    )
    return text[:1].lower() + text[1:]
