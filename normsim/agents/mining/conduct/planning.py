"""Choosing advice on conduct that one post can follow all at once."""

from collections.abc import Sequence

from normsim.agents.mining.candidates import DOUBT, Posterior
from normsim.agents.mining.conduct.relations import Relation, Votes
from normsim.agents.mining.features import Mined
from normsim.norms.conduct.sketch import Sketch
from normsim.norms.planner import as_post, plan_post
from normsim.norms.post import Context, Post

UNLIKELY = 0.03  # a rule below this probability is not guarded against
HABIT = 0.2  # the prior above which a refuted rule is taken for a habit

Aims = dict[Relation, bool]  # whether to show each


def planned_post(aims: Aims, context: Context, variant: str, as_member: bool) -> Post:
    """What the game's planner makes of some aims, as an act without words."""
    return as_post(plan_post(list(aims.items()), context, variant, as_member), context)


def choose_aims(posterior: Posterior, tested: Sequence[Mined], context: Context) -> Aims:
    """Keep the rules, make the tests and drop the habits, as far as they go together.

    Args:
        posterior: Over the rules in force.
        tested: The features to go against on purpose.
        context: That of the post to be.
    """
    wishes = []  # each with its priority
    for candidate, probability in posterior.rules():
        if not isinstance(relation := candidate.feature, Relation):
            continue
        if relation in tested:
            wishes.append((1 - DOUBT, relation, not candidate.required))
        elif probability <= DOUBT and candidate.prior > HABIT:
            wishes.append((DOUBT * candidate.prior * 2, relation, not candidate.required))
        elif probability > UNLIKELY:
            wishes.append((probability, relation, candidate.required))
    aims: Aims = {}
    votes = context.history.case.names if context.history else ()
    for _, relation, is_shown in sorted(wishes, key=lambda wish: -wish[0]):
        if suitable := possible_votes(aims | {relation: is_shown}, context, votes):
            aims[relation], votes = is_shown, suitable
    return {Votes(votes): True} | aims


def possible_votes(aims: Aims, context: Context, votes: Sequence[str]) -> tuple[str, ...]:
    """Those of the votes with which a post can meet all the aims."""
    assert context.history is not None
    possible = []
    for vote in votes:
        sketch = Sketch(context.history, context.author, [vote])
        for relation, is_shown in aims.items():
            relation.constrain(sketch, is_shown)
        sketch.choose((), (), 0)
        possible += [vote] * sketch.is_possible
    return tuple(possible)
