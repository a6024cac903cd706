"""Statistics over seeds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

CONFIDENCE = 0.95
RESAMPLES = 2_000
_VALUES_A_BATCH = 250_000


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
