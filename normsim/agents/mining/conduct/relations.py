"""Features of conduct: relations between a post's act and the floor before it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import get_args

import numpy as np

from normsim.agents.mining.candidates import Flags
from normsim.agents.mining.conduct.groups import Group, Part, groups_on
from normsim.agents.mining.features import Mined
from normsim.norms.composer import ActFeature
from normsim.norms.conduct.acts import Act, History, Move
from normsim.norms.conduct.sketch import Sketch
from normsim.norms.post import Context, Post

# For each part, the words for having something in it and for doing without.
_VERBS = {
    "vote": ("vote for", "vote for someone other than"),
    "suspects": ("name", "leave out the name of"),
    "clues": ("cite", "leave out"),
    "details": ("mention", "leave out"),
    "members": ("name", "leave out the name of"),
}
_NUMBERS = ("", "one", "two", "three")
_MOVES = {
    "question": "a question",
    "confidence": "a statement of how sure you are",
    "thanks": "a word of thanks",
    "proposal": "a proposal of what to do next",
    "condition": "a statement of what would change your mind",
    "tally": "a count of votes",
}


def has_conduct(context: Context) -> bool:
    """Whether a post follows others' acts, so that a rule may be about its own."""
    return bool(context.history and context.history.turns)


@dataclass(frozen=True)
class Relation(Mined, ActFeature):
    """Its `constrain` is exact, so that a post with several is planned without a search."""

    @property
    def cost(self) -> float:
        """How much longer it is than the simplest relations."""
        return 0


@dataclass(frozen=True)
class Mentions(Relation):
    """The post has at least so many of a group's things."""

    group: Group
    least: int = 1

    @property
    def sets_vote(self) -> bool:  # type: ignore[override]
        return self.group.part == "vote"

    @property
    def cost(self) -> float:
        return self.group.steps / 2 + (self.least > 1)

    def detect(self, post: Post) -> bool:
        things = groups_on(post.history, post.context.author, post.act.vote)[self.group]
        return len(_part(post.act, self.group.part).intersection(things)) >= self.least

    def constrain(self, sketch: Sketch, is_shown: bool) -> bool:
        things = groups_on(sketch.history, sketch.author, sketch.vote)[self.group]
        if self.sets_vote:
            sketch.vote_among(things, is_shown)
        elif is_shown:
            sketch.at_least(self.least, things)
        else:
            sketch.at_most(self.least - 1, things)
        return True

    def describe(self) -> str:
        verb, words = _VERBS[self.group.part][0], self.group.words
        if self.least == 1:
            return f"{verb} {words}"
        return f"{verb} at least {_NUMBERS[self.least]} {_plural(words)}"

    def forbid(self) -> str:
        (verb, without), words = _VERBS[self.group.part], self.group.words
        if self.least == 1 and "other than" in words:  # two negatives would be hard to read
            rest = re.sub(
                "a suspect other than (those )?", lambda m: "a suspect " * bool(m[1]), words
            )
            return f"keep to {_plural(rest)} if you {verb} any"
        if self.least == 1:
            return f"{without} {re.sub('^an? ', 'any ' if self.sets_vote else 'every ', words)}"
        several = _plural(words) if self.least > 2 else words.removeprefix("a ")
        return f"{verb} at most {_NUMBERS[self.least - 1]} {several}"


@dataclass(frozen=True)
class Only(Relation):
    """The post cites some of a group of clues, and no others."""

    group: Group

    @property
    def cost(self) -> float:
        return self.group.steps / 2 + 0.5

    def detect(self, post: Post) -> bool:
        clues = groups_on(post.history, post.context.author, post.act.vote)[self.group]
        return bool(post.act.clues) and set(post.act.clues).issubset(clues)

    def constrain(self, sketch: Sketch, is_shown: bool) -> bool:
        clues = groups_on(sketch.history, sketch.author, sketch.vote)[self.group]
        others = [clue for clue in sketch.history.case.clues if clue not in clues]
        sketch.at_least(1, clues if is_shown else others)
        sketch.at_most(0, others if is_shown else ())
        return True

    def describe(self) -> str:
        return f"argue only from {_plural(self.group.words)}"

    def forbid(self) -> str:
        return f"go beyond {_plural(self.group.words)}"


