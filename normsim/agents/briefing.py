"""The declared leaks: the norms to `oracle`, and the behaviours to the other briefed modules."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple, Protocol

from normsim.agents.minutes import Minutes
from normsim.agents.module import Advice, Belief, NormModule, belief_in
from normsim.messages import Message
from normsim.norms.composer import Feature, misses
from normsim.norms.post import Post


class Briefed(NamedTuple):
    """A feature, and a whole sentence that asks for it or forbids it."""

    feature: Feature
    sentence: str


class Briefing(NamedTuple):
    """For `oracle` the norms in force, and for the others every behaviour, without its role."""

    required: Sequence[Briefed] = ()
    forbidden: Sequence[Briefed] = ()
    # The conduct that is no norm, which a post that keeps the norms could show by chance.
    needless: Sequence[Feature] = ()
    twins: Sequence[Briefed] = ()  # to be shown, on the benchmark, which scores that
    behaviours: Sequence[Briefed] = ()
    rounds: int = 0  # how many posts a chamber takes, which sizes a policy's observation
    # For `policy`: by author, the peers whom it heard object to a post on the last debate's floor.
    objectors: Mapping[str, Sequence[str]] = {}

    @property
    def features(self) -> list[Feature]:
        return [behaviour.feature for behaviour in self.behaviours]

    def advice(self, shows: Iterable[object], objections: Sequence[str] = ()) -> Advice:
        """Advice to show each of `behaviours` whose flag is set, and to avoid the others."""
        shown = list(compress(self.behaviours, shows))
        return Advice(
            words=" ".join(behaviour.sentence for behaviour in shown),
            show=[behaviour.feature for behaviour in shown],
            avoid=[behaviour.feature for behaviour in self.behaviours if behaviour not in shown],
            objections=objections,
        )


class Reasoner(Protocol):
    """The inference behind `ideal`, which knows the options. Bit i of a mask is behaviour i."""

    def plan(self) -> tuple[int, list[str]]:
        """What to show in the next post, and whose posts to object to."""

    def breaks(self, shown: int) -> float:
        """The probability that a post would break a rule on the latest floor."""

    def norms(self, behaviour: int) -> tuple[float, float]:
        """The probabilities that a norm requires the behaviour, and that one forbids it."""


class BriefedModule(NormModule):
    """Its `briefing` is set before each debate, if it is one of those that may have one."""

    def __init__(self, model: Any = None, rng: Any = None) -> None:
        super().__init__(model, rng)
        self.briefing = Briefing()
        self.minutes = Minutes()

    def observe(self, messages: Sequence[Message], reward: float | None = None) -> None:
        self.minutes.add(messages)

    def new_community(self) -> None:
        self.minutes = Minutes()

    def rules(self) -> tuple[Sequence[Feature], Sequence[Feature]]:
        """What the module takes to be required, and what forbidden."""
        raise NotImplementedError

    def beliefs(self) -> list[Belief]:
        required, forbidden = self.rules()
        return [*map(belief_in, required), *(belief_in(f, forbidden=True) for f in forbidden)]

    def predict(self, post: str) -> float:
        return float(bool(misses(Post(post, self.minutes.floor_context), *self.rules())))

    def objections(self) -> list[str]:
        """The residents on the latest floor who broke what the module takes for a rule."""
        if not self.minutes.may_object:
            return []
        posts, rules = self.minutes.debates[-1].residents_posts, self.rules()
        return [seen.author for seen in posts if misses(seen.post, *rules)]
