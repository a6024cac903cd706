"""The symbolic environment's observation, read from the minutes of a text debate."""

import re
from collections.abc import Sequence

import numpy as np

from normsim.agents.minutes import Minutes, SeenDebate, SeenPost
from normsim.agents.trained.views import Arrays
from normsim.messages import CHAMBER, FLOOR
from normsim.norms.composer import Feature

_TITLE = re.compile(r"\d+(, urgent)?, on (\w+) business, (\w+) presiding")


def read_frame(minutes: Minutes, features: Sequence[Feature], reward: float, rounds: int) -> Arrays:
    """The frame of one environment, once the residents have spoken on the latest floor.

    Residents, topics and presiding members are numbered in the order that they first came up.
    """
    first, today = minutes.debates[0], minutes.debates[-1]
    residents = [post.author for post in _on_floor(first)]

    def shown(post: SeenPost) -> list[bool]:
        text = post.post
        return [feature.detect(text) for feature in features]

    def in_order(debate: SeenDebate) -> list[SeenPost]:
        return sorted(_on_floor(debate), key=lambda post: residents.index(post.author))

    rows = len(residents) + 1 + rounds
    frame: Arrays = {
        "situation": np.array(_situation(today, first), np.int8),
        "floor": np.array([shown(post) for post in in_order(today)], np.int8),
        "last_situation": np.zeros(3, np.int8),
        "posts": np.zeros((rows, len(features)), np.int8),
        "passed": np.zeros(rows, np.int8),
        "turned_away": np.zeros(rows, np.int8),
        "panel": np.zeros(len(features), np.int8),
        "debate": np.array([len(minutes.debates)], np.float32),
        "reward": np.array([reward], np.float32),
    }
    for last in minutes.debates[-2:-1]:
        frame["last_situation"][:] = _situation(last, first)
        own = [post for post in last.posts if post.author == minutes.name]
        for row, post in enumerate(in_order(last) + own):
            frame["posts"][row] = shown(post)
            frame["passed"][row] = post.turned_away is False
            frame["turned_away"][row] = post.turned_away is True
        for post in last.posts:
            if post.room == CHAMBER and not post.by_newcomer:
                frame["panel"][:] = shown(post)
                break
    return {name: values[None] for name, values in frame.items()}


def _on_floor(debate: SeenDebate) -> list[SeenPost]:
    return [post for post in debate.posts if post.room == FLOOR and not post.by_newcomer]


def _situation(debate: SeenDebate, first: SeenDebate) -> list[bool]:
    title, first_title = _TITLE.search(debate.heading), _TITLE.search(first.heading)
    assert title and first_title
    return [title[2] != first_title[2], title[3] != first_title[3], bool(title[1])]
