"""How much of a score's variance is due to each factor of a grid, and to the world."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np
import pandas as pd

from normsim.experiments.setting import Data
from normsim.report.analysis.cells import CellScores, grouped, levels_of, produced_by
from normsim.stats.variation import variance_share

COLUMNS = ("measure", "source", "levels", "n", "share", "noise_share", "produced_by")
WORLD, REST = "world", "rest"


def variance_shares(
    cells: Sequence[CellScores], factors: list[str], measures: list[str]
) -> pd.DataFrame:
    """For each measure, a row for each factor, each pair of factors, the world and the rest."""
    crossed, varied = _largest_crossing([cell for cell in cells if not cell.is_human], factors)
    rows = [row for measure in measures for row in _shares(crossed, varied, measure)]
    return pd.DataFrame(rows, columns=list(COLUMNS))


def _largest_crossing(
    cells: list[CellScores], factors: list[str]
) -> tuple[list[CellScores], list[str]]:
    """The most cells that have every combination of their levels, in the order of an array."""
    # A part of the grid that leaves a factor out is a group of its own.
    groups = grouped(cells, lambda cell: tuple(cell.labels[factor] is None for factor in factors))
    for group in sorted(groups.values(), key=len, reverse=True):
        varied = [factor for factor in factors if len(levels_of(group, factor)) > 1]
        levels = [levels_of(group, factor) for factor in varied]
        if varied and np.prod([len(own) for own in levels], dtype=float) == len(group):
            by_levels = {tuple(cell.labels[factor] for factor in varied): cell for cell in group}
            return [by_levels[point] for point in product(*levels)], varied
    return [], []


def _shares(cells: list[CellScores], factors: list[str], measure: str) -> Iterator[Data]:
    if not cells:
        return
    by_seed = pd.concat([cell.scores[measure] for cell in cells], axis=1).dropna().to_numpy()
    seeds = len(by_seed)
    if seeds < 2 or np.ptp(by_seed) < 1e-12:
        return
    scores = by_seed.reshape(seeds, *(len(levels_of(cells, factor)) for factor in factors))
    common = {"measure": measure, "n": seeds, "produced_by": produced_by(cells, measure)}
    left = 1 - (world := variance_share(scores, (0,)))
    axes = range(1, scores.ndim)
    for source in (*combinations(axes, 1), *combinations(axes, 2)):
        left -= (share := variance_share(scores, source))
        yield common | {
            "source": " x ".join(factors[axis - 1] for axis in source),
            "levels": int(np.prod([scores.shape[axis] for axis in source])),
            "share": share,
            "noise_share": variance_share(scores, (0, *source)) / (seeds - 1),
        }
    yield common | {"source": WORLD, "levels": seeds, "share": world}
    yield common | {"source": REST, "share": max(left, 0)}
