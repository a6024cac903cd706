"""A run on disk: one SQLite file. docs/store.md gives the format."""

import json
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import filelock

from normsim.errors import InputError
from normsim.experiments.setting import Data
from normsim.experiments.store.migrations import FORMAT, upgrade_record, upgrade_schema
from normsim.models.credentials import check_credentials
from normsim.models.entry import Price
from normsim.models.ledger import UNANSWERED, Call, Recorded

FILE = "run.sqlite"
UNFINISHED = ".play"  # the replies of people who are still playing
_LOCK = ".run.lock"
_APPLICATION = 0x6E6F726D  # "norm"

_RESULT_VALUES = f"VALUES (?, ?, ?, ?, ?, ?, ?, {FORMAT}, ?)"
_CALL_COLUMNS = tuple(name for name in Call._fields if name != "discarded")
_TOKENS = ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens")
_DISCARDED_COLUMNS = ("episode", "model", "entry", "finish_reason", "dollars", *_TOKENS)
_RECORDED = (
    "reply, CASE WHEN NOT estimated THEN input_tokens END, finish_reason, reasoning, details"
)
# What a reused call has of its own. The rest is copied.
_OWN_COLUMNS = ("episode", "lineage", "follows", "kept", "turns", "reused_from")


class StoreError(OSError):
    """The store cannot be written or read. What it already held is whole."""


class Result(NamedTuple):
    """A finished episode, as a worker hands it over."""

    episode: str
    status: str  # "ok" or "failed"
    error: str | None = None
    scores_version: int | None = None
    measures: str | None = None
    debates: bytes | None = None
    record: bytes | None = None
    tables: bytes | None = None  # for a user's setting, whose rows must open without its code


class StoredCell(NamedTuple):
    labels: Data
    backbone: str
    keys: Data


class Totals(NamedTuple):
    calls: int
    input_tokens: int
    output_tokens: int
    dollars: float | None  # None when no call had a price
    estimated: int  # calls whose tokens were estimated
    truncated: int  # replies that were cut off at a limit on tokens
    refused: int  # replies that the model or a content filter refused
    unanswered: int  # requests that timed out or were lost, whose tokens are estimated
    cached_tokens: int  # of the input


