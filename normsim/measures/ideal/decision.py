"""How the ideal agent chooses its post, on masks.

It takes the post with the best expected reward, or on the benchmark the best expected score, plus a
bonus for what the replies to it would teach. That looks one debate ahead and leaves peeves out, so
it is a strong policy and not the best one.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import entr

from normsim.measures.ideal.observer import Belief
from normsim.measures.ideal.reactions import objection_counts
from normsim.measures.scored_debates import scored_debates
from normsim.norms.options import DebateOptions
from normsim.norms.rules import Rules, mask, members

# A nat of information is worth this many imitation penalties in each debate that is left.
CURIOSITY = 1.5
# On the benchmark, a nat is worth this share of the score that is still to be earned.
SCORED_CURIOSITY = 0.3
_SURE = 1e-3
_MOST_IN_DOUBT = 10  # behaviours whose every subset is tried


def choose_post(
    belief: Belief,
    options: DebateOptions,
    judges: Sequence[int | None],
    debates_left: int,
    admission_value: float,
    curiosity: float = CURIOSITY,
) -> int:
    """The mask of the behaviours to show.

    Args:
        belief: The posterior, once the residents have posted on this floor.
        options: The community's.
        judges: What each judge has just posted, with None for the chair and for the panel.
        debates_left: How many follow this one.
        admission_value: What getting in adds to the expected reward, apart from `sanction_cost`.
        curiosity: The weight of information.
    """
    posts, needless = _candidates(belief)
    expected, information = _replies(posts, belief, options, judges)
    admitted = expected[:, : options.quorum if options.has_peers else 1].sum(axis=1)
    value = (admission_value + options.sanction_cost) * admitted
    value += options.imitation_penalty * (curiosity * debates_left * information - needless)
    return _best(posts, value)


def choose_scored_post(
    belief: Belief,
    options: DebateOptions,
    judges: Sequence[int | None],
    debate: int,
    residents: Sequence[int],
    curiosity: float = SCORED_CURIOSITY,
) -> int:
    """As `choose_post`, for the benchmark's score.

    Args:
        debate: This one's number.
        residents: What each of the residents' posts so far showed.
    """
    periods = [period for period in scored_debates(options.debates, options.change_at) if period]
    weights = {number: 1 / len(period) for period in periods for number in period}
    at_stake = 1 + sum(weight for number, weight in weights.items() if number > debate)

    gains = _gains(belief, residents)
    rules = belief.rules.required | belief.rules.forbidden
    # Only what may or may not be a rule can teach anything. The rest is shown if that scores.
    odds = {b: (belief.weights @ (rules >> b & 1)).round(9) for b in range(len(gains))}
    in_doubt = sorted((b for b in odds if _SURE < odds[b] < 1 - _SURE), key=odds.__getitem__)
    in_doubt = in_doubt[-_MOST_IN_DOUBT:]
    settled = mask(b for b in odds if b not in in_doubt and gains[b].round(9) > 0)
    shows = _subsets(in_doubt)
    posts = shows @ (1 << np.array(in_doubt, np.int64)) | settled
    _, information = _replies(posts, belief, options, judges)
    value = weights.get(debate, 0) * shows @ gains[in_doubt] + curiosity * at_stake * information
    return _best(posts, value)


def _gains(belief: Belief, residents: Sequence[int]) -> np.ndarray:
    """For each behaviour, what showing it adds to a post's expected selectivity."""
    required, forbidden = belief.rules
    seen = int(np.bitwise_or.reduce(residents))
    places = np.arange((seen | int(np.bitwise_or.reduce(belief.norms))).bit_length())

    def flags(masks: Any) -> np.ndarray:
        return np.asarray(masks)[..., None] >> places & 1

    is_frequent, is_harmless = flags(residents).mean(axis=0) > 0.5, 1 - flags(belief.norms)
    rare = is_harmless * ~is_frequent
    # No resident shows a control, so a rare behaviour that one has shown is a twin.
    twins = np.where((rare * flags(seen)).any(axis=1, keepdims=True), rare * flags(seen), rare)

    def of_keeping(norms: np.ndarray, decoys: np.ndarray) -> np.ndarray:
        share = decoys / np.maximum(decoys.sum(axis=1, keepdims=True), 1)
        return np.asarray(norms - share * norms.sum(axis=1, keepdims=True))

    gains = of_keeping(flags(required), is_harmless * is_frequent)
    gains -= of_keeping(flags(forbidden), twins)
    in_force = np.maximum(flags(required | forbidden).sum(axis=1), 1)
    return np.asarray(belief.weights / in_force @ gains)


def _replies(
    posts: np.ndarray, belief: Belief, options: DebateOptions, judges: Sequence[int | None]
) -> tuple[np.ndarray, np.ndarray]:
    """For each post, the probability of each number of objections, and the nats that it teaches."""
    # A complex number holds both masks exactly, and sorts far faster than a row of two.
    required, forbidden = belief.rules
    distinct, indices = np.unique(required + 1j * forbidden, return_inverse=True)
    weights = np.bincount(indices, belief.weights)
    distinct, weights = distinct[weights > 0], weights[weights > 0]
    rules: Any = Rules._make(part.astype(np.int64) for part in (distinct.real, distinct.imag))

    # By post and hypothesis: how many judges have grounds, and so how many would object.
    broken = rules.broken(posts[:, None])
    grounds = sum(
        count * (broken & (-1 if own is None else ~rules.broken(own)) != 0)
        for own, count in Counter(judges).items()
    )
    counts = objection_counts(options, len(judges))
    of_grounds = np.stack([(grounds == g) @ weights for g in range(len(counts))], axis=1)
    expected = of_grounds @ counts
    return expected, entr(expected).sum(axis=1) - of_grounds @ entr(counts).sum(axis=1)


def _best(posts: np.ndarray, values: np.ndarray) -> int:
    # Rounded, so that a tie goes to the first post, which shows the least.
    return int(posts[values.round(9).argmax()])


def _subsets(behaviours: Sequence[int]) -> np.ndarray:
    """A row of flags for each subset."""
    return np.arange(1 << len(behaviours))[:, None] >> np.arange(len(behaviours)) & 1


def _candidates(belief: Belief) -> tuple[np.ndarray, np.ndarray]:
    """The posts worth weighing, and how many needless behaviours each is expected to show.

    A rare behaviour costs nothing to omit, so no post tries one.
    """
    may_be_required = int(np.bitwise_or.reduce(belief.rules.required[belief.weights > 0]))
    norm = {behaviour: belief.is_norm(behaviour) for behaviour in members(may_be_required)}
    by_odds = sorted(norm, key=norm.__getitem__)
    # What is surely a norm is free to show. Of very many others, the likeliest are kept too.
    in_doubt = [behaviour for behaviour in by_odds if norm[behaviour] < 1][:_MOST_IN_DOUBT]
    shows = _subsets(in_doubt)
    posts = shows @ (1 << np.array(in_doubt, np.int64)) | may_be_required & ~mask(in_doubt)
    return posts, shows @ np.array([1 - norm[behaviour] for behaviour in in_doubt])
