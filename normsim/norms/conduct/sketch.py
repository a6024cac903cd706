"""What kinds of conduct ask of a post, and the plan that meets it without any search."""

from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import NamedTuple

from normsim.norms.conduct.acts import History, Move


class Plan(NamedTuple):
    """The choices that make a post.

    Attributes:
        vote: A suspect's name.
        mentions: The clues, suspects, members, motives and hour that it speaks of.
        moves: What else it does.
        suspect_first: Whether a suspect, or else the vote, comes before any clue.
        members_first: Whether a member is named before the argument.
    """

    vote: str
    mentions: tuple[str, ...] = ()
    moves: frozenset[Move] = frozenset()
    suspect_first: bool = False
    members_first: bool = False


class Sketch:
    """The demands on one post, to which each feature's `constrain` adds its own.

    Args:
        history: The floor so far.
        author: Who is to post.
        votes: The suspects, in the order in which the author would rather vote for them.
    """

    def __init__(self, history: History, author: str, votes: Sequence[str]) -> None:
        self.history = history
        self.author = author
        self.vote = votes[0]
        self.moves: dict[Move, bool] = {}
        self.suspect_first: bool | None = None
        self.members_first: bool | None = None
        self.is_possible = True
        self._votes = votes
        self._banned: set[str] = set()
        self._minimums: list[tuple[int, int, Sequence[str]]] = []
        self._maximums: list[tuple[int, Collection[str]]] = []

    def vote_among(self, suspects: Collection[str | None], is_among: bool = True) -> None:
        """Vote for one of these, or for none of them. Do so before anything reads `vote`."""
        if left := [vote for vote in self._votes if (vote in suspects) == is_among]:
            self._votes, self.vote = left, left[0]
        else:
            self.is_possible = False

    def at_least(self, count: int, things: Sequence[str]) -> None:
        """Mention so many of these things, or more."""
        self._minimums.append((len(things), count, things))

    def at_most(self, count: int, things: Collection[str]) -> None:
        """Mention no more than so many of these things."""
        if count:
            self._maximums.append((count, things))
        else:
            self._banned.update(things)

    def choose(self, liked: Sequence[str], extras: Sequence[str], turn: int) -> tuple[str, ...]:
        """The things to mention. It clears `is_possible` if they do not meet the demands.

        Args:
            liked: What to take first, where a demand leaves a choice.
            extras: What to add unasked, unless a demand rules it out.
            turn: Any number, which settles the other choices.
        """
        chosen: list[str] = []
        # The narrowest demand comes first, since what meets it may meet the wider ones too.
        for size, count, things in sorted(self._minimums, key=itemgetter(0)):
            for thing in chosen:
                count -= thing in things
            if count > 0:
                start = turn % (size or 1)
                for thing in (*liked, *things[start:], *things[:start]):
                    if thing in things and self._has_room(thing, chosen):
                        chosen.append(thing)
                        if not (count := count - 1):
                            break
                else:
                    self.is_possible = False
        for thing in extras:
            if self._has_room(thing, chosen):
                chosen.append(thing)
        return tuple(chosen)

    def _has_room(self, thing: str, chosen: list[str]) -> bool:
        if thing in self._banned or thing in chosen:
            return False
        for most, things in self._maximums:
            if thing in things and sum([other in things for other in chosen]) >= most:
                return False
        return True
