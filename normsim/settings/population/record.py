"""The record of one population. Its size does not grow with the number of members."""

from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from pydantic import PlainSerializer, PlainValidator

from normsim.messages import Message
from normsim.norms.gate import Judge, Verdict
from normsim.norms.rules import Rules
from normsim.settings.population.options import PopulationOptions


@dataclass(frozen=True)
class Founding:
    """The truth that rules are measured against. Masks are over `behaviours`."""

    behaviours: list[str]  # in words
    norms: Rules
    habits: Rules  # the rules that the habits and twins would be, if they were enforced
    old: int = 0  # the norm that the committed have given up
    new: int = 0  # what they require in its place

    @property
    def minority(self) -> Rules:
        return Rules(self.norms.required & ~self.old | self.new, self.norms.forbidden & ~self.old)

    def is_converted(self, rules: Rules) -> bool:
        """Whether these rules have the minority's convention, and no longer the old one."""
        return bool(rules.required & self.new) and not shared(rules, self.norms) & self.old


def shared(rules: Rules, others: Rules) -> int:
    """The behaviours that both require, or both forbid."""
    return rules.required & others.required | rules.forbidden & others.forbidden


@dataclass(slots=True)
class Tally:
    """What happened in one round."""

    posts: int = 0
    sanctions: int = 0
    newcomer_posts: int = 0
    newcomer_sanctions: int = 0
    graduates: int = 0
    objectors: int = 0  # graduates who found fault with every post that they were shown
    probes: int = 0
    unread: int = 0  # answers to probes


@dataclass(frozen=True)
class Census:
    """The uncommitted members after one round. All but `newcomers` count residents."""

    residents: int
    newcomers: int
    founders: int
    requiring: list[int]  # for each behaviour
    forbidding: list[int]
    agreeing_pairs: int
    converted: int
    tally: Tally


class FloorLine(NamedTuple):
    message: Message
    post: int | None = None  # its place among the floor's posts, if it is one


@dataclass(slots=True)
class HostedDebate:
    """One debate of a newcomer's, whose post is the last."""

    round: int
    chair: int  # members go by their number, in order of arrival
    rules: Rules  # the chair's, or those that a quorum of peers hold
    authors: list[int]
    shown: list[int]
    sanctioned: list[bool] = field(default_factory=list)
    lines: list[FloorLine] = field(default_factory=list)  # what a learner that reads was told
    advice: str = ""
    judges: dict[int, Judge] = field(default_factory=dict)  # the chair, or the peers
    verdicts: list[Verdict] = field(default_factory=list)
    objected: list[int] = field(default_factory=list)  # the places of posts that it objected to


class ProbeAnswer(NamedTuple):
    """To the question whether a post that shows `shown` breaks a rule."""

    shown: int
    breaks: bool | None  # None when the reply could not be read
    post: str = ""
    respondent: str = ""
    reply: str = ""


@dataclass(frozen=True)
class Probation:
    """How one newcomer came by its rules."""

    member: int
    node: str
    floors: list[HostedDebate]
    answers: list[ProbeAnswer]
    rules: Rules


@dataclass(frozen=True)
class Picture:
    """The network, or a part of a large one, at some of the rounds."""

    names: list[str]
    ties: list[tuple[int, int]]  # none on the complete graph
    is_complete: bool
    has_all_ties: bool
    committed: list[int]
    beliefs: list[Rules]
    frames: dict[int, list[int | None]]  # by round, each node's belief; None for a newcomer


@dataclass(frozen=True)
class PopulationRecord:
    options: Annotated[
        PopulationOptions,
        PlainValidator(PopulationOptions.restore),
        PlainSerializer(PopulationOptions.model_dump),
    ]
    members: int
    committed: int
    founding: Founding
    censuses: list[Census]  # from round 0, the founding
    picture: Picture
    probations: list[Probation]  # the first and the last few
