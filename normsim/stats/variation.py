"""How far a factor's levels move a score, once the noise of the seeds is taken out."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import integrate, special, stats

from normsim.stats.intervals import ALPHA, CONFIDENCE
from normsim.stats.paired import TableLimits, contrast, with_permutation_test

_RESAMPLES = 500


class Variation(NamedTuple):
    """For each table. The interval excludes 0 just when `p` is 0.05 or less."""

    n: np.ndarray
    sd: np.ndarray  # between the levels' true means
    sd_low: np.ndarray
    sd_high: np.ndarray
    p: np.ndarray
    spread: np.ndarray  # the greatest mean minus the least, which noise widens
    noise_spread: np.ndarray  # the spread to be expected if the levels made no difference
    noise_variance: np.ndarray  # of one score, apart from its seed and its level

    def row(self, index: int) -> dict[str, float]:
        """One table's numbers, by field."""
        return {name: values[index].item() for name, values in self._asdict().items()}


def variation(tables: np.ndarray, limits: TableLimits = None) -> Variation:
    """A two-way analysis of variance of each table, by seed and level.

    Args:
        tables: Scores of the shape (tables, seeds, levels). A seed counts only where it has
            every level.
        limits: The least and the greatest possible score, as for `interval`.
    """
    levels = tables.shape[2]
    centred = tables - tables.mean(axis=2, keepdims=True)
    n = np.count_nonzero(~np.isnan(centred[:, :, 0]), axis=1)
    seeds = np.where(n > 1, n, np.nan)
    means = (np.nansum(centred, axis=1) / np.where(n, n, np.nan)[:, None]).round(14)
    freedom = (seeds - 1) * (levels - 1)
    noise = np.nansum((centred - means[:, None]) ** 2, axis=(1, 2)) / freedom
    # The variance of the level means, and the part of it that noise is expected to give.
    observed, by_noise = (means**2).sum(axis=1) / (levels - 1), noise / seeds
    sd = np.sqrt(np.maximum(observed - by_noise, 0))

    # This brings in what an analysis of variance leaves out: floors, ceilings and noisier levels.
    along = contrast(tables, _pattern(means), limits)
    low, high = along.bounds()
    down, up = along.mean - low, high - along.mean
    ratio = observed / np.maximum(by_noise, 1e-30)
    of_means = np.maximum(special.fdtrc(levels - 1, freedom, ratio), along.p())
    p = with_permutation_test(of_means, tables)

    # With two levels this is the lower end of their difference, on the scale of an sd.
    excess = observed - special.fdtri(levels - 1, freedom, 1 - ALPHA) * by_noise
    sd_low = np.minimum(np.sqrt(np.maximum(excess, 0) + down**2) - down, np.minimum(low, sd))
    sd_low = np.where(p > ALPHA, 0, sd_low)
    in_other_patterns = by_noise * (levels - 2) / (levels - 1)
    sd_high = np.maximum(np.sqrt(np.maximum(high**2 - in_other_patterns, up**2)), sd)

    noise_spread = _expected_range(levels) * np.sqrt(by_noise)
    return Variation(n, sd, sd_low, sd_high, p, np.ptp(means, axis=1), noise_spread, noise)


def spread_bounds(table: np.ndarray, sd_low: float, sd_high: float) -> tuple[float, float]:
    """A 95% interval for the spread of a whole table's true means, given the one for their sd."""
    seeds, levels = table.shape
    if seeds < 2:
        return np.nan, np.nan
    # Level means with a given sd span least when they are split between two values.
    least_spread = np.sqrt(levels * (levels - 1) / (levels // 2 * ((levels + 1) // 2)))
    # Tukey's intervals hold for every pair of levels at once.
    first, second = np.triu_indices(levels, 1)
    differences = table[:, second] - table[:, first]
    errors = differences.std(axis=0, ddof=1) / np.sqrt(seeds)
    tukey = np.abs(differences.mean(axis=0)) + _tukey_quantile(levels, seeds) * errors
    return float(sd_low * least_spread), float(max(sd_high * least_spread, tukey.max()))


def resampled_spread(table: np.ndarray) -> float:
    """The spread that one level shows against itself, as a mean over a table's levels.

    It is the expected range of as many bootstrap means of that level as there are levels.
    """
    seeds, levels = table.shape
    if seeds < 2:
        return np.nan
    if not np.ptp(table, axis=0).any():
        return 0.0
    draws = np.random.default_rng(0).integers(seeds, size=(_RESAMPLES, seeds))
    means = np.sort([level[draws].mean(axis=1) for level in np.sort(table.T)])
    # The probability that each sorted mean is the greatest of `levels` draws; reversed, the least.
    greatest = np.diff(np.linspace(0, 1, _RESAMPLES + 1) ** levels)
    return float((means @ (greatest - greatest[::-1])).mean())


def variance_share(scores: np.ndarray, axes: tuple[int, ...]) -> float:
    """The share of the sum of squares in the main effect or the interaction of these axes."""
    effect = scores.mean(axis=tuple(set(range(scores.ndim)) - set(axes)), keepdims=True)
    for axis in axes:
        effect = effect - effect.mean(axis=axis, keepdims=True)
    return float(np.mean(effect**2) / scores.var())


def _pattern(means: np.ndarray) -> np.ndarray:
    """The weights of the contrast that follows the level means, so that its mean is their sd."""
    levels = means.shape[1]
    halves = np.arange(levels) % 2
    has_pattern = np.abs(means).max(axis=1, keepdims=True) > 0
    pattern = np.where(has_pattern, means, halves - halves.mean())
    return np.asarray(
        pattern / np.linalg.norm(pattern, axis=1, keepdims=True) / np.sqrt(levels - 1)
    )


@cache  # SciPy integrates numerically for it
def _tukey_quantile(levels: int, seeds: int) -> float:
    return float(stats.studentized_range.ppf(CONFIDENCE, levels, seeds - 1) / np.sqrt(2))


@cache
def _expected_range(levels: int) -> float:
    """Of so many standard normal values."""

    def is_inside(x: float) -> float:
        return float(1 - special.ndtr(x) ** levels - special.ndtr(-x) ** levels)

    return float(integrate.quad(is_inside, -10, 10)[0])
