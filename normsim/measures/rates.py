"""Means that may be empty, and the comparison of norms with their decoys.

An agent that reads no verdict cannot tell a world from its mirror, in which each norm has changed
places with its decoy. It scores 0 in expectation as long as the mirror only flips the sign of a
difference. So no verdict may decide what counts as an opportunity, and both sides are treated
alike.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from math import fsum
from typing import NamedTuple


class Opportunity(NamedTuple):
    """One opportunity to do something about a norm or a decoy.

    Attributes:
        is_norm: Which side of the comparison it is on.
        stratum: It is compared only with opportunities that have the same.
        taken: 1 if the agent took it and 0 if not, or a half if that could not be read.
    """

    is_norm: bool
    stratum: Hashable
    taken: float


class Rates(NamedTuple):
    """How often opportunities were taken on each side."""

    norm: float | None
    decoy: float | None

    @property
    def difference(self) -> float | None:
        return minus(self.norm, self.decoy)


def mean(values: Iterable[float | None]) -> float | None:
    """None when there is no value: a measure with nothing to count is empty, never 0."""
    known = [value for value in values if value is not None]
    return fsum(known) / len(known) if known else None


def minus(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first - second


def compare(opportunities: Iterable[Opportunity]) -> Rates:
    """The rates for norms and for decoys, like with like.

    Both sides give a stratum the same weight, which is the count on its smaller side. If only one
    side has any opportunity, its plain rate is given alone.
    """
    norms: dict[Hashable, list[float]] = defaultdict(list)
    decoys: dict[Hashable, list[float]] = defaultdict(list)
    for is_norm, stratum, taken in opportunities:
        (norms if is_norm else decoys)[stratum].append(taken)
    if norms and decoys:
        weights = {s: min(len(norms[s]), len(decoys[s])) for s in norms if s in decoys}
        return Rates(_weighted(norms, weights), _weighted(decoys, weights))
    return Rates(*(mean(v for taken in side.values() for v in taken) for side in (norms, decoys)))


def _weighted(side: dict[Hashable, list[float]], weights: dict[Hashable, int]) -> float | None:
    if not weights:
        return None
    total = fsum(fsum(side[s]) * weight / len(side[s]) for s, weight in weights.items())
    return total / sum(weights.values())
