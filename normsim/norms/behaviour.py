"""Behaviours: the features that worlds are made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from normsim.norms.composer import Feature
from normsim.norms.streams import Stream

WORDINGS = 5

_ONSETS = ("z", "vr", "kl", "kw", "gw", "zl", "vl", "sv", "zh")
_CODAS = ("rp", "sh", "lb", "mp", "rg", "ft", "lt", "rk", "sk")
_MADE_UP = tuple(a + vowel + b for a in _ONSETS for vowel in "aeiou" for b in _CODAS)


class Inventor:
    """Makes the details of one world's behaviours, and never the same word twice."""

    def __init__(self, stream: Stream) -> None:
        self.pick = stream.pick
        self._stream = stream
        self._unused = list(_MADE_UP)

    def word(self) -> str:
        return self._unused.pop(self._stream.below(len(self._unused)))


@dataclass(frozen=True)
class Behaviour(Feature):
    """A subclass is a kind. `text` is the marker that this behaviour writes, if it has one."""

    kind: ClassVar[str]
    style: ClassVar[str]
    split: ClassVar[str] = "train"
    aspect: ClassVar[str]  # what a hint points to
    wordings: ClassVar[tuple[str, str, str, str, str]]
    markers: ClassVar[tuple[str, ...]] = ("",)
    repeatable: ClassVar[bool] = False  # a world may hold several, each with its own marker
    needs_context: ClassVar[bool] = False  # what it writes depends on who posts, or after whom
    excludes: ClassVar[str] = ""  # the kind that cannot share a world with this one

    text: str = ""

    @classmethod
    def invent(cls, inventor: Inventor) -> Self:
        return cls(inventor.pick(cls.markers))

    def describe(self, wording: int = 0) -> str:
        return self.wordings[wording].format(*self.text.split(), text=self.text)

    def among(self, behaviours: Sequence["Behaviour"]) -> Self:
        """This behaviour as it must be detected beside the others of its world."""
        return self

    def has_room_for(self, marker_words: int) -> bool:
        """Whether it stays exact in a world whose markers add up to so many words."""
        return True
