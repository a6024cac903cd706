"""A stored run as DataFrames."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path

import pandas as pd

from normsim.experiments.claims import Claim
from normsim.experiments.store import Store
from normsim.experiments.stored import USAGE, StoredRun
from normsim.report import comparisons
from normsim.report.cells import Cell, read_cells
from normsim.report.statistics import Interval, interval
from normsim.report.verdicts import verdicts


class Run:
    """The episodes that the folder's latest spec plans, and those of people.

    Each table is read on first use.
    """

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)
        with self.open() as stored:
            self.name: str = stored.meta["name"]
            self.spec = stored.meta["spec"]
            self.versions = stored.meta["versions"]
            self.notices: list[str] = stored.meta.get("notices", [])
            self.factors: list[str] = stored.meta["factors"]
            self.setting_name: str = stored.meta["setting"]
            self.setting = stored.setting
            self.totals = stored.store.totals()
            self.unplanned = stored.count_unplanned()
            statuses = Counter({e.id: e.status for e in stored.planned}.values())
            self.ok, self.failed, self.missing = (statuses[s] for s in ("ok", "failed", None))

    @property
    def complete(self) -> bool:
        return not (self.failed or self.missing)

    @property
    def shared_module(self) -> str | None:
        """The module, if the spec gives all agents one, since no table's column then names it."""
        is_varied = {"agent", "agent.module"} & set(self.factors)
        module = (self.spec.get("agent") or {}).get("module")
        return None if is_varied or module == "none" else module

    @property
    def caveats(self) -> list[str]:
        """Sentences that belong beside the run's scores, wherever those are shown."""
        return list(dict.fromkeys(caveat for cell in self.cells for caveat in cell.caveats))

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

    @cached_property
    def contrasts(self) -> pd.DataFrame:
        """Paired differences between the levels of a factor, and between people and agents."""
        return comparisons.contrasts(self.cells, self.factors, self.setting.MEASURES)

    @cached_property
    def sensitivity(self) -> pd.DataFrame:
        """The spread across each factor's levels, its test, and the spread of resampling alone."""
        return comparisons.sensitivity(self.cells, self.factors, self.setting.MEASURES)

    @cached_property
    def claims(self) -> pd.DataFrame:
        """A row for each test of the spec's claims: the effect, its interval and the verdict."""
        return verdicts([Claim.parse(claim) for claim in self.spec.get("claims", ())], self.cells)

    @cached_property
    def cells(self) -> list[Cell]:
        with self.open() as stored:
            return read_cells(stored)

    def summarise(self, measures: Sequence[str]) -> pd.DataFrame:
        rows = [
            {
                **cell.labels,
                "backbone": cell.backbone,
                "measure": name,
                **interval(cell.scores[name])._asdict(),
                "ok": len(cell.scores),
                "failed": len(cell.failed),
                "missing": cell.missing,
                **({"participants": cell.participants} if self.cells[-1].is_human else {}),
            }
            for cell in self.cells
            for name in measures
        ]
        columns = [*self.factors, "backbone", "measure", *Interval._fields]
        return pd.DataFrame(rows, columns=None if rows else [*columns, "ok", "failed", "missing"])

    def _table(self, name: str, columns_if_empty: list[str]) -> pd.DataFrame:
        with self.open() as stored:
            rows = list(getattr(stored, name)())
        columns = ["episode", *self.factors, "seed", *columns_if_empty]
        return pd.DataFrame(rows, columns=list(max(rows, key=len)) if rows else columns)

    def __repr__(self) -> str:
        return f"<Run {self.folder}: {self.ok} ok, {self.failed} failed, {self.missing} missing>"
