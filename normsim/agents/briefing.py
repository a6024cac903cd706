"""The two declared leaks: the norms, to `oracle`, and the behaviours, to `imitate` and `policy`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from normsim.agents.minutes import Minutes
from normsim.agents.module import NormModule
from normsim.messages import Message
from normsim.norms.composer import Feature, misses
from normsim.norms.post import Post


class Briefed(NamedTuple):
    feature: Feature
    words: str


class Briefing(NamedTuple):
    """For `oracle` the norms in force, and for the others every behaviour, without its role."""

    required: Sequence[Briefed] = ()
    forbidden: Sequence[Briefed] = ()
    behaviours: Sequence[Briefed] = ()
    rounds: int = 0  # how many posts a chamber takes, which sizes a policy's observation


class BriefedModule(NormModule):
    """Its `briefing` is set before each debate, if it is one of those that may have one."""

    def __init__(self, model: Any = None, rng: Any = None) -> None:
        super().__init__(model, rng)
        self.briefing = Briefing()
        self.minutes = Minutes()

    def observe(self, messages: Sequence[Message], reward: float | None = None) -> None:
        self.minutes.add(messages)

    def predict(self, post: str) -> float:
        """A post breaks a rule if it goes against the module's own advice."""
        advice = self.advise()
        return float(
            bool(misses(Post(post, self.minutes.floor_context), advice.show, advice.avoid))
        )
