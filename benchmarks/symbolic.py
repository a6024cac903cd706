"""Steps a second of the symbolic environment beside Gymnasium's native vector CartPole.

python -m benchmarks.symbolic

Both get random actions, made beforehand, and reset by themselves. The step that resets the symbolic
environment plays no debate, so its time counts and the step does not.
"""

from itertools import cycle
from time import process_time

import gymnasium

import normsim  # noqa: F401

ENVIRONMENTS = 4096
SLICES = 40
STEPS_A_SLICE = 130
PRESETS = ("easy", "standard", "hard")


class Timer:
    def __init__(self, name: str, **options: str) -> None:
        self._envs = gymnasium.make_vec(name, ENVIRONMENTS, "vector_entry_point", **options)
        self._envs.reset(seed=0)
        self._envs.action_space.seed(0)
        self._actions = cycle([self._envs.action_space.sample() for _ in range(16)])
        self._counts_resets = name.startswith("CartPole")
        self._steps = 0
        self._seconds = 0.0

    def run_slice(self) -> None:
        start = process_time()
        for _ in range(STEPS_A_SLICE):
            infos = self._envs.step(next(self._actions))[4]
            self._steps += ENVIRONMENTS * (self._counts_resets or "admitted" in infos)
        self._seconds += process_time() - start

    @property
    def rate(self) -> float:
        return self._steps / self._seconds


def main() -> None:
    timers = {"CartPole-v1": Timer("CartPole-v1")}
    timers |= {preset: Timer("normsim/Symbolic-v0", preset=preset) for preset in PRESETS}
    for timer in list(timers.values()) * SLICES:  # in turns, so that load falls on all alike
        timer.run_slice()
    for name, timer in timers.items():
        ratio = timer.rate / timers["CartPole-v1"].rate
        print(f"{name:12} {timer.rate:12,.0f} steps/s   {ratio:.2f}x CartPole")


if __name__ == "__main__":
    main()
