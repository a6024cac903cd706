"""A run's cells, each with one row of scores a seed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import pandas as pd

from normsim.experiments.setting import AGENT_KEYS, Data, Told, is_under
from normsim.experiments.store.tables import StoredEpisode, StoredRun
from normsim.report import credit, words
from normsim.stats.intervals import Interval, Limits, interval

Key = TypeVar("Key")


@dataclass(frozen=True, eq=False)
class CellScores:
    """One point of the grid, or the people who played one environment, with its episodes."""

    labels: Data
    backbone: str
    environment: str
    is_human: bool
    episodes: list[StoredEpisode]
    scores: pd.DataFrame  # by seed, of the episodes that are ok
    respondents: list[str]  # who answered the probes
    caveats: Sequence[str] = ()  # what the setting says must stand beside these scores
    agent_keys: Collection[str] = AGENT_KEYS
    limits: Mapping[str, Limits] = field(default_factory=dict)  # of measures that are not shares
    producers: Mapping[str, str | None] = field(default_factory=dict)  # by measure
    periods: Mapping[str, str] = field(default_factory=dict)  # as `Setting.PERIODS`
    told: Told | None = None
    base: Data = field(default_factory=dict)  # levels that its names leave out; see `base_of`

    def interval(self, measure: str) -> Interval:
        """The measure's mean over the seeds that have it, with its 95% interval."""
        return interval(self.scores[measure], self.limits.get(measure))

    def intervals(self, *measures: str) -> list[Interval]:
        """As `interval`, on the seeds that have all of the measures, so that they compare."""
        shared = self.scores[list(measures)].dropna()
        return [interval(shared[name], self.limits.get(name)) for name in measures]

    def is_of_agent(self, factor: str) -> bool:
        """Whether a key of the grid says who plays, as opposed to what they play."""
        return is_under(factor, self.agent_keys)

    @property
    def name(self) -> str:
        """Its levels and its backbone."""
        return words.with_backbone(self._own_labels, self.backbone)

    @property
    def agent(self) -> str:
        """Who played, in words that always name the backbone."""
        own = {k: v for k, v in self._own_labels.items() if self.is_of_agent(k)}
        return words.with_backbone(own, self.backbone)

    @property
    def place(self) -> str:
        """What they played, as far as the grid tells it."""
        own = {k: v for k, v in self._own_labels.items() if not self.is_of_agent(k)}
        return words.describe(own) or ("base environment" if self.base else "")

    @property
    def _own_labels(self) -> Data:
        return {
            factor: level
            for factor, level in self.labels.items()
            if level != self.base.get(factor) and not (self.is_human and self.is_of_agent(factor))
        }

    @property
    def finished(self) -> list[StoredEpisode]:
        return [episode for episode in self.episodes if episode.status == "ok"]

    @property
    def failed(self) -> set[int]:
        """The seeds whose episodes failed."""
        return {episode.seed for episode in self.episodes if episode.status == "failed"}

    @property
    def missing(self) -> int:
        return sum(episode.status is None for episode in self.episodes)

    @property
    def participants(self) -> int:
        return len({episode.participant for episode in self.episodes} - {None})


def read_cells(stored: StoredRun) -> list[CellScores]:
    """The grid's cells in its order, and then those of people."""
    by_cell = defaultdict(list)
    for episode in stored.planned:
        by_cell[episode.cell].append(episode)
    measures, setting = stored.measure_names, stored.setting
    keys, base = stored.cell_keys(), _base_levels(stored)
    cells = []
    for number, episodes in by_cell.items():
        ok = [episode for episode in episodes if episode.status == "ok"]
        rows = [stored.measures(episode) for episode in ok]
        scores = pd.DataFrame(
            [[row[name] for name in measures] for row in rows],
            index=pd.Index([episode.seed for episode in ok], dtype="int64"),
            columns=measures,
            dtype=float,
        )
        if scores.index.has_duplicates:  # several people on one seed are still one seed
            scores = scores.groupby(level=0).mean()
        respondents = sorted({row["respondent"] for row in rows if row.get("respondent")})
        caveats = sorted({row["caveat"] for row in rows if row.get("caveat")})
        cell = CellScores(
            *stored.cells[number],
            episodes,
            scores,
            respondents,
            caveats,
            agent_keys=stored.agent_keys,
            limits=setting.LIMITS,
            producers=read_producers(rows, setting.PRODUCED_BY),
            periods=setting.PERIODS,
            told=setting.told(keys[number]),
            base=base,
        )
        cells.append(cell)
    return cells


def _base_levels(stored: StoredRun) -> Data:
    """Where a grid varies many options of the environment, the levels that most cells have."""
    labels = pd.DataFrame([c.labels for c in stored.cells.values() if not c.is_human], dtype=object)
    options = [name for name in labels.dropna(axis=1) if not is_under(name, stored.agent_keys)]
    commonest = {name: Counter(labels[name]).most_common(1)[0] for name in options}
    base = {name: level for name, (level, n) in commonest.items() if n > len(labels) / 2}
    return base if len(base) == len(options) > 2 else {}


def base_of(cells: Sequence[CellScores]) -> list[str]:
    """A sentence on the levels that the cells' names leave out, if there are any."""
    base = words.describe(cells[0].base) if cells else ""
    return (
        [f"The base environment has {base}. Others are named by how they differ."] if base else []
    )


