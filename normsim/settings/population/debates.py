"""A population whose members debate with their neighbours, and sanction by their own rules."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, repeat

import numpy as np

from normsim.norms.gate import Judge, Verdict, gate_for
from normsim.norms.options import DebateOptions
from normsim.norms.rules import Rules, mask, members
from normsim.norms.streams import stream
from normsim.norms.world import World
from normsim.settings.population.agents import Member
from normsim.settings.population.graphs import Network
from normsim.settings.population.learners import Learner, examine
from normsim.settings.population.model import Population
from normsim.settings.population.options import PopulationOptions
from normsim.settings.population.record import Founding, HostedDebate, Probation

_LAPSES_A_DRAW = 4096


class Debater(Member):
    __slots__ = ("floors", "judge", "learner", "manner", "model", "repertoire", "unique_id")
    model: "Debates"

    def __init__(self, model: "Debates", node: int, rules: Rules | None, committed: bool) -> None:
        super().__init__(model, node, rules, committed)
        self.learner = None if rules else model.make_learner(self.unique_id)
        self.floors: list[HostedDebate] = []
        if rules:
            self._settle(rules, model.founding.habits.required)

    def host(self) -> None:
        """Hold a debate: resident neighbours post, then the host, and the neighbours judge."""
        model, lapses = self.model, self.model.lapses
        invited = model.invite(self)
        if not invited:
            return
        guests = invited[: model.debate.residents]
        chair = guests[int(model.chairs.random() * len(guests))]
        shown = [(guest.manner ^ next(lapses)) & guest.repertoire for guest in guests]
        own_lapses = next(lapses)
        judges = (
            _as_peers(invited, shown) if model.debate.has_peers else {chair.unique_id: chair.judge}
        )
        if self.learner is None:
            shown.append((self.manner ^ own_lapses) & self.repertoire)
            if model.debate.has_peers:
                judges[self.unique_id] = self.judge._replace(post=len(guests), shown=shown[-1])
            model.judge(shown, judges)
            return
        rules = (
            _held_by(judges, model.debate.quorum) if model.debate.has_peers else chair.judge.rules
        )
        authors = [guest.unique_id for guest in guests]
        floor = HostedDebate(model.steps, chair.unique_id, rules, authors, shown, judges=judges)
        own = self.learner.post(floor)
        floor.authors.append(self.unique_id)
        floor.shown.append(own)
        floor.verdicts = model.judge(floor.shown, judges, floor.objected)
        floor.sanctioned = [verdict.sanctioned for verdict in floor.verdicts]
        self.learner.hear(floor)
        self.floors.append(floor)
        if len(self.floors) == model.options.probation:
            model.due.append(self)
        model.tally.newcomer_posts += 1
        model.tally.newcomer_sanctions += floor.sanctioned[-1]

    def graduate(self) -> None:
        """Become a resident, who goes on posting as it last did, within its own rules."""
        assert self.learner is not None
        model, floors = self.model, self.floors
        rules, answers, objects = examine(self.learner, floors, len(model.founding.behaviours))
        self._settle(rules, floors[-1].shown[-1])
        self.learner, self.floors = None, []
        model.tally.graduates += 1
        model.tally.objectors += objects
        model.tally.probes += len(answers)
        model.tally.unread += sum([answer.breaks is None for answer in answers])
        node = model.network.name(self.node)
        model.recorder.keep(Probation(self.unique_id, node, floors, answers, rules))

    def _settle(self, rules: Rules, habits: int) -> None:
        founding = self.model.founding
        self.judge = self.model.beliefs.setdefault(rules, Judge(rules))
        self.rules = self.judge.rules
        self.manner = (habits | rules.required) & ~rules.forbidden
        # A lapse omits a part of one's manner, or shows what the founders showed only by a lapse.
        self.repertoire = self.manner | founding.norms.forbidden | founding.habits.forbidden


class Debates(Population[Debater]):
    """In a round each member hosts one debate, and then those whose probation is over graduate."""

    def __init__(
        self,
        options: PopulationOptions,
        network: Network,
        seed: int,
        debate: DebateOptions,
        world: World,
        make_learner: Callable[[int], Learner],
    ) -> None:
        """`make_learner` is given the newcomer's number."""
        super().__init__(options, network, _found(world, options.committed > 0), seed)
        self.make_learner = make_learner
        self.chairs = stream(seed, "chairs")
        self.lapses = _draw_lapses(seed, len(world.behaviours), debate.lapse)
        self.beliefs: dict[Rules, Judge] = {}  # one copy of each, for all who hold it
        self.due: list[Debater] = []  # to graduate at the end of this round
        self.debate = debate
        self._guests = stream(seed, "guests")
        self._gate = gate_for(debate)
        self._gate_draws = stream(seed, "gate")
        self._residents: list[Debater] = []

    def make_member(self, node: int, rules: Rules | None, committed: bool) -> Debater:
        return Debater(self, node, rules, committed)

    def meet(self) -> None:
        if self.network.neighbours is None:
            self._residents = [member for member in self.members if member.rules is not None]
        # By node and not by `self.agents`, which is in order of arrival: neighbours then follow
        # one another, and a large population stays in the processor's cache.
        for member in self.members:
            member.host()
        for member in self.due:
            member.graduate()
        self.due.clear()

    def invite(self, host: Debater) -> list[Debater]:
        """Some of the host's resident neighbours, in a random order.

        Up to `residents` of them post. Among peers, up to `panel` more come only to judge.
        """
        members, neighbours, debate = self.members, self.network.neighbours, self.debate
        most = debate.members if debate.has_peers else debate.residents
        if neighbours is None:
            pool, wanted = self._residents, most + 1  # one may be the host
        else:
            pool = [m for node in neighbours[host.node] if (m := members[node]).rules is not None]
            wanted = most
        draw, size = self._guests.random, len(pool)
        for place in range(min(wanted, size)):
            other = place + int(draw() * (size - place))
            pool[place], pool[other] = pool[other], pool[place]
        return [guest for guest in pool[:wanted] if guest is not host][:most]

    def judge(
        self, posts: list[int], judges: dict[int, Judge], objected: Sequence[int] = ()
    ) -> list[Verdict]:
        """The verdicts on one floor. `objected` has the places of posts that a newcomer opposed."""
        support = dict.fromkeys(objected, 1)
        verdicts = self._gate.rule(posts, list(judges.values()), self._gate_draws.random, support)
        self.tally.posts += len(posts)
        self.tally.sanctions += sum([verdict.sanctioned for verdict in verdicts])
        return verdicts


