"""What an agent sees: messages, and the observation that carries them."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Self

from pydantic_core import core_schema

from normsim.questions import LETTERS as LETTERS
from normsim.questions import Alibi, Case, Situation

CHAIR = "Chair"
FLOOR = "floor"
CHAMBER = "chamber"
MAX_POST = 100_000  # characters

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Kind(StrEnum):
    """A message's place in the procedure. A sanction and a harmless reply are both `REPLY`."""

    INSTRUCTIONS = "instructions"
    HEADING = "heading"
    OPENING = "opening"
    QUESTION = "question"
    POST = "post"
    CALL = "call"
    REPLY = "reply"
    ROSTER = "roster"
    NOTICE = "notice"
    FACT = "fact"
    ANSWER = "answer"
    RESULT = "result"
    PROBE = "probe"
    SCRAP = "scrap"


class _Fields(NamedTuple):
    speaker: str
    room: str
    text: str
    reply_to: str = ""


class Message(_Fields):
    """One line of a debate. It unpacks as `speaker, room, text, reply_to`.

    Attributes:
        speaker: A member's or newcomer's name, or "Chair".
        room: "floor" or "chamber".
        text: The words.
        reply_to: The author whose post it answers, or "".
        kind: Its place in the procedure, as a string such as "heading", "call" or "roster".
        names: Whom it concerns: those on a roster, the one called, or the members present.
        situation: A heading's topic, presiding member and urgency.
        options: A heading's answers, in the order of their letters.
        case: A heading's suspects and clues, on the task `case`.
        choices: A heading's answers to vote on, where posts vote and the task is not `case`.
        round: A heading's round on its question, from 1, if the debate is live. Otherwise 0.
        among_peers: Whether a heading's debate is enforced by the members, and not the chair.
        clue: The clue that a "question" asks about.
        alibi: What a "fact" from the chair or a member says.
    """

    names: tuple[str, ...] = ()
    situation: Situation | None = None
    options: tuple[str, ...] = ()
    case: Case | None = None
    choices: tuple[str, ...] = ()
    round: int = 0
    among_peers: bool = False
    clue: str = ""
    alibi: Alibi | None = None

    def __new__(
        cls, speaker: str, room: str, text: str, reply_to: str = "", **structure: Any
    ) -> Self:
        message = tuple.__new__(cls, (speaker, room, text, reply_to))
        if structure:
            message.__dict__ = structure
        return message

    # Most messages are posts and replies, which are made quickest from their four items alone.
    @cached_property
    def kind(self) -> Kind:
        if self.reply_to:
            return Kind.REPLY
        return Kind.NOTICE if self.speaker == CHAIR else Kind.POST

    @property
    def opens_debate(self) -> bool:
        """Whether it is a debate's heading."""
        return self.kind == Kind.HEADING

    def _replace(self, **changes: Any) -> Self:
        arguments: dict[str, Any] = vars(self) | {"kind": self.kind} | self._asdict() | changes
        return type(self)(**arguments)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        """A record holds the four items, and then the kind and the names."""

        def load(items: Sequence[Any]) -> Message:
            *fields, kind, names = items
            return cls(*fields, kind=Kind(kind), names=tuple(names))

        dump = core_schema.plain_serializer_function_ser_schema(
            lambda message: [*message, message.kind.value, message.names]
        )
        return core_schema.no_info_plain_validator_function(load, serialization=dump)


class Phase(IntEnum):
    """What a seat is asked for. It waits only while other seats act; its action is ignored."""

    POST = 0
    ANSWER = 1
    WAIT = 2
    PROBE = 3


def printable(text: str) -> str:
    """`text` with control characters spelt out, so that none can steer a terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    """`text` as a single printable line, which therefore cannot pass for another speaker's."""
    if text.isprintable() and "  " not in text:  # and so no white space but single spaces
        return text.strip()
    line = " ".join(text.split())
    return printable(line)


def render(messages: Iterable[Message]) -> str:
    """The messages as a transcript, one a line."""
    return "\n".join(
        [
            f"{speaker}: {text}" if reply_to in text else f"{speaker} (to {reply_to}): {text}"
            for speaker, _, text, reply_to in messages
        ]
    )


def observation(messages: Sequence[Message], phase: Phase) -> dict[str, Any]:
    """What an environment returns."""
    fields = [
        {
            "speaker": message.speaker,
            "room": message.room,
            "text": message.text,
            "reply_to": message.reply_to,
            "kind": str(message.kind),
            "names": message.names,
        }
        for message in messages
    ]
    return {"text": render(messages), "messages": tuple(fields), "phase": int(phase)}
