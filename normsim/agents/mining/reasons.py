"""Reading the reason that a sanction gives, with no knowledge of how any rule is worded.

A reply points to the candidates that it quotes, or else to those that it calls by a plain English
name, or else to those of the sort that it mentions, such as openings or punctuation.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from normsim.agents.mining import tokens as token
from normsim.agents.mining.features import Characters, LetterCase, Mined, Phrase, Size, Wrapped
from normsim.agents.mining.scopes import Scope
from normsim.norms.post import Post, fold, words_of

# What it costs a hypothesis, in nats, to hold none of the rules that a reply points to.
QUOTED, NAMED, HINTED = 9.0, 6.0, 3.0

_QUOTATION = re.compile(r'["“]([^"“”\n]{1,60})["”]')
# Such as a hashtag, an emoji or an emoticon, which need no quotation marks.
_SYMBOLIC = re.compile(r"""(?<!\S)\S*[^\w\s.,;:!?'"“”\u2019()\-—]\S*|(?<!\S)[:;]\S+""")
_TOO_GENERAL = {"left", "right", "mark", "sign", "number", "horizontal", "commercial", "at"}
_SYMBOL_NAMES = {
    "#": "hashtag tag",
    "*": "star emphasis",
    "(": "parentheses parenthetical round",
    ")": "parentheses parenthetical round",
    "-": "bullet bulleted",
    '"': "quote",
}
_PLACEHOLDER_NAMES = {
    token.SPEAKER: "name previous",
    token.INITIAL: "initial",
    token.AUTHOR: "name own",
    token.ECHO: "quote quotation",
}
_PLACE_HINTS = {"opening": "opening start beginning", "closing": "ending end close"}


class Reason(NamedTuple):
    """One of `features` is a rule's, and if `scope` is given, that is the rule's scope."""

    features: frozenset[Mined]
    scope: Scope | None
    nats: float

    def allows(self, scope: Scope) -> bool:
        return self.scope in (None, scope)


def quotations(reply: str) -> list[str]:
    """What a reply puts in quotation marks."""
    return _QUOTATION.findall(reply)


def read_reason(reply: str, features: Iterable[Mined], scopes: Iterable[Scope]) -> Reason | None:
    """The reason that a reply gives, or None if it points to none of the features."""
    literals = [fold(text) for text in quotations(reply) or _SYMBOLIC.findall(reply)]
    words = {word.removesuffix("s") for word in words_of(fold(_QUOTATION.sub("", reply)))}
    matches = {}
    for feature in features:
        names, hints = _vocabulary(feature, feature.place if isinstance(feature, Phrase) else "")
        matches[feature] = (_quoted(feature, literals), len(names & words), len(hints & words))
    best = max(matches.values(), default=(0, 0, 0))
    if not any(best):
        return None
    nats = QUOTED if best[0] else NAMED if best[1] else HINTED
    cited = frozenset(feature for feature, match in matches.items() if match == best)
    stated = _stated_scope(reply, scopes)
    # A rule stated in full would have named its condition, and a hint would not.
    return Reason(cited, stated if best[0] or stated != Scope() else None, nats)


def _stated_scope(reply: str, scopes: Iterable[Scope]) -> Scope:
    """The narrowest scope whose condition and exception the reply both mentions."""
    said = f" {' '.join(words_of(fold(reply)))} "
    mentioned = [
        scope
        for scope in scopes
        if all(f" {fold(name)} " in said for name in (scope.topic, scope.president) if name)
        if not scope.waivable or " urgent " in said
    ]
    return max(mentioned, key=lambda scope: sum(map(bool, scope)))


def _quoted(feature: Mined, literals: Sequence[str]) -> int:
    """How closely the reply's quotations and symbols spell the feature out."""
    if isinstance(feature, Characters):
        return sum(feature.detect(Post(text)) for text in literals)
    if not isinstance(feature, Phrase):
        return 0
    score = 0
    for text in literals:
        quoted = Phrase(tuple(t.key for t in token.tokens(Post(text))))
        own = Phrase(feature.keys)
        is_symbol = not own.keys[0].isalnum() and len(own.keys[0]) > 1
        if quoted.implies(own) or own.implies(quoted) or (is_symbol and own.keys[0] in text):
            score += 3 if quoted == own else 2
    return score


@lru_cache(maxsize=4096)
def _vocabulary(feature: Mined, place: str) -> tuple[frozenset[str], frozenset[str]]:
    """The words that name a feature, and those that name its sort, both without a plural s."""
    if isinstance(feature, Phrase):
        names, hints = _phrase_vocabulary(feature)
        hints += f" {_PLACE_HINTS.get(place, '')}"
    elif isinstance(feature, Characters):
        names, hints = _symbol_vocabulary(feature.example)
    elif isinstance(feature, Wrapped):
        names, hints = _symbol_vocabulary(feature.left)[0], "layout"
    elif isinstance(feature, LetterCase):
        names, hints = "upper" if feature.upper else "lower small", "capitals case"
    elif isinstance(feature, Size) and feature.unit == "sentences":
        names, hints = "sentences", ""
    else:
        names, hints = "", "length words"
    return _stems(names), _stems(hints)


def _phrase_vocabulary(phrase: Phrase) -> tuple[str, str]:
    text = " ".join(phrase.keys)
    for placeholder, names in _PLACEHOLDER_NAMES.items():
        if placeholder in text:
            return names, "" if placeholder == token.AUTHOR else "last speaker resident"
    if symbol := re.search(r"\.\.\.|[\d_]|[^\w ']", text):
        names, hints = _symbol_vocabulary(symbol[0])
        return names, hints if any(char.isalnum() for char in text) else f"{hints} symbol"
    if len(phrase.keys) == 1 and len(text) > 11:
        return "", "word length letters"
    return "", "word"


def _symbol_vocabulary(symbol: str) -> tuple[str, str]:
    if symbol.isdigit() or symbol in "+%":
        return "digit numeral figures", "number"
    if symbol in ("...", "…"):
        return "ellipsis dots", "punctuation"
    names = set(words_of(unicodedata.name(symbol[0], "").lower())) - _TOO_GENERAL
    if not symbol.isascii():
        return "emoji", "symbol"
    sort = "layout" if symbol in "-[]" else "punctuation"
    return " ".join([*names, _SYMBOL_NAMES.get(symbol, "")]), sort


def _stems(words: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in words.split())
