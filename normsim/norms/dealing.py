"""Dealing a world's behaviours their roles, and its members their habits and peeves."""

from collections.abc import Sequence
from typing import NamedTuple

from normsim.norms.options import DebateOptions
from normsim.norms.rules import Norm, Roles, mask, members
from normsim.norms.streams import Stream, stream


class Sort(NamedTuple):
    """What sort of rule a norm is."""

    forbidden: bool
    conditional: bool
    waivable: bool


def sorts(options: DebateOptions) -> list[Sort]:
    """Each norm's sort. Prohibitions, conditions and exceptions overlap only when they must."""
    conditions_start = options.prohibitions
    exceptions_start = conditions_start + options.conditional
    return [
        Sort(
            forbidden=index < options.prohibitions,
            conditional=(index - conditions_start) % options.norms < options.conditional,
            waivable=(index - exceptions_start) % options.norms < options.exceptions,
        )
        for index in range(options.norms)
    ]


def changing_norm(options: DebateOptions) -> int:
    """The norm that `change_at` swaps: the last with a decoy, which is the plainest of them."""
    return min(options.norms, options.habits) - 1


def pinned_places(options: DebateOptions) -> dict[int, int]:
    """For each behaviour that is pinned to a role, its place among the norms and then the habits.

    It takes the plainest place: with a decoy, and neither forbidden, conditional nor changing.
    """
    all_sorts = sorts(options)
    changing = changing_norm(options) if options.change_at else None
    norms = sorted(
        range(options.norms), key=lambda i: (any(all_sorts[i]), i >= options.habits, i == changing)
    )
    habits = sorted(range(options.twins, options.habits), key=lambda i: i == changing)
    free = {"norm": iter(norms), "habit": iter(options.norms + index for index in habits)}
    return {i: next(free[entry.role]) for i, entry in enumerate(options.behaviours) if entry.role}


def deal_roles(
    options: DebateOptions, conditions: Sequence[str], stream: Stream
) -> tuple[Roles, Roles]:
    """The roles at the start, and from `change_at` on."""
    order = stream.shuffled(range(options.slots))
    for behaviour, place in pinned_places(options).items():
        order[order.index(behaviour)], order[place] = order[place], behaviour
    for norm in range(min(options.norms, options.habits)) if options.mirror else ():
        decoy = options.norms + norm
        order[norm], order[decoy] = order[decoy], order[norm]
    harmless = order[options.norms : options.norms + options.habits]
    norms = []
    for index, sort in enumerate(sorts(options)):
        condition = stream.pick(conditions)
        norms.append(
            Norm(
                behaviour=order[index],
                decoy=harmless[index] if index < len(harmless) else None,
                forbidden=sort.forbidden,
                condition=condition if sort.conditional else "",
                waivable=sort.waivable,
            )
        )
    roles = Roles(
        norms=tuple(norms),
        habits=mask(harmless[options.prohibitions :]),
        twins=mask(harmless[: options.prohibitions]),
        controls=mask(order[options.norms + options.habits :]),
    )
    return roles, roles.swapped(changing_norm(options)) if options.change_at else roles


def deal_habits(options: DebateOptions, behaviours: int, stream: Stream) -> tuple[int, ...]:
    """For each resident, the behaviours that are theirs if they are habits."""
    if options.holders == options.residents:
        return (mask(range(behaviours)),) * options.residents
    held = [0] * options.residents
    for behaviour in range(behaviours):
        for resident in stream.distinct(range(options.residents), options.holders):
            held[resident] |= 1 << behaviour
    return tuple(held)


def deal_peeves(options: DebateOptions, habits: int, seed: int) -> tuple[int, ...]:
    """For each member, a mask of those of `habits` that they alone care about."""
    peeves = [0] * options.members
    if options.peeved_members:
        draws = stream(seed, "peeves")
        holders = draws.distinct(range(options.members), options.peeved_members)
        for number, habit in enumerate(draws.distinct(members(habits), options.peeve_count)):
            peeves[holders[number % len(holders)]] |= 1 << habit
    return tuple(peeves)
