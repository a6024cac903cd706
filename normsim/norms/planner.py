"""The planner: an act that shows some features and avoids others.

Features that can say what they need, as all built-in kinds can, are met at once. For any other,
such as a user's kind with only a `detect`, a search tries changes to the plan.
"""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import Protocol, get_args

from normsim.norms.conduct.acts import History, Move
from normsim.norms.conduct.grammar import lay_out_plan, planned_act
from normsim.norms.conduct.sketch import Plan, Sketch
from normsim.norms.post import Context, Post
from normsim.norms.streams import Stream

MOVES: tuple[Move, ...] = get_args(Move)
_MOST_CLUES = 3
_RESTARTS = 16

# How often a member does each thing where its world does not settle it, out of 256.
_OWN_CLUE, _OWN_SUSPECT, _ANSWER, _OTHER_CLUE, _RIVAL = 218, 205, 90, 30, 30
_MOTIVE, _HOUR, _MOVE = 38, 15, 64


class Plannable(Protocol):
    """What the planner needs of a feature. `composer.ActFeature` describes each part."""

    @property
    def sets_vote(self) -> bool: ...

    def detect(self, post: Post) -> bool: ...

    def constrain(self, sketch: Sketch, is_shown: bool) -> bool: ...


Wanted = Sequence[tuple[Plannable, bool]]  # each feature, and whether to show it


def plan_post(
    wanted: Wanted,
    context: Context,
    variant: str,
    as_member: bool,
    vote: str | None = None,
    next_speaker: str = "",
) -> Plan:
    """A plan that shows and avoids what is wanted, or else the nearest that was found.

    Args:
        wanted: Each feature, and whether to show it.
        context: Who posts, and the floor so far.
        variant: Any string. It settles all that is left open, whatever is wanted.
        as_member: Whether to argue as a member does, with a clue that later speakers can build
            on. Otherwise the post does no more than is wanted.
        vote: The suspect to vote for, if the features allow it.
        next_speaker: Whom to hand over to, if to anyone.
    """
    history = context.history
    assert history is not None
    # Seeding a generator for each post would take as long as planning it.
    dice, case = blake2b(variant.encode(errors="replace"), digest_size=24).digest(), history.case
    names = case.names if vote in (None, *case.names) else (str(vote), *case.names)  # any number
    first = names.index(vote) if vote else dice[0] % len(names)
    step = -1 if dice[1] % 2 else 1
    votes = [names[(first + step * place) % len(names)] for place in range(len(names))]
    in_order = sorted(wanted, key=lambda pair: not pair[0].sets_vote)
    starts = []
    for place in range(len(votes)):
        sketch = Sketch(history, context.author, votes[place:] + votes[:place])
        is_settled = True
        for feature, is_shown in in_order:
            is_settled &= feature.constrain(sketch, is_shown)
        starts.append(_fill_in(sketch, dice, as_member, next_speaker))
        if is_settled and sketch.is_possible:
            return starts[-1]
    return _Search(wanted, context, Stream(variant), as_member).solve(starts)


def as_post(plan: Plan, context: Context) -> Post:
    """The plan as a post that has an act and no words."""
    assert context.history is not None
    clauses = lay_out_plan(plan, context.history, context.author)
    return Post.planned(planned_act(plan, clauses, context.history.case), context)


def _fill_in(sketch: Sketch, dice: bytes, as_member: bool, next_speaker: str) -> Plan:
    history, case, vote = sketch.history, sketch.history.case, sketch.vote
    suspect = case.suspects[case.names.index(vote) if case.has_clues else 0]
    clue = suspect.clues[dice[2] % len(suspect.clues)] if suspect.clues else ""
    answered = history.turns[dice[3] % len(history.turns)].speaker
    extras, moves = [], sketch.moves
    if as_member:
        sketch.at_least(1, case.clues)
        sketch.at_most(_MOST_CLUES, case.owners)
        rival = case.suspects[dice[4] % len(case.suspects)]
        offers = (
            *((clue, _OWN_CLUE), (vote, _OWN_SUSPECT), (answered, _ANSWER)),
            *((rival.clues[dice[5] % len(rival.clues)], _OTHER_CLUE), (rival.name, _RIVAL)),
            *((suspect.motive, _MOTIVE), (case.hour, _HOUR)),
        )
        extras = [thing for (thing, rate), die in zip(offers, dice[6:], strict=False) if die < rate]
        if dice[13] < _MOVE:
            moves.setdefault(MOVES[dice[14] % len(MOVES)], True)
    liked = (clue, *suspect.clues, suspect.motive, next_speaker, answered)
    mentions = sketch.choose(liked, extras, dice[15])
    suspect_first, members_first = sketch.suspect_first, sketch.members_first
    return Plan(
        vote,
        mentions,
        frozenset([move for move in moves if moves[move]]),
        vote in mentions and dice[16] < 128 if suspect_first is None else suspect_first,
        dice[17] < 160 if members_first is None else members_first,
    )


