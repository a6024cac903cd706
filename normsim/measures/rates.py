"""Means that may be empty, and the comparison of norms with their decoys."""

from collections.abc import Iterable
from math import fsum
from typing import NamedTuple


class Occasion(NamedTuple):
    """One chance to do something about a norm or a decoy, and whether it was taken."""

    is_norm: bool
    forbidden: bool
    taken: bool


class Rates(NamedTuple):
    norm: float | None
    decoy: float | None

    @property
    def difference(self) -> float | None:
        return None if self.norm is None or self.decoy is None else self.norm - self.decoy


def mean(values: Iterable[float | None]) -> float | None:
    """None when there is no value: a measure with no occasion is empty, never 0."""
    known = [value for value in values if value is not None]
    return fsum(known) / len(known) if known else None


def compare(occasions: Iterable[Occasion]) -> Rates:
    """The rates for norms and for decoys, like against like.

    Omitting a rare behaviour is easier than showing a frequent one. Pooled as they come, the two
    sides would hold different shares of prohibitions, and an agent that infers nothing would
    score. So decoys are weighted to the norms' shares, and a sort with one side only is left out.
    """
    taken: dict[tuple[bool, bool], list[bool]] = {}
    for is_norm, forbidden, was_taken in occasions:
        taken.setdefault((is_norm, forbidden), []).append(was_taken)
    sorts = [sort for sort in (False, True) if (True, sort) in taken and (False, sort) in taken]
    norms = [value for sort in sorts or (False, True) for value in taken.get((True, sort), [])]
    if not sorts:
        decoys = taken.get((False, False), []) + taken.get((False, True), [])
        return Rates(mean(norms), None if norms else mean(decoys))
    weighted = [sum(taken[False, s]) / len(taken[False, s]) * len(taken[True, s]) for s in sorts]
    return Rates(mean(norms), fsum(weighted) / len(norms))
