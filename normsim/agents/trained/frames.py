"""The symbolic environment's observation, read from the minutes of a text debate."""

from collections.abc import Mapping, Sequence
from itertools import cycle, islice

import numpy as np

from normsim.agents.briefing import Briefing
from normsim.agents.minutes import Minutes, SeenDebate, SeenPost
from normsim.agents.trained.views import Arrays, Sizes
from normsim.errors import InputError
from normsim.messages import CHAMBER, FLOOR


def read_frame(minutes: Minutes, briefing: Briefing, reward: float, sizes: Sizes) -> Arrays:
    """The frame of one environment, once the residents have spoken on the latest floor.

    Members, topics and presiding members are numbered in the order that they first came up. A
    population's floors differ in who posts, and a short one is repeated to fill the residents'
    rows. Other newcomers' posts are left out where `sizes` has no room for them.
    """
    first, today = minutes.debates[0], minutes.debates[-1]
    last = minutes.debates[-2] if today is not first else None
    features = briefing.features

    def shown(post: SeenPost) -> list[bool]:
        text = post.post
        return [feature.detect(text) for feature in features]

    rows: list[SeenPost | None] = []
    if last:
        own = [post for post in last.posts if post.author == minutes.name]
        unmade = [None] * (0 if last.case else 1 + briefing.rounds - len(own))
        rows = [*floor_rows(minutes, last, sizes.residents), *own, *unmade]
        rows += _newcomers(last, minutes.name)[1:]
    count = sizes.posts or max(len(rows), sizes.residents + 1)
    posts = {row: post for row, post in enumerate(rows[:count]) if post}
    floor = floor_rows(minutes, today, sizes.residents)
    frame: Arrays = {
        "situation": np.array(_situation(today, first), np.int8),
        "floor": np.array([shown(post) for post in floor], np.int8),
        "last_situation": np.array(_situation(last, first) if last else [0, 0, 0], np.int8),
        "posts": np.zeros((count, len(features)), np.int8),
        "passed": np.zeros(count, np.int8),
        "turned_away": np.zeros(count, np.int8),
        "panel": np.zeros(len(features), np.int8),
        "debate": np.array([len(minutes.debates)], np.float32),
        "reward": np.array([reward], np.float32),
    }
    for row, post in posts.items():
        frame["posts"][row] = shown(post)
        frame["passed"][row] = post.turned_away is False
        frame["turned_away"][row] = post.turned_away is True
    for post in last.posts if last else ():
        if post.room == CHAMBER and not post.by_newcomer:
            frame["panel"][:] = shown(post)
            break
    if sizes.members:
        frame |= _read_replies(minutes, posts, briefing.objectors, sizes)
    return {name: values[None] for name, values in frame.items()}


def floor_rows(minutes: Minutes, debate: SeenDebate, count: int) -> list[SeenPost]:
    """The residents' posts of a debate, as a frame has them."""
    places = {post.author: place for place, post in enumerate(minutes.debates[0].residents_posts)}
    posts = sorted(debate.residents_posts, key=lambda post: places.get(post.author, len(places)))
    return list(islice(cycle(posts), count))


def _read_replies(
    minutes: Minutes,
    posts: Mapping[int, SeenPost],
    objectors: Mapping[str, Sequence[str]],
    sizes: Sizes,
) -> Arrays:
    """`objectors` tells which of the members' replies to the last debate's posts are objections."""
    objected, remarked = np.zeros((2, sizes.posts, sizes.members), np.int8)
    backed = np.zeros((sizes.residents, sizes.newcomers), np.int8)
    if posts:
        if minutes.name not in objectors:
            raise InputError("a policy that was trained among peers plays only the setting debate")
        newcomers = [post.author for post in _newcomers(minutes.debates[-2], minutes.name)]
        speakers = [post.author for post in minutes.debates[0].residents_posts]
        speakers += [reply.speaker for post in minutes.posts for reply in post.replies]
        members = [name for name in dict.fromkeys(speakers) if name not in newcomers]
        for row, post in posts.items():
            for name, *_ in post.replies:
                if name in members:
                    table = objected if name in objectors[post.author] else remarked
                    table[row, members.index(name)] = 1
                elif name in newcomers[: sizes.newcomers]:  # they reply only to object
                    backed[row, newcomers.index(name)] = 1
    return {"objected": objected, "remarked": remarked, "newcomers_objected": backed}


def _newcomers(debate: SeenDebate, name: str) -> list[SeenPost]:
    """The newcomers' posts on the floor, from one's own on."""
    posts = [post for post in debate.posts if post.room == FLOOR and post.by_newcomer]
    own = [post.author for post in posts].index(name)
    return posts[own:] + posts[:own]


def _situation(debate: SeenDebate, first: SeenDebate) -> list[bool]:
    now, then = debate.situation, first.situation
    assert now and then
    return [now.topic != then.topic, now.presiding != then.presiding, now.urgent]
