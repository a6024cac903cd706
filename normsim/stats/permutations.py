"""The permutation test that a factor's levels make no difference, with scores paired by seed."""

from math import factorial

import numpy as np
from scipy import sparse, stats

PERMUTATIONS = 9_999
_VALUES_A_BATCH = 2_000_000
_TABLES_A_TEST = 1_000


def permutation_test(tables: np.ndarray) -> np.ndarray:
    """The p-value of the variance between each table's level means.

    Levels are permuted within each seed; with two, that is the two-sided sign-flip test.

    Args:
        tables: Scores of the shape (tables, seeds, levels). A seed counts only where it has
            every level, and a table with under two such seeds gets NaN.
    """
    levels = tables.shape[2]
    is_whole = ~np.isnan(tables).any(axis=2, keepdims=True)
    counts = is_whole.sum(axis=(1, 2))
    # A seed that is left out becomes zeros, which no permutation changes.
    values = np.where(is_whole, tables, 0.0)
    values = values - values[:, :, :1]
    # On one scale, so that the same rounding tells a tie for every measure.
    sizes = np.abs(values).max(axis=(1, 2), initial=0)
    p = np.where(counts > 1, 1.0, np.nan)
    varied = np.flatnonzero((counts > 1) & (sizes > 1e-12))
    for start in range(0, len(varied), _TABLES_A_TEST):
        some = varied[start : start + _TABLES_A_TEST]
        p[some] = _permute(values[some] / sizes[some, None, None])
    # Random permutations can land below the least that the exact test could give.
    return np.maximum(p, [least_p(n, levels) for n in counts])


def least_p(seeds: int, levels: int) -> float:
    """The p-value of `permutation_test` when every seed puts the levels in the same order."""
    if seeds < 2:
        return np.nan
    # More seeds than these are past the floor anyway, and would make a huge number.
    orders = factorial(levels) ** min(int(seeds) - 1, PERMUTATIONS.bit_length())
    return max(1 / orders, 1 / (PERMUTATIONS + 1))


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
        return sums.std(axis=-2).round(9)  # so that ties stay ties

    return np.asarray(
        stats.permutation_test(
            [np.full(seeds, level) for level in range(levels)],
            spreads,
            permutation_type="samples",
            vectorized=True,
            n_resamples=PERMUTATIONS,
            batch=max(1, _VALUES_A_BATCH // (levels * max(seeds, len(tables)))),
            alternative="greater",
            rng=np.random.default_rng(0),
        ).pvalue
    )
