"""Going on after a mishap: a damaged record, or a run that the user's code brought down."""

import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from normsim.experiments.runner.processes import CRASHED, name_plugins
from normsim.experiments.store.database import Result, Store
from normsim.experiments.store.tables import DAMAGE, FOUND_DAMAGED, HUMAN
from normsim.experiments.study.plan import PlannedCell

_BEGUN = ".begun"  # the episodes with a user's code that were begun in the run's own process
_BATCH = 500
_NUMBERS_NAMED = 10


def fail_damaged(store: Store, notify: Callable[[str], None]) -> None:
    """Mark each damaged episode as failed, so that it is played again from its calls.

    Parsing every record would slow a resume, so this trusts the checksums, and adds the episodes
    that a reader has found it cannot parse.
    """
    noted = store.folder / FOUND_DAMAGED
    found = set(noted.read_text().split()) if noted.exists() else set()
    damaged = [episode for episode, *blobs in _finished(store) if episode in found or _bad(*blobs)]
    numbers: dict[bool, list[str]] = {False: [], True: []}
    for episode in damaged:
        failure = "status = 'failed', error = 'its stored record is damaged'"
        store.query(f"UPDATE results SET {failure} WHERE episode = ?", episode)
        for (number,) in store.query("SELECT number FROM episodes WHERE id = ?", episode):
            numbers[episode.startswith(HUMAN)].append(str(number))
    noted.unlink(missing_ok=True)
    for is_human, named in numbers.items():
        if named:
            more = " and more" if len(named) > _NUMBERS_NAMED else ""
            fate = "a person's counts as failed" if is_human else "playing again from stored calls"
            notify(f"damaged record of episode {', '.join(named[:_NUMBERS_NAMED])}{more}: {fate}")


def _finished(store: Store) -> Iterator[tuple[str, bytes, bytes, bytes]]:
    last = 0
    while rows := store.query(
        "SELECT rowid, episode, CAST(measures AS BLOB), CAST(debates AS BLOB), "
        "CAST(record AS BLOB) FROM results WHERE rowid > ? AND status = 'ok' "
        "ORDER BY rowid LIMIT ?",
        *(last, _BATCH),
    ):
        last = rows[-1][0]
        yield from (row[1:] for row in rows)


def _bad(measures: bytes, debates: bytes, record: bytes) -> bool:
    try:
        dict(json.loads(measures))
        zlib.decompress(debates)
        zlib.decompress(record)
    except DAMAGE:
        return True
    return False


class Suspects:
    """The cells whose code may have killed a process, and so must not play in the run's own.

    A cell is suspect once an episode of it has crashed. It is also suspect if the last run died
    during some of its episodes, until those have been played safely.

    Args:
        store: The run, opened for writing.
        waiting: The episodes that are to be played.
    """

    def __init__(self, store: Store, waiting: list[tuple[PlannedCell, int]]) -> None:
        self._journal = store.folder / _BEGUN
        begun = set(self._journal.read_text().split()) if self._journal.exists() else set()
        sql = "SELECT episode FROM results WHERE status = 'failed' AND error LIKE ? || '%'"
        crashed = {episode for (episode,) in store.query(sql, CRASHED)}
        self._uncleared: dict[str, set[str]] = {}  # by the cell's digest
        interrupted = []
        for cell, seed in waiting if begun or crashed else ():
            if (episode := cell.episode_id(seed)) in begun or episode in crashed:
                self._uncleared.setdefault(cell.digest, set()).add(episode)
            if episode in begun:
                interrupted.append(cell)
        self.last_ran = name_plugins(interrupted)

    def __contains__(self, cell: PlannedCell) -> bool:
        return bool(self._uncleared.get(cell.digest))

    def note_start(self, cell: PlannedCell, seed: int) -> None:
        """Record that the run's own process begins this episode."""
        if cell.plugins:
            with self._journal.open("a") as file:
                print(cell.episode_id(seed), file=file)

    def note_result(self, cell: PlannedCell, result: Result) -> None:
        """Record how an episode ended in a process of its own."""
        episodes = self._uncleared.setdefault(cell.digest, set())
        if (result.error or "").startswith(CRASHED):
            episodes.add(result.episode)
        else:
            episodes.discard(result.episode)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """The journal outlasts this block only if the process dies within it."""
        try:
            yield
        finally:
            self._journal.unlink(missing_ok=True)
