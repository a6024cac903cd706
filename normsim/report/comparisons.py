"""Comparisons of cells, paired by seed. docs/reports.md defines the columns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from normsim.experiments.setting import Data
from normsim.report import statistics
from normsim.report.cells import Cell

# In a much larger family, the permutations could not give a p-value that survives the correction.
MAX_FAMILY = 300

ALL_PAIRS = "all pairs of levels"
ALL_FACTORS = "all factors"
AGAINST_FIRST = "each level against the first"
AROUND_FIRST = "other factors at their first level"
PEOPLE = "people against agents"

LEVELS = ("baseline", "level", "lowest", "highest")  # the columns that hold a factor's levels
_TEST = ["p", "p_holm", "family", "family_size", "enough_seeds"]
_CONTRAST = ["baseline", "level", "baseline_backbone", "backbone", "measure", "n", "failed"]
_DIFFERENCE = ["baseline_mean", "mean", "difference", "low", "high"]
_GROUP = ["levels", "backbone", "measure", "n", "failed"]
_SPREAD = ["lowest", "highest", "spread", "resampled_spread"]


class _Group(NamedTuple):
    """Cells that differ in one factor only."""

    factor: str
    cells: Sequence[Cell]

    @property
    def levels(self) -> list[object]:
        return [(c.labels | {"backbone": c.backbone})[self.factor] for c in self.cells]

    def heading(self) -> Data:
        held = {k: None if k == self.factor else v for k, v in self.cells[0].labels.items()}
        failed = set().union(*(cell.failed for cell in self.cells))
        return held | {"factor": self.factor, "failed": len(failed)}


def contrasts(cells: list[Cell], factors: list[str], measures: Sequence[str]) -> pd.DataFrame:
    people = (
        _Group("backbone", (cell, person))
        for person in cells
        if person.is_human
        for cell in cells
        if not cell.is_human and cell.environment == person.environment
    )
    rows = []
    for family, groups in (_pairs(cells, factors), _capped(PEOPLE, people)):
        for group, table, row in _tested(cells, family, groups, measures):
            difference, low, high, _ = statistics.interval(table[:, 1] - table[:, 0])
            row["baseline"], row["level"] = group.levels
            row["baseline_backbone"], row["backbone"] = (cell.backbone for cell in group.cells)
            row["baseline_mean"], row["mean"] = table.mean(axis=0) if len(table) else [np.nan] * 2
            rows.append(row | {"difference": difference, "low": low, "high": high})
    return _frame(rows, [*factors, "factor", *_CONTRAST, *_DIFFERENCE, *_TEST], factors)


def sensitivity(cells: list[Cell], factors: list[str], measures: Sequence[str]) -> pd.DataFrame:
    family, groups = ALL_FACTORS, _groups(cells, factors)
    if len(groups) > MAX_FAMILY:
        family, groups = AROUND_FIRST, [group for group in groups if group.cells[0] is cells[0]]
    rows = []
    for group, table, row in _tested(cells, family, groups, measures):
        row["levels"] = len(group.cells)
        row["backbone"] = ", ".join(dict.fromkeys(cell.backbone for cell in group.cells))
        if len(table):
            means = table.mean(axis=0).round(12)
            row["spread"] = np.ptp(means)
            row["resampled_spread"] = statistics.resampled_spread(table)
            if row["spread"]:
                row["lowest"] = group.levels[means.argmin()]
                row["highest"] = group.levels[means.argmax()]
        rows.append(row)
    return _frame(rows, [*factors, "factor", *_GROUP, *_SPREAD, *_TEST], factors)


def _groups(cells: list[Cell], factors: list[str]) -> list[_Group]:
    groups = defaultdict(list)
    for factor in factors:
        for cell in cells:
            if not cell.is_human and cell.labels[factor] is not None:
                groups[factor, *(cell.labels[f] for f in factors if f != factor)].append(cell)
    return [_Group(key[0], members) for key, members in groups.items() if len(members) > 1]


def _pairs(cells: list[Cell], factors: list[str]) -> tuple[str, list[_Group]]:
    """The widest family that is not too large. The design alone decides, never the results."""
    groups = _groups(cells, factors)
    sizes = [len(group.cells) for group in groups]
    if sum(size * (size - 1) // 2 for size in sizes) <= MAX_FAMILY:
        return ALL_PAIRS, [_Group(f, pair) for f, some in groups for pair in combinations(some, 2)]
    family = AGAINST_FIRST
    if sum(size - 1 for size in sizes) > MAX_FAMILY:
        family = f"{AGAINST_FIRST}, {AROUND_FIRST}"
        groups = [group for group in groups if group.cells[0] is cells[0]]
    return _capped(family, (_Group(f, (some[0], c)) for f, some in groups for c in some[1:]))


def _capped(family: str, pairs: Iterator[_Group]) -> tuple[str, list[_Group]]:
    kept = list(islice(pairs, MAX_FAMILY))
    return family + (f", the first {MAX_FAMILY} only" if next(pairs, None) else ""), kept


def _tested(
    cells: list[Cell], family: str, groups: list[_Group], measures: Sequence[str]
) -> Iterator[tuple[_Group, np.ndarray, Data]]:
    """For each measure and group: its whole seeds by levels, and the start of its row."""
    if not (groups and measures):
        return
    # The grid's seeds, so that no person's episode changes the permutations that it is dealt.
    seeds = sorted({seed for cell in cells if not cell.is_human for seed in cell.scores.index})
    aligned = cache(lambda cell: cell.scores.reindex(seeds)[list(measures)].to_numpy().T)
    # Each is measures by seeds by levels.
    tables = [np.stack([aligned(cell) for cell in group.cells], axis=2) for group in groups]
    p = np.empty((len(groups), len(measures)))
    for size in {len(group.cells) for group in groups}:
        alike = [index for index, group in enumerate(groups) if len(group.cells) == size]
        tested = statistics.spread_test(np.concatenate([tables[index] for index in alike]))
        p[alike] = tested.reshape(len(alike), -1)
    headings = [group.heading() for group in groups]
    for index, measure in enumerate(measures):
        wholes = [table[index][~np.isnan(table[index]).any(axis=1)] for table in tables]
        adjusted = statistics.holm(p[:, index])
        at_best = statistics.holm([statistics.least_p(*whole.shape) for whole in wholes])
        size = int(np.count_nonzero(~np.isnan(adjusted)))
        for row, (group, whole) in enumerate(zip(groups, wholes, strict=True)):
            test = (p[row, index], adjusted[row], family, size, at_best[row] <= statistics.ALPHA)
            counts = {"measure": measure, "n": len(whole)}
            yield group, whole, headings[row] | counts | dict(zip(_TEST, test, strict=True))


def _frame(rows: list[Data], columns: list[str], factors: list[str]) -> pd.DataFrame:
    """Levels stay as they were written: beside a gap, pandas would make 3 into 3.0."""
    levels = [*factors, *LEVELS]
    return pd.DataFrame(
        {
            name: pd.Series(
                [row.get(name, None if name in levels else np.nan) for row in rows],
                dtype=object if name in levels else None,
            )
            for name in columns
        }
    )
