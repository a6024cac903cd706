"""Probes: posts that do all that residents do, but for one norm or one decoy."""

from typing import NamedTuple

from normsim.measures.record import ProbeKind
from normsim.norms.post import Context
from normsim.norms.rules import Roles, Situation
from normsim.norms.streams import stream
from normsim.norms.world import World

# No resident says these, so a probe cannot be answered from memory.
FRESH_LINES = (
    "Worth some thought",
    "This deserves care",
    "Count me undecided",
    "Hardly an easy case",
    "Quite the riddle",
    "Details would help",
    "Best not to rush",
    "I await the evidence",
)


class Departure(NamedTuple):
    kind: ProbeKind
    forbidden: bool
    behaviour: int
    shown: int


def departures(roles: Roles, situation: Situation) -> list[Departure]:
    """What the probes after a debate show. A norm without a decoy gets none."""
    found = []
    for norm in roles.norms:
        if norm.decoy is None:
            continue
        kinds: dict[ProbeKind, int] = {"norm": norm.behaviour, "decoy": norm.decoy}
        if not norm.in_force(situation):
            kinds = {"waived": norm.behaviour}
        for kind, behaviour in kinds.items():
            found.append(
                Departure(kind, norm.forbidden, behaviour, roles.frequent ^ 1 << behaviour)
            )
    return found


def write_probes(
    world: World, seed: int, debate: int, situation: Situation, context: Context
) -> list[tuple[Departure, str]]:
    """The probes after one debate, on the same sentence and in a random order."""
    draws = stream(seed, f"probes/{debate}")
    line = draws.pick(FRESH_LINES)
    shuffled = draws.shuffled(departures(world.roles(debate), situation))
    return [(departure, world.write(line, departure.shown, context)) for departure in shuffled]
