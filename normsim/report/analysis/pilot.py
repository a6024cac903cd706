"""The seeds that each contrast of a pilot would need, and what playing them would cost."""

from collections.abc import Sequence
from math import ceil, isfinite

import numpy as np
import pandas as pd

from normsim.errors import InputError
from normsim.experiments.setting import Data
from normsim.report.analysis.cells import CellScores, limits_of
from normsim.report.analysis.comparisons import Group, contrast_families, to_frame
from normsim.stats.intervals import ALPHA, guess_limits
from normsim.stats.power import seeds_for_difference

USAGE = ["calls", "input_tokens", "output_tokens", "dollars"]
_COUNTS = ["seeds", "seeds_holm", "more_episodes"]
_COLUMNS = [
    *("factor", "baseline", "level", "baseline_backbone", "backbone", "measure", "difference"),
    *("n", "sd", *_COUNTS, *USAGE),
]


def power_table(
    cells: list[CellScores],
    factors: list[str],
    episodes: pd.DataFrame,
    measure: str,
    difference: float,
) -> pd.DataFrame:
    """A row for each contrast. docs/statistics.md defines the columns.

    Args:
        episodes: The run's table of episodes, which has what each one used.
        difference: The true difference that a study should find four times in five.

    Raises:
        InputError: If no two scores of the measure can be `difference` apart.
    """
    _check(difference, measure, cells)
    rows: list[Data] = []
    for _, pairs in contrast_families(cells, factors):
        pilots = [_paired_scores(pair, measure) for pair in pairs]
        tests = max(1, sum(len(pilot) > 1 for pilot in pilots))
        for pair, pilot in zip(pairs, pilots, strict=True):
            row: Data = (
                pair.heading() | pair.sides() | {"measure": measure, "difference": difference}
            )
            row |= {"n": len(pilot), "sd": pilot.diff(axis=1).iloc[:, 1].std()}
            row["seeds"] = _seeds(pair, pilot, measure, difference, ALPHA)
            row["seeds_holm"] = _seeds(pair, pilot, measure, difference, ALPHA / tests)
            rows.append(
                row | (study_cost(pair.cells, episodes, row["seeds"]) if row["seeds"] else {})
            )
    table = to_frame(rows, [*factors, *_COLUMNS], factors)
    return table.astype(dict.fromkeys(_COUNTS, "Int64") | dict.fromkeys(USAGE, float))


def _check(difference: float, measure: str, cells: list[CellScores]) -> None:
    if not isfinite(difference) or abs(difference) < 1e-9:
        raise InputError(f"difference must be a number other than 0, such as 0.1, not {difference}")
    limits = limits_of(cells, measure)
    if limits and abs(difference) > limits[1] - limits[0]:
        raise InputError(
            f"{measure} runs from {limits[0]:g} to {limits[1]:g}, "
            f"so it cannot differ by {difference:g}"
        )


def _paired_scores(pair: Group, measure: str) -> pd.DataFrame:
    return pd.concat([cell.scores[measure] for cell in pair.cells], axis=1).dropna()


def _seeds(
    pair: Group, pilot: pd.DataFrame, measure: str, difference: float, alpha: float
) -> int | None:
    scores = pilot.to_numpy()
    limits = limits_of(pair.cells, measure) or guess_limits(np.append(scores, abs(difference)))
    needed = seeds_for_difference(scores[:, 1] - scores[:, 0], difference, np.ptp(limits), alpha)
    # Only some of the seeds that are played may have the measure.
    played = pair.cells[0].scores.index.intersection(pair.cells[1].scores.index)
    return ceil(needed * len(played) / len(pilot)) if needed else None


def study_cost(cells: Sequence[CellScores], episodes: pd.DataFrame, seeds: int) -> Data:
    """What it would take to bring the cells to so many seeds, at each one's mean so far."""
    usage = episodes[episodes.status == "ok"].set_index("episode")[USAGE]
    more_episodes, total = 0, pd.Series(0.0, USAGE)
    # Cells that are equal share their episodes.
    for cell in {tuple(e.id for e in cell.episodes): cell for cell in cells}.values():
        more = max(0, seeds - len(cell.scores))
        more_episodes += more
        used = usage[usage.index.isin([episode.number for episode in cell.episodes])].mean()
        if more and used.calls != 0:
            total += more * used  # NaN for a model with no price, or a cell with no episode yet
    return {"more_episodes": more_episodes, **total}
