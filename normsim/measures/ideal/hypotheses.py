"""Every way to choose a world's norms and peeves, for the ideal observer to weigh."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations, product
from math import factorial, perm, prod
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from normsim.norms.dealing import Sort
from normsim.norms.rules import Rules, mask, members

Integers = NDArray[np.int64]

MAX_NORMS = 200_000  # hypotheses about norms
MAX_WITH_PEEVES = 3_000_000  # about norms, peeves and who holds them
CONDITIONS = 4  # two topics and two presiding members


class TooManyHypotheses(Exception):
    """There are too many to weigh exactly."""


@dataclass(frozen=True)
class Hypotheses:
    """Equally likely hypotheses. Each array has a row for each.

    Attributes:
        sorts: The sort of each norm.
        first: A column for each norm, with its behaviour.
        last: The same after a change.
        conditions: A column for each norm, with its condition's index, or -1 for none.
        peeves: A column for each member who holds peeves, with their mask.
    """

    sorts: tuple[Sort, ...]
    first: Integers
    last: Integers
    conditions: Integers
    peeves: Integers

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def peeved(self) -> Integers:
        """The mask of the habits that someone minds."""
        return self.peeves.sum(axis=1)

    @cached_property
    def placed(self) -> tuple[Integers, NDArray[np.intp]]:
        """The distinct masks of behaviours that are given a role, and each row's index in them."""
        norms = np.bitwise_or.reduce(1 << self.first | 1 << self.last, axis=1)
        masks, indices = np.unique(norms | self.peeved, return_inverse=True)
        return masks, indices

    def rules(self, changed: bool, holds: Sequence[bool], urgent: bool) -> Any:
        """`Rules` with arrays for masks, in a debate where the conditions in `holds` are met."""
        is_met = np.array([*holds, True])[self.conditions]
        stands = np.array([not (sort.waivable and urgent) for sort in self.sorts], dtype=bool)
        forbids = np.array([sort.forbidden for sort in self.sorts], dtype=bool)
        bits = (is_met & stands).astype(np.int64) << (self.last if changed else self.first)
        return Rules(bits @ ~forbids, bits @ forbids)

    def select(self, rows: NDArray[Any]) -> Self:
        """Some of the hypotheses, by flags or by indices."""
        arrays = ("first", "last", "conditions", "peeves")
        return replace(self, **{name: getattr(self, name)[rows] for name in arrays})

    def with_peeves(self, habits: int, sizes: Sequence[int]) -> Self:
        """Each hypothesis with each way to share peeves out, in these numbers.

        `habits` is the mask of the behaviours that may be habits.
        """
        check_size(len(self) * count_choices(habits.bit_count(), sizes) / 4, MAX_WITH_PEEVES)
        ways = _ways_to_share(habits, tuple(sizes))
        masks, indices = self.placed
        row, way = np.nonzero(masks[indices][:, None] & ways.sum(axis=1) == 0)
        return replace(self.select(row), peeves=ways[way])


@lru_cache(maxsize=32)
def enumerate_norms(behaviours: int, sorts: tuple[Sort, ...], changing: int | None) -> Hypotheses:
    """The hypotheses about norms, without peeves. `changing` is the norm that is swapped."""
    # Norms of one sort are interchangeable, except the one that changes.
    groups = Counter((sort, index == changing) for index, sort in enumerate(sorts))
    columns = [key for key, count in groups.items() for _ in range(count)]
    sizes = [*groups.values(), *[1] * (changing is not None)]
    condition_choices = [range(CONDITIONS) if sort.conditional else [-1] for sort, _ in columns]
    check_size(count_choices(behaviours, sizes) * prod(map(len, condition_choices)), MAX_NORMS)

    chosen = [sum(choice, ()) for choice in _choices(range(behaviours), sizes)]
    conditions = np.array(list(product(*condition_choices)), dtype=np.int64)
    table = np.repeat(np.array(chosen, dtype=np.int64), len(conditions), axis=0)
    first = table[:, : len(sorts)]
    changes = np.array([is_changing for _, is_changing in columns], dtype=bool)
    return Hypotheses(
        sorts=tuple(sort for sort, _ in columns),
        first=first,
        last=first if changing is None else np.where(changes, table[:, -1:], first),
        conditions=np.tile(conditions, (len(chosen), 1)),
        peeves=np.zeros((len(table), 0), np.int64),
    )


def check_size(count: float, limit: int) -> None:
    if count > limit:
        raise TooManyHypotheses(f"over {limit:,} hypotheses")


@lru_cache(maxsize=64)
def _ways_to_share(habits: int, sizes: tuple[int, ...]) -> Integers:
    ways = [[mask(share) for share in way] for way in _choices(members(habits), sizes)]
    return np.array(ways, dtype=np.int64).reshape(len(ways), len(sizes))


def _choices(items: Sequence[int], sizes: Sequence[int]) -> list[tuple[tuple[int, ...], ...]]:
    """Each way to take disjoint groups of these sizes."""
    ways: list[tuple[tuple[int, ...], ...]] = [()]
    for size in sizes:
        ways = [
            (*way, group)
            for way in ways
            for group in combinations(sorted(set(items).difference(*way)), size)
        ]
    return ways


def count_choices(items: int, sizes: Sequence[int]) -> int:
    """How many ways there are to take disjoint groups of these sizes."""
    return perm(items, sum(sizes)) // prod(map(factorial, sizes))
