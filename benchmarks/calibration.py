"""Do the intervals cover, do the tests hold their size, and does the advice on seeds hold?

python benchmarks/calibration.py [coverage] [nulls] [variation] [power]
"""

import sys
from collections.abc import Callable, Iterable
from math import inf
from typing import NamedTuple

import numpy as np
from scipy import stats

from normsim.stats.intervals import ALPHA, Limits, Samples
from normsim.stats.paired import difference_bounds, differences_from, paired_differences
from normsim.stats.power import seeds_for_difference
from normsim.stats.variation import variation

SEEDS = 20
TRIALS = 4_000
STUDIES = 1_000  # for what needs many permutations of large tables
SHARES = np.arange(3, 98) / 100
SHARE = (0.0, 1.0)

Shape = tuple[int, ...]
Draw = Callable[[np.random.Generator, float, Shape], np.ndarray]


class Kind(NamedTuple):
    """A kind of score: a way to draw it at any of these true means."""

    draw: Draw
    means: Iterable[float] = SHARES
    limits: Limits = SHARE


def share_of(trials: int) -> Draw:
    return lambda rng, mean, shape: rng.binomial(trials, mean, shape) / trials


def uneven_share(rng: np.random.Generator, mean: float, shape: Shape) -> np.ndarray:
    return rng.binomial(4, rng.beta(mean, 1 - mean, shape)) / 4


def hits_minus_false_alarms(rng: np.random.Generator, mean: float, shape: Shape) -> np.ndarray:
    return (rng.binomial(3, (1 + mean) / 2, shape) - rng.binomial(3, (1 - mean) / 2, shape)) / 3


def near_1_or_0(rng: np.random.Generator, mean: float, shape: Shape) -> np.ndarray:
    return rng.uniform(0.97, 1, shape) * (rng.random(shape) < mean / 0.985)


KINDS = {
    "all or nothing": Kind(share_of(1)),
    "share of 4 debates": Kind(share_of(4)),
    "share of 4, where worlds differ": Kind(uneven_share),
    "continuous, beta": Kind(lambda rng, mean, shape: rng.beta(2 * mean, 2 - 2 * mean, shape)),
    "3 hits minus 3 false alarms": Kind(hits_minus_false_alarms, 2 * SHARES - 1, (-1.0, 1.0)),
    "near 1, but 0 on one seed in ten": Kind(near_1_or_0, [0.9 * 0.985]),
    "unbounded, normal": Kind(
        lambda rng, mean, shape: rng.normal(mean, 3, shape), [5], (-inf, inf)
    ),
    "unbounded, exponential": Kind(lambda rng, m, shape: rng.exponential(m, shape), [5], (0, inf)),
    "unbounded, lognormal": Kind(
        lambda rng, mean, shape: mean * rng.lognormal(-0.5, 1, shape), [5], (0, inf)
    ),
}


def covered(low: np.ndarray, high: np.ndarray, truth: float) -> float:
    # An interval that ends on the truth covers it, whatever the rounding.
    return float(np.mean((low - 1e-9 <= truth) & (truth <= high + 1e-9)))


def coverage(kind: Kind, mean: float, seeds: int = SEEDS, trials: int = TRIALS) -> float:
    scores = kind.draw(np.random.default_rng(1), mean, (trials, seeds))
    return covered(*Samples(scores, *kind.limits).bounds(), mean)


def one_way_coverage(kind: Kind, mean: float, seeds: int = SEEDS, trials: int = TRIALS) -> float:
    """Of the difference from a baseline that scores 0 on every seed.

    The sign-flip test can only widen a contrast's interval, so leaving it out gives a lower bound.
    """
    scores = kind.draw(np.random.default_rng(1), mean, (trials, seeds))
    tables = np.stack([np.zeros_like(scores), scores], axis=2)
    return covered(*difference_bounds(tables, kind.limits), mean)


def width_beside_students(kind: Kind, mean: float, trials: int = TRIALS) -> float:
    scores = kind.draw(np.random.default_rng(1), mean, (trials, SEEDS))
    low, high = Samples(scores, *kind.limits).bounds()
    student = 2 * stats.t.ppf(0.975, SEEDS - 1) * stats.sem(scores, axis=1)
    return float((high - low).mean() / student.mean())


def size(kind: Kind, mean: float, levels: int, trials: int = TRIALS) -> float:
    """The share of true nulls that are rejected: between equal levels, or with one, of its mean."""
    tables = kind.draw(np.random.default_rng(2), mean, (trials, SEEDS, levels))
    # No p is below that of its cheaper part, so only a few tables need their permutations.
    if levels == 1:
        low, high = Samples(tables[:, :, 0], *kind.limits).bounds()
        cheap = np.where((low <= mean) & (mean <= high), 1, 0)
    else:
        cheap = f_test(tables)
    candidates = tables[cheap <= ALPHA]
    if not len(candidates):
        return 0.0
    if levels == 1:
        p = differences_from(mean, candidates[:, :, 0], kind.limits).p
    else:
        p = (paired_differences if levels == 2 else variation)(candidates, kind.limits).p
    return float(np.sum(p <= ALPHA) / trials)


