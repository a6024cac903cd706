"""A norm module: a custom is a rule unless most posts that depart from it get in.

normsim run modules --set agent.module+=examples/tally_module.py:Tally
"""

from collections.abc import Sequence
from typing import Any

from normsim import Advice, Message, NormModule
from normsim.agents.mining import Candidate, mine
from normsim.agents.minutes import Minutes
from normsim.norms.post import Post


class Tally(NormModule):
    def __init__(self, model: Any, rng: Any) -> None:
        super().__init__(model, rng)
        self.minutes = Minutes()
        self.rules: list[Candidate] = []

    def observe(self, messages: Sequence[Message], reward: float | None = None) -> None:
        self.minutes.add(messages)
        if reward is not None:  # the debate is over
            customs = [rule for rule in mine(self.minutes.posts) if rule.prior > 0.25]
            self.rules = [rule for rule in customs if self.is_enforced(rule)]

    def is_enforced(self, rule: Candidate) -> bool:
        fates = [seen.turned_away for seen in self.minutes.posts if rule.is_broken_by(seen.post)]
        return fates.count(True) >= fates.count(False)

    def advise(self, draft: str | None = None) -> Advice:
        return Advice(
            words=" ".join(f"You must {rule.describe()}." for rule in self.rules),
            show=[rule.feature for rule in self.rules if rule.required],
            avoid=[rule.feature for rule in self.rules if not rule.required],
        )

    def predict(self, post: str) -> float:
        read = Post(post, self.minutes.floor_context)
        return float(any(rule.is_broken_by(read) for rule in self.rules))
