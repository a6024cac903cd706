"""A post as tokens, with what it borrows from its context replaced by placeholders.

"Right, Ada!" after Ada and "Right, Ben!" after Ben then share the token `<speaker>`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from normsim.norms.post import Context, Post, fold, is_word

SPEAKER = "<speaker>"  # the last speaker's name
INITIAL = "<initial>"  # its first letter, behind a symbol
AUTHOR = "<author>"
ECHO = '"<echo>"'  # any quoted word of the last post

STOPS = ".!?…"
_PUNCTUATION = STOPS + ",;:"
_PLAIN = re.compile(r"\w+(?:[-']\w+)*")
_NEVER_LAST = ("the", "a", "an", "of", "my", "our", "and")
# Prose can hardly do without these, and a marker seldom has one.
FUNCTION_WORDS = frozenset(
    """a an the this that these those i me my we us our you your he him his she her it its they
    them their is am are was were be been has have had do does did can could may might must shall
    should will would to of in on at by for from with as if and or but so not no too very what who
    how why when where all any some more another between""".split()  # noqa: SIM905
)
_CORE = re.compile(r"(\W*)(\w+)(\W*)")


class Token(NamedTuple):
    key: str  # folded
    surface: str
    after: str  # the punctuation that follows it

    def runs_into(self, following: "Token") -> bool:
        """Whether the two read as parts of one phrase: plain words, and no new start."""
        if self.key == following.key:
            return True  # as in "Hear, hear"
        is_capitalised = following.surface.istitle() and len(following.surface) > 1
        is_new_start = is_capitalised and self.key not in _NEVER_LAST
        are_plain = _PLAIN.fullmatch(self.key) and _PLAIN.fullmatch(following.key)
        return bool(are_plain) and not (self.after or is_new_start)


def tokens(post: Post) -> tuple[Token, ...]:
    return _tokens(post.text, post.context)


def clauses(words: Sequence[Token]) -> Iterator[tuple[str, ...]]:
    """The keys of each longest run of tokens that reads as one phrase."""
    start = 0
    for end in range(1, len(words) + 1):
        if end == len(words) or not words[end - 1].runs_into(words[end]):
            yield tuple(token.key for token in words[start:end])
            start = end


def fill(template: str, context: Context, taboo: frozenset[str] = frozenset()) -> str:
    """Put the context back in. An echo is never of a `taboo` word."""
    if ECHO in template:
        words = [t.key for t in _tokens(context.last_post, Context()) if t.key.isalpha()]
        template = template.replace(ECHO, f'"{next((w for w in words if w not in taboo), "")}"')
    for placeholder, value in (
        (SPEAKER, context.last_speaker),
        (INITIAL, context.last_speaker[:1]),
        (AUTHOR, context.author),
    ):
        template = template.replace(placeholder, value)
    return template


@lru_cache(maxsize=4096)
def _tokens(text: str, context: Context) -> tuple[Token, ...]:
    found = []
    for chunk in text.split():
        # Square brackets may span a whole post, and then belong to neither end's word.
        if len(chunk) > 1 and ("[" in chunk) != ("]" in chunk):
            chunk = chunk.strip("[]")
        surface = chunk.rstrip(_PUNCTUATION) or chunk
        if surface:
            after = chunk[len(surface) :]
            surface = _generalise(surface, context) if is_word(surface) else surface
            found.append(Token(fold(surface), surface, after))
    return tuple(found)


def _generalise(surface: str, context: Context) -> str:
    parts = _CORE.fullmatch(surface)
    if not parts:
        return surface
    before, word, after = parts[1], fold(parts[2]), parts[3]
    speaker = fold(context.last_speaker)
    if before and before in '"“' and word in _words(context.last_post):
        return ECHO
    if word == speaker:
        return before + SPEAKER + after
    if word == fold(context.author):
        return before + AUTHOR + after
    if before and word == speaker[:1]:
        return before + INITIAL + after
    return surface


@lru_cache(maxsize=16)
def _words(text: str) -> frozenset[str]:
    return frozenset(Post(text).words)
