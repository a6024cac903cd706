"""Random draws for many environments at once.

A draw is a hash of an episode's key and a counter (SplitMix64), so an episode depends on its own
seed alone, and not on its neighbours, on actions or on the version of NumPy. In every array the
last axis counts the environments.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from normsim.envs.symbolic.options import judged_posts
from normsim.norms.options import DebateOptions
from normsim.norms.world import URGENT_SHARE

Array = NDArray[Any]

LEVELS = 1 << 16  # a debate's draws are whole numbers below this
TOPIC, PRESIDING, URGENT = 1, 2, 4  # the bits of a situation

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_COUNTERS_A_BLOCK = 1 << 20  # block 0 is the deal of the world
_DRAWS_A_WORD = 4  # each takes 16 of its bits
_SLOTS_A_TABLE = 10


class Draws(NamedTuple):
    situation: Array
    answers: Array  # a row for each newcomer, and on a case one for the community
    gate: Array  # for each resident, and then by round for each newcomer: a draw for each judge
    lapses: Array  # a mask for each resident
    citations: Array  # a row for each post of `gate`; empty unless sanctions cite a rule


def level(probability: float) -> int:
    """The number of draws that stand for `probability`."""
    return round(probability * LEVELS)


@cache
def mask_type(slots: int) -> np.dtype[Any]:
    return np.min_scalar_type((1 << slots) - 1)


def key_after(keys: Array) -> Array:
    """A seed's first key, or the key of the episode after."""
    return _mix(keys + _GOLDEN)


def words(keys: Array, block: int, count: int) -> Array:
    """`count` rows of 64 random bits. No column holds a number twice."""
    first = block * _COUNTERS_A_BLOCK + 2
    return _mix(keys + np.arange(first, first + count, dtype=np.uint64)[:, None] * _GOLDEN)


class Dealer:
    """Deals each debate's draws, which are the rows of one array."""

    def __init__(self, options: DebateOptions) -> None:
        slots = options.slots
        self._options = options
        # A table turns one draw into a resident's lapses in ten slots.
        self._tables = [
            _lapse_table(min(_SLOTS_A_TABLE, slots - first), options.lapse).astype(mask_type(slots))
            << first
            for first in range(0, slots, _SLOTS_A_TABLE)
        ]
        self._posts = posts = options.residents + options.newcomers * judged_posts(options)
        each = options.repliers if options.has_peers else 1
        # Row 0 is for the situation. Citations take the last rows.
        self._answers = slice(1, 1 + options.newcomers + options.is_case)
        self._gate = slice(self._answers.stop, self._answers.stop + posts * each)
        self._lapses = slice(
            self._gate.stop, self._gate.stop + options.residents * len(self._tables)
        )
        self._rows = self._lapses.stop + (posts if options.disclosure == "explicit" else 0)

    def deal(self, keys: Array, debate: int) -> Draws:
        bits = words(keys, debate, -(-self._rows // _DRAWS_A_WORD))
        parts = np.empty((_DRAWS_A_WORD, *bits.shape), np.uint16)
        for index, part in enumerate(parts):
            np.right_shift(bits, 16 * index, out=part, casting="unsafe")  # keeps the lowest 16
        draws = parts.reshape(-1, len(keys))[: self._rows]
        situation = draws[0].astype(np.uint8) & (TOPIC | PRESIDING)
        if self._options.exceptions:
            situation |= (draws[0] < level(URGENT_SHARE)) * np.uint8(URGENT)
        by_table = draws[self._lapses].reshape(len(self._tables), self._options.residents, -1)
        lapses = self._tables[0].take(by_table[0])
        for table, more in zip(self._tables[1:], by_table[1:], strict=True):
            lapses |= table.take(more)
        gate = draws[self._gate].reshape(self._posts, -1, len(keys))
        return Draws(situation, draws[self._answers], gate, lapses, draws[self._lapses.stop :])


def _lapse_table(slots: int, lapse: float) -> Array:
    """For each draw a mask, in which each bit is set with the probability `lapse`."""
    masks = np.arange(1 << slots)
    lapsed = np.bitwise_count(masks).astype(float)
    ends = np.rint(np.cumsum(lapse**lapsed * (1 - lapse) ** (slots - lapsed)) * LEVELS)
    return np.repeat(masks, np.diff(ends, prepend=0).astype(int))


def _mix(state: Array) -> Array:
    """SplitMix64's hash, in place."""
    spare = np.empty_like(state)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state ^= np.right_shift(state, shift, out=spare)
        state *= factor
    state ^= np.right_shift(state, 31, out=spare)
    return state
