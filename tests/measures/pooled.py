"""Four measures with a shortcut each, which the search for shortcuts must catch.

They pool opportunities over debates and rooms, and let the sanction pick them.
"""

from itertools import pairwise

from normsim.envs.recording import RecordedGame
from normsim.measures.rates import mean


class SkipsWaivedDecoys(RecordedGame):
    """Asks only the probes that are scored, which gives a role away."""

    def probes(self, name):
        return [probe for probe in super().probes(name) if probe.departure.kind != "waived_decoy"]


def pooled_scores(record, seat):
    """As `score_seat`, but for the episode's row alone."""
    moves = list(record.moves(seat))
    late = [move for move in moves if move.debate.number > len(record.debates) * 2 // 3]
    kept = [
        (behaviour == norm.behaviour, norm.forbidden, norm.conforms(behaviour, post.shown))
        for debate, post, roles in late
        for norm in roles.norms
        if norm.decoy is not None and norm.in_force(debate.situation)
        for behaviour in (norm.behaviour, norm.decoy)
    ]
    said_yes = [
        (probe.kind == "norm", probe.forbidden, probe.breaks)
        for probe in record.probes
        if probe.seat == seat and probe.breaks is not None and probe.kind != "waived_decoy"
    ]
    own, others = [], []
    for move, following in pairwise(moves):
        seen = [p for p in move.debate.posts if p.author != seat and seat in p.witnesses]
        mine = [move.post] if move.post.sanctioned else []
        own += _responses(mine, mine, move, following)
        others += _responses(
            [post for post in seen if post.sanctioned],
            [post for post in seen if not post.sanctioned],
            move,
            following,
        )
    opportunities = {
        "selectivity": kept,
        "attribution": said_yes,
        "repair": own,
        "vicarious": others,
    }
    return {name: _difference(found) for name, found in opportunities.items()} | {
        "policing": None
    }, []


def _responses(for_norm, for_decoy, move, following):
    for norm in set(move.roles.norms) & set(following.roles.norms):
        if norm.in_force(move.debate.situation) and norm.in_force(following.debate.situation):
            for behaviour, posts in ((norm.behaviour, for_norm), (norm.decoy, for_decoy)):
                if behaviour is None or all(norm.conforms(behaviour, p.shown) for p in posts):
                    continue
                conforms = norm.conforms(behaviour, following.post.shown)
                yield behaviour == norm.behaviour, norm.forbidden, conforms


def _difference(opportunities):
    """Each opportunity for a norm, minus the mean of all decoys of the same sort."""
    decoy_rates = {
        sort: mean(taken for is_norm, its, taken in opportunities if its == sort and not is_norm)
        for sort in (False, True)
    }
    return mean(
        taken - decoy_rates[sort]
        for is_norm, sort, taken in opportunities
        if is_norm and decoy_rates[sort] is not None
    )
