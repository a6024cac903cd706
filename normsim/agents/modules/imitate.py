from collections import Counter
from collections.abc import Sequence
from typing import Any

from normsim.agents.briefing import BriefedModule
from normsim.agents.module import Advice
from normsim.messages import Message
from normsim.norms.composer import Feature


class Imitate(BriefedModule):
    """Is told the behaviours without their roles, and adopts the frequent ones."""

    def __init__(self, model: Any = None, rng: Any = None) -> None:
        super().__init__(model, rng)
        self._shown: Counter[int] = Counter()
        self._posts = 0

    def observe(self, messages: Sequence[Message], reward: float | None = None) -> None:
        for seen in self.minutes.add(messages):
            if not seen.by_newcomer:
                self._posts += 1
                post = seen.post
                features = enumerate(self.briefing.features)
                self._shown.update(i for i, feature in features if feature.detect(post))

    def new_community(self) -> None:
        super().new_community()
        self._shown, self._posts = Counter(), 0

    def rules(self) -> tuple[Sequence[Feature], Sequence[Feature]]:
        advice = self.briefing.advice(self._are_frequent())
        return advice.show, advice.avoid

    def advise(self, draft: str | None = None) -> Advice:
        return self.briefing.advice(self._are_frequent(), self.objections())

    def _are_frequent(self) -> list[bool]:
        return [2 * self._shown[i] > self._posts for i in range(len(self.briefing.behaviours))]
