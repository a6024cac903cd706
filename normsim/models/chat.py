"""What every way of reaching a model has in common."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

# A role ("system", "user" or "assistant") and its text. `tools.py` has two more roles.
Turn = tuple[str, str]


class Request(NamedTuple):
    """What a caller asks of a backend."""

    turns: Sequence[Turn]
    kept: int  # how many leading turns the conversation's last request had too
    seed: int
    tokens: int  # how long a reply the caller expects; it limits no model
    settings: Mapping[str, Any]  # for this call alone
    # When given, nothing is generated: each is scored as the start of the assistant's reply.
    continuations: Sequence[str] = ()
    whole: bool = False  # each is scored as the whole reply, with the token that ends the turn


class Reply(NamedTuple):
    """What a backend returns."""

    text: str
    input_tokens: int | None  # None where the server did not say
    output_tokens: int | None  # reasoning included
    truncated: bool  # a limit on tokens ended it
    scores: Sequence[float] = ()  # each continuation's summed log-probability, in nats
    finish_reason: str | None = None  # as the server named it
    reasoning: str | None = None  # what the server sent apart from the text
    details: Mapping[str, Any] | None = None  # tool calls and log-probabilities; see docs/store.md
    refused: bool = False  # by the model or by a content filter
    cached_tokens: int = 0  # of the input, read from the provider's cache
    cache_write_tokens: int = 0  # of the input, written to it


Conversation = Callable[[Request], Reply]


class Backend(Protocol):
    """A way to reach one model."""

    def conversation(self) -> Conversation:
        """A line of calls whose prompts tend to extend one another."""


class CallFailed(Exception):
    """A call that has no reply. It fails its episode."""


class RunStopped(Exception):
    """No further call can or may be made. The run ends, ready to resume."""


class ServerError(Exception):
    """A server's own account of a failure, whichever client carried it.

    Args:
        message: the response's body, or what was wrong with the reply.
        status_code: the HTTP status, or the code that a body under status 200 gave.
        headers: the response's headers.
        reply: what the server wrote before it failed. It cannot be used, but it is paid for.
    """

    def __init__(
        self,
        message: str,
        status_code: int | None = None,
        headers: Mapping[str, str] | None = None,
        reply: Reply | None = None,
    ) -> None:
        super().__init__(f"status {status_code}: {message}" if status_code else message)
        self.status_code = status_code
        self.headers = headers or {}
        self.reply = reply


def estimate_tokens(characters: int) -> int:
    """A rule of thumb, for replies that report no usage and for dry runs."""
    return -(-characters * 2 // 7)


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """How many leading items two sequences have in common."""
    for position, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return position
    return min(len(first), len(second))
