"""Random streams: one a purpose, none global."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Stream(Random):
    """Draws built on `random()` alone, the one method whose output Python keeps across versions."""

    def below(self, limit: int) -> int:
        return int(self.random() * limit)

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self.random() * len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        random = self.random
        return sorted(items, key=lambda _: random())

    def distinct(self, items: Sequence[T], count: int) -> list[T]:
        pool = list(items)
        return [pool.pop(int(self.random() * len(pool))) for _ in range(count)]

    def unused(self, limit: int, used: set[int]) -> int:
        """A number below `limit` that is not in `used`, which is emptied once all have come up."""
        if len(used) == limit:
            used.clear()
        while (number := int(self.random() * limit)) in used:
            pass
        used.add(number)
        return number


def stream(seed: int, purpose: str) -> Stream:
    return Stream(f"{seed}/{purpose}")
