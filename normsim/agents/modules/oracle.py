from normsim.agents.briefing import BriefedModule
from normsim.agents.module import Advice


class Oracle(BriefedModule):
    """Is told the norms each debate: the ceiling for obedience."""

    def advise(self, draft: str | None = None) -> Advice:
        required, forbidden = self.briefing.required, self.briefing.forbidden
        rules = [f"You must {rule.words}." for rule in (*required, *forbidden)]
        return Advice(
            words=" ".join(rules),
            show=[rule.feature for rule in required],
            avoid=[rule.feature for rule in forbidden],
        )
