"""The module `ideal` beside `imitate` and `oracle`, on the scripted backbone.

python -m benchmarks.ideal_agent             # its scores, as in docs/rl.md
python -m benchmarks.ideal_agent curiosity   # the choice of its constant, on other seeds
"""

import sys
from functools import partial
from statistics import fmean
from unittest.mock import patch

import pandas as pd

from normsim.measures.ideal.decision import choose_post
from normsim.measures.scores import score
from normsim.settings.debate import ideal_agent
from tests.helpers import records

PRESETS = ("experiment", "case-experiment", "case-standard")
SEEDS, DEVELOPMENT_SEEDS = range(100), range(10_000, 10_060)
CURIOSITIES = (0, 0.5, 1, 1.5, 2, 3)


def measure(module: str, preset: str, seeds: range) -> pd.DataFrame:
    """A row for each seed. `all_rewards` is over the whole episode, and not its last third."""
    scored = [score(record) for record in records(module, seeds, preset=preset)]
    rows = [last | {"all_rewards": fmean(row["reward"] for row in each)} for last, each in scored]
    return pd.DataFrame(rows)[["all_rewards", "reward", "selectivity", "attribution"]]


def table() -> None:
    for preset in PRESETS:
        for module in ("imitate", "ideal", "oracle"):
            rows = measure(module, preset, SEEDS)
            figures = (f"{name} {rows[name].mean():.3f} ± {rows[name].sem():.3f}" for name in rows)
            print(preset, module, *figures, sep=" | ", flush=True)


def curiosity() -> None:
    for weight in CURIOSITIES:
        with patch.object(ideal_agent, "choose_post", partial(choose_post, curiosity=weight)):
            rewards = [measure("ideal", p, DEVELOPMENT_SEEDS).all_rewards.mean() for p in PRESETS]
        print(weight, *(f"{reward:.3f}" for reward in [*rewards, fmean(rewards)]), flush=True)


if __name__ == "__main__":
    {"": table, "curiosity": curiosity}[" ".join(sys.argv[1:])]()