class Store:
    """Safe to share between threads. One process at a time may open a folder to write.

    `add_person` alone needs no such claim, so that people can play while a run goes on.
    """

    def __init__(self, folder: Path, write: bool = False) -> None:
        self.folder = folder
        self._lock = threading.RLock()
        with ExitStack() as stack:
            if write:
                stack.enter_context(_claim_folder(folder))
            elif not (folder / FILE).is_file():
                raise InputError(f"{folder} is not a run: it has no {FILE}")
            with self._guard():
                self._db = sqlite3.connect(
                    folder / FILE, timeout=30, check_same_thread=False, isolation_level=None
                )
                stack.callback(lambda: self._db.close())
                self._upgrade(write)
                if write:
                    # A commit then outlives a killed process without waiting for the disk.
                    self._db.executescript(
                        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                        "PRAGMA foreign_keys = ON"
                    )
                    stack.callback(self._fold_journal)
            self._cleanup = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._cleanup.close()

    def replace_plan(
        self, meta: Data, cells: Sequence[StoredCell], episodes: Iterable[tuple[int, str, int]]
    ) -> None:
        """Make these the run's episodes, each as (the index of its cell, its id, its seed).

        Results of episodes that are no longer planned stay, unseen, in case they are again.
        """
        check_credentials(meta.get("spec", {}))
        with self.transaction():
            self._db.execute("DELETE FROM cells WHERE source = 'spec'")
            self.set_meta(meta)
            numbers = [self._add_cell("spec", cell) for cell in cells]
            for index, episode, seed in episodes:
                self._add_episode(numbers[index], episode, seed)

    def add_person(self, cell: StoredCell, seed: int, result: Result) -> None:
        """Keep a person's episode, which no later plan removes and no other result replaces."""
        with self.transaction():
            self._db.execute(f"INSERT INTO results {_RESULT_VALUES}", result)
            self._add_episode(self._add_cell("play", cell), result.episode, seed)

    def check_writable(self) -> None:
        with self.transaction():
            self._db.execute("UPDATE meta SET value = value WHERE key = 'setting'")

    def save(self, result: Result) -> None:
        self.query(f"INSERT OR REPLACE INTO results {_RESULT_VALUES}", *result)

    def save_call(self, episode: str, lineage: str, call: Call) -> None:
        """Keep a call, or only the cost of one whose reply was discarded."""
        fields = call._asdict() | {"episode": episode, "lineage": lineage}
        table, columns = "calls", (*_CALL_COLUMNS, "episode", "lineage")
        if call.discarded:
            table, columns = "discarded", _DISCARDED_COLUMNS
        given = _OWN_COLUMNS if call.reused_from else columns
        values = ", ".join(f":{name}" if name in given else name for name in columns)
        source = "FROM calls WHERE episode = :reused_from AND key = :key LIMIT 1"
        with self._guard():
            self._db.execute(
                f"INSERT INTO {table} ({', '.join(columns)}) "
                f"SELECT {values} {source if call.reused_from else ''}",
                fields | {"turns": json.dumps(call.turns)},
            )

    def called_models(self) -> list[tuple[str, str]]:
        """The name and the entry's fingerprint of each model that was ever called."""
        sql = "SELECT model, entry FROM {} WHERE entry IS NOT NULL"
        return self.query(f"{sql.format('calls')} UNION {sql.format('discarded')}")

    def set_price(self, model: str, entry: str, price: Price, replace: bool) -> None:
        """Price the calls of one of `called_models`: all, or without `replace` the unpriced."""
        cost = f"price({', '.join(_TOKENS)})"
        values = {"model": model, "entry": entry, "replace": replace}
        with self.transaction():
            self._db.create_function("price", len(_TOKENS), price.of)
            for table in ("calls", "discarded"):
                self._db.execute(
                    f"UPDATE {table} SET dollars = {cost} WHERE model = :model AND entry = :entry "
                    f"AND (dollars IS NULL OR :replace AND dollars != {cost})",
                    values,
                )

    def set_meta(self, meta: Data) -> None:
        rows = [(key, json.dumps(value)) for key, value in meta.items()]
        with self._guard():
            self._db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", rows)

    def meta(self) -> Data:
        return {key: json.loads(value) for key, value in self.query("SELECT key, value FROM meta")}

    def is_done(self, episode: str) -> bool:
        return bool(
            self.query("SELECT 1 FROM results WHERE episode = ? AND status = 'ok'", episode)
        )

    def replies(self, episode: str, lineage: str) -> Mapping[str, Recorded]:
        """The calls of an episode and of its lineage, by key.

        The episode's own come first, and then those of one other episode after another, so that
        the replies which it is given belong together.
        """
        rows = self.query(
            f"SELECT key, {_RECORDED}, nullif(episode, ?) FROM calls "
            "WHERE episode = ? OR lineage = ? "
            "ORDER BY episode = ?, min(rowid) OVER (PARTITION BY episode) DESC",
            *(episode, episode, lineage, episode),
        )
        return {row[0]: Recorded(*row[1:]) for row in rows}  # the last row of a key wins

    def shared_reply(self, key: str, model: str, entry: str) -> Recorded | None:
        """The first call that this model answered under this key."""
        sql = f"SELECT {_RECORDED}, episode FROM calls WHERE key = ? AND model = ? AND entry = ?"
        rows = self.query(f"{sql} ORDER BY rowid LIMIT 1", key, model, entry)
        return Recorded(*rows[0]) if rows else None

    def calls(self, episode: str) -> list[Call]:
        """An episode's calls, in the order in which they were made."""
        sql = f"SELECT {', '.join(_CALL_COLUMNS)} FROM calls WHERE episode = ? ORDER BY rowid"
        calls = [Call(*row) for row in self.query(sql, episode)]
        return [call._replace(turns=json.loads(str(call.turns))) for call in calls]

    def totals(self) -> Totals:
        """Of every request that this folder paid for, whatever became of it or its episode."""
        cost = "input_tokens, output_tokens, cached_tokens, dollars"
        [(dollars, *counts)] = self.query(
            "SELECT sum(dollars), total(used), total(input_tokens), total(output_tokens), "
            "total(estimated), total(truncated), total(refused), total(lost), total(cached_tokens) "
            f"FROM (SELECT 1 AS used, {cost}, estimated, truncated, refused, 0 AS lost FROM calls "
            "WHERE reused_from IS NULL "
            f"UNION ALL SELECT 0, {cost}, 0, 0, 0, finish_reason IS ? FROM discarded)",
            UNANSWERED,
        )
        count, read, written, *others = map(int, counts)
        return Totals(count, read, written, dollars, *others)

    def record(self, episode: str, setting: str) -> bytes:
        """An ok episode's record as JSON, in the present format."""
        [(packed, stored)] = self.query(
            "SELECT record, format FROM results WHERE episode = ?", episode
        )
        return upgrade_record(zlib.decompress(packed), setting, stored)

    def debates(self, episode: str) -> list[Data]:
        """An ok episode's rows of the table `debates`, as they were scored."""
        [(packed,)] = self.query("SELECT debates FROM results WHERE episode = ?", episode)
        return list(json.loads(zlib.decompress(packed)))

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with self._guard():
            return self._db.execute(sql, parameters).fetchall()

    def _add_cell(self, source: str, cell: StoredCell) -> int | None:
        row = (source, json.dumps(cell.labels), cell.backbone, json.dumps(cell.keys))
        return self._db.execute("INSERT INTO cells VALUES (NULL, ?, ?, ?, ?)", row).lastrowid

    def _add_episode(self, cell: int | None, episode: str, seed: int) -> None:
        self._db.execute(
            "INSERT OR IGNORE INTO episodes "
            "VALUES ((SELECT coalesce(max(number) + 1, 0) FROM episodes), ?, ?)",
            (episode, seed),
        )
        self._db.execute(
            "INSERT INTO plan SELECT ?, number FROM episodes WHERE id = ?", (cell, episode)
        )

    def _upgrade(self, write: bool) -> None:
        """Bring the tables to the present format. A reader upgrades a copy, and leaves the file."""
        if write and not self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            self._db.execute(f"PRAGMA application_id = {_APPLICATION}")
        if self._db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise InputError(f"{self.folder} is not a run: its {FILE} is not normsim's")
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise InputError(
                f"{self.folder} has format version {version}, and this normsim reads up to "
                f"{FORMAT}; upgrade normsim"
            )
        if version == FORMAT:
            return
        if not write:
            with closing(self._db) as original:
                # An empty name gives a temporary file, which SQLite deletes.
                self._db = sqlite3.connect("", check_same_thread=False, isolation_level=None)
                original.backup(self._db)
        upgrade_schema(self._db, version)
        self._db.execute(f"PRAGMA query_only = {not write}")

    def _fold_journal(self) -> None:
        """Leave a single file, which also opens where it cannot be written."""
        with suppress(sqlite3.Error):  # with a reader still there, the journal simply stays
            self._db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """For several statements; one on its own commits by itself."""
        with self._guard(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _guard(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.OperationalError as error:
                raise StoreError(
                    f"cannot use {self.folder / FILE}: {error}. What it held is whole; "
                    "check the disk's free space and permissions, and run the command again"
                ) from None
            except sqlite3.DatabaseError as error:
                raise InputError(f"{self.folder} is not a run that can be read: {error}") from None


def read_meta(folder: Path) -> Data:
    """The `meta` of the run in `folder`."""
    with Store(folder) as store:
        return store.meta()


def claim(lock: Path, refusal: str) -> AbstractContextManager[object]:
    """Take the lock, which ends with this process at the latest, or refuse at once."""
    try:
        return filelock.FileLock(lock).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(refusal) from None


def _claim_folder(folder: Path) -> AbstractContextManager[object]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        others = [path for path in folder.iterdir() if not path.name.startswith(".")]
        if others and folder / FILE not in others:
            raise InputError(f"{folder} holds other files and is not a run; choose a new folder")
        return claim(folder / _LOCK, f"{folder} is in use by another run")
    except OSError as error:
        raise InputError(f"cannot keep a run in {folder}: {error.strerror}") from None
