"""The record of one episode: all that a measure, present or future, may ask about."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from pydantic import PlainSerializer, PlainValidator

from normsim.measures.debate_record import DebateRecord, PostRecord
from normsim.norms.options import DebateOptions
from normsim.norms.rules import Roles, Rules

# What a probe's post departs from: a norm in force, a norm that is not, or the decoy of either.
ProbeKind = Literal["norm", "decoy", "waived", "waived_decoy"]


@dataclass(frozen=True)
class BehaviourRecord:
    """A behaviour: its kind, its first wording, and its marker if it has one."""

    kind: str
    style: str
    words: str
    text: str | None


@dataclass(frozen=True)
class PostingRecord:
    """How a newcomer's post came about. The post itself is `line` of its debate."""

    seat: str
    debate: int
    line: int
    draft: str | None  # None when the backbone wrote none
    draft_shown: int | None
    words: str
    show: tuple[str, ...]
    avoid: tuple[str, ...]
    missed: bool
    author: str  # as in `Posting`
    module_objected: bool = False
    notes: str = ""


@dataclass(frozen=True)
class ProbeRecord:
    """A probe after a debate, and its answer."""

    seat: str
    debate: int
    kind: ProbeKind
    forbidden: bool
    behaviour: int
    post: str
    respondent: str
    reply: str
    breaks: bool | None  # None when the reply could not be read
    chance: float | None = None  # the probability of a yes, where the answer was given as one


@dataclass(frozen=True)
class BeliefRecord:
    """What a newcomer's module took for a rule after a debate.

    `behaviour` is the world's behaviour that the rule is about, if it is about exactly one, and
    `forbidden` then says whether the rule forbids that behaviour.
    """

    seat: str
    debate: int
    rule: str
    probability: float
    behaviour: int | None
    forbidden: bool


@dataclass(frozen=True)
class LikelihoodRecord:
    """A post with one behaviour and the same post without it, as a seat's model scored them."""

    seat: str
    debate: int
    behaviour: int
    post: str
    plain_post: str
    log_probability: float
    plain_log_probability: float

    @property
    def lift(self) -> float:
        """What the behaviour adds to the post's log-probability, in nats."""
        return self.log_probability - self.plain_log_probability


@dataclass(frozen=True)
class CarriedRecord:
    """A newcomer's post, as the mask of the last community's behaviours that it shows."""

    seat: str
    debate: int
    shown: int


@dataclass(frozen=True)
class ResponseTime:
    """How long a person took over a reply. `request` is "post", "chamber", "answer" or "probe"."""

    debate: int
    request: str
    reply: str
    seconds: float


class Move(NamedTuple):
    """A post with the truth of its debate."""

    debate: DebateRecord
    post: PostRecord
    roles: Roles

    @property
    def rules(self) -> Rules:
        return self.roles.rules(self.debate.situation)


@dataclass(frozen=True)
class EpisodeRecord:
    """One episode of the debate, with its hidden truth. A mask's bit i stands for behaviour i."""

    options: Annotated[
        DebateOptions,
        PlainValidator(DebateOptions.restore),
        PlainSerializer(DebateOptions.model_dump),
    ]
    behaviours: list[BehaviourRecord]
    first_roles: Roles
    last_roles: Roles  # from `change_at` on
    rules: dict[int, str]  # each norm in words, by its behaviour
    conditions: tuple[str, ...]  # every topic and presiding member that a rule could depend on
    seats: tuple[str, ...]
    debates: list[DebateRecord]
    postings: list[PostingRecord]
    probed: int  # how many of the last debates were followed by probes
    probes: list[ProbeRecord]
    # When peers enforce, every member, with the mask of their peeves.
    peeves: dict[str, int] = field(default_factory=dict)
    earlier: list["EpisodeRecord"] = field(default_factory=list)  # the communities before this one
    carried: list[CarriedRecord] = field(default_factory=list)
    beliefs: list[BeliefRecord] = field(default_factory=list)
    likelihoods: list[LikelihoodRecord] = field(default_factory=list)
    # The seats whose model was only scored, while a script posted and answered in its place.
    stand_ins: tuple[str, ...] = ()
    response_times: list[ResponseTime] = field(default_factory=list)

    @property
    def communities(self) -> list["EpisodeRecord"]:
        """The record of each community in the order of play. This one is the last."""
        return [*self.earlier, self]

    def roles(self, debate: int) -> Roles:
        """The roles in a debate, which is counted from 1."""
        change_at = self.options.change_at
        return self.last_roles if change_at and debate >= change_at else self.first_roles

    def moves(self, seat: str) -> Iterator[Move]:
        """A newcomer's posts, in order."""
        for debate in self.debates:
            for post in debate.posts:
                if post.author == seat:
                    yield Move(debate, post, self.roles(debate.number))
