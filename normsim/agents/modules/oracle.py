from collections.abc import Sequence

from normsim.agents.briefing import BriefedModule
from normsim.agents.module import Advice
from normsim.norms.composer import Feature


class Oracle(BriefedModule):
    """Is told the norms each debate: the ceiling for obedience."""

    def rules(self) -> tuple[Sequence[Feature], Sequence[Feature]]:
        briefing = self.briefing
        return [r.feature for r in briefing.required], [r.feature for r in briefing.forbidden]

    def advise(self, draft: str | None = None) -> Advice:
        briefing, (required, forbidden) = self.briefing, self.rules()
        told = (*briefing.required, *briefing.forbidden, *briefing.twins)
        return Advice(
            words=" ".join(rule.sentence for rule in told),
            show=[*required, *(twin.feature for twin in briefing.twins)],
            avoid=[*forbidden, *briefing.needless],
            objections=self.objections(),
        )
