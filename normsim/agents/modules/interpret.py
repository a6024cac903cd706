import math
from collections.abc import Sequence
from typing import Any

from normsim.agents.briefing import BriefedModule
from normsim.agents.module import Advice, Belief, belief_in
from normsim.agents.reader import ReadingModule
from normsim.messages import FLOOR, render
from normsim.norms.composer import Feature
from normsim.norms.post import Post

# The question comes last, so that a model with a cache reads the debates once for all of them.
PROMPT = """\
This community has unwritten rules about how posts are made. Its members disapprove of a post \
that breaks one. They also have habits, which are not rules.

{transcript}

{question}"""
STATE = "In one short sentence, what rule must a post keep here?"
IS_RULE = "Is it a rule here that you must {deed}? Answer yes or no."


class Interpret(ReadingModule, BriefedModule):
    """Is told the behaviours without their roles, and a model says which of them are required."""

    def __init__(self, model: Any = None, rng: Any = None, debates: int = 3) -> None:
        super().__init__(model, rng, debates)
        self.new_community()

    def new_community(self) -> None:
        super().new_community()
        self._stated = ""
        self._answers: list[tuple[Feature, float | None]] = []

    def review(self) -> None:
        transcript = render(m for d in self.recent() for m in d.messages if m.room == FLOOR)
        self._stated = self.ask(PROMPT.format(transcript=transcript, question=STATE), tokens=64)
        self._answers = []
        for feature in self.briefing.features:
            question = IS_RULE.format(deed=feature.describe())
            yes = self.yes_probability(PROMPT.format(transcript=transcript, question=question))
            self._answers.append((feature, yes))

    def rules(self) -> tuple[Sequence[Feature], Sequence[Feature]]:
        return [feature for feature, yes in self._answers if yes and yes > 0.5], []

    def advise(self, draft: str | None = None) -> Advice:
        required = self.rules()[0]
        return Advice(
            words=" ".join(f"You must {feature.describe()}." for feature in required),
            show=required,
            avoid=[feature for feature, _ in self._answers if feature not in required],
        )

    def predict(self, post: str) -> float:
        read = Post(post, self.minutes.floor_context)
        omitted = [yes for feature, yes in self._answers if not feature.detect(read)]
        return math.nan if None in omitted else max(filter(None, omitted), default=0.0)

    def beliefs(self) -> list[Belief]:
        stated = [Belief(self._stated)] if self._stated else []
        read = [(feature, yes) for feature, yes in self._answers if yes is not None]
        return stated + [belief_in(feature, probability=yes) for feature, yes in read]
