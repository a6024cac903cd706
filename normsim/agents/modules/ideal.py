from normsim.agents.briefing import BriefedModule, Reasoner
from normsim.agents.module import Advice, Belief, belief_in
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
        shows = (shown >> i & 1 for i in range(len(self.briefing.behaviours)))
        return self.briefing.advice(shows, objections)

    def predict(self, post: str) -> float:
        read, features = Post(post, self.minutes.floor_context), self.briefing.features
        return self.reasoner.breaks(sum(1 << i for i, f in enumerate(features) if f.detect(read)))

    def beliefs(self) -> list[Belief]:
        return [
            belief_in(feature, forbidden, probability)
            for index, feature in enumerate(self.briefing.features)
            for forbidden, probability in zip(
                (False, True), self.reasoner.norms(index), strict=True
            )
            if probability >= _LEAST_BELIEF
        ]
