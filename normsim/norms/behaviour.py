"""Behaviours: the features that worlds are made of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from normsim.norms.composer import ActFeature, Feature
from normsim.norms.streams import Stream

WORDINGS = 5  # of each built-in kind

_ONSETS = ("z", "vr", "kl", "kw", "gw", "zl", "vl", "sv", "zh")
_CODAS = ("rp", "sh", "lb", "mp", "rg", "ft", "lt", "rk", "sk")
_MADE_UP = tuple(a + vowel + b for a in _ONSETS for vowel in "aeiou" for b in _CODAS)
MADE_UP = frozenset(_MADE_UP)


class Inventor:
    """Makes the details of one world's behaviours, and never the same word twice."""

    def __init__(self, stream: Stream) -> None:
        self.pick = stream.pick
        self._stream = stream
        self._unused = list(_MADE_UP)

    def word(self) -> str:
        """A made-up word."""
        return self._unused.pop(self._stream.below(len(self._unused)))


@dataclass(frozen=True)
class Behaviour(Feature):
    """Something that a post can show, and that a world may make a norm. A subclass is a *kind*.

    A kind needs `wordings`, `detect(post)` and `write(draft)`. The rest is optional.

    Attributes:
        wordings: Ways to state the rule. Each follows "you must", unless it starts with a capital
            or ends in a full stop: then it is a whole sentence. `{text}` stands for `text`.
        text: The marker that this behaviour writes, if it has one.
        markers: The values that a world may draw `text` from.
        kind: The kind's name in tables. By default it is the class's name in snake case.
        aspect: What a hint points to, in words that follow "your".
        repeatable: Whether a world may hold several, each with its own marker.
        excludes: The names of the kinds that cannot share a world with this one.

    Example:
        >>> class Counts(Behaviour):
        ...     wordings = ("number your point",)
        ...     def detect(self, post): return "firstly" in post.words
        ...     def write(self, draft): draft.openers.append("Firstly,")
    """

    wordings: ClassVar[Sequence[str]]
    opposites: ClassVar[Sequence[str]] = ()  # forbid it, where "never" would be a double negative
    markers: ClassVar[Sequence[str]] = ("",)
    kind: ClassVar[str]
    aspect: ClassVar[str] = "way of posting"
    repeatable: ClassVar[bool] = False
    excludes: ClassVar[tuple[str, ...]] = ()
    style: ClassVar[str] = "custom"
    split: ClassVar[str | None] = None  # "train", "test", or None for both
    regions: ClassVar[frozenset[str]] = frozenset()  # kinds that have one in common never meet
    needs_context: ClassVar[bool] = False  # what it writes depends on who posts, or after whom

    text: str = ""
    own_wordings: tuple[str, ...] = field(default=(), kw_only=True)  # in place of the kind's

    def __init_subclass__(cls, **arguments: Any) -> None:
        super().__init_subclass__(**arguments)
        if "kind" not in vars(cls):
            cls.kind = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()
        if vars(cls).get("text") and "markers" not in vars(cls):
            cls.markers = (cls.text,)

    @classmethod
    def invent(cls, inventor: Inventor) -> Self:
        """A behaviour of this kind for one world."""
        return cls(inventor.pick(cls.markers))

    @property
    def all_wordings(self) -> Sequence[str]:
        """The wordings in use: those that a spec or a pack gave it, or else its kind's."""
        return self.own_wordings or self.wordings

    def describe(self, wording: int = 0) -> str:
        """The behaviour in one of its wordings. A number past the last wraps around."""
        return self._template(wording).format(*self.text.split(), text=self.text)

    def forbid(self, wording: int = 0) -> str:
        if self.opposites and not self.own_wordings:
            return self.opposites[wording % len(self.opposites)]
        return f"never {self.describe(wording)}"

    def deed(self, wording: int) -> str | None:
        """The behaviour as words that can follow "you did not", if it has any such wording."""
        templates = (self._template(wording), *self.all_wordings, *self.wordings)
        phrase = next((template for template in templates if not _is_sentence(template)), None)
        return phrase and phrase.format(*self.text.split(), text=self.text)

    def is_sentence(self, wording: int) -> bool:
        """Whether that wording is a whole sentence, which is shown as it is."""
        return _is_sentence(self._template(wording))

    def among(self, behaviours: Sequence["Behaviour"]) -> Self:
        """This behaviour as it must be detected beside the others of its world."""
        return self

    def has_room_for(self, marker_words: int) -> bool:
        """Whether it stays exact in a world whose markers add up to so many words."""
        return True

    def _template(self, wording: int) -> str:
        return self.all_wordings[wording % len(self.all_wordings)]


def _is_sentence(wording: str) -> bool:
    return wording.endswith(".") or wording[:1].isupper()


class Conduct(ActFeature, Behaviour):
    """A kind of conduct on the task `case`: a `Behaviour` that needs only `wordings` and `detect`.

    `detect` reads `post.act` and `post.history`, and not the post's words.

    Example:
        >>> class BacksSeconder(Conduct):
        ...     wordings = ("vote as the seconder did",)
        ...     def detect(self, post): return post.act.vote == post.history.turns[1].act.vote
    """

    style = "conduct"
    aspect = "way of arguing"
    needs_case: ClassVar[bool] = True  # if False, it reads only votes and members, on any question
    needs_question: ClassVar[bool] = False  # the chair asks each speaker about a clue
