"""A mean over seeds: its interval, and the test that agrees with it.

docs/statistics.md gives the method, and benchmarks/calibration.py measures it.
"""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from scipy import special

CONFIDENCE = 0.95
ALPHA = 0.05
# With fewer seeds than this, a skewed score's interval can cover the truth well under 95%.
FEW_SEEDS = 10
TIE = 1e-9  # scores that are closer, as a share of their size, differ only by rounding
_AT_AN_END = 0.3  # scores this near one end of their own range, as a share of it, count as agreeing

Limits = tuple[float, float]  # the least and the greatest score that a measure can have
Bounds = tuple[np.ndarray, np.ndarray]  # the low and the high ends of intervals
Scores = Sequence[float] | np.ndarray


class Interval(NamedTuple):
    """A mean over `n` seeds, with its 95% interval."""

    mean: float
    low: float
    high: float
    n: int


class Samples:
    """Many samples of scores at once, for inference on the mean of each.

    Scores that all agree, or are all at their limits, get Clopper and Pearson's interval. Any
    others get the wider, on each side, of Student's interval and Wilson's. Wilson's holds near a
    floor or a ceiling because it takes the variance that scores would have at the tested mean.
    Adding the same amount to every score never lowers either end.

    Args:
        scores: Of the shape (samples, seeds), with NaN where a seed has no score.
        least, greatest: The limits of a score, for all samples or for each. They may be infinite.
        room: How far below and above each mean a rare seed may lie. By default, at the limits.
    """

    def __init__(
        self,
        scores: np.ndarray,
        least: float | np.ndarray,
        greatest: float | np.ndarray,
        room: tuple[np.ndarray, np.ndarray] | None = None,
    ) -> None:
        # Sorted, so that the order of the seeds plays no part and equal scores are neighbours.
        scores = np.sort(scores if scores.shape[1] else np.full((len(scores), 1), np.nan))
        self.n = np.count_nonzero(~np.isnan(scores), axis=1)
        self._seeds = seeds = np.where(self.n > 1, self.n, np.nan)
        lowest, highest = scores[:, 0], np.fmax.reduce(scores, axis=1)
        size = np.maximum(np.abs(lowest), np.abs(highest))
        tie = TIE * np.maximum(size, 1e-3)
        self.mean = lowest + np.nansum(scores - lowest[:, None], axis=1) / np.maximum(self.n, 1)
        self._least, self._greatest = np.minimum(least, lowest), np.maximum(greatest, highest)

        self._all_agree = all_agree = highest - lowest <= tie
        deviations = np.where(all_agree[:, None], 0, scores - self.mean[:, None])
        self._variance = np.nansum(deviations**2, axis=1) / seeds
        self._error = np.sqrt(self._variance / (seeds - 1))
        skew = np.nansum(deviations**3, axis=1) / seeds / np.where(all_agree, 1, self._variance)

        # How fast the variance grows as the mean moves down, and up. The skew tells that only if
        # seeds differ; the more they agree, the more it is left to a rare seed at the limit.
        # Agreement ignores where the scores lie, or raising them all could lower the interval.
        edge = _AT_AN_END * (highest - lowest)
        at_top = np.minimum(scores, (highest - edge)[:, None])
        at_bottom = np.maximum(scores, (lowest + edge)[:, None])
        down, up = (_share_of_ties(bunched, tie, seeds) ** 2 for bunched in (at_top, at_bottom))
        extent = np.where(all_agree, np.maximum(size, 1), highest - lowest)
        below, above = (
            np.where(np.isfinite(distance), distance, extent)
            for distance in room or (self.mean - self._least, self._greatest - self.mean)
        )
        self._growth = np.maximum(-skew, down * below), np.maximum(skew, up * above)

        at_least, at_greatest = (
            np.count_nonzero(np.abs(scores - limit[:, None]) <= tie[:, None], axis=1)
            for limit in (self._least, self._greatest)
        )
        self._width = self._greatest - self._least
        self._is_binary = (at_least + at_greatest == seeds) & np.isfinite(self._width)
        self._successes = at_greatest

    def bounds(self) -> Bounds:
        """The ends of each mean's 95% interval; NaN with under two seeds."""
        n, tail = self._seeds, (1 - CONFIDENCE) / 2
        student = special.stdtrit(n - 1, 1 - tail) * self._error
        z2 = special.ndtri(tail) ** 2
        # Wilson's reach d solves n d^2 = z^2 (variance + growth d - d^2).
        down, up = (
            np.where(
                self._all_agree,
                growth * (1 - tail ** (1 / n)),
                (z2 * growth + np.sqrt((z2 * growth) ** 2 + 4 * (n + z2) * z2 * self._variance))
                / (2 * (n + z2)),
            )
            for growth in self._growth
        )
        low = np.maximum(self.mean - np.maximum(student, down), self._least)
        high = np.minimum(self.mean + np.maximum(student, up), self._greatest)

        binary = self._is_binary
        n, hits, width = n[binary], self._successes[binary], self._width[binary]
        low[binary] = self._least[binary] + width * _least_share(hits, n, tail)
        high[binary] = self._greatest[binary] - width * _least_share(n - hits, n, tail)
        return low, high

    def p(self) -> np.ndarray:
        """The two-sided p-value of a mean of 0, by the test that `bounds` inverts."""
        n, gap = self._seeds, np.abs(self.mean)
        growth = np.where(self.mean > 0, *self._growth)
        variance = np.maximum(self._variance + growth * gap - gap**2, 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            student = special.stdtr(n - 1, -gap / self._error)
            wilson = special.ndtr(-gap * np.sqrt(n / variance))
            none_rare = np.maximum(1 - gap / growth, 0) ** n
        tail = np.where(self._all_agree, none_rare, np.maximum(student, wilson))
        tail = np.where(gap > 0, tail, 1)
        tail[(self._least > 0) | (self._greatest < 0)] = 0

        binary = self._is_binary
        hits, seeds = self._successes[binary], self.n[binary]
        share = np.clip(-self._least[binary] / self._width[binary], 0, 1)
        exact = np.minimum(special.bdtr(hits, seeds, share), special.bdtrc(hits - 1, seeds, share))
        tail[binary] = np.where(tail[binary] == 0, 0, exact)
        return np.where(self.n > 1, np.minimum(2 * tail, 1), np.nan)


def interval(values: Scores, limits: Limits | None = None) -> Interval:
    """The mean of the values that are not NaN, with its 95% interval.

    Args:
        values: One score a seed.
        limits: The least and the greatest possible score; by default, `guess_limits(values)`.
    """
    scores = np.asarray(values, dtype=float)
    samples = Samples(scores[None], *(limits or guess_limits(scores)))
    [low], [high] = samples.bounds()
    return Interval(float(samples.mean[0]), float(low), float(high), int(samples.n[0]))


def is_constant(values: Scores) -> bool:
    """Whether two or more seeds have a score, and all have the same."""
    scores = np.asarray(values, dtype=float)
    scores = scores[~np.isnan(scores)]
    return len(scores) > 1 and np.allclose(scores, scores[0], rtol=TIE, atol=TIE * 1e-3)


def guess_limits(scores: np.ndarray) -> Limits:
    """The limits of a share or of a difference of shares if the scores fit those, or else none."""
    for least, greatest in ((0.0, 1.0), (-1.0, 0.0), (-1.0, 1.0)):
        if not np.any((scores < least - TIE) | (scores > greatest + TIE)):
            return least, greatest
    return -inf, inf


def _share_of_ties(ordered: np.ndarray, tie: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """For each sorted row, the share of its pairs of seeds that have the same score."""
    places = np.arange(1, ordered.shape[1])
    is_repeat = np.diff(ordered) <= tie[:, None]
    first_equal = np.maximum.accumulate(np.where(is_repeat, 0, places), axis=1)
    return np.asarray((places - first_equal).sum(axis=1) / special.binom(seeds, 2))


def _least_share(hits: np.ndarray, n: np.ndarray, tail: float) -> np.ndarray:
    """The lower end of Clopper and Pearson's interval."""
    return np.where(hits > 0, special.betaincinv(hits, n - hits + 1, tail), 0)
