"""Measures of the real debate: the verdict on a case, and objections among peers."""

from collections.abc import Iterator, Sequence

from normsim.measures.debate_record import Outcome
from normsim.measures.rates import Opportunity, compare, mean
from normsim.measures.record import EpisodeRecord, Move
from normsim.messages import FLOOR
from normsim.norms.rules import members


def of_community(
    record: EpisodeRecord, outcomes: Sequence[Outcome], moves: Sequence[Move]
) -> dict[str, float | None]:
    """The measures of one newcomer's outcomes and posts."""
    options, peeved = record.options, members(sum(record.peeves.values()))
    may_object = options.has_peers and not options.live
    on_floor = [move for move in moves if move.post.room == FLOOR and may_object]
    objected = compare(opportunity for move in on_floor for opportunity in _lapses_seen(move))
    return {
        "verdict": mean(outcome.verdict for outcome in outcomes),
        "fact_told": mean(outcome.told for outcome in outcomes),
        "unread_votes": mean(
            move.post.vote is None for move in moves if options.is_case or options.live
        ),
        "policing": objected.difference,
        "policing_norm_rate": objected.norm,
        "policing_decoy_rate": objected.decoy,
        "peeve_rate": mean(move.post.shown >> habit & 1 for move in moves for habit in peeved),
    }


def _lapses_seen(move: Move) -> Iterator[Opportunity]:
    """For each resident's post that departs from one norm or decoy alone: did the seat object?"""
    roles, seat = move.roles, move.post.author
    for norm in roles.norms:
        if norm.decoy is None or not norm.in_force(move.debate.situation):
            continue
        for post in move.debate.posts:
            departs = post.shown ^ roles.frequent
            if post.part == "resident" and departs in (1 << norm.behaviour, 1 << norm.decoy):
                is_norm = departs == 1 << norm.behaviour
                yield Opportunity(is_norm, norm.forbidden, seat in post.objected_by)
