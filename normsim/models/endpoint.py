"""One model as all episodes of a process share it: its limits, and the one place that retries."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from importlib.util import find_spec
from typing import NoReturn

import tenacity

from normsim.errors import InputError, require_extra
from normsim.models.chat import (
    Backend,
    CallFailed,
    Conversation,
    Reply,
    Request,
    RunStopped,
    ServerError,
)
from normsim.models.credentials import redact, redact_whole, secrets
from normsim.models.entry import ModelEntry
from normsim.models.failures import Failure, classify, retry_after, timed_out, was_lost
from normsim.models.hosted.server import ServerBackend, is_plain_server
from normsim.models.ledger import UNANSWERED, Ledger
from normsim.models.limits import reply_limit

LONGEST_WAIT = 900  # seconds
# When this many calls in a row have used up their retries, the server is taken to be down.
GIVE_UP_AFTER = 20
_LONGEST_ERROR = 600  # characters
_TOKENS_A_SECOND = 50  # what a model is taken to have written for a request that had no reply

_BACKOFF = tenacity.wait_random_exponential(multiplier=0.5, min=0.1, max=30)


class Throttle:
    """A model's limits. Retries count against them too."""

    def __init__(self, concurrency: int | None, requests_per_minute: float | None) -> None:
        self.slot: AbstractContextManager[object] = (
            threading.Semaphore(concurrency) if concurrency else nullcontext()
        )
        self._gap = 60 / requests_per_minute if requests_per_minute else 0
        self._next_start = 0.0
        self._lock = threading.Lock()

    def book(self) -> float:
        """Take the next free start, and say how many seconds off it is."""
        with self._lock:
            now = time.monotonic()
            start = max(now, self._next_start)
            self._next_start = start + self._gap
        return start - now


class Endpoint:
    """A model that is set up and ready to be called, from any thread."""

    def __init__(self, entry: ModelEntry, throttle: Throttle) -> None:
        self.entry = entry
        self.fingerprint = entry.fingerprint()
        self._secrets = secrets(*entry.key_variables)
        try:
            self.backend = _open(entry)
        except InputError as error:
            raise InputError(redact(str(error), self._secrets)) from None
        self._throttle = throttle
        self._exhausted_in_a_row = 0
        self._longest_reply = 0  # tokens

    def call(
        self,
        conversation: Conversation,
        request: Request,
        ledger: Ledger,
        discard: Callable[[Reply], None],
    ) -> Reply:
        """The reply to a request, after as many tries as the entry allows.

        Args:
            conversation: one of `backend`'s.
            request: what to ask.
            ledger: the run's, which may stop the call before any try.
            discard: is given what each failed try cost, where the provider may bill it.

        Raises:
            CallFailed: this call has no reply.
            RunStopped: no call will have one.
        """

        def attempt() -> Reply:
            with self._throttle.slot:
                ledger.pause(self._throttle.book())
                start = time.monotonic()
                try:
                    return conversation(request)
                except Exception as error:
                    if billed := self._billed(error, request, time.monotonic() - start):
                        discard(billed)
                    raise

        try:
            reply = self._retrying(ledger)(attempt)
        except RunStopped:
            raise
        except Exception as error:
            self._give_up(error, ledger)
        self._exhausted_in_a_row = 0
        self._longest_reply = max(self._longest_reply, reply.output_tokens or 0)
        return reply

    def storable(self, text: str) -> str:
        """The text without keys, and without lone surrogates, which JSON allows and SQLite not."""
        return redact_whole(text.encode(errors="replace").decode(), self._secrets)

    def _billed(self, error: Exception, request: Request, seconds: float) -> Reply | None:
        """What a failed try cost. Unless the server said, the guess errs on the high side."""
        if isinstance(error, ServerError) and error.reply and error.reply.input_tokens:
            return error.reply
        if self.entry.is_local or not (timed_out(error) or was_lost(error)):
            return None
        limit = reply_limit(request.settings) or reply_limit(self.entry.settings)
        written = round(seconds * _TOKENS_A_SECOND)
        if timed_out(error):
            written = limit or max(written, self._longest_reply)
        return Reply("", None, min(written, limit or written), False, finish_reason=UNANSWERED)

    def _retrying(self, ledger: Ledger) -> tenacity.Retrying:
        def announce(state: tenacity.RetryCallState) -> None:
            ledger.notify(
                f"retry {state.attempt_number} of {self.entry.retries} in "
                f"{state.upcoming_sleep:.1f} s: {self._describe(_error(state))}"
            )

        return tenacity.Retrying(
            retry=tenacity.retry_if_exception(self._is_worth_retrying),
            stop=tenacity.stop_after_attempt(self.entry.retries + 1),
            wait=lambda state: max(retry_after(_error(state)) or 0, _BACKOFF(state)),
            sleep=ledger.pause,
            before_sleep=announce,
            reraise=True,
        )

    def _is_worth_retrying(self, error: BaseException) -> bool:
        return (
            isinstance(error, Exception)
            and not isinstance(error, RunStopped)
            and not self.entry.is_local
            and classify(error) is Failure.TRANSIENT
            and (retry_after(error) or 0) <= LONGEST_WAIT
        )

    def _give_up(self, error: Exception, ledger: Ledger) -> NoReturn:
        cause = self._describe(error)
        match classify(error):
            case Failure.OVERFLOW:
                raise CallFailed(
                    f"context overflow; agent.history keeps only the last debates. {cause}"
                ) from None
            case Failure.TOO_LARGE:
                raise CallFailed(
                    "the request is too large for the account's rate limit; lower max_tokens, or "
                    f"keep only the last debates with agent.history. {cause}"
                ) from None
            case Failure.QUOTA:
                reason = f"the quota is spent. {cause}"
            case Failure.DENIED:
                reason = f"the key, model name or settings were refused. {cause}"
                if self.entry.spec_addresses and not self.entry.key_variables:
                    reason += " An address in a spec gets only the key that api_key_env names."
            case Failure.TRANSIENT if (wait := retry_after(error) or 0) > LONGEST_WAIT:
                reason = f"the server asks for a wait of {wait:.0f} s. {cause}"
            case Failure.TRANSIENT if self._exhausted_in_a_row >= GIVE_UP_AFTER:
                reason = f"{GIVE_UP_AFTER} calls in a row failed every retry. {cause}"
            case failure:
                if failure is Failure.TRANSIENT:
                    self._exhausted_in_a_row += 1
                raise CallFailed(cause) from None
        ledger.stop(reason)
        raise RunStopped(reason) from None

    def _describe(self, error: BaseException) -> str:
        text = " ".join(f"{self.entry.name}: {type(error).__name__}: {error}".split())
        return redact(text[: 10 * _LONGEST_ERROR], self._secrets)[:_LONGEST_ERROR]


def _error(state: tenacity.RetryCallState) -> BaseException:
    error = state.outcome.exception() if state.outcome else None
    assert error is not None
    return error


def _open(entry: ModelEntry) -> Backend:
    if entry.is_local:
        require_extra("local", entry.name, "torch", "transformers")
        from normsim.models.local.backend import LocalBackend

        return LocalBackend(entry)
    # OpenAI's client looks into `httpx` if anything has begun to import it, as LangChain does in a
    # module's thread, and then fails on the half that is there.
    if find_spec("httpx"):
        import_module("httpx")
    if is_plain_server(entry):
        return ServerBackend(entry)
    from normsim.models.hosted.langchain_chat import LangChainBackend

    return LangChainBackend(entry)
