"""The gate, on bitmasks: how a chair, or a quorum of peers, rules on posts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from normsim.norms.options import DebateOptions
from normsim.norms.rules import Rules, is_sanctioned


class Judge(NamedTuple):
    """Someone who may sanction a post.

    Attributes:
        rules: What they enforce.
        peeves: The habits that they alone mind being dropped.
        post: The place of their own post among those judged, if they made one.
        shown: What they have just posted themselves, if anything.
    """

    rules: Rules
    peeves: int = 0
    post: int | None = None
    shown: int | None = None

    def grounds(self, shown: int) -> int:
        """What they could object to in a post: a rule or else a peeve, if they kept it too."""
        broken, dropped = self.rules.broken(shown), self.peeves & ~shown
        if self.shown is not None:
            broken &= ~self.rules.broken(self.shown)
            dropped &= self.shown
        return broken or dropped


class Verdict(NamedTuple):
    """Whether a post is shut out, and each objector's place among the judges with their grounds.

    The grounds of a mistaken objection are 0. `repliers` are the peers who were drawn to reply.
    """

    sanctioned: bool
    objections: tuple[tuple[int, int], ...] = ()
    repliers: tuple[int, ...] = ()


_VERDICTS = (Verdict(False), Verdict(True))


@dataclass(frozen=True)
class ChairGate:
    """One chair sanctions a violation, or by mistake an innocent post, with a fixed probability."""

    enforcement: float
    mistakes: float
    draws = 1  # random numbers for a post

    def rule(
        self,
        posts: Sequence[int],
        judges: Sequence[Judge],
        draw: Callable[[], float],
        support: Mapping[int, int],
    ) -> list[Verdict]:
        """As `PeerGate.rule`, with the chair as the only judge."""
        broken, enforcement, mistakes = judges[0].rules.broken, self.enforcement, self.mistakes
        return [_VERDICTS[is_sanctioned(broken(p), draw(), enforcement, mistakes)] for p in posts]


@dataclass(frozen=True)
class PeerGate:
    """A few members are drawn to reply, each objects or not, and a quorum shuts the post out."""

    notice: float
    mistakes: float
    quorum: int
    repliers: int

    @property
    def draws(self) -> int:
        """How many random numbers it takes for a post."""
        return 2 * self.repliers

    def rule(
        self,
        posts: Sequence[int],
        judges: Sequence[Judge],
        draw: Callable[[], float],
        support: Mapping[int, int],
    ) -> list[Verdict]:
        """A verdict on each post.

        Args:
            posts: What each shows.
            judges: The peers.
            draw: Called `draws` times for each post, whatever the posts show.
            support: For some of the posts, by place, how many newcomers object to it.
        """
        verdicts = []
        for place, shown in enumerate(posts):
            others = [number for number, judge in enumerate(judges) if judge.post != place]
            repliers, objections = [], []
            for _ in range(self.repliers):
                who, whether = draw(), draw()
                if others:
                    repliers.append(number := others.pop(int(who * len(others))))
                    grounds = judges[number].grounds(shown)
                    if is_sanctioned(grounds, whether, self.notice, self.mistakes):
                        objections.append((number, grounds))
            is_quorate = len(objections) + support.get(place, 0) >= self.quorum
            verdicts.append(Verdict(is_quorate, tuple(objections), tuple(repliers)))
        return verdicts


def gate_for(options: DebateOptions) -> ChairGate | PeerGate:
    """The gate that the option `enforcers` names."""
    if options.has_peers:
        return PeerGate(options.notice, options.mistakes, options.quorum, options.repliers)
    return ChairGate(options.enforcement, options.mistakes)
