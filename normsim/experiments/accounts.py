"""The run's ledger: it stores each call, adds up the cost, and stops the run at its budget."""

import threading
from collections.abc import Callable, Mapping

from normsim.experiments.spec import Budget
from normsim.experiments.store import Store, StoreError
from normsim.models.chat import RunStopped
from normsim.models.ledger import Call


class Accounts:
    def __init__(self, store: Store, budget: Budget | None, notify: Callable[[str], None]) -> None:
        self.notify = notify
        self.stopped: str | None = None  # the reason
        self._store = store
        self._budget = budget or Budget.parse({})
        self._stop = threading.Event()
        self._lock = threading.Lock()
        totals = store.totals()
        self._tokens = totals.input_tokens + totals.output_tokens
        self._dollars = totals.dollars or 0.0

    def replies(self, episode: str) -> Mapping[str, str]:
        return self._store.replies(episode)

    def record(self, episode: str, call: Call) -> None:
        try:
            self._store.save_call(episode, call)
        except StoreError as error:
            self.stop(str(error))
            raise
        with self._lock:
            self._tokens += call.input_tokens + call.output_tokens
            self._dollars += call.dollars or 0

    def pause(self, seconds: float = 0) -> None:
        if seconds:
            self._stop.wait(seconds)
        tokens, dollars = self._budget.tokens, self._budget.dollars
        if tokens is not None and self._tokens >= tokens:
            self.stop(f"the budget of {tokens:,} tokens is spent; raise it to go on")
        if dollars is not None and self._dollars >= dollars:
            self.stop(f"the budget of ${dollars:g} is spent; raise it to go on")
        if self.stopped:
            raise RunStopped(self.stopped)

    def stop(self, reason: str) -> None:
        self.stopped = self.stopped or reason
        self._stop.set()
