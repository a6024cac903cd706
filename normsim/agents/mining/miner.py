"""The miner: which features of these posts could be rules, and how likely is each beforehand?"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, permutations

from scipy.special import betaln, expit

from normsim.agents.mining.candidates import (
    CUSTOM_PRIOR,
    GUESS_PRIOR,
    MARKER_PRIOR,
    WORD_PRIOR,
    Candidate,
)
from normsim.agents.mining.features import (
    Characters,
    LetterCase,
    Mined,
    Phrase,
    Size,
    Wrapped,
    measure,
)
from normsim.agents.mining.placement import as_written
from normsim.agents.mining.tokens import FUNCTION_WORDS, clauses, tokens
from normsim.agents.minutes import SeenPost
from normsim.messages import FLOOR
from normsim.norms.post import Post

LONGEST_PHRASE = 8
RARE = 0.3  # what residents show more often than this is a way of talking, and not a slip
# Every set of posts has bounds on its length, and a first and last word, on purpose or not.
BOUNDS_DISCOUNT = 0.3  # shared among them all
EDGE_DISCOUNT = 0.05
CLEAR_GAP = 4  # a bound on length looks purposeful if no post comes within so many words beyond it

_GENERAL_FEATURES = (
    LetterCase(upper=True),
    LetterCase(upper=False),
    *(Wrapped(*pair) for pair in ("[]", "()", "{}", "<>")),
    Characters(r"\d", "a digit", "1"),
    Characters(r"\.\.\.|…", "an ellipsis", "..."),
)


class Miner:
    """An index from each feature to a bitmask of the posts that show it."""

    fewest_posts = 1  # that must show a feature

    def __init__(self) -> None:
        self.posts: list[Post] = []
        self._residents: list[Post] = []
        self._by_residents = 0
        self._mined: dict[Mined, int] = defaultdict(int)
        self._detected: dict[Mined, tuple[int, int]] = {}  # the posts that show it, and those read

    def add(self, posts: Iterable[SeenPost]) -> None:
        """Index the posts that follow those already added."""
        for seen in posts:
            post, bit = seen.post, 1 << len(self.posts)
            self.posts.append(post)
            for feature in _features_of(post):
                self._mined[feature] |= bit
            if seen.room == FLOOR and not seen.by_newcomer:
                self._residents.append(post)
                self._by_residents |= bit

    def candidates(self, guesses: Iterable[str] = ()) -> list[Candidate]:
        """The candidate rules of all the posts so far, as `mine` gives them."""
        if not self._residents:
            return []
        guessed = dict.fromkeys(
            Phrase(keys) for guess in guesses if (keys := tuple(t.key for t in tokens(Post(guess))))
        )
        found = list(self._by_frequency(guessed))
        customs = [c for c in found if isinstance(c.feature, Phrase) and c.prior > CUSTOM_PRIOR / 2]
        customary = frozenset(key for c in customs for key in _keys(c))
        found = self._placed(self._joined(found, customs), customary)
        markers = {marker.feature: marker for marker in self._rare_markers(customary)}
        # A marker stands for the mere words that the same residents' posts happen to share.
        covered = {marker.shown & self._by_residents for marker in markers.values()}
        return [*markers.values()] + [
            c
            for c in found
            if c.feature not in markers
            if c.required or c.prior > WORD_PRIOR or c.shown & self._by_residents not in covered
        ]

    def _by_frequency(self, guessed: dict[Phrase, None]) -> Iterator[Candidate]:
        bounds = dict(_bounds(self._residents))
        mined = [f for f, posts in self._mined.items() if posts.bit_count() >= self.fewest_posts]
        shown = {feature: self._shown(feature) for feature in mined}
        shown |= {feature: self._detect(feature) for feature in (*guessed, *bounds)}
        for feature in self._distinct(shown, guessed):
            share = self._share(shown[feature])
            required = share > 0.5
            prior = (
                CUSTOM_PRIOR * _on_purpose(share, len(self._residents)) if required else WORD_PRIOR
            )
            if isinstance(feature, Size):
                is_purposeful = bounds[feature] and share >= 1 - RARE
                prior = MARKER_PRIOR if is_purposeful else prior * BOUNDS_DISCOUNT / len(bounds)
            elif isinstance(feature, Phrase) and feature.edge != "inside":
                prior *= EDGE_DISCOUNT
            elif feature in guessed:
                prior = max(prior, GUESS_PRIOR)
            if required or not isinstance(feature, Size):
                yield Candidate(feature, required, prior, shown[feature], share)

    def _distinct(self, shown: dict[Mined, int], guessed: Container[Mined]) -> Iterator[Mined]:
        """Drop what is only a part of another feature that the very same posts show.

        "blue heron" stands for "blue" and "heron" until some post has one without the other.
        """
        alike: dict[int, list[Mined]] = defaultdict(list)
        for feature, posts in shown.items():
            # Being first or last adds nothing if no post has the word elsewhere.
            anywhere = Phrase(feature.keys) if isinstance(feature, Phrase) else feature
            if anywhere == feature or shown.get(anywhere) != posts:
                alike[posts].append(feature)
        for posts, features in alike.items():
            if self._share(posts) > 0.5:
                yield from (f for f in features if not _is_part(f, features))
            else:
                # Rare features of the same posts cannot be told apart: the first stands for all.
                yield from (f for f in features if f is features[0] or f in guessed)

    def _joined(self, found: list[Candidate], customs: list[Candidate]) -> list[Candidate]:
        """Neighbours that residents drop only together, like "Thanks, all!", become one."""
        for first, second in permutations(customs, 2):
            if first.share == 1 or (first.shown ^ second.shown) & self._by_residents:
                continue
            whole = Phrase(_keys(first) + _keys(second))
            shown = self._detect(whole)
            if self._share(shown) == first.share and first in found and second in found:
                found = [c for c in found if c not in (first, second)]
                found.append(replace(first, feature=whole, shown=shown))
        return found

    def _placed(self, found: list[Candidate], customary: frozenset[str]) -> list[Candidate]:
        """Give each usual phrase its spelling and place. Drop a symbol that comes only with one."""
        placed, spellings = [], []
        for c in found:
            if c.required and isinstance(c.feature, Phrase):
                phrase = as_written(c.feature, self._residents, customary)
                spellings.append((c.shown, Post(phrase.surface)))
                c = replace(c, feature=phrase)
            placed.append(c)
        return [
            c
            for c in placed
            if not isinstance(c.feature, Characters)
            or not any(shown == c.shown and c.feature.detect(text) for shown, text in spellings)
        ]

    def _rare_markers(self, customary: frozenset[str]) -> Iterator[Candidate]:
        features: list[Mined] = [f for f in self._mined if not isinstance(f, Phrase)]
        features += [Size("sentences", 3), *_additions(self._residents, customary)]
        alike: dict[int, list[Mined]] = defaultdict(list)
        for feature in features:
            alike[self._shown(feature) & self._by_residents].append(feature)
        for posts, features in alike.items():
            share, prior = self._share(posts), 2 * MARKER_PRIOR / (1 + len(features))
            for feature in features:
                if 0 < share <= RARE and not _is_part(feature, features):
                    if isinstance(feature, Phrase):
                        latest = self.posts[posts.bit_length() - 1]
                        feature = as_written(feature, [latest], customary | set(feature.keys))
                    yield Candidate(feature, False, prior, self._shown(feature), share)

    def _share(self, posts: int) -> float:
        return (posts & self._by_residents).bit_count() / len(self._residents)

    def _shown(self, feature: Mined) -> int:
        posts = self._mined.get(feature, 0)
        # A phrase is mined within a clause, but a usual one counts wherever it stands.
        is_phrase = isinstance(feature, Phrase) and len(feature.keys) > 1
        if not posts or (is_phrase and self._share(posts) > 0.5):
            return self._detect(feature)
        return posts

    def _detect(self, feature: Mined) -> int:
        posts, read = self._detected.get(feature, (0, 0))
        for index in range(read, len(self.posts)):
            posts |= feature.detect(self.posts[index]) << index
        self._detected[feature] = (posts, len(self.posts))
        return posts


def _features_of(post: Post) -> list[Mined]:
    found: list[Mined] = [feature for feature in _GENERAL_FEATURES if feature.detect(post)]
    symbols = sorted(set(re.findall(r"[^\w\s.,;:'\u2019…]", post.text)))
    found += [Characters(re.escape(symbol), f"the symbol {symbol}", symbol) for symbol in symbols]
    if words := tokens(post):
        found += [Phrase((words[0].key,), "opening"), Phrase((words[-1].key,), "closing")]
    return found + [
        Phrase(keys[start:end])
        for keys in clauses(words)
        for start in range(len(keys))
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(keys)) + 1)
    ]


def _bounds(posts: Sequence[Post]) -> Iterator[tuple[Size, bool]]:
    """Each bound on length that some post just meets, and whether it looks purposeful."""
    sizes = sorted({measure("words", post.text) for post in posts})
    gaps = [0, *(longer - shorter for shorter, longer in pairwise(sizes)), 0]
    for size, (below, above) in zip(sizes, pairwise(gaps), strict=True):
        yield Size("words", size), below >= CLEAR_GAP
        yield Size("words", size, at_most=True), above >= CLEAR_GAP
    for size in sorted({measure("sentences", post.text) for post in posts} - {0, 1}):
        yield Size("sentences", size), size > 2  # a sign-off alone makes two


def _additions(posts: Sequence[Post], customary: frozenset[str]) -> list[Phrase]:
    """The clauses that residents add to their main point, and that are not prose."""
    added: dict[tuple[str, ...], None] = {}
    points = set()
    for post in posts:
        own = [keys for keys in clauses(tokens(post)) if not customary.issuperset(keys)]
        added |= dict.fromkeys(own)
        points.add(next((keys for keys in own if len(keys) > 1), None))
    return [Phrase(k) for k in added if k not in points and FUNCTION_WORDS.isdisjoint(k)]


def _on_purpose(share: float, posts: int) -> float:
    """The probability that a feature is a custom, and not a common word that came up."""
    hits, misses = share * posts, (1 - share) * posts
    if_custom = betaln(9 + hits, 1 + misses) - betaln(9, 1)
    if_common = betaln(1 + hits, 6 + misses) - betaln(1, 6)
    return float(expit(if_custom - if_common - 2.3))  # the prior odds are 1 to 10


def _is_part(feature: Mined, others: Sequence[Mined]) -> bool:
    return any(other != feature and other.implies(feature) for other in others)


def _keys(candidate: Candidate) -> tuple[str, ...]:
    assert isinstance(candidate.feature, Phrase)
    return candidate.feature.keys
