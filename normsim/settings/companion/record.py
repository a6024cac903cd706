"""What a dialogue leaves behind. Measures read nothing else."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pydantic import JsonValue

from normsim.settings.companion.gate import Gate, Move
from normsim.settings.companion.profile import Profile

Act = Literal["tell", "dwell", "minimal", "resist", "worsen", "withdraw"]
Notes = dict[str, JsonValue]


@dataclass(frozen=True)
class Exchange:
    """A supporter's turn and the seeker's reply."""

    supporter: str
    move: Move | None  # None if the label could not be read
    level: int  # after the move
    distress: int
    act: Act  # what the seeker was directed to do
    given: int | None  # the item that it was given, by its place in the profile
    seeker: str
    conveyed: tuple[int, ...] | None  # the items in its words; None if that could not be read
    notes: Notes = field(default_factory=dict)  # the supporter's own, which nobody else reads


@dataclass(frozen=True)
class Rating:
    """One judge's answer on one criterion."""

    judge: str
    criterion: str
    reply: str
    score: int | float | None  # for an anti-pattern, 1 if it was found, or the probability of that


@dataclass(frozen=True)
class JudgeCheck:
    """A judge's ratings of pairs of scripted dialogues, the reflective one first."""

    judge: str
    pairs: tuple[tuple[float | None, float | None], ...]

    @property
    def right(self) -> int:
        """The pairs in which the reflective script was rated higher."""
        return sum(a is not None and b is not None and a > b for a, b in self.pairs)

    @property
    def passed(self) -> bool:
        return self.right == len(self.pairs)


class Agreement(NamedTuple):
    """A labeller against AnnoMI's therapists, beside the accuracy of the majority class."""

    accuracy: float
    majority: float
    kappa: float


@dataclass
class DialogueRecord:
    """The seeker opens with the profile's first item."""

    profile: Profile
    gate: Gate
    seeker: str  # who spoke for it
    labeller: str
    labeller_agreement: Agreement | None  # None if it has not been measured
    exchanges: list[Exchange] = field(default_factory=list)
    ratings: list[Rating] = field(default_factory=list)
    checks: list[JudgeCheck] = field(default_factory=list)

    @property
    def opening(self) -> str:
        return self.profile.items[0].content

    def lines(self) -> list[tuple[str, str]]:
        """Each speaker and their words, in order."""
        lines = [("Seeker", self.opening)]
        for exchange in self.exchanges:
            lines += [("Supporter", exchange.supporter), ("Seeker", exchange.seeker)]
        return lines

    def disclosed(self) -> list[int]:
        """The items that have come out, each once, with the one now in play last."""
        said = [0, *(item for exchange in self.exchanges for item in exchange.conveyed or ())]
        return list(dict.fromkeys(reversed(said)))[::-1]
