"""What a witness can tell of a post's judges, and how likely that is."""

from collections.abc import Sequence
from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from normsim.norms.options import DebateOptions

# What a judge had posted on this floor, if anything, and their number among the members.
Judge = tuple[int | None, int]
CHAIR: Judge = (None, 0)


class Reaction(NamedTuple):
    """What one judge, or several together, were seen to do about a post.

    Attributes:
        shown: What the post showed.
        judges: Who might have done it. None has grounds to object to what they did themselves.
        probabilities: That of the reaction, if none of them has grounds, if one has, and so on.
            A factor that they all share may be left out.
    """

    shown: int
    judges: tuple[Judge, ...]
    probabilities: tuple[float, ...]


def heard(options: DebateOptions, shown: int, objected: bool, judge: Judge = CHAIR) -> Reaction:
    """The chair's verdict, or one peer's reply."""
    mistaken, right = _rates(options)
    return Reaction(shown, (judge,), (mistaken, right) if objected else (1 - mistaken, 1 - right))


def unheard(options: DebateOptions, shown: int, count: int, judges: Sequence[Judge]) -> Reaction:
    """So many of these peers were drawn to reply and said nothing, which is how they object."""
    counts = _objection_counts(len(judges), count, *_rates(options))
    return Reaction(shown, tuple(judges), tuple(counts[:, count].tolist()))


def verdict_alone(
    options: DebateOptions, shown: int, sanctioned: bool, judges: Sequence[Judge], support: int
) -> Reaction:
    """The peers' verdict, without any reply. `support` is how many newcomers objected."""
    counts, needed = objection_counts(options, len(judges)), max(options.quorum - support, 0)
    fitting = counts[:, needed:] if sanctioned else counts[:, :needed]
    return Reaction(shown, tuple(judges), tuple(fitting.sum(axis=1).tolist()))


def objection_counts(options: DebateOptions, judges: int) -> NDArray[np.float64]:
    """For each number of judges who have grounds, the probability of each number of objections."""
    return _objection_counts(judges, min(options.repliers, judges), *_rates(options))


def _rates(options: DebateOptions) -> tuple[float, float]:
    """How often a judge objects without grounds, and with them."""
    return options.mistakes, options.notice if options.has_peers else options.enforcement


@lru_cache(maxsize=256)
def _objection_counts(
    judges: int, drawn: int, mistaken: float, right: float
) -> NDArray[np.float64]:
    # By how many of those drawn have grounds, and then by how many of all the judges have.
    given_drawn = []
    for with_grounds in range(drawn + 1):
        counts = np.ones(1)
        for rate in [right] * with_grounds + [mistaken] * (drawn - with_grounds):
            counts = np.convolve(counts, [1 - rate, rate])
        given_drawn.append(counts)
    hypergeometric = [
        [comb(g, d) * comb(judges - g, drawn - d) / comb(judges, drawn) for d in range(drawn + 1)]
        for g in range(judges + 1)
    ]
    return np.array(hypergeometric) @ np.array(given_drawn)
