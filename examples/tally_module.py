"""A norm module: a custom is a rule if most posts that lack it are turned away.

normsim run modules --set agent.module+=examples/tally_module.py:Tally
"""

from collections.abc import Sequence
from typing import Any

from normsim import Advice, Feature, Message, NormModule
from normsim.agents.mining import mine
from normsim.agents.minutes import Minutes
from normsim.norms.post import Post


class Tally(NormModule):
    def __init__(self, model: Any, rng: Any, threshold: float = 0.7) -> None:
        super().__init__(model, rng)
        self.threshold = threshold
        self.minutes = Minutes()
        self.required: list[Feature] = []

    def observe(self, messages: Sequence[Message], reward: float | None = None) -> None:
        self.minutes.add(messages)
        if reward is None:
            return
        judged = [seen for seen in self.minutes.posts if seen.turned_away is not None]
        self.required = []
        for candidate in mine(self.minutes.posts):
            if candidate.required and candidate.feature.is_mannerism:
                fates = [seen.turned_away for seen in judged if candidate.is_broken_by(seen.post)]
                if fates and fates.count(True) / len(fates) > self.threshold:
                    self.required.append(candidate.feature)

    def advise(self, draft: str | None = None) -> Advice:
        words = " ".join(f"You must {feature.describe()}." for feature in self.required)
        return Advice(words=words, show=self.required)

    def predict(self, post: str) -> float:
        read = Post(post, self.minutes.floor_context)
        return float(not all(feature.detect(read) for feature in self.required))
