"""The run's ledger as another process reaches it, over any channel that carries bytes."""

import pickle
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from normsim.experiments.store.database import StoreError
from normsim.models.chat import RunStopped
from normsim.models.ledger import Ledger

_POLL_SECONDS = 1.0


def answer(ledger: Ledger, request: bytes) -> bytes:
    """Carry out a `RemoteLedger`'s request, in the run's own process."""
    method, arguments = pickle.loads(request)
    try:
        return pickle.dumps(getattr(ledger, method)(*arguments))
    except (RunStopped, StoreError) as error:
        return pickle.dumps(RunStopped(str(error)))


class RemoteLedger:
    """A `Ledger` whose every call goes through `exchange`, which returns what `answer` did."""

    def __init__(self, exchange: Callable[[bytes], bytes]) -> None:
        self._exchange = exchange
        self._lock = threading.Lock()

    def __getattr__(self, method: str) -> Any:
        return partial(self._ask, method)

    def pause(self, seconds: float = 0) -> None:
        """Waits here, so that the run's process stays free to answer others."""
        end = time.monotonic() + seconds
        self._ask("pause")
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(left, _POLL_SECONDS))
            self._ask("pause")

    def _ask(self, method: str, *arguments: object) -> Any:
        with self._lock:
            value = pickle.loads(self._exchange(pickle.dumps((method, arguments))))
        if isinstance(value, RunStopped):
            raise value
        return value
