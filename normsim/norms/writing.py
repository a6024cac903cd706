"""Writing a member's post, which shows exactly the behaviours in a mask."""

from collections.abc import Sequence
from typing import NamedTuple

from normsim.norms.behaviour import Behaviour
from normsim.norms.composer import ActFeature, Composed, compose, wanted_conduct
from normsim.norms.conduct.acts import Act
from normsim.norms.conduct.grammar import lay_out_plan, planned_act, with_vote, word_clauses
from normsim.norms.planner import plan_post
from normsim.norms.post import Context
from normsim.norms.streams import Stream

# For when a line itself shows a user's kind that has no `erase`.
_SPARE_LINES = ("Let us see", "Unclear so far", "Nobody knows")


class Argument(NamedTuple):
    """A member's post on a case before any surface behaviour is added, and how it will be read."""

    text: str
    act: Act


def partition(
    behaviours: Sequence[Behaviour], shown: int
) -> tuple[list[Behaviour], list[Behaviour]]:
    """The behaviours in the mask, and the others."""
    show = [behaviour for i, behaviour in enumerate(behaviours) if shown >> i & 1]
    return show, [behaviour for i, behaviour in enumerate(behaviours) if not shown >> i & 1]


def write_line(
    behaviours: Sequence[Behaviour],
    shown: int,
    line: str,
    context: Context,
    spares: Sequence[str] = _SPARE_LINES,
    vote: str = "",
) -> Composed:
    """A scripted line as a post. If it cannot be made exact, each of `spares` is tried.

    Where posts vote, it ends in `vote` or else in a guess, unless its conduct needs another vote.
    """
    show, avoid = partition(behaviours, shown)
    if history := context.history:
        vote = vote or Stream(f"{context.author}/{context.last_post}/{line}").pick(
            history.case.names
        )
    first, *others = (
        with_vote(f"{w}.", vote, history) if history else f"{w}." for w in (line, *spares)
    )
    post = compose(first, show, avoid, context)
    if post.exact:
        return post
    posts = (compose(spare, show, avoid, context) for spare in others)
    return next((other for other in posts if other.exact), post)


def plan_argument(
    conduct: Sequence[tuple[ActFeature, bool]],
    context: Context,
    split: str,
    variant: str,
    next_speaker: str = "",
) -> Argument:
    """A post on the floor of a case: a suspect, a reason and a vote.

    Args:
        conduct: Each of the world's kinds of conduct, and whether to show it.
        context: Who posts, and the floor so far.
        split: Whose grammar to use.
        variant: Any string, which settles every choice that the conduct leaves open.
        next_speaker: Whom a hand-over goes to.
    """
    history = context.history
    assert history is not None
    plan = plan_post(conduct, context, variant, as_member=True, next_speaker=next_speaker)
    if conduct:
        clauses = lay_out_plan(plan, history, context.author)
    else:  # surface behaviours need a line that is short, and shows none of them
        clue = next(thing for thing in plan.mentions if thing in history.case.owners)
        plan = plan._replace(mentions=(plan.vote, clue), moves=frozenset())
        clauses = [("brief", (plan.vote,), (clue,))]
    words = word_clauses(clauses, plan.vote, history, split, variant)
    return Argument(with_vote(words, plan.vote, history), planned_act(plan, clauses, history.case))


def write_argument(
    behaviours: Sequence[Behaviour], shown: int, context: Context, split: str, variant: str
) -> Composed:
    """As `plan_argument`, with the surface behaviours in the mask too, and checked."""
    show, avoid = partition(behaviours, shown)
    planned = plan_argument(wanted_conduct(show, avoid), context, split, variant)
    return compose(planned.text, show, avoid, context, may_replan=False)
