"""How residents write a phrase: its spelling, and where in a post it stands."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean, mode
from typing import NamedTuple

from normsim.agents.mining.features import Phrase, Place
from normsim.agents.mining.tokens import STOPS, Token, tokens
from normsim.norms.post import Post

_LATEST_POSTS = 10


class _Use(NamedTuple):
    place: Place
    surface: str
    rank: int
    in_prose: bool
    joined: bool = False


def as_written(phrase: Phrase, posts: Sequence[Post], customary: frozenset[str]) -> Phrase:
    """`customary` holds the tokens that residents seem to use on purpose."""
    size = len(phrase.keys)
    uses = [
        _use(line, start, start + size, customary)
        for line in map(tokens, posts[-_LATEST_POSTS:])
        for start in range(len(line) - size + 1)
        if line[start].key == phrase.keys[0]
        and tuple(token.key for token in line[start : start + size]) == phrase.keys
    ]
    if not uses:
        return phrase
    place = mode(use.place for use in uses)
    uses = [use for use in uses if use.place == place]
    return replace(
        phrase,
        place=place,
        surface=mode(use.surface for use in uses),
        rank=fmean(use.rank for use in uses),
        in_prose=mode(use.in_prose for use in uses),
        joined=mode(use.joined for use in uses),
        taboo=customary,
    )


def _use(line: Sequence[Token], start: int, end: int, customary: frozenset[str]) -> _Use:
    last = line[end - 1]
    surface = " ".join([*(t.surface + t.after for t in line[start : end - 1]), last.surface])
    in_prose = any(
        0 < gap < len(line) and line[gap - 1].runs_into(line[gap]) for gap in (start, end)
    )
    if all(token.key in customary for token in line[:start]):
        return _Use("opening", surface + last.after, start, in_prose)
    if any(stop in token.after for token in line[:start] for stop in STOPS):
        return _Use("closing", surface + last.after, end - len(line), in_prose)
    # Inside a sentence, the punctuation that follows is the sentence's and not the phrase's.
    joined = line[start - 1].key in customary and not line[start - 1].after
    return _Use("inside", surface, end - len(line), in_prose, joined)