def f_test(tables: np.ndarray) -> np.ndarray:
    """The p-value of the levels in a two-way analysis of variance; with two, Student's."""
    _, seeds, levels = tables.shape
    centred = tables - tables.mean(axis=2, keepdims=True)
    between = seeds * centred.mean(axis=1).var(axis=1, ddof=1)
    noise = centred.var(axis=1, ddof=1).sum(axis=1) / (levels - 1)
    return stats.f.sf(between / (noise + 1e-30), levels - 1, (levels - 1) * (seeds - 1))


def power(
    kind: Kind, means: tuple[float, float], pilot: int = SEEDS, studies: int = STUDIES
) -> tuple[float, float]:
    """Each study has the seeds that its own pilot advised. Returns their median, and the power."""
    rng, width = np.random.default_rng(3), kind.limits[1] - kind.limits[0]

    def tables(seeds: int) -> np.ndarray:
        return np.stack([kind.draw(rng, mean, (studies, seeds)) for mean in means], axis=2)

    pilots = np.diff(tables(pilot))[:, :, 0]
    advised = np.array([seeds_for_difference(p, means[1] - means[0], width) for p in pilots])
    played = tables(advised.max())
    played[np.arange(advised.max()) >= advised[:, None]] = np.nan
    found = paired_differences(played, kind.limits)
    return float(np.median(advised)), float(np.mean((found.p <= ALPHA) & (found.effect > 0)))


def print_table(headings: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def print_coverage() -> None:
    def row(name: str, kind: Kind) -> list[str]:
        means = list(kind.means)
        least = [min(coverage(kind, mean, seeds) for mean in means) for seeds in (5, 10, SEEDS)]
        least.append(min(one_way_coverage(kind, mean) for mean in means))
        width = width_beside_students(kind, means[len(means) // 2])
        return [name, *(f"{share:.1%}" for share in least), f"{width:.2f}"]

    headings = ["scores", "5 seeds", "10 seeds", "20 seeds", "one-way differences", "width"]
    print_table(headings, (row(name, kind) for name, kind in KINDS.items()))


def print_nulls() -> None:
    def row(name: str, kind: Kind) -> list[str]:
        means = list(kind.means)
        tried = {means[place % len(means)] for place in (0, 7, 27, 47)}
        most = [max(size(kind, mean, levels) for mean in tried) for levels in (1, 2, 5)]
        return [name, *(f"{share:.1%}" for share in most)]

    headings = ["scores", "against a number", "2 levels", "5 levels"]
    print_table(headings, (row(name, kind) for name, kind in KINDS.items()))


def print_variation() -> None:
    designs = {
        "20, all at 0.5": np.full(20, 0.5),
        "20, from 0.35 to 0.65": np.linspace(0.35, 0.65, 20),
        "20, at 0.03 but one at 0.5": np.append(np.full(19, 0.03), 0.5),
        "5, from 0 to 0.1": np.linspace(0, 0.1, 5),
        "5, from 0.05 to 0.95": np.linspace(0.05, 0.95, 5),
        "2, at 0.03 and 0.5": np.array([0.03, 0.5]),
    }

    def row(name: str, means: np.ndarray) -> list[str]:
        tables = np.random.default_rng(4).binomial(1, means, (STUDIES, SEEDS, len(means)))
        found, sd = variation(tables.astype(float), SHARE), means.std(ddof=1)
        sizes = [sd, found.sd.mean(), np.ptp(means), found.spread.mean(), found.noise_spread.mean()]
        shares = [covered(found.sd_low, found.sd_high, sd), np.mean(found.p <= ALPHA)]
        return [name, *(f"{size:.2f}" for size in sizes), *(f"{share:.1%}" for share in shares)]

    headings = ["levels", "true sd", "`sd`", "true spread", "`spread`", "`noise_spread`"]
    print_table([*headings, "sd covered", "rejected"], map(row, designs, designs.values()))


def print_power() -> None:
    cases = [
        ("all or nothing", (0.4, 0.6)),
        ("all or nothing", (0.05, 0.25)),
        ("all or nothing", (0.0, 0.1)),
        ("all or nothing", (0.2, 0.8)),
        ("share of 4 debates", (0.45, 0.55)),
        ("share of 4 debates", (0.0, 0.05)),
        ("share of 4, where worlds differ", (0.1, 0.3)),
        ("continuous, beta", (0.4, 0.6)),
        ("3 hits minus 3 false alarms", (0.5, 0.8)),
        ("unbounded, normal", (5, 7)),
        ("unbounded, normal", (5, 9)),
    ]

    def row(name: str, means: tuple[float, float]) -> list[str]:
        found = [power(KINDS[name], means, pilot) for pilot in (10, SEEDS)]
        return [name, "{} and {}".format(*means), *(f"{n:.0f}: {share:.0%}" for n, share in found)]

    headings = ["scores", "true means", "pilot of 10", "pilot of 20"]
    print_table(headings, (row(*case) for case in cases))


PARTS = {
    "coverage": print_coverage,
    "nulls": print_nulls,
    "variation": print_variation,
    "power": print_power,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
