"""What scripted agents that infer nothing score, with standard errors.

python -m benchmarks.shortcuts
"""

import numpy as np

from tests.measures.shortcuts import MEASURES, SHORTCUTS, scores_of

SEEDS = 500


def describe(values: list[float]) -> str:
    if not values:
        return ""
    return f"{np.mean(values):+.3f} ±{np.std(values) / len(values) ** 0.5:.3f} n={len(values):<4}"


def main() -> None:
    print(f"{'':36}", *(f"{measure:>22}" for measure in MEASURES))
    for preset in ("easy", "hard"):
        for agent in SHORTCUTS:
            cells = map(describe, scores_of(agent, preset, SEEDS).values())
            print(f"{preset:6}{agent.__name__:30}", *(f"{cell:>22}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
