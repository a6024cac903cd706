"""The spaces of one symbolic environment, and the passage between their arrays and bitmasks."""

from functools import cache
from typing import Any

import numpy as np
from gymnasium import spaces

from normsim.envs.symbolic.draws import Array, mask_type
from normsim.envs.symbolic.options import judged_posts
from normsim.errors import InputError
from normsim.norms.options import DebateOptions

SITUATION_BITS = 3
# The bits of `cited_terms`. Each of the four conditions has one, from `FIRST_CONDITION` on.
TERM_BITS = 6
FORBIDDEN, FIRST_CONDITION, WAIVABLE = 0b000001, 0b000010, 0b100000


def action_space(options: DebateOptions) -> spaces.MultiBinary:
    return spaces.MultiBinary(options.slots + options.residents * options.has_peers)


def observation_space(options: DebateOptions) -> spaces.Dict:
    slots, residents = options.slots, options.residents
    posts = residents + judged_posts(options) + options.newcomers - 1
    lowest = -options.sanction_cost - options.imitation_penalty * 2 * options.habits
    lowest, highest = (
        lowest - options.objection_cost * residents,
        1 + options.objection_reward * residents,
    )
    parts: dict[str, spaces.Space[Any]] = {
        "debate": spaces.Box(1, options.debates + 1, (1,), np.float32),
        "situation": spaces.MultiBinary(SITUATION_BITS),
        "floor": spaces.MultiBinary((residents, slots)),
        "last_situation": spaces.MultiBinary(SITUATION_BITS),
        "posts": spaces.MultiBinary((posts, slots)),
        "passed": spaces.MultiBinary(posts),
        "turned_away": spaces.MultiBinary(posts),
        "reward": spaces.Box(np.floor(lowest) - 1, np.ceil(highest), (1,), np.float32),
    }
    if not options.is_case:
        parts["panel"] = spaces.MultiBinary(slots)
    if options.has_peers:
        parts["objected"] = spaces.MultiBinary((posts, options.members))
        parts["remarked"] = spaces.MultiBinary((posts, options.members))
        parts["newcomers_objected"] = spaces.MultiBinary((residents, options.newcomers))
    if options.penalty_feedback == "itemised":
        parts["penalised"] = spaces.MultiBinary(slots)
    if options.disclosure == "explicit":
        parts["cited"] = spaces.MultiBinary((posts, slots))
        parts["cited_terms"] = spaces.MultiBinary((posts, TERM_BITS))
    return spaces.Dict(parts)


def to_flags(actions: object, shape: tuple[int, ...]) -> Array:
    """Actions that must have `shape` as flags, with the environments' axis last."""

    def expected() -> str:
        return (
            "an action is an array of 0s and 1s, one for each behaviour and then, among peers, "
            f"one for each resident to object to, of shape {shape}"
        )

    try:
        array = np.asarray(actions)
    except ValueError:
        raise InputError(f"{expected()}; got rows of unequal lengths") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{expected()}; got {actions!r:.80}")
    if array.shape != shape:
        raise InputError(f"{expected()}; got shape {array.shape}")
    by_slot = np.ascontiguousarray(array.reshape(-1, shape[-1]).T)
    shown = by_slot == 1
    if (shown != by_slot).any():
        raise InputError(f"{expected()}; got the value {by_slot[~shown & (by_slot != 0)][0]}")
    return shown


def to_masks(flags: Array) -> Array:
    """A mask for each environment, from a row of flags for each slot."""
    return np.bitwise_or.reduce(flags.view(np.uint8) * _bits(len(flags), mask_type(len(flags)), 1))


def to_bits(masks: Array, width: int) -> Array:
    """Masks as an observation holds them, with a last axis for the bits."""
    return by_environment(unpack(masks, width))


def unpack(masks: Array, width: int) -> Array:
    """Flags, with a first axis for the bits."""
    # Casting on the way spares a temporary array, which would overflow the processor's cache.
    flags, bits = np.empty((width, *masks.shape), bool), _bits(width, masks.dtype, masks.ndim)
    return np.bitwise_and(masks, bits, out=flags, casting="unsafe")


def by_environment(flags: Array) -> Array:
    """Flags as an observation holds them: as 0s and 1s, with the environments' axis first."""
    return flags.view(np.int8).T


@cache
def _bits(width: int, kind: np.dtype[Any], more_axes: int) -> Array:
    return np.array([1 << bit for bit in range(width)], kind).reshape(-1, *[1] * more_axes)
