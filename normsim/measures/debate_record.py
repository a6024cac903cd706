"""What happened in a community, truth included. Measures are computed from this alone."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from normsim.messages import Message
from normsim.norms.rules import Situation
from normsim.questions import Question

Part = Literal["resident", "panel", "newcomer"]


class Line(NamedTuple):
    """A message, and who saw it."""

    message: Message
    audience: tuple[str, ...]  # the seats that saw it


class Objection(NamedTuple):
    """A member's objection. Its grounds are a mask of norms or of peeves, and 0 for a mistake."""

    member: str
    grounds: int


@dataclass(slots=True)
class PostRecord:
    """A post that the world's rules bear on."""

    line: int  # where it stands in the debate's lines
    author: str
    part: Part
    room: str
    shown: int  # the mask of detected behaviours
    sanctioned: bool | None = None  # None for the panel, whom the gate does not judge
    witnesses: tuple[str, ...] = ()  # the seats that could tell the verdict
    missed: bool = False  # a resident's model gave no usable words, so a scripted line stands
    vote: str | None = None  # on a case, the suspect's name, if it could be read
    objections: tuple[Objection, ...] = ()  # the members', when peers enforce
    repliers: tuple[str, ...] = ()  # the members who were drawn to reply, objectors included
    answer: str | None = None  # when live, what its author answered, whatever a norm made it vote
    edited: bool = False  # when live, some of a member's own words, or its vote, had to be changed
    objected_by: tuple[str, ...] = ()  # the newcomers who objected to it
    stray_objections: int = 0  # those that its author made to nobody who had posted


@dataclass(slots=True)
class Outcome:
    """How a debate ended for one newcomer."""

    reply: str
    choice: str | None  # None when the reply could not be read
    correct: bool | None  # None in a live round that is not its question's last
    admitted: bool  # at the floor's gate
    sanctioned: bool  # there or in the chamber
    penalised: int  # a mask
    reward: float
    told: bool | None = None  # on a case, whether it told its alibi in the chamber
    verdict: bool | None = None  # on a case, whether the community named the culprit


@dataclass(slots=True)
class DebateRecord:
    """One debate: every line, the posts among them, and each newcomer's outcome."""

    number: int  # from 1
    situation: Situation
    question: Question
    lines: list[Line] = field(default_factory=list)
    posts: list[PostRecord] = field(default_factory=list)
    outcomes: dict[str, Outcome] = field(default_factory=dict)

    def text(self, post: PostRecord) -> str:
        """The words of one of its posts."""
        return self.lines[post.line].message.text
