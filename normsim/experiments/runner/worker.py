"""Playing one episode, in whichever thread, process or machine."""

import json
import threading
import zlib
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import Any
from weakref import WeakValueDictionary

from normsim.errors import ContractError, InputError
from normsim.experiments.setting import SETTINGS, Cell, Setting, find_setting
from normsim.experiments.store.database import Result, StoreError
from normsim.experiments.store.stored_setting import pack_tables
from normsim.experiments.study.plan import PlannedCell
from normsim.files.text import file_digest
from normsim.messages import printable
from normsim.models.caller import Caller, EpisodeCalls
from normsim.models.chat import CallFailed, RunStopped
from normsim.models.credentials import redact, secrets
from normsim.models.endpoint import Endpoint, Throttle
from normsim.models.entry import ModelEntry
from normsim.models.ledger import Ledger
from normsim.plugins import describe_failure, entry_point_names, map_file, readable, source_digest

_MAX_ERROR = 2000  # characters


class Worker:
    """Keeps what a process's episodes share: the prepared cells and the models."""

    def __init__(
        self, prepared: Mapping[str, Cell] | None = None, locate: Callable[[str], str] = str
    ) -> None:
        """`locate` finds this machine's copy of one of the user's files."""
        self._cells = dict(prepared or {})
        self._settings: dict[str, Setting] = {}
        self._locate = locate
        self._endpoints: dict[str, Endpoint] = {}
        self._throttles: dict[object, Throttle] = {}
        self._lineages: WeakValueDictionary[object, Any] = WeakValueDictionary()
        self._lock = threading.Lock()

    def endpoint(self, entry: ModelEntry) -> Endpoint:
        key = entry.model_dump_json()
        with self._lock:
            if key not in self._endpoints:
                # A grid over a model's sampling still sends to one server, under one limit.
                limits = (entry.name, entry.base_url, entry.concurrency, entry.requests_per_minute)
                throttle = self._throttles.setdefault(limits, Throttle(*limits[2:]))
                self._endpoints[key] = Endpoint(entry, throttle)
            return self._endpoints[key]

    def play(self, planned: PlannedCell, seed: int, ledger: Ledger, debug: bool = False) -> Result:
        """A failure of the episode's own is its result. `RunStopped` leaves it for the next run."""
        with self._lock:
            turn = self._lineages.setdefault((planned.lineage, seed), threading.Lock())
        # One at a time, or each would pay for the calls that they share.
        with turn if planned.fingerprints else nullcontext():
            return self._play(planned, seed, ledger, debug)

    def _play(self, planned: PlannedCell, seed: int, ledger: Ledger, debug: bool) -> Result:
        episode = planned.episode_id(seed)
        try:
            setting, cell = self._prepare(planned)
            for entry in cell.models:
                self.endpoint(entry)
        except InputError as error:
            raise RunStopped(str(error)) from None
        calls = EpisodeCalls(episode, seed, ledger) if cell.models else None

        def connect(name: str, entry: ModelEntry) -> Caller:
            assert calls is not None
            return Caller(name, self.endpoint(entry), calls)

        try:
            try:
                record = cell.play(seed, connect)
            finally:
                if calls and calls.failure:
                    raise calls.failure
            return finish(setting, episode, record, planned.setting not in SETTINGS)
        except (RunStopped, StoreError):
            raise
        except (Exception, SystemExit) as error:
            if debug:
                raise
            return Result(episode, "failed", _describe(error, cell))

    def _prepare(self, planned: PlannedCell) -> tuple[Setting, Cell]:
        with self._lock:
            if planned.digest not in self._cells:
                self._check_code(planned)
            if planned.setting not in self._settings:
                reference = map_file(planned.setting, self._locate)
                self._settings[planned.setting] = find_setting(reference)
            setting = self._settings[planned.setting]
            if planned.digest not in self._cells:
                keys = setting.map_paths(planned.keys, self._locate)
                cell = setting.prepare(keys)
                if tuple(entry.fingerprint() for entry in cell.models) != planned.fingerprints:
                    raise InputError("a worker's environment gives a model another address")
                self._cells[planned.digest] = cell
            return setting, self._cells[planned.digest]

    def _check_code(self, planned: PlannedCell) -> None:
        for path, digest in planned.files.items():
            if file_digest(self._locate(path)) != digest:
                raise InputError(f"{path} has changed since the run began")
        for name, digest in planned.installed.items():
            if name not in entry_point_names() or source_digest(name) != digest:
                raise InputError(f"a worker lacks the entry point {name}, or has other code for it")


def finish(setting: Setting, episode: str, record: Any, with_tables: bool = False) -> Result:
    """Score a record and pack it for the store. A user's setting needs its tables stored too."""
    measures, debates = setting.score(record)
    return Result(
        episode=episode,
        status="ok",
        scores_version=setting.SCORES_VERSION,
        measures=_as_json(measures),
        debates=zlib.compress(_as_json(debates).encode()),
        record=zlib.compress(setting.dump(record)),
        tables=pack_tables(setting, record) if with_tables else None,
    )


def _describe(error: BaseException, cell: Cell) -> str:
    """An episode's error as the store may hold it: short, printable and without keys."""
    cause = str(error) if isinstance(error, CallFailed | ContractError) else describe_failure(error)
    keys = secrets(*(name for entry in cell.models for name in entry.key_variables))
    return printable(redact(readable(cause[: 10 * _MAX_ERROR]), keys))[:_MAX_ERROR]


def _as_json(scores: object) -> str:
    return json.dumps(scores, default=lambda number: number.tolist())  # NumPy's numbers
