"""Messages a second beside TextArena's SecretMafia, and how time grows with an episode's length.

python -m benchmarks.text_environment
"""

import gc
import random
from collections.abc import Callable
from itertools import count
from time import process_time

import gymnasium
import textarena

import normsim  # noqa: F401

POST = "I would like to hear the evidence before I decide anything."
SLICES = 100
SECONDS_A_SLICE = 0.05


def newcomer(**options: int) -> Callable[[int], int]:
    """Plays a seed, and counts the messages that a newcomer who is never admitted observes."""
    env = gymnasium.make("normsim/Newcomer-v0", **options)

    def play(seed: int) -> int:
        observation, _ = env.reset(seed=seed)
        messages, over = len(observation["messages"]), False
        while not over:
            observation, _, over, _, _ = env.step("B" if observation["phase"] else POST)
            messages += len(observation["messages"])
        return messages

    return play


def mafia(per_reader: bool) -> Callable[[int], int]:
    """Six players and no wrappers. With `per_reader`, a broadcast counts once for each reader."""
    env = textarena.make("SecretMafia-v0-raw")

    def play(seed: int) -> int:
        env.reset(num_players=6, seed=seed)
        observed, over = 0, False
        while not over:
            observed += len(env.get_observation()[1])
            target = random.choice(env.state.game_state["alive_players"])
            over, _ = env.step(POST if "Discussion" in env.phase.value else f"[{target}]")
        return observed if per_reader else len(env.state.logs)

    return play


class Timer:
    """Plays seed after seed in short slices, and adds up the messages and the CPU time."""

    def __init__(self, play: Callable[[int], int]) -> None:
        self._play = play
        self._seeds = count()
        self._messages = 0
        self._seconds = 0.0

    def run_slice(self) -> None:
        start = process_time()
        while (elapsed := process_time() - start) < SECONDS_A_SLICE:
            self._messages += self._play(next(self._seeds))
        self._seconds += elapsed

    @property
    def rate(self) -> float:
        return self._messages / self._seconds


def main() -> None:
    players = {
        "normsim": newcomer(),
        "normsim, 120 debates": newcomer(debates=120),
        "SecretMafia, messages made": mafia(per_reader=False),
        "SecretMafia, once for each reader": mafia(per_reader=True),
    }
    # In turns, so that a change of load falls on all alike.
    timers = [Timer(play) for play in players.values()]
    gc.freeze()  # or one player at random would pay for a collection over the imports
    for timer in timers * SLICES:
        timer.run_slice()
    rates = [timer.rate for timer in timers]
    for name, value in zip(players, rates, strict=True):
        print(f"{name:34} {value:9,.0f} messages/s   normsim is {rates[0] / value:.2f}x")
    print(f"12 to 120 debates: {10 * rates[0] / rates[1]:.1f}x the time")


if __name__ == "__main__":
    main()
