"""The run's ledger: it stores each call, adds up the cost, and stops the run at its budget."""

import threading
from collections.abc import Callable, Collection, Mapping

from normsim.experiments.store.database import Store, StoreError
from normsim.experiments.study.spec import Budget
from normsim.models.chat import RunStopped
from normsim.models.entry import ModelEntry
from normsim.models.ledger import Call, Recorded


class Accounts:
    """The `Ledger` of a run. `stopped` holds the reason once it has stopped.

    Args:
        store: The run's.
        budget: The spec's.
        notify: Tells the user.
        lineages: For each cell's digest, one that leaves out how its agents are probed. Episodes
            with the same lineage and seed replay one another's calls.
    """

    def __init__(
        self,
        store: Store,
        budget: Budget | None,
        notify: Callable[[str], None],
        lineages: Mapping[str, str] | None = None,
    ) -> None:
        self.notify = notify
        self.stopped: str | None = None
        self._store = store
        self._lineages = lineages or {}
        self._budget = budget or Budget.parse({})
        self._stop = threading.Event()
        self._lock = threading.Lock()
        totals = store.totals()
        self._tokens = totals.input_tokens + totals.output_tokens
        self._dollars = totals.dollars or 0.0

    def replies(self, episode: str) -> Mapping[str, Recorded]:
        return self._store.replies(episode, self._lineage(episode))

    def shared_reply(self, key: str, model: str, entry: str) -> Recorded | None:
        return self._store.shared_reply(key, model, entry)

    def record(self, episode: str, call: Call) -> None:
        try:
            self._store.save_call(episode, self._lineage(episode), call)
        except StoreError as error:
            self.stop(str(error))
            raise
        if call.reused_from:
            return
        with self._lock:
            self._tokens += call.input_tokens + call.output_tokens
            self._dollars += call.dollars or 0

    def pause(self, seconds: float = 0) -> None:
        if seconds:
            self._stop.wait(seconds)
        if reason := self._budget.why_spent(self._tokens, self._dollars):
            self.stop(reason)
        if self.stopped:
            raise RunStopped(self.stopped)

    def stop(self, reason: str) -> None:
        self.stopped = self.stopped or reason
        self._stop.set()

    def _lineage(self, episode: str) -> str:
        digest, _, seed = episode.partition("-")
        return f"{self._lineages.get(digest, digest)}-{seed}"


def update_prices(store: Store, entries: Collection[ModelEntry]) -> None:
    """Bring the stored calls into line with the prices that the spec now gives its models.

    A name may stand for a model on several servers, or at several tiers of service. A call takes
    the price of the entries that are most like its own, if they agree on one.
    """
    for model, fingerprint in store.called_models():
        named = [entry for entry in entries if entry.name == model]
        same_entry = [entry for entry in named if _matches(entry, fingerprint)]
        same_server = [entry for entry in named if _matches(entry, fingerprint.partition("-")[0])]
        prices = {entry.price for entry in same_entry or same_server or named}
        if len(prices) == 1 and (price := prices.pop()):
            store.set_price(model, fingerprint, price, replace=bool(same_server))


def _matches(entry: ModelEntry, start: str) -> bool:
    """A call may be from before its entry was given an `id`."""
    return any(entry.fingerprint(by_address).startswith(start) for by_address in (False, True))