def summarise(
    cells: Sequence[CellScores], factors: list[str], measures: Sequence[str]
) -> pd.DataFrame:
    """A row for each cell and measure: the mean over seeds, its interval, n and failures."""
    rows = [
        {
            **cell.labels,
            "backbone": cell.backbone,
            "measure": name,
            **cell.interval(name)._asdict(),
            "ok": len(cell.scores),
            "failed": len(cell.failed),
            "missing": cell.missing,
            "participants": cell.participants,
            "produced_by": cell.producers.get(name),
        }
        for cell in cells
        for name in measures
    ]
    people = ["participants"] if any(cell.is_human for cell in cells) else []
    columns = [*factors, "backbone", "measure", *Interval._fields, "ok", "failed", "missing"]
    return pd.DataFrame(rows, columns=[*columns, *people, "produced_by"])


def curve(rows: pd.DataFrame, step: str, measure: str, limits: Limits | None) -> pd.DataFrame:
    """The measure's interval over seeds, at each value of the column `step` that has it."""
    # Seats and participants are averaged first, so that each seed gives one value.
    by_seed = rows[measure].astype(float).groupby([rows[step], rows.seed]).mean().dropna()
    points = {at: interval(values, limits) for at, values in by_seed.groupby(level=0)}
    return pd.DataFrame(points.values(), index=list(points), columns=Interval._fields)


def read_producers(rows: Sequence[Data], fields: Mapping[str, str]) -> dict[str, str | None]:
    """For each measure, all who produced it in these episodes. `fields` is a `PRODUCED_BY`."""
    return {
        measure: credit.joined(row.get(name) for row in rows if pd.notna(row.get(measure)))
        for measure, name in fields.items()
    }


def produced_by(cells: Iterable[CellScores], measure: str) -> str | None:
    """All who produced the measure in these cells, joined by `+`."""
    return credit.joined(cell.producers.get(measure) for cell in cells)


def limits_of(cells: Sequence[CellScores], measure: str) -> Limits | None:
    """The measure's limits, if its setting states them."""
    return cells[0].limits.get(measure) if cells else None


def periods_of(cells: Sequence[CellScores], measures: Iterable[str]) -> list[str]:
    """A sentence on the part of an episode that the measures cover, if their setting says."""
    return words.periods(measures, cells[0].periods) if cells else []


def measured(cells: Sequence[CellScores], measures: Iterable[str]) -> list[str]:
    """Those of the measures that have a score in some cell."""
    return [
        name for name in dict.fromkeys(measures) if any(cell.scores[name].count() for cell in cells)
    ]


def where_common(cells: Sequence[CellScores], faults: Mapping[str, str]) -> list[str]:
    """A warning for each measure of a fault that passes 10% in some cell. `faults` ends it."""
    counts = {name: sum(cell.scores[name].mean() > 0.1 for cell in cells) for name in faults}
    return [
        f"In {words.count(n, 'cell')}, over 10% {faults[name]}" for name, n in counts.items() if n
    ]


def pooled_scores(cells: list[CellScores], measure: str) -> pd.Series:
    """A mean a seed. A seed that a cell lacks is left out, or it would weigh the others more."""
    return pd.concat([cell.scores[measure] for cell in cells], axis=1).dropna().mean(axis=1)


def grouped(
    cells: Iterable[CellScores], key: Callable[[CellScores], Key]
) -> dict[Key, list[CellScores]]:
    """The cells that share each value of `key`, in the order of the grid."""
    groups = defaultdict(list)
    for cell in cells:
        groups[key(cell)].append(cell)
    return dict(groups)


def levels_of(cells: Iterable[CellScores], factor: str) -> list[object]:
    """In the order of the grid."""
    return list(dict.fromkeys(cell.labels[factor] for cell in cells if not cell.is_human))


def agent_names(cells: Sequence[CellScores]) -> tuple[str, dict[str, str]]:
    """The backbone, if all share one, and each cell's `agent` without what that says already."""
    backbones = {words.level(cell.backbone) for cell in cells}
    names = {cell.agent: cell.agent for cell in cells}
    if len(backbones) != 1 or backbones == set(names):
        return "", names
    [shared] = backbones
    return shared, {name: name.removesuffix(f" ({shared})") for name in names}


def credited_names(cells: Sequence[CellScores], measure: str) -> list[str]:
    """Each cell's name, with who produced the measure if the backbone did not."""
    return [credit.beside(c.name, credit.phrase(c.producers.get(measure))) for c in cells]


def short_names(cells: Sequence[CellScores]) -> list[str]:
    """Each cell by its backbone, and by the factors that tell it from the others."""
    varied = [key for key in cells[0].labels if len({cell.labels[key] for cell in cells}) > 1]
    if len({cell.backbone for cell in cells}) >= len({c.labels.get("agent.model") for c in cells}):
        varied = [key for key in varied if key != "agent.model"]
    return [words.with_backbone({k: c.labels[k] for k in varied}, c.backbone) for c in cells]


def distinct_episodes(cells: Sequence[CellScores]) -> list[StoredEpisode]:
    """Cells that are equal share their episodes, which count once."""
    return list({episode.id: episode for cell in cells for episode in cell.episodes}.values())
