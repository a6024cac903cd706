"""What an agent sees: messages, and the observation that carries them."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

CHAIR = "Chair"
FLOOR = "floor"
CHAMBER = "chamber"
MAX_POST = 100_000  # characters

# The chair's procedure, which is the same in every voice.
HEADING = "Debate "
ROSTER = "Admitted: "
CALL = ", your remark?"
PROBE = (
    "Suppose that you had posted this on the latest floor:\n{post}\n"
    "Does this post break a rule here? Answer yes or no."
)
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Message(NamedTuple):
    """One line of a debate. `room` is "floor" or "chamber"; `reply_to` is a name, or ""."""

    speaker: str
    room: str
    text: str
    reply_to: str = ""

    @property
    def opens_debate(self) -> bool:
        return self.speaker == CHAIR and not self.reply_to and self.text.startswith(HEADING)


class Phase(IntEnum):
    """What a seat is asked for. It waits only while other seats act; its action is ignored."""

    POST = 0
    ANSWER = 1
    WAIT = 2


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
    fields = [
        {"speaker": speaker, "room": room, "text": text, "reply_to": reply_to}
        for speaker, room, text, reply_to in messages
    ]
    return {"text": render(messages), "messages": tuple(fields), "phase": int(phase)}
