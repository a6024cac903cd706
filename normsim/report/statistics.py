"""Statistics over seeds."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse, stats

CONFIDENCE = 0.95
RESAMPLES = 2_000
ALPHA = 0.05
PERMUTATIONS = 9_999
# With fewer seeds than this, a bootstrap interval covers the truth well under 95% of the time.
FEW_SEEDS = 10
_SPREAD_RESAMPLES = 500
_VALUES_A_BATCH = 250_000
_TABLES_A_TEST = 1_000


class Interval(NamedTuple):
    mean: float
    low: float
    high: float
    n: int


def interval(values: Sequence[float] | np.ndarray) -> Interval:
    """The mean of the values that are not NaN, one a seed, with its bootstrap interval."""
    known = np.asarray(values, dtype=float)
    known = np.sort(known[~np.isnan(known)])  # so that the order of the seeds plays no part
    n = len(known)
    if n < 2:
        return Interval(known[0] if n else np.nan, np.nan, np.nan, n)
    if known[0] == known[-1]:
        return Interval(known[0], known[0], known[0], n)
    if known.mean() < 0:  # mirrored, so that A less B and B less A get the same interval
        mirror = interval(-known)
        return Interval(-mirror.mean, 0 - mirror.high, 0 - mirror.low, n)  # 0 - 0.0 is not -0.0
    # Plain percentiles are too narrow at small n; this widens them as Student's t would.
    reach = np.sqrt(n / (n - 1)) * stats.t.ppf((1 + CONFIDENCE) / 2, n - 1)
    low, high = stats.bootstrap(
        (known,),
        np.mean,
        confidence_level=min(2 * stats.norm.cdf(reach) - 1, 1 - 1 / RESAMPLES),
        n_resamples=RESAMPLES,
        batch=max(1, _VALUES_A_BATCH // n),
        method="percentile",
        rng=np.random.default_rng(0),
    ).confidence_interval
    return Interval(float(known.mean()), float(low), float(high), n)


def spread_interval(table: np.ndarray) -> Interval:
    """The greatest mean less the least, for a table of seeds by levels.

    Noise alone gives a spread, so its own bootstrap would seldom cover 0. The interval is as wide
    as one that holds for every pair of levels at once.
    """
    n, levels = table.shape
    spread = float(np.ptp(table.mean(axis=0))) if n else np.nan
    if n < 2:
        return Interval(spread, np.nan, np.nan, n)
    pairs = np.triu_indices(levels, 1)
    differences = table[:, pairs[1]] - table[:, pairs[0]]
    sizes = np.abs(differences.mean(axis=0))
    reach = _tukey_quantile(levels, n) * stats.sem(differences)
    return Interval(spread, float(max(0, (sizes - reach).max())), float((sizes + reach).max()), n)


@cache  # SciPy integrates numerically for it
def _tukey_quantile(levels: int, seeds: int) -> float:
    return float(stats.studentized_range.ppf(CONFIDENCE, levels, seeds - 1) / np.sqrt(2))


def spread_test(tables: np.ndarray) -> np.ndarray:
    """The p-value of each table's spread, which is its greatest mean less its least.

    `tables` has the shape (tables, seeds, levels), and a seed counts only where it has every
    level. Levels are permuted within each seed; with two, that is the two-sided sign-flip test.
    """
    levels = tables.shape[2]
    is_whole = ~np.isnan(tables).any(axis=2, keepdims=True)
    counts = is_whole.sum(axis=(1, 2))
    # A seed that is left out becomes zeros, which no permutation changes.
    values = np.where(is_whole, tables, 0.0)
    p = np.where(counts > 1, 1.0, np.nan)
    varied = np.flatnonzero((counts > 1) & np.ptp(values, axis=2).any(axis=1))
    for start in range(0, len(varied), _TABLES_A_TEST):
        some = varied[start : start + _TABLES_A_TEST]
        p[some] = _permute(values[some])
    # Random permutations can land below the least that the exact test could give.
    return np.maximum(p, [least_p(n, levels) for n in counts])


def _permute(tables: np.ndarray) -> np.ndarray:
    """SciPy permutes the levels' indices once for all the tables, which is what makes it quick."""
    _, seeds, levels = tables.shape
    columns = np.ascontiguousarray(tables.reshape(len(tables), -1).T)

    def spreads(*orders: np.ndarray, axis: int) -> np.ndarray:
        picks = np.stack(orders, axis=-2).astype(int) + levels * np.arange(seeds)
        picker = sparse.csr_array(
            (np.ones(picks.size), picks.ravel(), np.arange(0, picks.size + 1, seeds)),
            shape=(picks.size // seeds, len(columns)),
        )
        sums = (picker @ columns).reshape(*picks.shape[:-1], len(tables))
        return np.ptp(sums, axis=-2).round(9)  # so that ties stay ties

    return np.asarray(
        stats.permutation_test(
            [np.full(seeds, level) for level in range(levels)],
            spreads,
            permutation_type="samples",
            vectorized=True,
            n_resamples=PERMUTATIONS,
            batch=max(1, 8 * _VALUES_A_BATCH // (levels * max(seeds, len(tables)))),
            alternative="greater",
            rng=np.random.default_rng(0),
        ).pvalue
    )


def least_p(seeds: int, levels: int) -> float:
    """The p-value of `spread_test` when every seed has the same best level and the same worst."""
    if seeds < 2:
        return np.nan
    return max(float(levels * (levels - 1)) ** (1 - int(seeds)), 1 / (PERMUTATIONS + 1))


def holm(p: Sequence[float] | np.ndarray) -> np.ndarray:
    """Holm's adjusted p-values. A NaN is no test, and stays NaN."""
    adjusted = np.array(p, dtype=float)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    stepped = adjusted[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(stepped), 1)
    return adjusted


def resampled_spread(table: np.ndarray) -> float:
    """The spread that one level shows against itself, as a mean over a table's levels.

    It is the expected range of as many bootstrap means of that level as there are levels.
    """
    seeds, levels = table.shape
    if seeds < 2:
        return np.nan
    if not np.ptp(table, axis=0).any():
        return 0.0
    draws = np.random.default_rng(0).integers(seeds, size=(_SPREAD_RESAMPLES, seeds))
    means = np.sort([level[draws].mean(axis=1) for level in np.sort(table.T)])
    # The chance that each sorted mean is the greatest of `levels` draws; reversed, the least.
    greatest = np.diff(np.linspace(0, 1, _SPREAD_RESAMPLES + 1) ** levels)
    return float((means @ (greatest - greatest[::-1])).mean())
