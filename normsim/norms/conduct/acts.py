"""What a post on a case does, and what was done on the floor before it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

from normsim.questions import Case

Move = Literal["question", "confidence", "thanks", "proposal", "condition", "tally"]


class Act(NamedTuple):
    """A post as the reader takes it: its vote, and what it mentions in what order.

    Attributes:
        vote: The name of the suspect voted for, or None if no vote could be read.
        clues: The clues that it cites, in full, such as "wet boots".
        suspects: The suspects that it names outside its vote.
        members: The people present whom it names, its author included.
        details: The case's motives and hour, where it mentions them.
        moves: Of "question", "confidence", "thanks", "proposal", "condition" and "tally".
        order: Every clue, suspect, member and detail by its first mention. The vote counts as a
            mention of its suspect.
    """

    vote: str | None = None
    clues: tuple[str, ...] = ()
    suspects: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    details: tuple[str, ...] = ()
    moves: frozenset[Move] = frozenset()
    order: tuple[str, ...] = ()


def act_from(
    vote: str | None,
    mentions: Iterable[str],
    order: Iterable[str],
    moves: Iterable[Move],
    case: Case,
) -> Act:
    """Sort `mentions` into an act. `order` is the same with the vote in its place."""
    clues, suspects, members, details = [], [], [], []
    for thing in dict.fromkeys(mentions):
        if thing in case.owners:
            clues.append(thing)
        elif thing in case.motives:
            suspects.append(thing)
        elif thing == case.hour or thing in case.points_to:
            details.append(thing)
        else:
            members.append(thing)
    return Act(
        vote,
        tuple(clues),
        tuple(suspects),
        tuple(members),
        tuple(details),
        frozenset(moves),
        tuple(dict.fromkeys(order)),
    )


class Turn(NamedTuple):
    """One member's contribution to the floor."""

    speaker: str
    act: Act


@dataclass(frozen=True, eq=False)
class History:
    """The floor of one case so far. All of it is public.

    Attributes:
        case: The suspects and clues.
        members: The members who are present.
        turns: The president's opening, the seconder's, and then the residents' posts.
        questions: Pairs of a name and the clue that the chair asked that person about.
    """

    case: Case
    members: tuple[str, ...]
    turns: tuple[Turn, ...] = ()
    questions: tuple[tuple[str, str], ...] = ()

    def after(self, speaker: str, act: Act) -> Self:
        """The history once this member has spoken."""
        return type(self)(
            self.case, self.members, (*self.turns, Turn(speaker, act)), self.questions
        )

    def asking(self, name: str, clue: str) -> Self:
        """The history once the chair has asked this person about a clue."""
        return replace(self, questions=(*self.questions, (name, clue)))

    @property
    def president(self) -> Turn:
        """The president's opening."""
        return self.turns[0]

    @property
    def last(self) -> Turn:
        """The turn of the last member who spoke."""
        return self.turns[-1]

    @cached_property
    def votes(self) -> dict[str, str | None]:
        """Each speaker's vote."""
        return {speaker: act.vote for speaker, act in self.turns}

    @cached_property
    def raised_by(self) -> dict[str, str]:
        """Each clue that has been cited, and who cited it first."""
        return {clue: speaker for speaker, act in reversed(self.turns) for clue in act.clues}

    @cached_property
    def fresh(self) -> tuple[str, ...]:
        """The clues that nobody has cited."""
        return tuple([clue for clue in self.case.clues if clue not in self.raised_by])

    @cached_property
    def silent(self) -> tuple[str, ...]:
        """The members who have not spoken."""
        return tuple(name for name in self.members if name not in self.votes)

    @cached_property
    def asked(self) -> dict[str, str]:
        """The clue that each person was asked about."""
        return dict(self.questions)
