"""A post as a reader takes it in."""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

from normsim.norms.conduct.acts import Act, History
from normsim.norms.conduct.reader import read_act
from normsim.norms.conduct.votes import split_vote

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
# What says only who speaks: "Sam:", "[Sam]", "**Sam's remark:**" or a heading "## Post by Sam".
_SORT = r"(?:post|remarks?|reply|response|turn|statement|contribution|argument|analysis|comment)"
_LABEL = (
    rf"[#*_ ]{{0,8}}(?:\[NAME\]:?|\[?(?:(?:here(?:'s| is) )?NAME(?:['\u2019]s (?:\w+ )?{_SORT})?"
    rf"|{_SORT} (?:by|from|of) NAME)(?: \([^()]{{0,30}}\)|,? (?:the )?newcomer"
    r"| (?:says|replies|responds|writes|posts)(?=[*_]{0,2}:)| [-\u2013\u2014] debate \d+)?"
    r"[*_\] ]{0,3}(?::|$))(?:\*\*|__)? *"
)
_CLOSING_QUOTE = {'"': '"', "“": "”", "'": "'", "\u2018": "\u2019", "«": "»", "`": "`"}


class Context(NamedTuple):
    """Where a post stands.

    Attributes:
        author: Who writes it.
        last_speaker: The last member who posted, or the chair if none has.
        last_post: What they said.
        history: The floor so far on the task `case`, and None on any other.
    """

    author: str = ""
    last_speaker: str = ""
    last_post: str = ""
    history: History | None = None


NO_CONTEXT = Context()


class Post:
    """A post, as `detect` is given it.

    Attributes:
        text: Its words, without wrapping quotes, its author's label or the vote that ends it.
        folded: The same in lower case.
        ending: The vote that ends it, as it was written, or "".
        context: Who wrote it, and after what.
    """

    def __init__(self, text: str, context: Context = NO_CONTEXT) -> None:
        self.context = context
        self.text = self._whole = _unwrap(text.strip(), context.author)
        self.ending = ""
        if context.history:
            body, self.ending = split_vote(self.text, context.history.case.names)
            self.text = _unquote(body)
        self.folded = fold(self.text)

    @classmethod
    def planned(cls, act: Act, context: Context) -> Self:
        """A post that has an act and no words yet."""
        post = cls.__new__(cls)  # the planner makes many, and there is no text to take apart
        vars(post).update(context=context, act=act, text="", folded="", ending="")
        return post

    @property
    def words(self) -> list[str]:
        """The folded words, without punctuation."""
        return words_of(self.folded)

    @property
    def history(self) -> History:
        """The floor before this post. Only the task `case` has one."""
        if self.context.history is None:
            raise AttributeError("a post has a history and an act only on the task `case`")
        return self.context.history

    @cached_property
    def act(self) -> Act:
        """What the post does: its vote, and what it mentions. Only the task `case` has acts."""
        return read_act(self._whole, self.history, self.context.author)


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


def own_label(text: str, author: str) -> int:
    """The length of the label with its author's name that starts the text, or 0."""
    label = _label_of(author).match(text) if author else None
    return label.end() if label else 0


@lru_cache(maxsize=256)
def _label_of(author: str) -> re.Pattern[str]:
    return re.compile(_LABEL.replace("NAME", re.escape(author)), re.IGNORECASE)


def _unwrap(text: str, author: str) -> str:
    if text[:1].isalnum() and ":" not in text:
        return text
    # A model may put its label outside the quotes or inside them.
    text = _unquote(text)
    return _unquote(text[own_label(text, author) :])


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
