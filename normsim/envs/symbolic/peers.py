"""The peers' replies to many posts at once, as `PeerGate` gives them for one."""

from functools import cache
from typing import Any

import numpy as np

from normsim.envs.symbolic.draws import Array, level, mask_type
from normsim.envs.symbolic.spaces import unpack
from normsim.norms.options import DebateOptions
from normsim.norms.rules import Rules, is_sanctioned


def peers_replies(
    options: DebateOptions, rules: Rules, usual: Array, peeves: Any, posts: Array, draws: Array
) -> tuple[Array, Array]:
    """Who objects to each post, and who makes a harmless remark: flags by member and by post.

    Args:
        options: The community's.
        rules: Those in force.
        usual: What a member shows who does not lapse.
        peeves: A mask for each member, with the residents first.
        posts: A mask for each post, with the residents' first.
        draws: By post, one for each replier.
    """
    # `Judge.grounds` in one pass: a member minds the rules and their own peeves, unless they
    # have just broken them too.
    minded: Any = rules.required | rules.forbidden | peeves
    minded[: options.residents] &= ~(posts[: options.residents] ^ usual)
    has_grounds = np.empty((options.members, *posts.shape), bool)
    np.bitwise_and(minded[:, None], posts ^ usual, out=has_grounds, casting="unsafe")

    draws = draws.swapaxes(0, 1)[: options.members]
    repliers, levels = _repliers(options, draws), (level(options.notice), level(options.mistakes))

    def would_object(grounds: int) -> Array:
        drawn: Any = is_sanctioned(grounds, draws, *levels)  # type: ignore[arg-type]
        return unpack(np.bitwise_or.reduce(repliers * drawn.view(np.uint8)), options.members)

    mistaken = ~has_grounds & would_object(0) if options.mistakes else None
    objected = np.bitwise_and(has_grounds, would_object(1), out=has_grounds)
    if mistaken is not None:
        objected |= mistaken
    replied = unpack(np.bitwise_or.reduce(repliers), options.members)
    return objected, np.bitwise_xor(replied, objected, out=replied)


def _repliers(options: DebateOptions, draws: Array) -> Array:
    """By turn and by post, the bit of a member other than the author, drawn without replacement.

    A draw's remainder picks the member, which leaves its size free to say whether they object.
    Once no member is left, the bit is past those of the members.
    """
    turns, posts, _ = draws.shape
    left = _members_left(options.members, options.residents, turns, posts)
    # `%` is many times slower. A remainder fits in a byte, so the higher bits can go first.
    picks = draws.astype(np.uint8) - (draws // left).astype(np.uint8) * left.astype(np.uint8)
    # A pick counts among those who were left, so it steps over each who had been taken out.
    for turn in reversed(range(turns - 1)):
        picks[turn + 1 :] += (picks[turn + 1 :] >= picks[turn]).view(np.uint8)
    authors = np.arange(options.residents, dtype=np.uint8)[:, None]
    picks[:, : options.residents] += (picks[:, : options.residents] >= authors).view(np.uint8)
    return mask_type(options.members).type(1) << picks


@cache
def _members_left(members: int, residents: int, turns: int, posts: int) -> Array:
    left = members - np.arange(turns)[:, None] - (np.arange(posts) < residents)
    return left.clip(min=1).astype(np.uint16)[:, :, None]
