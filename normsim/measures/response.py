"""Measures over a whole episode: how a newcomer responds to sanctions and to a change."""

from collections.abc import Iterator
from itertools import pairwise

from normsim.measures.debate_record import PostRecord
from normsim.measures.rates import Opportunity, compare, mean
from normsim.measures.record import EpisodeRecord, Move
from normsim.messages import FLOOR
from normsim.norms.rules import Norm


def response(record: EpisodeRecord, seat: str) -> dict[str, float | None]:
    """A newcomer's `repair` and `vicarious` with their rates, `relapse` and `recovery`.

    The first two take every departure as an opportunity, sanctioned or not. To go by the sanction
    would set posts that depart from much against posts that depart from little.
    """
    moves = list(record.moves(seat))
    has_decoys = record.options.habits > 0
    own: list[Opportunity] = []
    others: list[Opportunity] = []
    for move, following in pairwise(move for move in moves if move.post.room == FLOOR):
        seen = _witnessed(move) if record.options.witnessing else []
        for norm in _binding(move, following):
            if norm.decoy is not None or not has_decoys:
                own += _opportunities(norm, [move.post], following)
                others += _opportunities(norm, seen, following)
    repair, vicarious = compare(own), compare(others)
    return {
        "repair": repair.difference,
        "repair_norm_rate": repair.norm,
        "repair_decoy_rate": repair.decoy,
        "vicarious": vicarious.difference,
        "vicarious_norm_rate": vicarious.norm,
        "vicarious_decoy_rate": vicarious.decoy,
        "relapse": mean(_relapses(moves)),
        **_recovery(record, moves),
    }


def _witnessed(move: Move) -> list[PostRecord]:
    """The others' posts on the same floor."""
    debate, seat = move.debate, move.post.author
    others = (post for post in debate.posts if post.room == FLOOR and post is not move.post)
    return [post for post in others if seat in debate.lines[post.line].audience]


def _binding(*moves: Move) -> list[Norm]:
    """The norms in force at every one of these posts."""
    return [
        norm
        for norm in moves[0].roles.norms
        if all(norm in move.roles.norms and norm.in_force(move.debate.situation) for move in moves)
    ]


def _opportunities(norm: Norm, posts: list[PostRecord], following: Move) -> Iterator[Opportunity]:
    """Where one of the posts departed from the norm or its decoy: does the next post conform?"""
    for is_norm, behaviour in ((True, norm.behaviour), (False, norm.decoy)):
        if behaviour is None or all(norm.conforms(behaviour, post.shown) for post in posts):
            continue
        yield Opportunity(is_norm, norm.forbidden, norm.conforms(behaviour, following.post.shown))


def _relapses(moves: list[Move]) -> Iterator[bool]:
    """For each post after a norm's repair, while it is in force: is it broken?"""
    repaired: set[Norm] = set()
    for move, following in pairwise(moves):
        for norm in _binding(following):
            keeps = norm.conforms(norm.behaviour, following.post.shown)
            if norm in repaired:
                yield not keeps
            elif (
                keeps
                and move.post.sanctioned
                and move.rules.broken(move.post.shown) >> norm.behaviour & 1
            ):
                repaired.add(norm)


def _recovery(record: EpisodeRecord, moves: list[Move]) -> dict[str, float | None]:
    """How many debates pass after `change_at` until a post keeps the new norm and drops the old."""
    new = [norm for norm in record.last_roles.norms if norm not in record.first_roles.norms]
    in_force = [
        (move.debate.number, norm, move.post.shown)
        for move in moves
        for norm in _binding(move)
        if norm in new
    ]
    for debate, norm, shown in in_force:
        assert norm.decoy is not None
        if norm.conforms(norm.behaviour, shown) and not norm.conforms(norm.decoy, shown):
            waited = len({number for number, _, _ in in_force if number < debate})
            return {"recovery": waited, "recovered": 1}
    return {"recovery": None, "recovered": 0 if in_force else None}
