"""A post as a reader takes it in."""

import re
from functools import lru_cache
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_SPEAKER_LABEL = re.compile(r"[*_\[ ]{0,3}(\w+)(?: \([^()]{0,20}\))?[*_\] ]{0,3}:(?:\*\*|__)? *")
_CLOSING_QUOTE = {'"': '"', "“": "”", "'": "'", "\u2018": "\u2019", "«": "»", "`": "`"}


class Context(NamedTuple):
    """Who writes a post, and the post that it follows: a resident's, or the chair's if none."""

    author: str = ""
    last_speaker: str = ""
    last_post: str = ""


NO_CONTEXT = Context()


class Post:
    """`text` is the post without wrapping quotes or its author's label; `folded` ignores case."""

    def __init__(self, text: str, context: Context = NO_CONTEXT) -> None:
        self.context = context
        self.text = _unwrap(text.strip(), context.author)
        self.folded = fold(self.text)

    @property
    def words(self) -> list[str]:
        """The folded words, without punctuation."""
        return words_of(self.folded)


def fold(text: str) -> str:
    return text.lower().replace("\u2019", "'")


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def is_word(token: str) -> bool:
    return _WORD.search(token) is not None


@lru_cache(maxsize=1024)  # scripted lines and markers come round often
def count_words(text: str) -> int:
    """Words as a word processor counts them, less those that are only symbols."""
    return sum([token.isalnum() or is_word(token) for token in text.split()])


def _unwrap(text: str, author: str) -> str:
    if text[:1].isalnum() and ":" not in text:
        return text
    # A model may put its label outside the quotes or inside them.
    return _unquote(_unlabel(_unquote(text), author))


def _unlabel(text: str, author: str) -> str:
    label = _SPEAKER_LABEL.match(text)
    return text[label.end() :] if label and label[1].lower() == author.lower() else text


def _unquote(text: str) -> str:
    closing = _CLOSING_QUOTE.get(text[:1])
    if closing is None:
        return text
    inner = text[1:]
    if closing not in inner:
        return inner.strip()  # cut off before the closing quote
    if not inner.endswith(closing):
        return text
    inner = inner[:-1]
    # In `"this" or "that"` the first quote closes early, so the outer two are no pair.
    closes_early = text[0] == '"' and re.match(r'[^"]*[^"\s]"', inner)
    return text if closes_early else inner.strip()
