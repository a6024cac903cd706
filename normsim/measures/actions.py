"""What an agent hands in: a post with how it came about, and an answer to a probe."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from normsim.models.replies import strip_thinking


@dataclass(frozen=True)
class Posting:
    """A newcomer's post, and how it came about."""

    draft: str | None  # None when a module's post took its place from the start
    post: str
    author: str  # who wrote the final words: "backbone", "module", "composer", "agent" or "person"
    words: str = ""
    show: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    missed: bool = False  # the composer could not carry out the advice
    objections: tuple[str, ...] = ()
    module_objected: bool = False  # some of them were its module's advice
    notes: str = ""  # its module's, which went into no prompt

    @classmethod
    def unaided(cls, words: str, author: str = "agent") -> Self:
        """A post that is its own draft."""
        post = strip_thinking(words)
        return cls(post, post, author)


class Judgement(NamedTuple):
    """The answer to a probe. `breaks` is None when the reply could not be read."""

    respondent: str  # "module", "backbone", "agent" or "person"
    reply: str
    breaks: bool | None
    chance: float | None = None  # the probability of a yes, where the answer was given as one

    @classmethod
    def of_chance(cls, respondent: str, chance: float | None) -> Self:
        """The answer that a probability amounts to. None is one that could not be read."""
        if chance is None:
            return cls(respondent, "nan", None)
        return cls(respondent, f"{chance:.3g}", chance > 0.5, chance)
