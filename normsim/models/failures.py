"""What a failed call means: try again, fail the episode, or stop the run.

A status alone does not say. Providers answer 400 for a bad key, a spent allowance and a single bad
prompt alike, so the body decides. docs/models.md has the table that these rules implement.
"""

import re
import time
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from normsim.models.chat import CallFailed, ServerError


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.IGNORECASE)


_MODERATED = _any_of(
    *("flagged", "requires moderation", "request blocked"),  # OpenRouter, OpenAI
    *("content_filter", "content_policy_violation", "content exists risk"),  # Azure, DeepSeek
)
_QUOTA = _any_of(
    *("insufficient_quota", "billing_hard_limit"),  # OpenAI
    *("credit balance is too low", "API usage limits", "spend(ing)?[ _](limit|cap)"),  # Anthropic
    "(budget|key) limit exceeded",  # OpenRouter
    r"\blimit: 0\b",  # Gemini, for a model that the account's tier lacks
)
_TOO_LARGE = _any_of("request too large", "required for long context")  # OpenAI, Groq; Anthropic
_DAILY_QUOTA = _any_of("per[ _-]?day")  # Gemini, Groq, OpenRouter
_OVERFLOW = _any_of(
    *("context_length_exceeded", "exceed_context_size", "ContextOverflow", "context window"),
    *("maximum (context|prompt|model) length", "exceeds? (the )?(available )?context"),
    *("prompt is too long", "longer than the context", "reduce the length of the messages"),
    "exceeds the maximum number of tokens",
)
_WRONG_KEY_OR_MODEL = _any_of(
    *("invalid_api_key", "incorrect api key"),  # OpenAI, xAI
    *("API_KEY_INVALID", "API key (not valid|expired)", "FAILED_PRECONDITION"),  # Gemini
    *("model_not_found", "model_decommissioned", "invalid[ _]model", "not a valid model"),
    "model not exist",
)
_WRONG_SETTING = _any_of(
    *("unsupported[ _](parameter|value)", "(unknown|unrecognized)[ _](parameter|request arg)"),
    *(
        "extra inputs are not permitted",
        "unknown name",
        "does not support",
        "(un|not )supported",
    ),
    r"\b(temperature|top_[pk]|reasoning_effort|(presence|frequency)_penalty|(top_)?logprobs)\b",
    # OpenAI also names `max_tokens` when a single reply ran into it.
    r"\b(max|max_completion|max_output|budget)_tokens\b(?!.{0,40}was reached)",
)
_RETRY_DELAY = re.compile(r"""retryDelay['"]: ?['"](\d+(?:\.\d+)?)s""")  # Gemini's, in the body
_WORTH_RETRYING = (408, 409, 425, 429, 498, 499)
_GATEWAY_TIMEOUTS = (408, 504, 524)
# By the names of the exceptions, since clients bring HTTP libraries of their own.
_NEVER_SENT = re.compile("ConnectError|ConnectTimeout|PoolTimeout|ConnectionRefused")
_LOST = re.compile("ReadError|RemoteProtocolError|ConnectionReset")


class Failure(Enum):
    """The kinds of failure, which differ in what is done about them."""

    TRANSIENT = auto()
    OVERFLOW = auto()
    TOO_LARGE = auto()  # for the account's rate limit, however long we wait
    REJECTED = auto()  # this request is at fault
    QUOTA = auto()
    DENIED = auto()  # no request to this model will do better


def classify(error: BaseException) -> Failure:
    """The kind of failure that a client's exception stands for."""
    text, status = _text(error), _status(error)
    is_client_error = status is not None and 400 <= status < 500
    # First, because such an error quotes the prompt, in which any phrase below may stand.
    if status in (400, 403) and _MODERATED.search(text):
        return Failure.REJECTED
    if status in (413, 429) and _TOO_LARGE.search(text):
        return Failure.TOO_LARGE
    if status in (402, 429) and not _QUOTA.search(text):
        is_spent = status == 402 or _DAILY_QUOTA.search(text)
        # OpenRouter's 402 with this header only means that too many requests are in flight.
        is_for_now = "retry-after" in _headers(error)
        return Failure.QUOTA if is_spent and not is_for_now else Failure.TRANSIENT
    if _QUOTA.search(text):
        return Failure.QUOTA
    if _OVERFLOW.search(text):
        return Failure.OVERFLOW
    if isinstance(error, CallFailed):
        return Failure.REJECTED
    if status in (401, 403, 404) or _WRONG_KEY_OR_MODEL.search(text):
        return Failure.DENIED
    if "unexpected keyword" in text or (status in (400, 422) and _WRONG_SETTING.search(text)):
        return Failure.DENIED
    if is_client_error and status not in _WORTH_RETRYING:
        return Failure.REJECTED
    # Timeouts, dropped connections, server errors, and bodies that do not parse.
    return Failure.TRANSIENT


def timed_out(error: BaseException) -> bool:
    """Whether we, or a gateway, stopped waiting for a model that was still at work."""
    kinds = _kinds(error)
    is_late = "Timeout" in kinds or _status(error) in _GATEWAY_TIMEOUTS
    return is_late and not _NEVER_SENT.search(kinds)


def was_lost(error: BaseException) -> bool:
    """Whether the server took the request, and its reply was dropped or could not be read."""
    is_unreadable = isinstance(error, ServerError) and error.status_code is None
    return is_unreadable or bool(_LOST.search(_kinds(error)))


def retry_after(error: BaseException) -> float | None:
    """The seconds that the server asked us to wait, if it did."""
    value = _headers(error).get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    if delay := _RETRY_DELAY.search(_text(error)):
        return float(delay[1])
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return None


def _text(error: BaseException) -> str:
    # The code that tells a spent quota from a rate limit is often only in the body.
    kinds = f"{type(error).__name__} {type(error.__cause__).__name__}"
    return f"{kinds} {error} {getattr(error, 'body', '')}"


def _kinds(error: BaseException | None, depth: int = 8) -> str:
    """The names of an exception and of those that led to it."""
    if error is None or not depth:
        return ""
    return f"{type(error).__name__} {_kinds(error.__cause__ or error.__context__, depth - 1)}"


def _status(error: BaseException) -> int | None:
    status = _find(error, "status_code")
    return status if isinstance(status, int) else None


def _headers(error: BaseException) -> Any:
    return _find(error, "headers") or {}


def _find(error: BaseException, name: str) -> Any:
    """Clients keep the response's fields on the error, on its `response`, or on its cause."""
    for exception in (error, error.__cause__):
        for holder in (exception, getattr(exception, "response", None)):
            if value := getattr(holder, name, None):
                return value
    return None
