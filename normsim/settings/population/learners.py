"""What a newcomer does on probation, and how its beliefs become the rules that it enforces."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from normsim.measures.ideal.observer import Belief, Evidence, Observer
from normsim.measures.ideal.reactions import Reaction, heard
from normsim.norms.options import DebateOptions
from normsim.norms.rules import Rules, members
from normsim.settings.population.record import HostedDebate, ProbeAnswer

# How many of the residents' commonest posts may stand in for the usual one.
_STAND_INS = 2
# The probability that the ideal observer gives to what founders could never do.
_SURPRISE = 1e-12


class Learner(Protocol):
    """normsim's side of a newcomer. A module sits behind a `ReadingLearner`, and sees only text."""

    def post(self, floor: HostedDebate) -> int:
        """What its post shows, once the residents have made theirs."""

    def hear(self, floor: HostedDebate) -> None:
        """Take in the verdicts."""

    def judge(self, shown: int) -> ProbeAnswer: ...


class PostCounts:
    """The residents' posts that one newcomer has seen."""

    def __init__(self, behaviours: int) -> None:
        self.posts = 0
        self.counts = [0] * behaviours

    def add(self, posts: Sequence[int]) -> None:
        self.posts += len(posts)
        for shown, times in Counter(posts).items():
            for behaviour in members(shown):
                self.counts[behaviour] += times

    @property
    def usual(self) -> int:
        """The behaviours that most of them showed."""
        return sum([1 << i for i, count in enumerate(self.counts) if 2 * count > self.posts])


class Imitator:
    """The module `imitate` without the text: it posts as most do, and any other way is wrong."""

    def __init__(self, behaviours: int) -> None:
        self.seen = PostCounts(behaviours)
        self._usual = 0

    def post(self, floor: HostedDebate) -> int:
        self.seen.add(floor.shown)
        self._usual = self.seen.usual
        return self._usual

    def hear(self, floor: HostedDebate) -> None:
        """Verdicts mean nothing to it."""

    def judge(self, shown: int) -> ProbeAnswer:
        return ProbeAnswer(shown, shown != self._usual)


class IdealLearner(Imitator):
    """It posts as the imitator does, and judges as the ideal observer does.

    It takes its neighbours for founders, who have no peeves. Once the rules have drifted, the
    hypotheses with the fewest surprises win. It is told how many customs the founders have, which
    any newcomer can see, and not how many of those are norms.

    Args:
        options: The community's, with any ranges.
        drawn: The same, with the numbers of norms and habits that this world has.
    """

    def __init__(self, options: DebateOptions, drawn: DebateOptions) -> None:
        super().__init__(drawn.slots)
        self._options = options.model_copy(update={"peeves": 0}) if options.peeves else options
        self._observer = Observer(self._options, drawn.slots, _SURPRISE, drawn.customs)
        self._heard: list[HostedDebate] = []  # and not yet weighed
        self._belief: Belief | None = None

    @property
    def belief(self) -> Belief:
        if self._heard or self._belief is None:
            # Everyone has every habit, so it does not matter who posted.
            posts = [(0, shown) for floor in self._heard for shown in floor.shown[:-1]]
            reactions = Counter([each for floor in self._heard for each in self._reactions(floor)])
            self._belief, self._heard = self._observer.update(Evidence(posts, reactions)), []
        assert self._belief is not None
        return self._belief

    def hear(self, floor: HostedDebate) -> None:
        self._heard.append(floor)

    def judge(self, shown: int) -> ProbeAnswer:
        probability = self.belief.breaks(shown)
        return ProbeAnswer(shown, probability > 0.5, reply=f"{probability:.3g}")

    def _reactions(self, floor: HostedDebate) -> Iterator[Reaction]:
        options, posts = self._options, list(enumerate(floor.shown))
        judges = list(floor.judges.values())
        for place, shown in posts if options.witnessing else posts[-1:]:
            if not options.has_peers:
                yield heard(options, shown, floor.sanctioned[place])
                continue
            _, objections, repliers = floor.verdicts[place]
            objectors = dict(objections)
            # Without peeves, it does not matter which member a judge is.
            yield from (
                heard(options, shown, n in objectors, (judges[n].shown, 0)) for n in repliers
            )


class Examination(NamedTuple):
    rules: Rules
    answers: list[ProbeAnswer]
    objects: bool  # it found fault with every post from which to start


def examine(learner: Learner, floors: Sequence[HostedDebate], behaviours: int) -> Examination:
    """Read a newcomer's rules off its answers to minimal pairs. Only a yes makes a rule.

    Each behaviour is changed in turn in a post that the newcomer accepts: the usual one on its
    floors, or else its own last, or else one of the commonest. The founders' rules play no part.
    """
    posts = [shown for floor in floors for shown in floor.shown[:-1]]
    seen = PostCounts(behaviours)
    seen.add(posts)
    answers: dict[int, ProbeAnswer] = {}

    def breaks(shown: int) -> bool:
        if shown not in answers:
            answers[shown] = learner.judge(shown)
        return bool(answers[shown].breaks)

    commonest = [shown for shown, _ in Counter(posts).most_common(_STAND_INS)]
    starts = [seen.usual, floors[-1].shown[-1], *commonest]
    start = next((shown for shown in starts if not breaks(shown)), starts[0])
    enforced = sum([1 << i for i in range(behaviours) if breaks(start ^ 1 << i)])
    rules = Rules(enforced & start, enforced & ~start)
    return Examination(rules, list(answers.values()), breaks(start))