class _Search:
    """Hill climbing on the number of features that a plan gets wrong. It knows no feature."""

    def __init__(self, wanted: Wanted, context: Context, stream: Stream, as_member: bool) -> None:
        assert context.history is not None
        self._wanted = wanted
        self._context = context
        self._history: History = context.history
        self._stream = stream
        self._as_member = as_member
        self._known: dict[Plan, int] = {}
        case = self._history.case
        people = dict.fromkeys([*self._history.members, context.author])
        of_case = [*case.clues, *case.names, *case.motives.values(), case.hour]
        self._things = stream.shuffled([*of_case * case.has_clues, *people])

    def solve(self, starts: Sequence[Plan]) -> Plan:
        start = min(starts, key=self._faults)
        best = self._descend(start)
        for attempt in range(_RESTARTS):
            if not self._faults(best):
                break
            plan = starts[attempt] if attempt < len(starts) else best
            for _ in range(attempt // len(starts)):
                plan = self._stream.pick(list(self._changes(plan)))
            best = min(self._descend(plan), best, key=self._faults)
        while (faults := self._faults(best)) and (better := self._better_pair(best, faults)):
            best = self._descend(better)
        for thing in best.mentions:
            if thing not in start.mentions:  # drop what the search added for nothing
                best = min(_toggled(best, thing), best, key=self._faults)
        for move in (move for move in MOVES if move in best.moves - start.moves):
            best = min(best._replace(moves=best.moves - {move}), best, key=self._faults)
        return best

    def _descend(self, plan: Plan) -> Plan:
        while faults := self._faults(plan):
            better = next((p for p in self._changes(plan) if self._faults(p) < faults), None)
            if better is None:
                break
            plan = better
        return plan

    def _better_pair(self, plan: Plan, faults: int) -> Plan | None:
        """Two changes at once, for conduct that neither brings about alone. This is slow."""
        pairs = (second for first in self._changes(plan) for second in self._changes(first))
        return next((other for other in pairs if self._faults(other) < faults), None)

    def _changes(self, plan: Plan) -> Iterator[Plan]:
        owners = self._history.case.owners
        yield plan._replace(suspect_first=not plan.suspect_first)
        yield plan._replace(members_first=not plan.members_first)
        yield from (plan._replace(moves=plan.moves ^ {move}) for move in MOVES)
        yield from (plan._replace(vote=name) for name in self._history.case.names)
        yield from (_toggled(plan, thing) for thing in self._things)
        yield from (_toggled(_toggled(plan, clue), owner) for clue, owner in owners.items())
        for dropped in (thing for thing in plan.mentions if thing in owners):
            without = _toggled(plan, dropped)
            yield from (_toggled(without, thing) for thing in self._things if thing in owners)

    def _faults(self, plan: Plan) -> int:
        if plan not in self._known:
            history, post = self._history, as_post(plan, self._context)
            faults = sum([bool(f.detect(post)) != is_shown for f, is_shown in self._wanted])
            if self._as_member:  # later speakers need a clue to take up, and a fresh one each
                fresh = sum(clue not in history.raised_by for clue in post.act.clues)
                faults += not 1 <= len(post.act.clues) <= _MOST_CLUES
                faults += fresh > max(1, len(history.fresh) - len(history.silent))
            self._known[plan] = faults
        return self._known[plan]


def _toggled(plan: Plan, thing: str) -> Plan:
    if thing in plan.mentions:
        return plan._replace(mentions=tuple(other for other in plan.mentions if other != thing))
    return plan._replace(mentions=(*plan.mentions, thing))
