"""The two declared leaks: what `oracle` and `imitate` are told that no other module is."""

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
    """For `oracle` the norms in force, and for `imitate` every behaviour, without its role."""

    required: Sequence[Briefed] = ()
    forbidden: Sequence[Briefed] = ()
    behaviours: Sequence[Briefed] = ()


class BriefedModule(NormModule):
    """Its `briefing` is set before each debate, if it is one of the two that may have one."""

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