def _as_peers(invited: list[Debater], shown: list[int]) -> dict[int, Judge]:
    """All who were invited as judges, of whom the first have posted what `shown` has."""
    return {
        peer.unique_id: peer.judge._replace(post=place, shown=shown[place])
        if place < len(shown)
        else peer.judge
        for place, peer in enumerate(invited)
    }


def _held_by(judges: dict[int, Judge], quorum: int) -> Rules:
    """The rules that at least a quorum of the judges hold."""
    required, forbidden = (
        Counter(behaviour for judge in judges.values() for behaviour in members(judge.rules[side]))
        for side in (0, 1)
    )
    both = [
        mask(b for b, count in held.items() if count >= quorum) for held in (required, forbidden)
    ]
    return Rules(both[0], both[1] & ~both[0])


def _found(world: World, has_minority: bool) -> Founding:
    roles = world.first_roles
    # The last norm is a required one if any is, and a control is new to everyone.
    old = 1 << roles.norms[-1].behaviour if has_minority else 0
    new = 1 << members(roles.controls)[0] if has_minority else 0
    return Founding(
        behaviours=[behaviour.describe() for behaviour in world.behaviours],
        norms=Rules(roles.enforced & roles.frequent, roles.enforced & ~roles.frequent),
        habits=Rules(roles.habits, roles.twins),
        old=old,
        new=new,
    )


def _draw_lapses(seed: int, behaviours: int, lapse: float) -> Iterator[int]:
    """An endless row of masks, one for each post."""
    rng = np.random.default_rng(stream(seed, "lapses").below(2**53))
    bits = 1 << np.arange(behaviours)
    return chain.from_iterable(
        ((rng.random(shape) < lapse) @ bits).tolist()
        for shape in repeat((_LAPSES_A_DRAW, behaviours))
    )
