"""A stored run as DataFrames."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from normsim.errors import unknown
from normsim.experiments.store.database import Store
from normsim.experiments.store.tables import USAGE, StoredRun
from normsim.experiments.study.claims import Claim
from normsim.report.analysis import comparisons
from normsim.report.analysis.cells import CellScores, read_cells, summarise
from normsim.report.analysis.pilot import power_table
from normsim.report.analysis.variance import variance_shares
from normsim.report.analysis.verdicts import verdicts

STATISTICS = ("summary", "contrasts", "sensitivity", "claims")
TABLES = ("episodes", "debates", "messages", "calls", *STATISTICS, "variance")


class Results:
    """The tables of a `Run`, which are all that the page, the figures and a view need of it."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)
        with self.open() as stored:
            self.name: str = stored.meta["name"]
            self.spec = stored.meta["spec"]
            self.versions = stored.meta["versions"]
            self.measure_failures = list(stored.measure_failures.values())
            self.notices: list[str] = stored.meta["notices"] + self.measure_failures
            self.revisions: dict[str, int] = stored.meta["revisions"]
            self.measures = stored.measure_names
            self.user_measures = {name: m["meaning"] for name, m in stored.user_measures.items()}
            self.factors: list[str] = stored.meta["factors"]
            self.setting_name = stored.setting_name
            self.setting = stored.setting
            self.totals = stored.totals()
            self.unplanned = stored.count_unplanned()
            statuses = Counter({e.id: e.status for e in stored.planned}.values())
            self.ok, self.failed, self.missing = (statuses[s] for s in ("ok", "failed", None))

    @property
    def complete(self) -> bool:
        return not (self.failed or self.missing)

    @property
    def shared_agent(self) -> str | None:
        """A phrase for what the spec gives all agents, since no table's column then names it."""
        return self.setting.shared_agent(self.spec, self.factors)

    @property
    def tables(self) -> list[str]:
        """The names of the run's tables."""
        return [*TABLES, *self.setting.TABLES]

    @property
    def headline(self) -> list[str]:
        """The measures of the table that ends a run."""
        return [*(self.setting.HEADLINE or self.setting.MEASURES), *self.user_measures]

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
        measures = self.measures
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
        return self.summarise(self.measures)

    @cached_property
    def contrasts(self) -> pd.DataFrame:
        """Paired differences between the levels of a factor, and between people and agents."""
        return comparisons.contrasts(self.cells, self.factors, self.measures)

    @cached_property
    def sensitivity(self) -> pd.DataFrame:
        """How far each factor's levels move a measure, beside how far noise alone would."""
        return comparisons.sensitivity(self.cells, self.factors, self.measures)

    @cached_property
    def variance(self) -> pd.DataFrame:
        """The share of each measure's variance that is due to each factor, and to the world."""
        return variance_shares(self.cells, self.factors, self.measures)

    @cached_property
    def claims(self) -> pd.DataFrame:
        """A row for each test of the spec's claims: the effect, its interval and the verdict."""
        return verdicts([Claim.parse(claim) for claim in self.spec.get("claims", ())], self.cells)

    @cached_property
    def cells(self) -> list[CellScores]:
        with self.open() as stored:
            return read_cells(stored)

    def records(self) -> Iterator[Any]:
        """Yield the record of each row of `episodes` whose status is `ok`, in that order."""
        with self.open() as stored:
            yield from (stored.record(e) for e in stored.planned if e.status == "ok")

    def debates_of(self, cell: CellScores) -> pd.DataFrame:
        """One cell's rows of `debates`, without its labels."""
        with self.open() as stored:
            return pd.DataFrame(
                {"episode": episode.number, "seed": episode.seed, **row}
                for episode in cell.finished
                for row in stored.debate_rows(episode)
            )

    def summarise(self, measures: Sequence[str]) -> pd.DataFrame:
        """The rows of `summary` for these measures."""
        return summarise(self.cells, self.factors, measures)

    def power(self, measure: str, difference: float) -> pd.DataFrame:
        """With this run as a pilot, the `seeds` that each contrast needs, and their cost.

        Args:
            measure: The measure that the study will compare.
            difference: The true difference that it should find four times in five.
        """
        if measure not in self.measures:
            raise unknown("measure", measure, self.measures)
        return power_table(self.cells, self.factors, self.episodes, measure, difference)

    def _table(self, name: str, columns_if_empty: list[str]) -> pd.DataFrame:
        with self.open() as stored:
            rows = list(stored.rows(name))
        columns = ["episode", *self.factors, "seed", *columns_if_empty]
        if rows:  # in the order of the fullest row
            fullest = max(rows, key=len)
            columns = list(dict.fromkeys(chain(fullest, *rows)))
        return pd.DataFrame(rows, columns=columns)

    def __getattr__(self, name: str) -> Any:
        if "setting" not in vars(self) or name not in self.setting.TABLES:
            raise AttributeError(f"a Run has no attribute {name!r}")
        vars(self)[name] = self._table(name, [])
        return vars(self)[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.setting.TABLES]
