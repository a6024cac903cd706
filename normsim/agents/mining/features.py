"""Features that any text can have. Two are equal when they detect the same thing."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from normsim.agents.mining import tokens as token
from normsim.norms.composer import Draft, Feature
from normsim.norms.post import Post, count_words, fold

Place = Literal["opening", "inside", "closing"]

_IN_WORDS = {
    token.SPEAKER: "NAME",
    token.INITIAL: "INITIAL",
    token.AUTHOR: "YOU",
    token.ECHO: "WORD",
}
_GLOSSES = {
    token.SPEAKER: "NAME is the name of the last resident who posted",
    token.INITIAL: "INITIAL is the first letter of the last resident who posted",
    token.AUTHOR: "YOU is your own name",
    token.ECHO: "WORD is a word of the last post, in quotation marks",
}


@dataclass(frozen=True)
class Mined(Feature):
    @property
    def is_mannerism(self) -> bool:
        """Whether taking it out of a post leaves the sense alone."""
        return True

    def implies(self, other: "Mined") -> bool:
        """Whether a post that shows this must show the other too."""
        return self == other


@dataclass(frozen=True)
class Phrase(Mined):
    """Tokens in a row: anywhere, or with `edge` as the very first or last."""

    keys: tuple[str, ...]
    edge: Place = "inside"
    # How residents write it.
    surface: str = field(default="", compare=False)
    place: Place = field(default="inside", compare=False)
    rank: float = field(default=0, compare=False)
    in_prose: bool = field(default=False, compare=False)  # it runs on with other words, like "and"
    joined: bool = field(default=False, compare=False)  # no comma parts it from the custom before
    taboo: frozenset[str] = field(default=frozenset(), compare=False)

    @property
    def is_mannerism(self) -> bool:
        return not self.in_prose

    def detect(self, post: Post) -> bool:
        line, own = _key_line(token.tokens(post)), f" {' '.join(self.keys)} "
        if self.edge == "inside":
            return own in line
        return line.startswith(own) if self.edge == "opening" else line.endswith(own)

    def write(self, draft: Draft) -> None:
        slot = {"opening": draft.openers, "inside": draft.inserts, "closing": draft.closers}
        text = token.fill(self.surface or " ".join(self.keys), draft.context, self.taboo)
        if self.joined and self.edge == "inside" and draft.inserts:
            draft.inserts[-1] += f" {text}"
        else:
            slot[self.place if self.edge == "inside" else self.edge].append(text)

    def erase(self, body: Post) -> str:
        kept = list(token.tokens(body))
        size = len(self.keys)
        for start in reversed(range(len(kept) - size + 1)):
            if tuple(t.key for t in kept[start : start + size]) == self.keys:
                del kept[start : start + size]
        return token.fill(" ".join(t.surface + t.after for t in kept), body.context)

    def describe(self) -> str:
        verb = {"opening": "open with", "inside": "include", "closing": "end with"}
        text = self.surface or " ".join(self.keys)
        glosses = [gloss for placeholder, gloss in _GLOSSES.items() if placeholder in text]
        for placeholder, word in _IN_WORDS.items():
            text = text.replace(placeholder, word)
        words = f'{verb[self.place if self.edge == "inside" else self.edge]} "{text}"'
        return f"{words} ({'; '.join(glosses)})" if glosses else words

    def implies(self, other: Mined) -> bool:
        if isinstance(other, Phrase):
            within = f" {' '.join(other.keys)} " in f" {' '.join(self.keys)} "
            return self == other or (within and other.edge == "inside")
        text = re.sub("<(speaker|initial|author|echo)>", "", " ".join(self.keys))
        return isinstance(other, Characters) and other.detect(Post(f"a {text} a"))


@dataclass(frozen=True)
class Characters(Mined):
    """A class of characters, such as the digits, or one symbol."""

    pattern: str
    name: str = field(compare=False)
    example: str = field(compare=False)

    def detect(self, post: Post) -> bool:
        return re.search(self.pattern, post.text) is not None

    def write(self, draft: Draft) -> None:
        if self.example.strip(token.STOPS):
            draft.tags.append(self.example)
        else:
            draft.stop = "".join(sorted(draft.stop + self.example, key=lambda char: char != "."))

    def erase(self, body: Post) -> str:
        return re.sub(self.pattern, "", body.text)

    def describe(self) -> str:
        return f"use {self.name}"


@dataclass(frozen=True)
class Wrapped(Mined):
    left: str
    right: str

    def detect(self, post: Post) -> bool:
        return self.left in post.text[:3] and post.text.endswith(self.right)

    def write(self, draft: Draft) -> None:
        draft.brackets = (self.left, self.right)

    def erase(self, body: Post) -> str:
        return body.text.replace(self.left, "", 1).removesuffix(self.right)

    def describe(self) -> str:
        return f"wrap the whole post in {self.left} and {self.right}"

    def implies(self, other: Mined) -> bool:
        ends = Post(self.left + self.right)
        return self == other or (isinstance(other, Characters) and other.detect(ends))


@dataclass(frozen=True)
class LetterCase(Mined):
    upper: bool

    def detect(self, post: Post) -> bool:
        return post.text.isupper() if self.upper else post.text.islower()

    def write(self, draft: Draft) -> None:
        draft.recase.append(str.upper if self.upper else str.lower)

    def erase(self, body: Post) -> str:
        return body.text.capitalize()

    def describe(self) -> str:
        return f"write entirely in {'capitals' if self.upper else 'lower case'}"


@dataclass(frozen=True)
class Size(Mined):
    """A bound on a post's length: at least `bound` of the unit, or with `at_most` no more."""

    unit: Literal["words", "sentences"]
    bound: int
    at_most: bool = False

    @property
    def is_mannerism(self) -> bool:
        return False

    def detect(self, post: Post) -> bool:
        size = measure(self.unit, post.text)
        return size <= self.bound if self.at_most else size >= self.bound

    def write(self, draft: Draft) -> None:
        if self.unit == "sentences":
            draft.sentences += ["So much for that.", "We go on."] * self.bound
            del draft.sentences[self.bound - 1 :]
        elif self.at_most:
            draft.max_words = self.bound
        else:
            draft.min_words = self.bound

    def describe(self) -> str:
        return f"write at {'most' if self.at_most else 'least'} {self.bound} {self.unit}"

    def implies(self, other: Mined) -> bool:
        if not (
            isinstance(other, Size) and (self.unit, self.at_most) == (other.unit, other.at_most)
        ):
            return False
        return self.bound <= other.bound if self.at_most else self.bound >= other.bound


@lru_cache(maxsize=4096)
def measure(unit: str, text: str) -> int:
    if unit == "words":
        return count_words(text)
    return sum(count_words(part) > 1 for part in re.split(f"[{token.STOPS}] ", fold(text)))


@lru_cache(maxsize=4096)
def _key_line(tokens: tuple[token.Token, ...]) -> str:
    return f" {' '.join(t.key for t in tokens)} "
