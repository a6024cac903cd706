"""Differences between levels on the same seeds, with their intervals, tests and correction."""

from typing import NamedTuple

import numpy as np

from normsim.stats.intervals import (
    ALPHA,
    TIE,
    Bounds,
    Interval,
    Limits,
    Samples,
    Scores,
    guess_limits,
)
from normsim.stats.permutations import permutation_test

TableLimits = Limits | list[Limits | None] | None  # for all tables, or for each

_SECOND_MINUS_FIRST = np.array([[-1.0, 1.0]])


class Effects(NamedTuple):
    """Effects with 95% intervals, each of which excludes 0 just when its `p` is 0.05 or less."""

    effect: np.ndarray
    low: np.ndarray
    high: np.ndarray
    n: np.ndarray
    p: np.ndarray

    def row(self, index: int) -> dict[str, float]:
        """One of the effects, by field."""
        return {name: values[index].item() for name, values in self._asdict().items()}


def limits_by_table(tables: np.ndarray, limits: TableLimits) -> tuple[np.ndarray, np.ndarray]:
    """The least and the greatest possible score of each table, guessed where they are None."""
    each = limits if isinstance(limits, list) else [limits] * len(tables)
    found = [own or guess_limits(table) for own, table in zip(each, tables, strict=True)]
    least, greatest = np.array(found, dtype=float).T
    return least, greatest


def contrast(tables: np.ndarray, weights: np.ndarray, limits: TableLimits) -> Samples:
    """Each seed's weighted sum of its levels' scores.

    Args:
        tables: Scores of the shape (tables, seeds, levels).
        weights: Of the shape (tables, levels), or (1, levels). Each row adds up to 0.
        limits: Of a score, as for `interval`.
    """
    least, greatest = limits_by_table(tables, limits)
    sums = (tables * weights[:, None]).sum(axis=2)
    is_whole = ~np.isnan(sums)[:, :, None]
    means = np.where(is_whole, tables, 0).sum(axis=1) / np.maximum(is_whole.sum(axis=1), 1)
    falls, rises = means - least[:, None], greatest[:, None] - means

    def moved(side: np.ndarray, distances: np.ndarray) -> np.ndarray:
        return np.asarray((np.abs(weights) * np.where(side, distances, 0)).sum(axis=1))

    # On a rare seed one side of the contrast may go to a limit, but not both to opposite ones.
    below = np.maximum(moved(weights > 0, falls), moved(weights < 0, rises))
    above = np.maximum(moved(weights > 0, rises), moved(weights < 0, falls))
    reach = (greatest - least) * np.abs(weights).sum(axis=1) / 2
    return Samples(sums, -reach, reach, (below, above))


def paired_differences(tables: np.ndarray, limits: TableLimits = None) -> Effects:
    """Each table's second level minus its first.

    Args:
        tables: Scores of the shape (tables, seeds, 2).
        limits: Of a score, as for `interval`.
    """
    differences = contrast(tables, _SECOND_MINUS_FIRST, limits)
    return _tested(differences, difference_bounds(tables, limits), tables)


def difference_bounds(tables: np.ndarray, limits: TableLimits) -> Bounds:
    """The intervals of `paired_differences`, before the sign-flip test has had its say."""
    low, high = contrast(tables, _SECOND_MINUS_FIRST, limits).bounds()
    # For differences that all go one way 0 is a floor, and the far end must allow for that.
    differences = tables[:, :, 1] - tables[:, :, 0]
    is_tied = np.isclose(tables[:, :, 1], tables[:, :, 0], rtol=TIE, atol=TIE * 1e-3)
    differences = np.where(is_tied, 0, differences)
    least, greatest = limits_by_table(tables, limits)
    _, farthest = Samples(np.abs(differences), 0, greatest - least).bounds()
    low = np.where((differences > 0).any(axis=1), low, np.minimum(low, -farthest))
    high = np.where((differences < 0).any(axis=1), high, np.maximum(high, farthest))
    return low, high


def paired_difference(scores: Scores, baseline: Scores, limits: Limits | None = None) -> Interval:
    """`scores` minus `baseline` seed by seed, with the interval that a contrast would have."""
    found = paired_differences(np.column_stack([baseline, scores]).astype(float)[None], limits)
    return Interval(found.effect.item(), found.low.item(), found.high.item(), found.n.item())


def differences_from(number: float, scores: np.ndarray, limits: Limits | None = None) -> Effects:
    """Each row's mean minus `number`, for scores of the shape (samples, seeds)."""
    least, greatest = limits_by_table(scores, limits)
    tables = np.stack([np.full_like(scores, number), scores], axis=2)
    differences = Samples(scores - number, least - number, greatest - number)
    return _tested(differences, differences.bounds(), tables)


def holm(p: Scores) -> np.ndarray:
    """Holm's adjusted p-values. A NaN is no test, and stays NaN."""
    adjusted = np.array(p, dtype=float)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    stepped = adjusted[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(stepped), 1)
    return adjusted


def with_permutation_test(p: np.ndarray, tables: np.ndarray) -> np.ndarray:
    """The greater of each `p` and that of its table's permutation test."""
    exact = permutation_test(tables)
    return np.where(p > exact * (1 + TIE), p, exact)  # no rounding error displaces an exact p


def _tested(differences: Samples, bounds: Bounds, tables: np.ndarray) -> Effects:
    """A difference must pass the exact sign-flip test too, or its interval reaches to 0."""
    low, high = bounds
    p = with_permutation_test(differences.p(), tables)
    low = np.where(p > ALPHA, np.minimum(low, 0), low)
    high = np.where(p > ALPHA, np.maximum(high, 0), high)
    return Effects(differences.mean, low, high, differences.n, p)
