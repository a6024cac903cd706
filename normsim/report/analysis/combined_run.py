"""Several stored runs of one setting, read as one whose first factor is `run`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from normsim.errors import InputError
from normsim.experiments.setting import Data
from normsim.experiments.store.database import Totals
from normsim.experiments.store.tables import StoredEpisode, StoredRun, common_setting
from normsim.report.analysis.alignment import RUN, SourceCell, align


class CombinedRun(StoredRun):
    """It has no store of its own, and asks each episode's run.

    Args:
        runs: The open runs, by name.
    """

    def __init__(self, runs: Mapping[str, StoredRun]) -> None:
        if len({run.setting_name for run in runs.values()}) > 1:
            each = [f"{run.store.folder} is {run.setting_name}" for run in runs.values()]
            raise InputError(f"runs of different settings cannot be compared: {', '.join(each)}")
        self._runs = runs
        first = next(iter(runs.values()))
        self.setting, self.setting_name = common_setting(runs.values()), first.setting_name
        self.agent_keys = [*first.agent_keys, RUN]
        self.user_measures = {k: v for run in runs.values() for k, v in run.user_measures.items()}
        self.measure_names = [*self.setting.MEASURES, *self.user_measures]
        self.measure_failures = {
            f"{name} {measure}": f"in {name}, {failure}"
            for name, run in runs.items()
            for measure, failure in run.measure_failures.items()
        }
        self.has_people = any(run.has_people for run in runs.values())
        factors = self._join_plans()
        specs = {name: run.meta["spec"] for name, run in runs.items()}
        self.meta = {
            "name": " vs ".join(runs),
            "spec": {k: v for k, v in _shared([*specs.values()]).items() if k != "claims"}
            | {"runs": specs},
            "factors": factors,
            "revisions": _shared([run.meta["revisions"] for run in runs.values()]),
            "versions": _versions([run.meta["versions"] for run in runs.values()]),
            "notices": list(self._notices()),
        }

    def _join_plans(self) -> list[str]:
        keys = {name: run.cell_keys() for name, run in self._runs.items()}
        origins = [(name, cell) for name, run in self._runs.items() for cell in run.cells]
        origins.sort(key=lambda origin: self._runs[origin[0]].cells[origin[1]].is_human)
        sources = [SourceCell(n, self._runs[n].cells[cell], keys[n][cell]) for n, cell in origins]
        factors, labels = align(sources, self.setting)
        self._keys = {cell: source.keys for cell, source in enumerate(sources)}
        self.cells = {n: s.cell._replace(labels=labels[n]) for n, s in enumerate(sources)}
        cells = {origin: cell for cell, origin in enumerate(origins)}
        self.planned = []
        for name, run in self._runs.items():
            start = max((episode.number for episode in self.planned), default=-1) + 1
            for episode in run.planned:
                cell = cells[name, episode.cell]
                moved = replace(
                    episode,
                    number=start + episode.number,
                    id=f"{name}/{episode.id}",
                    cell=cell,
                    labels=labels[cell],
                    original=episode,
                )
                self.planned.append(moved)
        self.planned.sort(key=lambda episode: episode.cell)
        return factors

    def _notices(self) -> Iterator[str]:
        for name, run in self._runs.items():
            yield from (f"in {name}, {notice}" for notice in run.meta["notices"])
        for (name, run), (other_name, other) in combinations(self._runs.items(), 2):
            for measure in sorted(run.user_measures.keys() & other.user_measures):
                if run.user_measures[measure]["digest"] != other.user_measures[measure]["digest"]:
                    yield f"the code of the measure {measure} differs in {name} and {other_name}"
            ours, theirs = (
                {(each.cells[e.cell].environment, e.seed) for e in each.planned}
                for each in (run, other)
            )
            if not ours & theirs:
                has_one = {place for place, _ in ours} & {place for place, _ in theirs}
                yield (
                    f"{name} and {other_name} share no {'seed' if has_one else 'environment'}, so "
                    "their means stand side by side and are not compared"
                )

    def _origin(self, episode: StoredEpisode) -> tuple[StoredRun, StoredEpisode]:
        assert episode.original
        return self._runs[episode.labels[RUN]], episode.original

    def cell_keys(self) -> dict[int, Data]:
        return self._keys

    def totals(self) -> Totals:
        each = zip(*(run.totals() for run in self._runs.values()), strict=True)
        sums: list[Any] = [
            sum(known) if (known := [n for n in counts if n is not None]) else None
            for counts in each
        ]
        return Totals(*sums)

    def count_unplanned(self) -> int:
        return sum(run.count_unplanned() for run in self._runs.values())

    def record(self, episode: StoredEpisode) -> Any:
        return StoredRun.record(*self._origin(episode))

    def usage(self, episode: StoredEpisode) -> Data:
        return StoredRun.usage(*self._origin(episode))

    def measures(self, episode: StoredEpisode) -> Data:
        return dict.fromkeys(self.measure_names) | StoredRun.measures(*self._origin(episode))

    def debate_rows(self, episode: StoredEpisode) -> list[Data]:
        return StoredRun.debate_rows(*self._origin(episode))

    def call_rows(self, episode: StoredEpisode) -> Iterator[Data]:
        return StoredRun.call_rows(*self._origin(episode))


def _shared(specs: Sequence[Data]) -> Data:
    """The keys on which all of the specs agree."""
    shared = {}
    for key, value in specs[0].items():
        values = [spec.get(key) for spec in specs]
        if all(other == value for other in values):
            shared[key] = value
        elif all(isinstance(other, dict) for other in values):
            shared[key] = _shared([spec[key] for spec in specs])
    return shared


def _versions(each: Sequence[Mapping[str, str]]) -> dict[str, str]:
    packages = dict.fromkeys(package for versions in each for package in versions)
    return {p: " or ".join(dict.fromkeys(v[p] for v in each if p in v)) for p in packages}
