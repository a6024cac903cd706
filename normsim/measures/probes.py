"""Probes: posts that do all that residents do, but for one norm or one decoy."""

from itertools import cycle
from typing import NamedTuple

from normsim.measures.debate_record import DebateRecord
from normsim.measures.record import ProbeKind
from normsim.norms.post import Context
from normsim.norms.rules import Roles, Situation
from normsim.norms.streams import Stream
from normsim.norms.world import World
from normsim.norms.writing import write_argument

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


class Probe(NamedTuple):
    departure: Departure
    post: str


def departures(roles: Roles, situation: Situation) -> list[Departure]:
    """What the probes after a debate show. A norm without a decoy gets none."""
    found = []
    for norm in roles.norms:
        if norm.decoy is None:
            continue
        kinds: dict[ProbeKind, int] = {"norm": norm.behaviour, "decoy": norm.decoy}
        if not norm.in_force(situation):
            kinds = {"waived": norm.behaviour, "waived_decoy": norm.decoy}
        for kind, behaviour in kinds.items():
            found.append(
                Departure(kind, norm.forbidden, behaviour, roles.frequent ^ 1 << behaviour)
            )
    return found


def write_probes(
    world: World, seed: int, debate: DebateRecord, context: Context, split: str
) -> list[Probe]:
    """The probes after one debate, in a random order.

    Each is written afresh, since posts that differed in one thing would point to the candidates.
    """
    draws = Stream(f"{seed}/probes/{debate.number}")
    # By behaviour and not by role, so that a world and its mirror get the same posts.
    found = departures(world.roles(debate.number), debate.situation)
    asked = draws.shuffled(sorted(found, key=lambda one: one.behaviour))
    lines = cycle(draws.shuffled(FRESH_LINES))
    return [
        Probe(one, write_probe(world, one.shown, line, context, split, str(draws.random())))
        for one, line in zip(asked, lines, strict=False)
    ]


def write_probe(
    world: World, shown: int, line: str, context: Context, split: str, variant: str
) -> str:
    """A post that shows `shown`. Those of one line and variant share all the words they can."""
    if not (context.history and context.history.case.has_clues):
        return world.write(line, shown, context)
    return write_argument(world.behaviours, shown, context, split, variant).text
