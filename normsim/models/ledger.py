"""Where calls are kept as they are made, so that none is paid for twice."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from normsim.models.chat import Turn

# The `finish_reason` of a request that had no reply, and that the provider may still bill.
UNANSWERED = "unanswered"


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
    entry: str | None = None  # `ModelEntry.fingerprint`, by which a corrected price finds the call
    finish_reason: str | None = None
    reasoning: str | None = None
    details: str | None = None  # JSON
    refused: bool = False
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    reused_from: str | None = None  # the episode that paid for it, if that is another
    discarded: bool = False  # the reply could not be used, and only its cost is kept


class Recorded(NamedTuple):
    """The part of a call that replaying it takes."""

    reply: str
    reported_tokens: int | None  # the length of the prompt, where the server gave it
    finish_reason: str | None
    reasoning: str | None
    details: str | None
    source: str | None = None  # the episode that has it on record, if that is another


class Ledger(Protocol):
    """What an episode's calls need of the run that they belong to."""

    def replies(self, episode: str) -> Mapping[str, Recorded]:
        """Each call that the episode may replay, by key."""

    def shared_reply(self, key: str, model: str, entry: str) -> Recorded | None:
        """This call, if any episode of the run has made it."""

    def record(self, episode: str, call: Call) -> None:
        """Store the call, and charge it to the budget."""

    def pause(self, seconds: float = 0) -> None:
        """Wait, and raise `RunStopped` as soon as the run stops."""

    def stop(self, reason: str) -> None:
        """End the run, ready to resume."""

    def notify(self, text: str) -> None:
        """Tell the user now."""
