"""A stored run as DataFrames."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path

import pandas as pd

from normsim.experiments.store import Store
from normsim.experiments.stored import USAGE, StoredRun
from normsim.report.statistics import interval


class Run:
    """The episodes that the folder's latest spec plans. Each table is read on first use."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)
        with self.open() as stored:
            self.name: str = stored.meta["name"]
            self.spec = stored.meta["spec"]
            self.versions = stored.meta["versions"]
            self.factors: list[str] = stored.meta["factors"]
            self.setting = stored.setting
            self.totals = stored.store.totals()
            self.unplanned = stored.count_unplanned()
            statuses = Counter({e.id: e.status for e in stored.planned}.values())
            self.ok, self.failed, self.missing = (statuses[s] for s in ("ok", "failed", None))

    @property
    def complete(self) -> bool:
        return not (self.failed or self.missing)

    @contextmanager
    def open(self) -> Iterator[StoredRun]:
        with Store(self.folder) as store:
            yield StoredRun(store)

    @cached_property
    def episodes(self) -> pd.DataFrame:
        """A row for each episode that has been played, whether `ok` or `failed`."""
        measures = list(self.setting.MEASURES)
        table = self._table("episodes", ["status", "backbone", *measures, *USAGE, "error"])
        return table.astype(dict.fromkeys([*measures, "dollars"], float))

    @cached_property
    def debates(self) -> pd.DataFrame:
        table = self._table("debates", ["seat", "debate"])
        return table.astype({name: float for name in self.setting.MEASURES if name in table})

    @cached_property
    def messages(self) -> pd.DataFrame:
        return self._table("messages", ["debate", "speaker", "room", "text", "reply_to"])

    @cached_property
    def calls(self) -> pd.DataFrame:
        return self._table("calls", ["caller", "model", "messages"])

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each cell and measure: the mean over seeds, its interval, n and failures."""
        return self.summarise(self.setting.MEASURES)

    def summarise(self, measures: Sequence[str]) -> pd.DataFrame:
        rows = []
        with self.open() as stored:
            by_cell = defaultdict(list)
            for episode in stored.planned:
                by_cell[episode.cell].append(episode)
            for cell, episodes in by_cell.items():
                labels, backbone = stored.cells[cell]
                scores = (stored.measures(e) for e in episodes if e.status == "ok")
                values = pd.DataFrame(
                    [[s[m] for m in measures] for s in scores], columns=measures, dtype=float
                )
                statuses = Counter(episode.status for episode in episodes)
                counts = {
                    "ok": statuses["ok"],
                    "failed": statuses["failed"],
                    "missing": statuses[None],
                }
                rows += [
                    {
                        **labels,
                        "backbone": backbone,
                        "measure": name,
                        **interval(values[name])._asdict(),
                        **counts,
                    }
                    for name in measures
                ]
        return pd.DataFrame(rows)

    def _table(self, name: str, columns_if_empty: list[str]) -> pd.DataFrame:
        with self.open() as stored:
            rows = list(getattr(stored, name)())
        columns = ["episode", *self.factors, "seed", *columns_if_empty]
        return pd.DataFrame(rows, columns=list(max(rows, key=len)) if rows else columns)

    def __repr__(self) -> str:
        return f"<Run {self.folder}: {self.ok} ok, {self.failed} failed, {self.missing} missing>"
