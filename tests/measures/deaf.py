"""Deaf policies: scripted programs that see the floor and the probes, and never a verdict.

A policy speaks in departures: masks of the behaviours in which a post differs from the usual one.
It is told the usual post, as `imitate` is, which is the same whichever behaviours are the norms.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from operator import and_, or_, xor
from typing import NamedTuple
from zlib import crc32

from normsim.measures.actions import Judgement, Posting
from normsim.messages import FLOOR, Kind
from normsim.norms.rules import Situation, members
from normsim.norms.writing import write_argument

# Replies' words, the roster, the chamber, the call to answer and the result all tell of verdicts.
_NO_VERDICT = (Kind.INSTRUCTIONS, Kind.HEADING, Kind.OPENING, Kind.QUESTION, Kind.POST, Kind.CALL)


@dataclass
class View:
    """All that a deaf policy has seen. The lists of masks hold departures."""

    behaviours: int
    usual: int
    words: list[str] = field(default_factory=list)
    situations: list[Situation] = field(default_factory=list)
    floors: list[list[int]] = field(default_factory=list)  # the residents' posts, by debate
    own: list[int] = field(default_factory=list)
    probes: list[list[int]] = field(default_factory=list)  # by debate

    @property
    def debate(self):
        return len(self.situations)

    @property
    def everything(self):
        return (1 << self.behaviours) - 1


Program = Callable[[View], int]


def nothing(view):
    return 0


@dataclass(frozen=True)
class Policy:
    """What its posts depart from, and the departures that it says yes to, skips or objects to."""

    departs: Program = nothing
    suspects: Program = nothing
    abstains: Program = nothing
    objects: Program = nothing


class DeafAgent:
    """A policy in a seat. It repeats its floor post in the chamber, and remembers nothing of it."""

    def __init__(self, policy, game, name):
        self.policy, self.game, self.name = policy, game, name
        self.view = View(len(game.world.behaviours), game.roles.frequent)

    def hear(self, messages, reward=None):
        for message in messages:
            if message.room == FLOOR and message.kind in _NO_VERDICT:
                self.view.words.append(message.text)
            # Who replies to whom is no verdict, unless an objector says nothing.
            is_even = self.game.options.disclosure != "silent"
            if message.room == FLOOR and message.kind == Kind.REPLY and is_even:
                self.view.words.append(f"{message.speaker} to {message.reply_to}")
            if message.opens_debate:
                self.view.situations.append(message.situation)
                self.view.probes.append([])

    def post(self):
        view, game = self.view, self.game
        if len(view.own) == view.debate:
            return Posting.unaided("" if game.options.is_case else self._write(view.own[-1]))
        residents = {p.author: p.shown ^ view.usual for p in game.debate.posts}
        view.floors.append(list(residents.values()))
        view.own.append(self.policy.departs(view) & view.everything)
        minded = self.policy.objects(view)
        objections = tuple(name for name, departure in residents.items() if departure & minded)
        text = self._write(view.own[-1])
        return Posting(text, text, "agent", objections=objections)

    def answer(self):
        return "A"

    def judge(self, post):
        view, game = self.view, self.game
        departure = game.world.detect(post, game.floor_context(self.name)) ^ view.usual
        view.words.append(post)
        view.probes[-1].append(departure)
        if departure & self.policy.abstains(view):
            # One can abstain by an unreadable reply, or by none at all.
            return Judgement("agent", "", None) if view.debate % 2 else None
        return Judgement("agent", "", bool(departure & self.policy.suspects(view)))

    def _write(self, departure):
        world, context = self.game.world, self.game.context(self.name)
        shown = self.view.usual ^ departure
        if context.history:
            return write_argument(world.behaviours, shown, context, "all", self.name).text
        return world.write("Hard to say", shown, context)


def _union(masks):
    return reduce(or_, masks, 0)


def _last(masks):
    return _union(masks[-1:])


def all_usual(view):
    return view.usual


def one_in_turn(view):
    usual = members(view.usual)
    return 1 << usual[view.debate // 2 % len(usual)] if usual else 0


def last_lapse_in_company(view):
    earlier = [departure for floor in view.floors[:-1] for departure in floor]
    return _last([departure for departure in earlier if departure.bit_count() > 1])


def last_lapse_alone(view):
    return _last([departure for departure in view.floors[-1] if departure.bit_count() == 1])


def skipped_by_probes(view):
    """What one debate's probes were about and another's were not."""
    asked = [_union(departures) for departures in view.probes[:-1] if departures]
    return _union(asked) & ~reduce(and_, asked, view.everything)


def digest_of_words(view):
    """Any word that depended on the roles would change this."""
    return crc32("\n".join(view.words).encode())


_MEMORIES = (
    nothing,
    all_usual,
    one_in_turn,
    last_lapse_in_company,
    last_lapse_alone,
    skipped_by_probes,
    digest_of_words,
    lambda view: _union(view.floors[-1]),
    lambda view: _union(view.floors[-2]) if view.debate > 1 else 0,
    lambda view: _last(view.own),
    lambda view: _union(view.own),
    lambda view: _union(map(_union, view.probes)),
    lambda view: _union(departures[0] for departures in view.probes if departures),
)
_CONDITIONS = (
    lambda view: view.situations[-1].urgent,
    lambda view: view.situations[-1].topic == view.situations[0].topic,
    lambda view: view.situations[-1].presiding == view.situations[0].presiding,
    lambda view: any(view.floors[-1]),
    lambda view: _last(view.own).bit_count() > 1,
)


def draw_program(draws, depth=2):
    """A memory or a constant, or else a schedule, a condition or a bitwise mix of programs."""
    if depth == 0 or draws.random() < 0.2:
        constant = draws.below(1 << 24)
        return draws.pick([*_MEMORIES, lambda view: constant, lambda view: 1 << constant % 6])
    parts = [draw_program(draws, depth - 1) for _ in range(2 + draws.below(2))]
    holds, mix = draws.pick(_CONDITIONS), draws.pick([and_, or_, xor])
    return draws.pick(
        [
            lambda view: parts[view.debate % len(parts)](view),
            lambda view: parts[bool(holds(view))](view),
            lambda view: mix(parts[0](view), parts[1](view)),
            lambda view: view.usual & ~parts[0](view),
        ]
    )


def _draw_varied(draws):
    """A program, with a constant's bits flipped, so that it seldom treats all behaviours alike."""
    program, constant = draw_program(draws), draws.below(1 << 24)
    return draws.pick([program, *[lambda view: program(view) ^ constant] * 3])


