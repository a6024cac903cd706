"""The beam search for the sets of rules that explain the verdicts.

A rule is a candidate with a scope. A hypothesis is a set of rules, with at most one for each
candidate, and it holds a post guilty if the post breaks any of them. Scores are log-probabilities.
"""

from collections.abc import Sequence

import numpy as np

from normsim.agents.mining.candidates import (
    DOUBT,
    Candidate,
    Flags,
    Floats,
    Posterior,
    denoised,
    violations,
)
from normsim.agents.mining.reasons import Reason
from normsim.agents.mining.scopes import UNANNOUNCED, Scope, possible_scopes
from normsim.agents.mining.verdicts import Verdicts
from normsim.agents.minutes import SeenPost
from normsim.questions import Situation

MAX_CANDIDATES = 64
MAX_RULES = 96  # that a search combines
MAX_SIZE = 16  # of a hypothesis
BEAM = 40
KEPT = 500
HOPELESS = 6  # a rule or a hypothesis that scores this far behind is not followed up
REREADINGS = 3


def weigh(candidates: Sequence[Candidate], posts: Sequence[SeenPost]) -> Posterior:
    """The posterior over sets of candidates, each taken to hold in every debate.

    Args:
        candidates: What `mine` found.
        posts: The posts that they were mined from.
    """
    search = Search(candidates, [UNANNOUNCED] * len(posts))
    search.explain(Verdicts(posts))
    return search.in_force(UNANNOUNCED)


def prior_guilt(candidates: Sequence[Candidate], posts: int) -> Floats:
    """The probability that each post is innocent or guilty, in the form that `Verdicts` reads."""
    priors = np.array([candidate.prior for candidate in candidates])
    innocent = 0.99 * np.exp(np.log1p(-priors) @ violations(candidates, posts))
    return np.stack([innocent, 1 - innocent])[:, None]


