"""What a run's folder already holds that decides how a study goes on in it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from normsim.experiments.setting import Data
from normsim.experiments.store.database import FILE, Store

_DIGEST = "substr(episode, 1, instr(episode, '-') - 1)"


@dataclass(frozen=True)
class Past:
    """What a folder holds.

    Attributes:
        played: The digests of the cells that have a finished episode or a call.
        version: The normsim that last ran it.
        revisions: The revisions that it was played with.
        requests: Each cell's digest, by the digest of what the user gave for it.
        without_measures: Each cell's digest, by the digest that ignores measures in its files.
        spec: The spec that was last run.
        files: The digest of each copy that it keeps of that spec's files.
        done: How many of that spec's episodes are finished.
        left: How many are not.
    """

    played: frozenset[str] = frozenset()
    version: str = ""
    revisions: dict[str, int] = field(default_factory=dict)
    requests: dict[str, str] = field(default_factory=dict)
    without_measures: dict[str, str] = field(default_factory=dict)
    spec: Data = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    done: int = 0
    left: int = 0

    def is_outdated(self, revisions: Mapping[str, int]) -> bool:
        """Whether it holds episodes of a game with other revisions than these."""
        return bool(self.played) and self.revisions != revisions

    def had_other_defaults(self, requests: Mapping[str, str]) -> bool:
        """Whether any of these requests was played here under another identity."""
        return any(
            (old := self.requests.get(request)) in self.played and old != digest
            for request, digest in requests.items()
        )

    def adoptions(self, former: Mapping[str, Sequence[str]]) -> dict[str, str]:
        """For each new cell that was played under another digest, that digest.

        Args:
            former: For each planned cell's digest, the digests that it may have had before.
        """
        free = self.played - former.keys()
        found = {
            digest: next((old for old in candidates if old in free), "")
            for digest, candidates in former.items()
            if digest not in self.played
        }
        # Episodes that two cells could have played are given to neither.
        claims = Counter(found.values())
        return {digest: old for digest, old in found.items() if old and claims[old] == 1}


def read_past(folder: Path | None) -> Past:
    """What `folder` holds, which is nothing if it is no run."""
    # A file with nothing in it is left by a run that was killed as it began.
    if folder is None or not (folder / FILE).is_file() or not (folder / FILE).stat().st_size:
        return Past()
    with Store(folder) as store:
        meta = store.meta()
        played = store.query(
            f"SELECT {_DIGEST} FROM results WHERE status = 'ok' UNION SELECT {_DIGEST} FROM calls"
        )
        [(planned, done)] = store.query(
            "SELECT count(DISTINCT id), count(DISTINCT CASE WHEN status = 'ok' THEN id END) "
            "FROM cells JOIN plan USING (cell) JOIN episodes USING (number) "
            "LEFT JOIN results ON episode = id WHERE source = 'spec'"
        )
    if "setting" not in meta:
        return Past()
    return Past(
        played=frozenset(digest for (digest,) in played),
        version=meta["versions"].get("normsim", "of an unknown version"),
        revisions=meta["revisions"],
        requests=meta["requests"],
        without_measures=meta["without_measures"],
        spec=meta["spec"],
        files=meta["inputs"]["files"],
        done=done,
        left=planned - done,
    )


def adopt(store: Store, adoptions: Mapping[str, str]) -> None:
    """Move the episodes and calls of each old digest to the new one. They keep their numbers."""
    if not adoptions:
        return
    columns = store.query(
        "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = "
        "'table' AND (c.name = 'episode' OR (t.name = 'episodes' AND c.name = 'id'))"
    )
    with store.transaction():
        for new, old in adoptions.items():
            for table, column in columns:
                # The new digest may have been planned already, though nothing came of it.
                store.query(f"DELETE FROM {table} WHERE {column} GLOB ?", f"{new}-*")
                store.query(
                    f"UPDATE {table} SET {column} = ? || substr({column}, ?) WHERE {column} GLOB ?",
                    *(new, len(old) + 1, f"{old}-*"),
                )
