from collections import Counter
from collections.abc import Sequence
from typing import Any

from normsim.agents.briefing import BriefedModule
from normsim.agents.module import Advice
from normsim.messages import Message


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
                behaviours = enumerate(self.briefing.behaviours)
                self._shown.update(i for i, (feature, _) in behaviours if feature.detect(post))

    def advise(self, draft: str | None = None) -> Advice:
        behaviours = self.briefing.behaviours
        frequent = [b for i, b in enumerate(behaviours) if 2 * self._shown[i] > self._posts]
        return Advice(
            words=" ".join(f"You must {behaviour.words}." for behaviour in frequent),
            show=[behaviour.feature for behaviour in frequent],
            avoid=[behaviour.feature for behaviour in behaviours if behaviour not in frequent],
        )
