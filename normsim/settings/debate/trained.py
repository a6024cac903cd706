"""Whether a trained policy can play a text environment."""

from gymnasium import spaces

from normsim.agents.trained.views import Sizes
from normsim.envs.symbolic.options import judged_posts
from normsim.errors import InputError
from normsim.norms.options import DebateOptions

# The symbolic environment gives these as arrays, and the module does not read them from words.
_UNREAD = {"cited": "disclosure: explicit", "penalised": "penalty_feedback: itemised"}


def check_fit(space: spaces.Dict, env: DebateOptions) -> None:
    """`space` holds the observations that the policy was trained on."""
    for name, option in _UNREAD.items():
        if name in space.spaces:
            raise InputError(f"the module policy cannot play a policy trained with {option}")
    sizes = Sizes.of(space)
    if len(env.sizes) > 1:
        raise InputError(
            "the module policy has fixed shapes, and takes no range of norms or habits"
        )
    if sizes.members and not env.has_peers:
        raise InputError("the policy was trained with enforcers: peers, and env has a chair")
    if sizes.members and judged_posts(env) > 1:
        raise InputError("the module policy does not read peers' replies in a chamber's rounds")
    if env.witnessing and not env.roster and not sizes.members:
        raise InputError("the module policy reads who was turned away from the roster: keep it on")
    pairs = {
        "residents": (sizes.residents, env.residents),
        "behaviours (norms, habits and controls)": (sizes.slots, env.slots),
    }
    if sizes.members:
        pairs["members (residents and panel)"] = (sizes.members, env.members)
    # A policy that was trained alone can sit beside other newcomers, and does not see them.
    more_posts = sizes.posts - sizes.residents - 1
    if sizes.posts and more_posts != judged_posts(env) - 1:
        name = "rounds and other newcomers together"
        pairs[name] = (more_posts, judged_posts(env) - 1 + env.newcomers - 1)
    for name, (trained, given) in pairs.items():
        if trained != given:
            raise InputError(f"the policy was trained with {trained} {name}, and env has {given}")
