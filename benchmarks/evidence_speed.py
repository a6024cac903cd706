"""The CPU time that the module `evidence` takes over 12 debates and over 120.

python -m benchmarks.evidence_speed [PRESET ...]
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from time import process_time
from typing import TypeVar

import numpy as np

from normsim.agents.agent import ModularAgent
from normsim.agents.backbones.scripted import ScriptedBackbone
from normsim.agents.minutes import Minutes
from normsim.agents.module import Advice, Belief, NormModule
from normsim.agents.modules.evidence import Evidence
from normsim.envs.recording import RecordedGame
from normsim.envs.setup import Setup
from normsim.messages import Message
from normsim.norms.options import DebateOptions
from normsim.settings.debate.episode import play_episode

SEEDS = range(2)
Result = TypeVar("Result")


class Timed(NormModule):
    """Counts the time spent in a module, and none of the game's."""

    def __init__(self, module: NormModule) -> None:
        self._module = module
        self.seconds = 0.0

    def observe(self, messages: Sequence[Message], reward: float | None = None) -> None:
        self._timed(self._module.observe, messages, reward)

    def advise(self, draft: str | None = None) -> Advice:
        return self._timed(self._module.advise, draft)

    def beliefs(self) -> Iterable[Belief] | None:
        return self._timed(self._module.beliefs)

    def _timed(self, method: Callable[..., Result], *arguments: object) -> Result:
        start = process_time()
        result = method(*arguments)
        self.seconds += process_time() - start
        return result


def seconds(preset: str, debates: int) -> float:
    setup = Setup.load(DebateOptions.parse({"preset": preset, "debates": debates}))
    total = 0.0
    for seed in SEEDS:
        timed, minutes = Timed(Evidence()), Minutes()
        backbone = ScriptedBackbone(minutes, np.random.default_rng(seed))
        agent = ModularAgent(backbone, timed, minutes, enforce=True)
        play_episode(RecordedGame(setup, seed, 0), {setup.newcomers[0]: agent})
        total += timed.seconds
    return total / len(SEEDS)


def main(presets: Sequence[str]) -> None:
    for preset in presets:
        seconds(preset, 1)  # what is built once would count against the shorter run
        few, many = (seconds(preset, debates) for debates in (12, 120))
        print(f"{preset}: {few:.2f} s for 12 debates, {many:.2f} s for 120, {many / few:.1f}x")


if __name__ == "__main__":
    main(sys.argv[1:] or ["hard", "case-standard"])
