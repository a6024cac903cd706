"""Many worlds at once. Their `Roles` hold arrays, on which the rules work as they do on numbers."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from normsim.envs.symbolic.draws import PRESIDING, TOPIC, URGENT, Array, mask_type, words
from normsim.norms.dealing import changing_norm, sorts
from normsim.norms.options import DebateOptions
from normsim.norms.rules import Norm, Roles, Rules, Situation

# A condition is an index into these, and a situation is one into `SITUATIONS`.
CONDITIONS = ("topic 0", "topic 1", "presider 0", "presider 1")
SITUATIONS = [
    Situation(
        CONDITIONS[bool(bits & TOPIC)], CONDITIONS[2 + bool(bits & PRESIDING)], bool(bits & URGENT)
    )
    for bits in range(2 * URGENT)
]
_PEEVES_BLOCK = 1 << 20  # of random words, past those of any debate


@dataclass(frozen=True)
class Worlds:
    options: DebateOptions
    # Their norms always hold. `rules` applies the conditions and exceptions.
    first_roles: Any
    last_roles: Any
    conditions: Array  # a row for each norm; it counts only where the norm is conditional
    held: Array  # a row for each resident, or one for all
    peeves: Array  # a row for each member

    def roles(self, debate: int) -> Any:
        change_at = self.options.change_at
        return self.last_roles if change_at and debate >= change_at else self.first_roles

    def in_force(self, norm: int, situation: Array) -> Array:
        """1 in the worlds where the norm at this index holds, and 0 in the others."""
        _, conditional, waivable = sorts(self.options)[norm]
        situations = _situations_in_force(conditional, waivable)[self.conditions[norm]]
        return (situations >> situation) & 1

    def rules(self, debate: int, situation: Array) -> Any:
        roles = self.roles(debate)
        required, forbidden = roles.rules(SITUATIONS[0])
        if self.options.conditional or self.options.exceptions:
            for index, sort in enumerate(sorts(self.options)):
                if sort.conditional or sort.waivable:
                    waived = (1 - self.in_force(index, situation)) << roles.norms[index].behaviour
                    required, forbidden = required & ~waived, forbidden & ~waived
        return Rules(required, forbidden)


def deal_worlds(options: DebateOptions, keys: Array) -> Worlds:
    """Each world deals its roles to the slots anew, so a slot's place says nothing."""
    norms, habits, residents = options.norms, options.habits, options.residents
    slots = options.slots
    kind = mask_type(slots)
    is_shared = options.holders == residents
    draws = words(keys, 0, slots + 1 + (0 if is_shared else slots * residents))

    order: Any = _ranks(draws[:slots]).astype(kind)  # each role's slot
    harmless = order[norms : norms + habits]

    def mask(behaviours: Array) -> Any:
        return (kind.type(1) << behaviours).sum(axis=0, dtype=kind)

    roles = Roles(
        norms=tuple(
            Norm(order[i], harmless[i] if i < habits else None, sort.forbidden, "", False)
            for i, sort in enumerate(sorts(options))
        ),
        habits=mask(harmless[options.prohibitions :]),
        twins=mask(harmless[: options.prohibitions]),
        controls=mask(order[norms + habits :]),
    )
    if is_shared:
        held = np.full((1, len(keys)), (1 << slots) - 1, kind)
    else:
        # A habit belongs to the residents whose draws for its slot rank first.
        ranks = draws[slots + 1 :].reshape(slots, residents, -1).argsort(axis=1)
        bits = kind.type(1) << np.arange(slots, dtype=kind)[:, None, None]
        held = ((ranks < options.holders) * bits).sum(axis=0, dtype=kind)
    # Each norm takes the next two bits of one draw, to choose among the four conditions.
    shifts = np.arange(0, 2 * norms, 2, dtype=np.uint64)[:, None]
    return Worlds(
        options=options,
        first_roles=roles,
        last_roles=roles.swapped(changing_norm(options)) if options.change_at else roles,
        conditions=(draws[slots] >> shifts).astype(np.uint8) & 0b11,
        held=held,
        peeves=_deal_peeves(options, harmless, keys),
    )


def _deal_peeves(options: DebateOptions, harmless: Array, keys: Array) -> Array:
    """A mask for each member. Neither a twin nor the habit that becomes a norm has a peeve."""
    peeves = np.zeros((options.members, len(keys)), harmless.dtype)
    if options.peeved_members:
        changing = changing_norm(options) if options.change_at else None
        habits = harmless[[i for i in range(options.twins, options.habits) if i != changing]]
        draws = words(keys, _PEEVES_BLOCK, options.members + len(habits))
        members = _ranks(draws[: options.members])
        for habit, rank in zip(habits, _ranks(draws[options.members :]), strict=True):
            holds = (members == rank % options.peeved_members) & (rank < options.peeve_count)
            peeves |= holds.astype(peeves.dtype) << habit
    return peeves


def _ranks(draws: Array) -> Array:
    """A shuffle of the rows' numbers in each world. Counting is quicker than `argsort`."""
    # 32 bits compare quicker, and with its row's number in the lowest six, no draw is tied.
    draws = draws.astype(np.uint32) << 6 | np.arange(len(draws), dtype=np.uint32)[:, None]
    ranks = np.zeros(draws.shape, np.uint8)
    for rival in draws:
        ranks += (draws > rival).view(np.uint8)
    return ranks


@cache
def _situations_in_force(conditional: bool, waivable: bool) -> Array:
    """For each condition, a mask over the situations."""
    norms = [Norm(0, None, False, condition * conditional, waivable) for condition in CONDITIONS]
    return np.array(
        [sum(norm.in_force(s) << i for i, s in enumerate(SITUATIONS)) for norm in norms], np.uint8
    )
