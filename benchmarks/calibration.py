"""Do the intervals cover, and does the test hold its size? python benchmarks/calibration.py"""

from collections.abc import Callable

import numpy as np

from normsim.report.statistics import ALPHA, interval, spread_interval, spread_test

TRIALS = 4_000

Draw = Callable[[np.random.Generator, tuple[int, ...]], np.ndarray]

# Each with its true mean.
SCORES: dict[str, tuple[Draw, float]] = {
    "normal": (lambda rng, shape: rng.normal(0.5, 0.25, shape), 0.5),
    "share of 4 debates, at 0.5": (lambda rng, shape: rng.binomial(4, 0.5, shape) / 4, 0.5),
    "share of 4 debates, at 0.9": (lambda rng, shape: rng.binomial(4, 0.9, shape) / 4, 0.9),
    "3 hits at 0.85 less 3 false alarms at 0.1": (
        lambda rng, shape: (rng.binomial(3, 0.85, shape) - rng.binomial(3, 0.1, shape)) / 3,
        0.75,
    ),
    "skewed, beta(4, 1)": (lambda rng, shape: rng.beta(4, 1, shape), 0.8),
    "all or nothing, at 0.7": (lambda rng, shape: rng.binomial(1, 0.7, shape) * 1.0, 0.7),
    "all or nothing, at 0.95": (lambda rng, shape: rng.binomial(1, 0.95, shape) * 1.0, 0.95),
}


def coverage(draw: Draw, truth: float, seeds: int, trials: int, paired: bool = False) -> float:
    scores = draw(np.random.default_rng(1), (2, trials, seeds))
    samples, target = (scores[0] - scores[1], 0) if paired else (scores[0], truth)
    # An interval that ends on the truth covers it, whatever the rounding.
    return float(np.mean([i.low - 1e-9 <= target <= i.high + 1e-9 for i in map(interval, samples)]))


def size(draw: Draw, seeds: int, levels: int, trials: int) -> float:
    """The share of true nulls rejected, where each seed also has an effect of its own."""
    rng = np.random.default_rng(2)
    tables = draw(rng, (trials, seeds, levels)) + draw(rng, (trials, seeds, 1))
    return float(np.mean(spread_test(tables) <= ALPHA))


def spread_coverage(draw: Draw, seeds: int, levels: int, trials: int) -> float:
    """With the levels' true means evenly spaced over 0.1."""
    tables = draw(np.random.default_rng(3), (trials, seeds, levels)) + np.linspace(0, 0.1, levels)
    found = map(spread_interval, tables)
    return float(np.mean([i.low - 1e-9 <= 0.1 <= i.high + 1e-9 for i in found]))


def main() -> None:
    print(f"20 seeds, {TRIALS:,} trials")
    print("| scores | means covered | differences | spreads of 5 | rejected, 2 levels | 5 levels |")
    print("|---|---|---|---|---|---|")
    for name, (draw, truth) in SCORES.items():
        shares = [coverage(draw, truth, 20, TRIALS, paired) for paired in (False, True)]
        shares.append(spread_coverage(draw, 20, 5, TRIALS))
        shares += [size(draw, 20, levels, TRIALS) for levels in (2, 5)]
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


if __name__ == "__main__":
    main()
