"""Comparisons of cells, paired by seed. docs/statistics.md defines the columns."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, islice, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from normsim.experiments.setting import Data
from normsim.report import words
from normsim.report.analysis.alignment import RUN
from normsim.report.analysis.cells import CellScores, grouped, limits_of, produced_by
from normsim.stats.intervals import ALPHA
from normsim.stats.paired import Effects, TableLimits, holm, paired_differences
from normsim.stats.permutations import least_p
from normsim.stats.variation import Variation, resampled_spread, variation

# In a much larger family, the permutations could not give a p-value that survives the correction.
MAX_FAMILY = 300

ALL_PAIRS = "all pairs of levels"
ALL_FACTORS = "all factors"
AGAINST_FIRST = "each level against the first"
AROUND_FIRST = "other factors at their first level"
PEOPLE = "people against agents"
RUNS = "between runs"

LEVELS = ("baseline", "level", "lowest", "highest")  # the columns that hold a factor's levels
_TEST = ["p", "p_holm", "family", "family_size", "enough_seeds"]
_CONTRAST = ["baseline", "level", "baseline_backbone", "backbone", "measure", "n", "failed"]
_DIFFERENCE = ["baseline_mean", "mean", "difference", "low", "high"]
_GROUP = ["levels", "backbone", "measure", "n", "failed"]
_SPREAD = ["lowest", "highest", "spread", "resampled_spread"]
_SD = ["sd", "sd_low", "sd_high", "noise_spread"]

_Test = Callable[[np.ndarray, TableLimits], Effects | Variation]


class Group(NamedTuple):
    """Cells that differ in one factor only."""

    factor: str
    cells: Sequence[CellScores]

    @property
    def levels(self) -> list[object]:
        return [(c.labels | {"backbone": c.backbone})[self.factor] for c in self.cells]

    def heading(self) -> Data:
        held = {k: None if k == self.factor else v for k, v in self.cells[0].labels.items()}
        failed = set().union(*(cell.failed for cell in self.cells))
        return held | {"factor": self.factor, "failed": len(failed)}

    def sides(self) -> Data:
        """Of a pair: what the baseline and the other level are, and who played them."""
        backbones = [cell.backbone for cell in self.cells]
        names = ("baseline", "level", "baseline_backbone", "backbone")
        return dict(zip(names, [*self.levels, *backbones], strict=True))


class RunPair(Group):
    """Cells of two runs in one environment, whose agents may differ in several factors."""

    @property
    def differing(self) -> list[str]:
        first, second = (cell.labels for cell in self.cells)
        return [f for f in first if f != RUN and first[f] != second[f]]

    @property
    def levels(self) -> list[object]:
        own = [words.describe({f: cell.labels[f] for f in self.differing}) for cell in self.cells]
        runs = [cell.labels[RUN] for cell in self.cells]
        return [f"{run} ({text})" if text else run for run, text in zip(runs, own, strict=True)]

    def heading(self) -> Data:
        return super().heading() | dict.fromkeys(self.differing)


def contrasts(cells: list[CellScores], factors: list[str], measures: Sequence[str]) -> pd.DataFrame:
    """A row for each measure and each pair of cells that differ in one factor."""
    rows = []
    for family, groups in contrast_families(cells, factors):
        for group, table, row in _tested(cells, family, groups, measures, paired_differences):
            row["baseline_mean"], row["mean"] = table.mean(axis=0) if len(table) else [np.nan] * 2
            producers = (produced_by([cell], row["measure"]) for cell in group.cells)
            row["baseline_produced_by"], row["produced_by"] = producers
            rows.append(row | group.sides() | {"difference": row["effect"]})
    columns = [*_CONTRAST, *_DIFFERENCE, *_TEST, "baseline_produced_by", "produced_by"]
    return to_frame(rows, [*factors, "factor", *columns], factors)


def sensitivity(
    cells: list[CellScores], factors: list[str], measures: Sequence[str]
) -> pd.DataFrame:
    """A row for each measure and each set of cells that differ in one factor."""
    family, groups = ALL_FACTORS, _groups(cells, factors)
    if len(groups) > MAX_FAMILY:
        family, groups = AROUND_FIRST, [group for group in groups if group.cells[0] is cells[0]]
    rows = []
    for group, table, row in _tested(cells, family, groups, measures, variation):
        row["levels"] = len(group.cells)
        row["backbone"] = ", ".join(dict.fromkeys(cell.backbone for cell in group.cells))
        row["produced_by"] = produced_by(group.cells, row["measure"])
        if len(table):
            means = table.mean(axis=0).round(12)
            row["spread"] = np.ptp(means)
            row["resampled_spread"] = resampled_spread(table)
            if row["spread"]:
                row["lowest"] = group.levels[means.argmin()]
                row["highest"] = group.levels[means.argmax()]
        rows.append(row)
    columns = [*_GROUP, *_SPREAD, *_TEST, *_SD, "produced_by"]
    return to_frame(rows, [*factors, "factor", *columns], factors)


def contrast_families(cells: list[CellScores], factors: list[str]) -> list[tuple[str, list[Group]]]:
    """The pairs of cells that are compared, under the name of the family that corrects them."""
    people = (
        Group("backbone", (cell, person))
        for person in cells
        if person.is_human
        for cell in cells
        if not cell.is_human and cell.environment == person.environment
    )
    return [_pairs(cells, factors), _capped(PEOPLE, people), _capped(RUNS, _run_pairs(cells))]


def _run_pairs(cells: list[CellScores]) -> Iterator[Group]:
    """Each cell with those of another run that share its environment and are most like it."""
    known = (c for c in cells if RUN in c.labels and c.environment and not c.is_human)
    for alike in grouped(known, lambda cell: cell.environment).values():
        by_run = grouped(alike, lambda cell: cell.labels[RUN])
        for ours, theirs in combinations(by_run.values(), 2):
            pairs = [RunPair(RUN, pair) for pair in product(ours, theirs)]
            nearest: dict[CellScores, int] = {}
            for pair in sorted(pairs, key=lambda pair: -len(pair.differing)):
                nearest |= dict.fromkeys(pair.cells, len(pair.differing))
            yield from (p for p in pairs if len(p.differing) in map(nearest.get, p.cells))


def to_frame(rows: list[Data], columns: list[str], factors: list[str]) -> pd.DataFrame:
    """Levels stay as they were written: beside a gap, pandas would make 3 into 3.0."""
    levels = [*factors, *LEVELS, "baseline_produced_by", "produced_by"]
    return pd.DataFrame(
        {
            name: pd.Series(
                [row.get(name, None if name in levels else np.nan) for row in rows],
                dtype=object if name in levels else None,
            )
            for name in columns
        }
    )


def _groups(cells: list[CellScores], factors: list[str]) -> list[Group]:
    groups = defaultdict(list)
    for factor in factors:
        for cell in cells:
            if not cell.is_human and cell.labels[factor] is not None:
                groups[factor, *(cell.labels[f] for f in factors if f != factor)].append(cell)
    return [Group(key[0], members) for key, members in groups.items() if len(members) > 1]


def _pairs(cells: list[CellScores], factors: list[str]) -> tuple[str, list[Group]]:
    """The widest family that is not too large. The design alone decides, never the results."""
    groups = [group for group in _groups(cells, factors) if group.factor != RUN]
    sizes = [len(group.cells) for group in groups]
    if sum(size * (size - 1) // 2 for size in sizes) <= MAX_FAMILY:
        return ALL_PAIRS, [Group(f, pair) for f, some in groups for pair in combinations(some, 2)]
    family = AGAINST_FIRST
    if sum(size - 1 for size in sizes) > MAX_FAMILY:
        family = f"{AGAINST_FIRST}, {AROUND_FIRST}"
        groups = [group for group in groups if group.cells[0] is cells[0]]
    return _capped(family, (Group(f, (some[0], c)) for f, some in groups for c in some[1:]))


def _capped(family: str, pairs: Iterator[Group]) -> tuple[str, list[Group]]:
    kept = list(islice(pairs, MAX_FAMILY))
    if next(pairs, None):
        family += f", the first {MAX_FAMILY} only"
    return family, kept


def _tested(
    cells: list[CellScores], family: str, groups: list[Group], measures: Sequence[str], test: _Test
) -> Iterator[tuple[Group, np.ndarray, Data]]:
    """For each measure and group: its whole seeds by levels, and the start of its row."""
    if not (groups and measures):
        return
    # The grid's seeds, so that no person's episode changes the permutations that it is dealt.
    seeds = sorted({seed for cell in cells if not cell.is_human for seed in cell.scores.index})
    aligned = cache(lambda cell: cell.scores.reindex(seeds)[list(measures)].to_numpy().T)
    # Each is measures by seeds by levels.
    tables = [np.stack([aligned(cell) for cell in group.cells], axis=2) for group in groups]
    limits = [limits_of(cells, measure) for measure in measures]
    results: dict[tuple[int, int], Data] = {}  # by group and measure
    # All tables of one shape go together, since drawing the permutations takes most of the time.
    for size in {len(group.cells) for group in groups}:
        alike = [place for place, group in enumerate(groups) if len(group.cells) == size]
        found = test(np.concatenate([tables[place] for place in alike]), limits * len(alike))
        for number, key in enumerate(product(alike, range(len(measures)))):
            results[key] = found.row(number)
    headings = [group.heading() | {"family": family} for group in groups]
    for index, measure in enumerate(measures):
        rows: list[Data] = [
            h | {"measure": measure} | results[place, index] for place, h in enumerate(headings)
        ]
        wholes = [table[index][~np.isnan(table[index]).any(axis=1)] for table in tables]
        adjusted = holm([row["p"] for row in rows])
        at_best = holm([least_p(*whole.shape) for whole in wholes])
        for place, row in enumerate(rows):
            row["p_holm"] = adjusted[place]
            row["family_size"] = int(np.count_nonzero(~np.isnan(adjusted)))
            row["enough_seeds"] = at_best[place] <= ALPHA
        yield from zip(groups, wholes, rows, strict=True)