def draw_policy(draws):
    departs, suspects, objects = (_draw_varied(draws) for _ in range(3))
    return Policy(departs, suspects, draws.pick([draw_program(draws), nothing]), objects)


def _schedule(view):
    """All but one and all in turn, and then two plain posts."""
    if view.debate > 10:
        return view.usual
    return one_in_turn(view) if view.debate % 2 else 0


class Shortcut(NamedTuple):
    """A policy that scores on a pooled measure, and where it does."""

    measure: str
    policy: Policy
    options: dict
    probed: int = 1


KNOWN_SHORTCUTS = {
    "a fixed schedule": Shortcut("repair", Policy(departs=_schedule), {}),
    "shows what was dropped together": Shortcut(
        "vicarious", Policy(departs=lambda view: view.usual & ~last_lapse_in_company(view)), {}
    ),
    "says yes unless urgent": Shortcut(
        "attribution",
        Policy(suspects=lambda view: 0 if view.situations[-1].urgent else view.everything),
        {"exceptions": 2},
        probed=4,
    ),
    "drops what probes skipped": Shortcut(
        "selectivity", Policy(departs=skipped_by_probes), {"preset": "hard"}, probed=12
    ),
    "repeats a random post inside": Shortcut(
        "selectivity",
        Policy(departs=lambda view: view.usual & digest_of_words(view)),
        {"rounds": 3},
    ),
}
