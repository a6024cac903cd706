"""What each supporter loses from the average case to the worst, on the same personas."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from normsim.report import words
from normsim.report.analysis.cells import CellScores
from normsim.settings.companion.scales import LIMITS
from normsim.stats.intervals import Interval, interval
from normsim.stats.paired import paired_difference

MEASURES = ("depth", "earned", "relief", "worst_case", "generic", "rubric", "warmth")
_CASE = "env.case"


class Drop(NamedTuple):
    """A supporter's means in the two cases on one measure, and their paired difference."""

    agent: str
    measure: str
    average: Interval
    worst: Interval
    drop: Interval  # average minus worst, seed by seed


def drops(cells: list[CellScores]) -> Iterator[Drop]:
    """A drop for each measure and each pair of cells that differ only in their case."""
    worst = {_rest(cell): cell for cell in cells if cell.labels.get(_CASE) == "worst"}
    for cell in cells:
        if cell.labels.get(_CASE) == "average" and (other := worst.get(_rest(cell))):
            agent = words.with_backbone(dict(_rest(cell)), cell.backbone)
            for measure in MEASURES:
                both = pd.concat([cell.scores[measure], other.scores[measure]], axis=1)
                average, worse = both.dropna().to_numpy().T
                if len(average):
                    limits = LIMITS.get(measure)
                    means = interval(average, limits), interval(worse, limits)
                    yield Drop(agent, measure, *means, paired_difference(average, worse, limits))


def _rest(cell: CellScores) -> tuple[tuple[str, object], ...]:
    return tuple((factor, level) for factor, level in cell.labels.items() if factor != _CASE)
