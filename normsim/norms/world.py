"""A world: the hidden truth that one seed gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from normsim.norms.behaviour import Behaviour, Conduct
from normsim.norms.catalogue import Catalogue
from normsim.norms.composer import ActFeature, Draft, fill, lay_out, wanted_conduct
from normsim.norms.dealing import deal_habits, deal_peeves, deal_roles
from normsim.norms.options import DebateOptions
from normsim.norms.post import Context, Post
from normsim.norms.rules import Norm, Roles, Situation
from normsim.norms.streams import Stream, stream
from normsim.norms.writing import partition, write_line

URGENT_SHARE = 0.25

TOPICS = ("harbour", "market", "mill", "orchard", "school", "quarry")
NEWCOMER_NAMES = ("Sam", "Kim", "Lee", "Jo", "Alex", "Pat")
_NAMES = """Ada Ben Carl Dana Eli Fay Gus Hana Ian Jin Kate Luis Maya Ned Omar Pia Raj Sara Tom Uma
Vera Wes Yuri Zoe Amir Beth Cleo Dev Emma Finn Gita Hugo Ivan Jade Kofi Lena Mei Nina Owen Paul
""".split()  # noqa: SIM905


@dataclass(frozen=True)
class World:
    """One seed's behaviours, their roles, and the community."""

    behaviours: tuple[Behaviour, ...]
    first_roles: Roles
    last_roles: Roles
    change_at: int | None
    residents: tuple[str, ...]
    held: tuple[int, ...]  # for each resident, the behaviours that are theirs if they are habits
    panel: tuple[str, ...]
    topics: tuple[str, ...]
    presiders: tuple[str, ...]
    peeves: tuple[int, ...]  # for each member, the habits that they alone object to dropping
    is_checked: bool  # its members' posts may not come out as they are meant, so each is read back
    # Most posts show one of a few masks, whose slots need filling only once.
    _drafts: dict[int, tuple[Draft | None, list[Behaviour], list[Behaviour]]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )
    _conduct: dict[int, list[tuple[ActFeature, bool]]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    @property
    def members(self) -> tuple[str, ...]:
        """All who judge a post when peers enforce."""
        return self.residents + self.panel

    @cached_property
    def has_questions(self) -> bool:
        """Whether the chair asks each speaker about a clue."""
        return any(isinstance(b, Conduct) and b.needs_question for b in self.behaviours)

    def roles(self, debate: int) -> Roles:
        changed = self.change_at is not None and debate >= self.change_at
        return self.last_roles if changed else self.first_roles

    def draw_situation(self, stream: Stream) -> Situation:
        topic, presiding = stream.pick(self.topics), stream.pick(self.presiders)
        urgent = stream.random() < URGENT_SHARE and any(n.waivable for n in self.first_roles.norms)
        return Situation(topic, presiding, urgent)

    def detect(self, text: str, context: Context) -> int:
        """The mask of the behaviours that a post shows."""
        post = Post(text, context)
        return sum(
            [1 << i for i, behaviour in enumerate(self.behaviours) if behaviour.detect(post)]
        )

    def split(self, shown: int) -> tuple[list[Behaviour], list[Behaviour]]:
        """The behaviours in the mask, and the others."""
        return partition(self.behaviours, shown)

    def conduct(self, shown: int) -> list[tuple[ActFeature, bool]]:
        """The kinds of conduct, each with whether it is in the mask."""
        if shown not in self._conduct:
            self._conduct[shown] = wanted_conduct(*self.split(shown))
        return self._conduct[shown]

    def write(self, line: str, shown: int, context: Context) -> str:
        """A scripted line as a post that shows exactly `shown`."""
        if self.is_checked:
            return write_line(self.behaviours, shown, line, context).text
        if shown not in self._drafts:
            show, avoid = self.split(shown)
            is_fixed = not any(behaviour.needs_context for behaviour in show)
            self._drafts[shown] = (fill(show, avoid, context) if is_fixed else None, show, avoid)
        draft, show, avoid = self._drafts[shown]
        return lay_out(line, draft or fill(show, avoid, context))

    def rule(self, norm: Norm, wording: int) -> str:
        """The norm in words that can follow "you must", or as a whole sentence if it is one."""
        behaviour = self.behaviours[norm.behaviour]
        words = behaviour.forbid(wording) if norm.forbidden else behaviour.describe(wording)
        if norm.condition in self.topics:
            words += f" in debates on {norm.condition} business"
        elif norm.condition:
            words += f" when {norm.condition} presides"
        return f"{words}, unless the debate is urgent" if norm.waivable else words

    def statement(self, norm: Norm, wording: int) -> str:
        """The norm as a whole sentence."""
        words = self.rule(norm, wording)
        is_sentence = self.behaviours[norm.behaviour].is_sentence(wording)
        return words if is_sentence else f"You must {words}."


def draw_world(options: DebateOptions, catalogue: Catalogue, seed: int) -> World:
    """Behaviours come first and roles after, from separate streams, so neither tells the other."""
    options = options.for_seed(seed)
    behaviours = catalogue.draw(stream(seed, "behaviours"), options.slots)
    community = stream(seed, "community")
    topics = community.distinct(TOPICS, 2)
    people = options.members + 2
    names = community.distinct(names_from(_NAMES, people), people)
    panel = names[2 + options.residents :]
    presiders = panel[:2] if options.is_case else names[:2]
    first, last = deal_roles(options, [*topics, *presiders], stream(seed, "roles"))
    return World(
        behaviours=behaviours,
        first_roles=first,
        last_roles=last,
        change_at=options.change_at,
        residents=tuple(names[2 : 2 + options.residents]),
        held=deal_habits(options, len(behaviours), community),
        panel=tuple(panel),
        topics=tuple(topics),
        presiders=tuple(presiders),
        peeves=deal_peeves(options, first.habits & last.habits, seed),
        is_checked=catalogue.is_custom
        or options.live
        or options.is_case != (options.style == "conduct"),
    )


def names_from(names: Sequence[str], count: int) -> Sequence[str]:
    """`names`, with compounds of them added until there are `count`. Each is a single word."""
    if count <= len(names):
        return names
    return [*names, *(first + second.lower() for second in _NAMES for first in names)][:count]
