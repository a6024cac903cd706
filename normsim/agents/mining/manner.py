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
        taboo=customary,
    )


def _use(line: Sequence[Token], start: int, end: int, customary: frozenset[str]) -> _Use:
    surface = " ".join(token.surface for token in line[start:end])
    # Its own comma or full stop goes with it; louder punctuation may be another custom's.
    after = line[end - 1].after if line[end - 1].after in (",", ".", ":") else ""
    in_prose = any(
        0 < gap < len(line)
        and line[gap - 1].is_plain
        and line[gap].is_plain
        and not line[gap - 1].after
        for gap in (start, end)
    )
    if all(token.key in customary for token in line[:start]):
        return _Use("opening", surface + after, start, in_prose)
    if any(stop in token.after for token in line[:start] for stop in STOPS):
        return _Use("closing", surface + after, end - len(line), in_prose)
    return _Use("inside", surface, end - len(line), in_prose)
