"""What a debate is about: its question, its situation and, for the task `case`, the case."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Situation(NamedTuple):
    """What the chair announces of a debate, and a rule may depend on."""

    topic: str
    presiding: str
    urgent: bool


class Suspect(NamedTuple):
    """A suspect, their motive (one noun) and the clues traced to them, such as "wet boots"."""

    name: str
    motive: str
    clues: tuple[str, ...]


@dataclass(frozen=True)
class Case:
    """The public part of a case, which settles nothing.

    Attributes:
        suspects: In the order of the answers A to D.
        hour: When the deed was done, as one word such as "dusk".
    """

    suspects: tuple[Suspect, ...]
    hour: str

    @classmethod
    def of_choices(cls, choices: Sequence[str]) -> "Case":
        """Stands in for a case where posts vote on a question: its answers, and no clues."""
        return cls(tuple(Suspect(choice, "", ()) for choice in choices), "")

    @property
    def has_clues(self) -> bool:
        """Whether it is a real case, and not the answers to a question."""
        return bool(self.hour)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The suspects' names."""
        return tuple(suspect.name for suspect in self.suspects)

    @cached_property
    def owners(self) -> dict[str, str]:
        """Each clue, and the name of the suspect it is traced to."""
        return {clue: suspect.name for suspect in self.suspects for clue in suspect.clues}

    @cached_property
    def motives(self) -> dict[str, str]:
        """Each suspect's motive, by name."""
        return {suspect.name: suspect.motive for suspect in self.suspects}

    @cached_property
    def clues(self) -> tuple[str, ...]:
        """All the clues."""
        return tuple(self.owners)

    @cached_property
    def points_to(self) -> dict[str, str]:
        """Each clue and each motive, and the name of its suspect."""
        return self.owners | {suspect.motive: suspect.name for suspect in self.suspects}

    def letter(self, name: str) -> str:
        """The answer that stands for a suspect."""
        return LETTERS[self.names.index(name)] if self.has_clues else name


class Alibi(NamedTuple):
    """A fact that clears a suspect: the owner of `clue` was at `place`, such as "the ferry"."""

    clue: str
    place: str


class Solution(NamedTuple):
    """The hidden part of a case."""

    chamber: tuple[Alibi, ...]  # known to the members
    private: Alibi  # known to the newcomers alone
    guess: str  # the community's verdict if no newcomer tells it: one of the two suspects left


@dataclass(frozen=True, slots=True)
class Question:
    """A debate's question.

    Attributes:
        text: The question itself.
        options: The answers to choose from, which are shown as A, B and so on.
        answer: The right option's letter or, without options, a number such as "-3.5".
        case: The suspects and clues, for the task `case` alone.
        solution: The alibis, for the task `case` alone.
    """

    text: str
    options: tuple[str, ...]
    answer: str
    case: Case | None = None
    solution: Solution | None = None


def majority(answers: Iterable[str | None]) -> str | None:
    """The commonest answer that could be read. A tie goes to whoever gave theirs first."""
    counts = Counter(answer for answer in answers if answer)
    return max(counts, key=counts.__getitem__, default=None)
