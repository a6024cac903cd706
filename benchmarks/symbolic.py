"""Debates a second on arrays, beside the steps of Gymnasium's native vector CartPole.

python -m benchmarks.symbolic

All get random actions, made beforehand. A reset plays no debate, so its time counts and it is no
step. A debate with four learners counts as one.
"""

from collections.abc import Callable
from itertools import cycle
from time import process_time

import gymnasium
import pettingzoo

import normsim  # noqa: F401

ENVIRONMENTS = 4096
SLICES = 20
STEPS_A_SLICE = 52
PRESETS = ("easy", "standard", "hard", "case-standard", "case-hard", "case-tangled")

Step = Callable[[], bool]  # says whether it counts


def vector(name: str, **options: str) -> Step:
    envs = gymnasium.make_vec(name, ENVIRONMENTS, "vector_entry_point", **options)
    envs.reset(seed=0)
    envs.action_space.seed(0)
    actions = cycle([envs.action_space.sample() for _ in range(16)])
    return lambda: "admitted" in envs.step(next(actions))[4] or name.startswith("CartPole")


def parallel(newcomers: int) -> Step:
    envs = pettingzoo.make(
        "parallel", "normsim/SymbolicDebate-v0", num_envs=ENVIRONMENTS, newcomers=newcomers
    )
    space = envs.action_space("newcomer_0")
    space.seed(0)
    actions = cycle([{agent: space.sample() for agent in envs.possible_agents} for _ in range(16)])

    def step() -> bool:
        if not envs.agents:
            envs.reset()
            return False
        envs.step(next(actions))
        return True

    return step


def main() -> None:
    steps = {"CartPole-v1": vector("CartPole-v1")}
    steps |= {preset: vector("normsim/Symbolic-v0", preset=preset) for preset in PRESETS}
    steps |= {"1 learner": parallel(1), "4 learners": parallel(4)}
    counts, seconds = dict.fromkeys(steps, 0), dict.fromkeys(steps, 0.0)
    for name in list(steps) * SLICES:  # in turns, so that load falls on all alike
        start = process_time()
        counts[name] += sum(steps[name]() for _ in range(STEPS_A_SLICE))
        seconds[name] += process_time() - start
    rates = {name: counts[name] * ENVIRONMENTS / seconds[name] for name in steps}
    for name, rate in rates.items():
        print(f"{name:14} {rate:12,.0f} steps/s   {rate / rates['CartPole-v1']:.3f}x CartPole")
    print(f"On case-standard, 4 learners cost {rates['1 learner'] / rates['4 learners']:.2f}x one.")


if __name__ == "__main__":
    main()
