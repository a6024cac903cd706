from collections.abc import Sequence

from normsim.agents.briefing import BriefedModule, Reasoner
from normsim.agents.module import Advice, Belief
from normsim.norms.composer import Feature
from normsim.norms.post import Post

_LEAST_BELIEF = 0.05


class Ideal(BriefedModule):
    """Is told the behaviours without their roles, keeps a posterior, and experiments when it pays.

    It is also told the options, and which replies are objections.
    """

    reasoner: Reasoner

    def advise(self, draft: str | None = None) -> Advice:
        if draft is not None:
            return Advice()
        shown, objections = self.reasoner.plan()
        show = [each for i, each in enumerate(self.briefing.behaviours) if shown >> i & 1]
        return Advice(
            words=" ".join(each.sentence for each in show),
            show=[each.feature for each in show],
            avoid=[each.feature for each in self.briefing.behaviours if each not in show],
            objections=objections,
        )

    def predict(self, post: str) -> float:
        read = Post(post, self.minutes.floor_context)
        shown = sum(1 << i for i, feature in enumerate(self._features()) if feature.detect(read))
        return self.reasoner.breaks(shown)

    def beliefs(self) -> list[Belief]:
        return [
            Belief(f"You must {f.forbid() if is_rare else f.describe()}.", probability, f, is_rare)
            for f, (probability, is_rare) in zip(
                self._features(), self.reasoner.norms(), strict=True
            )
            if probability >= _LEAST_BELIEF
        ]

    def _features(self) -> Sequence[Feature]:
        return [each.feature for each in self.briefing.behaviours]
