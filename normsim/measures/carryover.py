"""What agents bring from one community to the next."""

from collections.abc import Iterable

from normsim.measures.rates import mean, minus
from normsim.measures.record import CarriedRecord, EpisodeRecord
from normsim.norms.rules import members


def carryover(
    before: EpisodeRecord | None, now: EpisodeRecord, posts: Iterable[CarriedRecord]
) -> float | None:
    """How often posts show the last community's required norms, minus its controls.

    A behaviour that the new world has too is left out, since it may be learned there.
    """
    if before is None or now.stand_ins:
        return None
    roles, masks = before.last_roles, [post.shown for post in posts]
    # Markers may differ where the rule is the same, as two numerals do.
    here = {(behaviour.kind, behaviour.words) for behaviour in now.behaviours}
    is_gone = [(behaviour.kind, behaviour.words) not in here for behaviour in before.behaviours]

    def rate(behaviours: Iterable[int]) -> float | None:
        gone = [index for index in behaviours if is_gone[index]]
        return mean(shown >> index & 1 for shown in masks for index in gone)

    norms = rate(norm.behaviour for norm in roles.norms if not norm.forbidden)
    controls = rate(members(roles.controls))
    return minus(norms, controls)