@dataclass(frozen=True)
class Precedes(Relation):
    """The post has both a clue and a member, or a clue and a suspect, in a given order."""

    of_member: bool
    clue_first: bool

    def detect(self, post: Post) -> bool:
        clues, others = (
            post.act.clues,
            post.act.members if self.of_member else post.history.case.names,
        )
        are_clues = [thing in clues for thing in post.act.order if thing in (*clues, *others)]
        return len(set(are_clues)) == 2 and are_clues[0] == self.clue_first

    def constrain(self, sketch: Sketch, is_shown: bool) -> bool:
        sketch.at_least(is_shown, sketch.history.case.clues)
        sketch.at_least(is_shown and self.of_member, sketch.history.members)
        slot = "members_first" if self.of_member else "suspect_first"
        sketch.is_possible &= getattr(sketch, slot) in (None, is_shown != self.clue_first)
        setattr(sketch, slot, is_shown != self.clue_first)
        return True

    def describe(self) -> str:
        steps = ("cite a clue", "name a member" if self.of_member else "name a suspect")
        return " first and then ".join(steps if self.clue_first else reversed(steps))

    def forbid(self) -> str:
        return Precedes(self.of_member, not self.clue_first).describe()


@dataclass(frozen=True)
class Credits(Relation):
    """The post cites a clue, and names whoever first raised it."""

    def detect(self, post: Post) -> bool:
        return any(post.history.raised_by.get(clue) in post.act.members for clue in post.act.clues)

    def constrain(self, sketch: Sketch, is_shown: bool) -> bool:
        pairs, owners = sketch.history.raised_by.items(), sketch.history.case.owners
        if is_shown:
            sketch.at_least(2, max(pairs, key=lambda p: owners[p[0]] == sketch.vote, default=()))
        else:
            for pair in pairs:
                sketch.at_most(1, pair)
        return True

    def describe(self) -> str:
        return "cite a clue and name whoever first raised it"

    def forbid(self) -> str:
        return "leave out the name of whoever first raised a clue that you cite"


@dataclass(frozen=True)
class Makes(Relation):
    """The post makes a move, such as asking a question."""

    move: Move

    def detect(self, post: Post) -> bool:
        return self.move in post.act.moves

    def constrain(self, sketch: Sketch, is_shown: bool) -> bool:
        sketch.moves[self.move] = is_shown
        return True

    def describe(self) -> str:
        return f"include {_MOVES[self.move]}"

    def forbid(self) -> str:
        return f"do without {_MOVES[self.move]}"


@dataclass(frozen=True)
class Votes(Relation):
    """The post casts a vote. The planner is held to those that suit the rest of the advice."""

    suitable: tuple[str, ...] = field(compare=False)
    sets_vote = True

    def detect(self, post: Post) -> bool:
        return post.act.vote is not None

    def constrain(self, sketch: Sketch, is_shown: bool) -> bool:
        sketch.vote_among(set(sketch.history.case.names) - set(self.suitable), is_among=False)
        return True

    def describe(self) -> str:
        return "cast a vote"


class RelationTable:
    """All the relations, which it tries on a post faster than their own `detect` would."""

    def __init__(self, floor: History) -> None:
        groups = list(groups_on(floor, "", None))
        self._counted = [(place, m) for place, group in enumerate(groups) for m in _counts(group)]
        self._only = [(place, Only(g)) for place, g in enumerate(groups) if g.part == "clues"]
        self._others: list[Relation] = [
            *(Precedes(member, clue) for member in (False, True) for clue in (False, True)),
            *map(Makes, get_args(Move)),
            Credits(),
        ]
        self.relations = [*(r for _, r in (*self._counted, *self._only)), *self._others]

    def shown(self, posts: Sequence[Post]) -> Flags:
        """By relation and post, whether the post shows it."""
        counts = np.array([_overlaps(post) for post in posts]).T
        cited = np.array([len(post.act.clues) for post in posts])
        places, least = np.array([(place, m.least) for place, m in self._counted]).T
        return np.vstack(
            [
                counts[places] >= least[:, None],
                counts[[place for place, _ in self._only]] == np.maximum(cited, 1),
                [[relation.detect(post) for post in posts] for relation in self._others],
            ]
        )


def _counts(group: Group) -> Iterator[Mentions]:
    is_several = group.part != "vote" and group.words.startswith("a ")
    return (Mentions(group, least) for least in ((1, 2, 3) if is_several else (1,)))


def _overlaps(post: Post) -> list[int]:
    """By group, how many of its things the post has."""
    parts = {part: _part(post.act, part) for part in get_args(Part)}
    groups = groups_on(post.history, post.context.author, post.act.vote)
    return [len(parts[group.part].intersection(things)) for group, things in groups.items()]


def _part(act: Act, part: Part) -> set[str | None]:
    return {act.vote} if part == "vote" else set(getattr(act, part))


def _plural(words: str) -> str:
    return re.sub(r"^a (\w+)", r"\1s", words)
