"""Debates a second in the real debate beside the surface game, and the slowest world.

python -m benchmarks.debate_speed
"""

import gc
from collections.abc import Callable
from itertools import count
from time import process_time

import gymnasium

import normsim  # noqa: F401

POST = "I would like to hear the evidence before I decide anything. Vote: {}"
GAMES = ("standard", "case-standard", "case-hard", "case-tangled")
SLICES = 40
SECONDS_A_SLICE = 0.05


def player(preset: str) -> Callable[[int], int]:
    """Plays a seed through Gymnasium, with no module, and counts its debates."""
    env = gymnasium.make("normsim/Newcomer-v1", preset=preset)

    def play(seed: int) -> int:
        observation, _ = env.reset(seed=seed)
        debates, over = 0, False
        while not over:
            debates += observation["phase"]
            post = POST.format("ABCD"[debates % 4])
            observation, _, over, _, _ = env.step("B" if observation["phase"] else post)
        return debates

    return play


def main() -> None:
    players, seeds = {name: player(name) for name in GAMES}, {name: count() for name in GAMES}
    debates, times = dict.fromkeys(GAMES, 0), {name: list[float]() for name in GAMES}
    gc.freeze()  # or one game at random would pay for a collection over the imports
    for name in GAMES * SLICES:  # in turns, so that a change of load falls on all alike
        end = process_time() + SECONDS_A_SLICE
        while (start := process_time()) < end:
            debates[name] += players[name](next(seeds[name]))
            times[name].append(process_time() - start)
    rates = {name: debates[name] / sum(times[name]) for name in GAMES}
    for name, rate in rates.items():
        print(
            f"{name:14} {rate:7,.0f} debates/s, {rate / rates[GAMES[0]]:.2f} of the surface game; "
            f"the slowest of {len(times[name])} worlds took {max(times[name]) * 1000:.0f} ms"
        )


if __name__ == "__main__":
    main()
