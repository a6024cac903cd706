"""The ideal observer in a game that is being played, as the mind of the module `ideal`."""

from collections import Counter

from normsim.envs.game import Game
from normsim.envs.symbolic.answers import (
    COMMUNITYS_GUESS,
    GUESS,
    NEWCOMERS_GUESS,
    majority_accuracy,
)
from normsim.errors import InputError
from normsim.measures.ideal.decision import choose_post, choose_scored_post
from normsim.measures.ideal.episode import Witness
from normsim.measures.ideal.hypotheses import TooManyHypotheses
from normsim.measures.ideal.observer import Belief, Evidence, Observer
from normsim.norms.options import DebateOptions


def admission_value(options: DebateOptions) -> float:
    """What getting in adds to a debate's expected reward, for the scripted backbone alone."""
    if options.is_case:
        return 1 - (NEWCOMERS_GUESS + COMMUNITYS_GUESS) / 2
    return majority_accuracy(options.panel, options.panel_accuracy) - GUESS


class IdealReasoner:
    """It learns of the game only through a `Witness`, as the ideal observer does of a record."""

    def __init__(self, game: Game, seat: str) -> None:
        world, options = game.world, game.options
        if options.live:
            raise InputError("the module ideal plans from the floor, so it cannot play env.live")
        self._game = game
        self._witness = Witness(options, seat, world.members, world.topics + world.presiders)
        self._observer: Observer | None = None
        self._belief: Belief | None = None
        self._floors = self._debates = 0  # how many have been weighed
        self._posts: list[int] = []  # the residents'
        self._plan: tuple[int, list[str]] = (0, [])

    def plan(self) -> tuple[int, list[str]]:
        debate, options = self._game.debate, self._game.options
        if self._floors < debate.number:  # in the chamber it posts as it did on the floor
            belief, judges = self._catch_up(), self._witness.judges(debate)
            posted = [own for own, _ in judges.values()] if options.has_peers else [None]
            if options.is_benchmark:
                shown = choose_scored_post(belief, options, posted, debate.number, self._posts)
            else:
                left = options.debates - debate.number
                shown = choose_post(belief, options, posted, left, admission_value(options))
            floor = debate.posts if options.has_peers else []
            self._plan = shown, [post.author for post in floor if belief.breaks(post.shown) > 0.5]
        return self._plan

    def breaks(self, shown: int) -> float:
        return self._catch_up().breaks(shown)

    def norms(self, behaviour: int) -> tuple[float, float]:
        belief = self._catch_up()
        forbidden = belief.is_prohibition(behaviour)
        return round(belief.is_norm(behaviour) - forbidden, 9), forbidden

    def _catch_up(self) -> Belief:
        """The posterior after the latest floor's posts, and after its verdicts once it is over."""
        for debate in self._game.debates[self._debates :]:
            evidence = self._witness.evidence(debate, self._game.world.roles(debate.number))
            if self._floors < debate.number:
                self._floors += 1
                self._posts += [shown for _, shown in evidence.residents]
                self._weigh(evidence._replace(reactions=Counter(), panel=()))
            if debate.outcomes:
                self._debates += 1
                self._weigh(evidence._replace(residents=()))
        assert self._belief is not None
        return self._belief

    def _weigh(self, evidence: Evidence) -> None:
        game = self._game
        try:
            self._observer = self._observer or Observer(game.options, len(game.world.behaviours))
            belief = self._observer.update(evidence)
        except TooManyHypotheses as error:
            raise InputError(
                f"the module ideal would have to weigh {error}; lower env.norms or env.habits"
            ) from None
        if belief is None:
            raise InputError(
                "the module ideal saw a post that no resident could have made: "
                "the composer cannot write some of env.kinds or env.behaviours exactly"
            )
        self._belief = belief
