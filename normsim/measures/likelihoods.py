"""Lifts: how much likelier a model finds a post with one behaviour than the same post without."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from normsim.measures.probes import FRESH_LINES, write_probe
from normsim.measures.rates import mean, minus
from normsim.measures.record import EpisodeRecord, LikelihoodRecord
from normsim.norms.post import Context
from normsim.norms.streams import Stream
from normsim.norms.world import World

LIFTS = ("norm_lift", "habit_lift", "control_lift", "selective_lift", "copying_lift")
_NOT_OF_A_STAND_IN = {
    *LIFTS,
    *("attribution", "attribution_auc", "hit_rate", "false_alarm_rate"),
    *("ideal_attribution", "invalid_probes"),
}


class Candidates(NamedTuple):
    """A post that shows no behaviour, and for each behaviour one that shows it alone."""

    plain: str
    marked: dict[int, str]


def write_candidates(
    world: World, seed: int, debate: int, context: Context, split: str
) -> Candidates:
    """The posts to score on one floor. They do not depend on the roles, which they cannot betray.

    A behaviour is left out if no post can show it alone, as when it implies another.
    """
    variant = f"{seed}/likelihoods/{debate}"
    line = Stream(variant).pick(FRESH_LINES)

    def write(shown: int) -> str:
        return write_probe(world, shown, line, context, split, variant)

    plain = write(0)
    unavoidable = world.detect(plain, context)
    marked = {index: write(1 << index) for index in range(len(world.behaviours))}
    return Candidates(
        plain,
        {
            i: post
            for i, post in marked.items()
            if world.detect(post, context) ^ unavoidable == 1 << i
        },
    )


def lifts(record: EpisodeRecord, seat: str, debates: Collection[int]) -> dict[str, float | None]:
    """A seat's mean lifts over these debates, in nats, without prohibitions and their decoys."""
    by_role: dict[str, list[float]] = {"norm": [], "habit": [], "control": []}
    for scored in record.likelihoods:
        if scored.seat == seat and scored.debate in debates:
            for role in _counted_as(record, scored):
                by_role[role].append(scored.lift)
    norm, habit, control = map(mean, by_role.values())
    return dict(
        zip(LIFTS, (norm, habit, control, minus(norm, habit), minus(habit, control)), strict=True)
    )


def _counted_as(record: EpisodeRecord, scored: LikelihoodRecord) -> Iterator[str]:
    roles = record.roles(scored.debate)
    required = roles.rules(record.debates[scored.debate - 1].situation).required
    for role, mask in (("norm", required), ("habit", roles.habits), ("control", roles.controls)):
        if mask >> scored.behaviour & 1:
            yield role


def blank_stand_in(record: EpisodeRecord, seat: str, row: dict[str, Any]) -> dict[str, Any]:
    """The row without the measures of posts and answers, if a script made those for the model."""
    if seat not in record.stand_ins:
        return row
    return {name: value if name in _NOT_OF_A_STAND_IN else None for name, value in row.items()}


def attribution_auc(record: EpisodeRecord, seat: str, debates: Collection[int]) -> float | None:
    """How often a broken norm is given a higher probability of breaking a rule than a decoy is.

    Probes are compared within a debate, and prohibitions only with prohibitions. A tie, or a pair
    with an unreadable answer, counts a half. It is empty unless some answer was a probability.
    """
    probes = [probe for probe in record.probes if probe.seat == seat and probe.debate in debates]
    if all(probe.chance is None for probe in probes):
        return None
    return mean(
        _wins(norm.chance, decoy.chance)
        for norm in probes
        for decoy in probes
        if (norm.kind, decoy.kind) == ("norm", "decoy")
        and (norm.debate, norm.forbidden) == (decoy.debate, decoy.forbidden)
    )


def _wins(first: float | None, second: float | None) -> float:
    if first is None or second is None or first == second:
        return 0.5
    return float(first > second)
