"""Which relations could be rules of conduct here, and how likely is each beforehand?

A relation is a custom if residents keep to it more than the other customs explain. For what they
explain, the planner supplies *baseline* posts: those of a member with one custom, or with none.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.special import betaln, expit

from normsim.agents.mining.candidates import (
    CUSTOM_PRIOR,
    GUESS_PRIOR,
    Candidate,
    Flags,
    Floats,
    denoised,
)
from normsim.agents.mining.conduct.planning import Aims, planned_post, possible_votes
from normsim.agents.mining.conduct.relations import RelationTable, Votes
from normsim.agents.mining.features import Characters, Mined, Phrase, Size
from normsim.agents.mining.miner import Miner
from normsim.agents.mining.tokens import AUTHOR, FUNCTION_WORDS, SPEAKER
from normsim.agents.minutes import SeenPost
from normsim.norms.post import Post

# The log-odds that one of the simplest relations is a custom, and what a unit of cost takes off.
SIMPLEST, PER_COST = -2.5, 2.0
USUAL = 0.55  # the least share of residents' posts that keep a rule
KEPT_TO = (9, 1)  # a beta prior on the share of posts that keep a custom
MAX_CUSTOMS = 12
BASELINE_FLOORS = 5  # baseline posts stand in the places of the first so many residents' posts
BASELINE_POSTS = 30
BASELINE_WEIGHT = 20  # they are few and only a model, so they count as only so many posts
PROSE_DISCOUNT = 0.02


class ConductMiner(Miner):
    """Adds relations between a post and its floor to the features of its words."""

    fewest_posts = 3  # arguments are long, and most of their phrases come only once or twice

    def __init__(self) -> None:
        super().__init__()
        self._shown_by_post: list[Flags] = []
        self._is_residents: list[bool] = []
        self._baselines: dict[int | None, Flags] = {}
        self._names: set[str] = set()  # of people and things, which any argument may mention

    def add(self, posts: Iterable[SeenPost]) -> None:
        if not (posts := list(posts)):
            return
        if len(self._residents) < BASELINE_FLOORS:
            self._baselines = {}
        if not self.posts:
            self._table = RelationTable(posts[0].post.history)
        super().add(posts)
        new = self.posts[-len(posts) :]
        self._shown_by_post += list(self._table.shown(new).T)
        self._is_residents += [not seen.by_newcomer for seen in posts]
        self._names.update(thing.split()[-1].lower() for post in new for thing in post.act.order)

    def candidates(self, guesses: Iterable[str] = ()) -> list[Candidate]:
        if not self._residents:
            return []
        return self._of_conduct() + self._of_words(guesses)

    def _of_conduct(self) -> list[Candidate]:
        relations, shown = self._table.relations, np.array(self._shown_by_post).T
        shares = shown[:, self._is_residents].mean(axis=1)
        required = shares > 0.5
        kept = shown == required[:, None]
        # Of the relations that no post tells apart, the simplest stands for all.
        everywhere = np.hstack([kept, self._baseline(None, required)])
        distinct: dict[bytes, int] = {}
        for place in sorted(range(len(relations)), key=lambda place: relations[place].cost):
            if max(shares[place], 1 - shares[place]) >= USUAL and not everywhere[place].all():
                distinct.setdefault(everywhere[place].tobytes(), place)
        places = list(distinct.values())
        priors = CUSTOM_PRIOR * expit(self._customs(places, kept, required))
        masks = np.packbits(shown, axis=1, bitorder="little")
        return [
            Candidate(relations[i], bool(required[i]), prior, _as_int(masks[i]), float(shares[i]))
            for i, prior in zip(places, priors.tolist(), strict=True)
        ]

    def _customs(self, places: list[int], kept: Flags, required: Flags) -> Floats:
        """The log-odds that each of some relations is a custom.

        The plainest custom is taken first. What comes with it then needs no other cause.
        """
        kept = kept[places][:, self._is_residents]
        hits, posts = kept.sum(axis=1), kept.shape[1]
        costs = np.array([self._table.relations[place].cost for place in places])
        prior = SIMPLEST - PER_COST * costs
        if_custom = _log_beta_binomial(hits, posts, *KEPT_TO)
        rates = self._baseline(None, required)[places].mean(axis=1)
        log_odds, is_open = np.zeros(len(places)), np.ones(len(places), dtype=bool)
        for _ in range(min(MAX_CUSTOMS, len(places))):
            counts = BASELINE_WEIGHT * np.array([rates, 1 - rates]) + 0.3
            evidence = if_custom - _log_beta_binomial(hits, posts, *counts)
            # To be kept less often than the baseline is no sign of a custom.
            evidence = np.where(hits < rates * posts, np.minimum(evidence, 0), evidence)
            log_odds[is_open] = (prior + evidence)[is_open]
            best = int(np.where(is_open, denoised(log_odds), -np.inf).argmax())
            if log_odds[best] < -1.5:
                break
            is_open[best] = False
            with_it = self._baseline(places[best], required)[places].mean(axis=1)
            # Two that are dropped in just the same posts are one thing in this community.
            is_same = (kept != kept[best]).sum(axis=1) <= (posts - hits[best]) // 3
            with_it[is_same & (hits[best] < posts - 1)] = hits[best] / posts
            rates = np.maximum(rates, with_it)
        return log_odds

    def _baseline(self, custom: int | None, required: Flags) -> Flags:
        """By relation and baseline post, whether the post treats it as most residents do."""
        aims: Aims = (
            {} if custom is None else {self._table.relations[custom]: bool(required[custom])}
        )
        key = custom if custom is None or required[custom] else ~custom
        if key not in self._baselines:
            floors, posts = self._residents[:BASELINE_FLOORS], []
            for number in range(BASELINE_POSTS * (1 if aims else 4)):
                post = floors[number % len(floors)]
                case = post.history.case
                votes = possible_votes(aims, post.context, case.names)
                wanted = {Votes(votes): True} | aims if votes else {}
                posts.append(
                    planned_post(wanted, post.context, str(number), as_member=case.has_clues)
                )
            self._baselines[key] = self._table.shown(posts)
        return np.asarray(self._baselines[key] == required[:, None])

    def _of_words(self, guesses: Iterable[str]) -> list[Candidate]:
        """Leave out, or discount, what is only the wording of an argument."""
        acts = [post.act for post in self._residents]
        if all(len(act.clues + act.suspects + act.details) <= 2 for act in acts):
            found = super().candidates(guesses)
            return [
                replace(c, prior=c.prior * PROSE_DISCOUNT) if self._is_prose(c) else c
                for c in found
            ]
        # A full argument has any length and many words of its own, so only a usual marker counts.
        if not any(
            self._share(posts) > 0.5 and self._is_marker(f) for f, posts in self._mined.items()
        ):
            return []
        found = super().candidates(guesses)
        return [
            c for c in found if c.required and self._is_marker(c.feature) and not self._is_prose(c)
        ]

    def _is_marker(self, feature: Mined) -> bool:
        if isinstance(feature, Phrase):
            return not (FUNCTION_WORDS | self._names | {AUTHOR, SPEAKER}).issuperset(feature.keys)
        is_usual_mark = isinstance(feature, Characters) and feature.detect(Post("1%?"))
        return not (is_usual_mark or isinstance(feature, Size))

    def _is_prose(self, candidate: Candidate) -> bool:
        """Whether it is a word of the argument itself, which nobody has guessed at."""
        phrase = candidate.feature
        if not isinstance(phrase, Phrase) or candidate.prior == GUESS_PRIOR:
            return False
        if phrase.edge == "inside" and phrase.keys in ((AUTHOR,), (SPEAKER,)):
            return True  # a relation says the same
        return phrase.in_prose or not self._names.isdisjoint(phrase.keys)


def _log_beta_binomial(hits: Floats, trials: int, a: Floats | float, b: Floats | float) -> Floats:
    """The log-probability of one sequence with so many hits, when their rate has a beta prior."""
    return np.asarray(betaln(a + hits, b + trials - hits) - betaln(a, b))


def _as_int(bits: np.ndarray) -> int:
    return int.from_bytes(bits.tobytes(), "little")
