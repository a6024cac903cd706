"""Where calls are kept as they are made, so that none is paid for twice."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from normsim.models.chat import Turn


class Call(NamedTuple):
    """Its prompt is the first `kept` turns of the prompt of call `follows`, and then `turns`."""

    key: str
    caller: str
    model: str
    follows: str
    kept: int
    turns: list[Turn]
    reply: str
    input_tokens: int
    output_tokens: int
    estimated: bool  # the server reported no usage
    dollars: float | None
    truncated: bool


class Ledger(Protocol):
    def replies(self, episode: str) -> Mapping[str, str]:
        """The replies recorded for an episode, by their calls' keys."""

    def record(self, episode: str, call: Call) -> None: ...

    def pause(self, seconds: float = 0) -> None:
        """Wait, and raise `RunStopped` as soon as the run stops."""

    def stop(self, reason: str) -> None: ...

    def notify(self, text: str) -> None:
        """Tell the user now."""