class Search:
    """Finds the likely hypotheses about some posts.

    Args:
        candidates: What rules may be about.
        situations: That of each post's debate.
        reasons: What the sanctions said. Each counts as one more guilty post, which breaks just
            the rules that it points to.

    Attributes:
        log_likelihood: What the last search went by, as `Verdicts.read` gives it.
    """

    _members: Flags  # by hypothesis and rule
    _priors: Floats  # by hypothesis
    _scores: Floats  # by hypothesis and noise level

    def __init__(
        self,
        candidates: Sequence[Candidate],
        situations: Sequence[Situation],
        reasons: Sequence[Reason] = (),
    ) -> None:
        self._all, self._posts = candidates, len(situations)
        scopes = possible_scopes(situations)
        self._scopes = list(scopes)
        priors = np.array([candidate.prior for candidate in candidates])
        self._log_odds = np.add.outer(np.log(priors / (1 - priors)), np.log([*scopes.values()]))
        cited = [[c.feature in reason.features for reason in reasons] for c in candidates]
        self._violations = np.zeros((len(candidates), self._posts + len(reasons)), dtype=bool)
        if candidates:
            self._violations[:] = np.hstack([violations(candidates, self._posts), cited])
        self._within = np.array(
            [
                [*map(scope.holds, situations), *(r.allows(scope) for r in reasons)]
                for scope in scopes
            ]
        ).astype(bool)
        self._reasons = np.array([reason.nats for reason in reasons])

    def explain(self, verdicts: Verdicts) -> None:
        """Search, and then read the replies and weigh the hypotheses in each other's light."""
        self.run(verdicts.read(prior_guilt(self._all, self._posts)))
        guilty = _any(self._members, self._breaks)
        for _ in range(REREADINGS):
            weights = _normalised(self._scores).T
            posterior = np.stack([weights @ ~guilty, weights @ guilty])[..., : self._posts]
            self._use(verdicts.read((posterior + 1e-9) / np.exp(self.log_likelihood)))
            self._scores = self._priors[:, None] + self._base + guilty @ self._gains.T

    def run(self, log_likelihood: Floats) -> float:
        """Search, and return the log-probability of the verdicts under any hypothesis."""
        self._use(log_likelihood)
        self._shortlist()
        self._grow()
        no_rule = -np.logaddexp(0, self._log_odds).sum()
        return float(np.logaddexp.reduce(self._scores.ravel()) - np.log(len(self._base)) + no_rule)

    def misfit(self, posts: Flags) -> float:
        """How much higher any hypothesis could score on some posts than the best one found does."""
        guilty = _any(self._members[:1], self._breaks)[0]
        losses = np.maximum(self._gains[-1], 0) - guilty * self._gains[-1]
        return float(losses[: self._posts] @ posts)

    def in_force(self, situation: Situation) -> Posterior:
        """The posterior over which candidates are rules in one situation."""
        holds = np.array([scope.holds(situation) for scope in self._scopes])[self._scope]
        about = np.equal.outer(self._candidate, self._chosen) & holds[:, None]
        weights = _normalised(self._scores).sum(axis=1)
        return Posterior([self._all[i] for i in self._chosen], _any(self._members, about), weights)

    def rules(self) -> list[tuple[Candidate, Scope, float]]:
        """Each candidate with its likeliest scope, and the probability that it has any."""
        by_rule = _normalised(self._scores).sum(axis=1) @ self._members
        totals = denoised(np.bincount(self._candidate, by_rule).astype(float)).tolist()
        likeliest = {self._candidate[r]: self._scope[r] for r in _top(by_rule, len(by_rule))[::-1]}
        return [(self._all[i], self._scopes[scope], totals[i]) for i, scope in likeliest.items()]

    def _use(self, log_likelihood: Floats) -> None:
        """By noise level, the score if all posts are innocent, and what each one's guilt adds."""
        self.log_likelihood = log_likelihood
        innocent, guilty = log_likelihood
        self._base = innocent.sum(axis=1) - self._reasons.sum()
        self._gains = np.hstack([guilty - innocent, np.tile(self._reasons, (len(innocent), 1))])

    def _shortlist(self) -> None:
        """Choose the candidates, and then the rules, that look best on their own."""
        # The noisiest level is the kindest to a rule that some verdicts go against.
        promise = self._log_odds + self._violations @ (self._within * self._gains[-1]).T
        # A custom is kept even when refuted, so that it can be advised against.
        customary = [np.log(c.prior) + HOPELESS if c.prior > DOUBT else -np.inf for c in self._all]
        self._chosen = _top(
            np.maximum(promise.max(axis=1), customary), MAX_CANDIDATES, 1 - HOPELESS
        )
        promise = promise[self._chosen]
        # Each candidate's best scope goes first, so that no other's variants crowd it out.
        behind = promise - promise.max(axis=1, keepdims=True)
        rank = np.where(behind > -HOPELESS, np.minimum(promise, 0) + behind, -np.inf).ravel()
        rows, self._scope = np.divmod(_top(rank, MAX_RULES, -2 * HOPELESS), len(self._scopes))
        self._candidate = self._chosen[rows]
        self._breaks = self._violations[self._candidate] & self._within[self._scope]

    def _grow(self) -> None:
        """Grow the best hypotheses one rule at a time, and keep the best of every size."""
        log_odds = self._log_odds[self._candidate, self._scope]
        rivals = np.equal.outer(self._candidate, self._candidate)
        # A hypothesis is known by the sum of its rules' keys, in whatever order it took them.
        keys = np.random.default_rng(0).integers(1 << 58, size=len(log_odds))
        members, scores = [np.zeros((1, len(log_odds)), dtype=bool)], [self._base[None]]
        for _ in range(MAX_SIZE):
            beam = members[-1][:BEAM]
            parents, added = np.nonzero(~_any(beam, rivals))
            if not len(parents):
                break
            distinct = np.unique((beam @ keys)[parents] + keys[added], return_index=True)[1]
            parents, added = parents[distinct], added[distinct]
            gains = (~_any(beam, self._breaks)[:, None] * self._gains) @ self._breaks.T.astype(
                float
            )
            grown = scores[-1][parents] + gains[parents, :, added] + log_odds[added, None]
            kept = _top(np.logaddexp.reduce(grown, axis=1), KEPT)
            members.append(beam[parents[kept]] | np.eye(len(log_odds), dtype=bool)[added[kept]])
            scores.append(grown[kept])
            if grown.max() < max(level.max() for level in scores) - HOPELESS / 2:
                break
        kept = _top(np.logaddexp.reduce(np.concatenate(scores), axis=1), KEPT)
        self._members, self._scores = np.concatenate(members)[kept], np.concatenate(scores)[kept]
        self._priors = self._members @ log_odds


def _top(scores: Floats, count: int, floor: float = -np.inf) -> np.ndarray:
    """The places of the highest scores above a floor, the highest first."""
    scores = denoised(scores)
    places = np.argsort(-scores, kind="stable")[:count]
    return places[scores[places] > floor]


def _any(members: Flags, by_rule: Flags) -> Flags:
    """By hypothesis and column, whether any of the hypothesis's rules has the column set."""
    return members.astype(np.float32) @ by_rule.astype(np.float32) > 0


def _normalised(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max())
    return np.asarray(weights / weights.sum())
