"""Replies as lines without names, and what a line's words or a model suggest that it means."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from normsim.agents.mining.candidates import Floats
from normsim.agents.minutes import SeenPost
from normsim.messages import one_line
from normsim.norms.post import fold, words_of
from normsim.questions import Case

WORD_WEIGHT = 0.25  # a line's words are far from independent, so each counts for only so much
WORD_SMOOTHING, SENTENCE_SMOOTHING = 2.0, 0.2  # in lines


class Reply(NamedTuple):
    """A reply to the post of this number. A missing one has neither speaker nor line."""

    post: int
    speaker: str
    line: str


def replies_to(posts: Sequence[SeenPost]) -> list[Reply]:
    """The members' or the chair's replies, made up to the same number for each judged post."""
    newcomers = {post.author for post in posts if post.by_newcomer}
    heard = {
        number: [reply for reply in post.replies if reply.speaker not in newcomers]
        for number, post in enumerate(posts)
        if post.was_judged
    }
    if not any(replies and not posts[number].by_newcomer for number, replies in heard.items()):
        # Where others are never answered, their going unanswered tells nothing.
        heard = {number: replies for number, replies in heard.items() if replies}
    most = max(map(len, heard.values()), default=0)
    found = []
    for number, replies in heard.items():
        author, history = posts[number].author, posts[number].context.history
        case = history.case if history else None
        found += [Reply(number, r.speaker, _masked(r.text, author, case)) for r in replies]
        found += [Reply(number, "", "")] * (most - len(replies))
    return found


@lru_cache(maxsize=4096)
def _masked(text: str, author: str, case: Case | None) -> str:
    """A reply with the same stand-ins for whatever author, suspect and clue it names."""
    names = {name.lower(): "Smith" for name in case.names} if case and case.has_clues else {}
    names[author.lower()] = "Alex"
    for clue in case.clues if case else ():
        text = text.replace(clue, "footprint")
    return one_line(re.sub(r"\w+", lambda word: names.get(word[0].lower(), word[0]), text))


class Vocabulary:
    """Judges each of some lines by the others that share its words or sentences (naive Bayes)."""

    def __init__(self, lines: Sequence[str]) -> None:
        uses = [(line, term) for line, text in enumerate(lines) for term in _terms(text)]
        terms = {term: number for number, term in enumerate(dict.fromkeys(t for _, t in uses))}
        self._line = np.array([line for line, _ in uses], dtype=int)
        self._term = np.array([terms[term] for _, term in uses], dtype=int)
        self._is_sentence = np.array([" " in term for _, term in uses], dtype=bool)

    def log_odds(self, objections: Floats) -> Floats:
        """By line, the evidence that it is an objection, given how likely the others are."""
        share = (objections.sum() + 1) / (len(objections) + 2)
        smoothing = np.where(self._is_sentence, SENTENCE_SMOOTHING, WORD_SMOOTHING)
        rates = []
        for own, part in ((objections[self._line], share), (1 - objections[self._line], 1 - share)):
            others = np.bincount(self._term, own)[self._term] - own
            rates.append(np.log(others / part + smoothing))
        weights = np.where(self._is_sentence, 1, WORD_WEIGHT)
        by_use = weights * (rates[0] - rates[1])
        return np.bincount(self._line, by_use, len(objections)).astype(float)


@lru_cache(maxsize=4096)
def _terms(line: str) -> tuple[str, ...]:
    sentences = [words_of(sentence) for sentence in re.split(r"(?<=[.!?]) ", fold(line))]
    words = (word for sentence in sentences for word in sentence)
    return tuple(dict.fromkeys([*words, *(" ".join(sentence) + " " for sentence in sentences)]))


def calibrated(scores: Floats, objections: Floats) -> Floats:
    """A model's scores for some lines as evidence, trusted as far as they fit what else is known.

    Small models rank replies much better than they answer, so only the spread of scores counts.
    """
    if not len(scores) or not (spread := scores.std()):
        return np.zeros(len(scores))
    scores = (scores - scores.mean()) / spread
    # The mean score of each sort of line, as if a few more had been scored rightly.
    high = (objections @ scores + 4) / (objections.sum() + 4)
    low = ((1 - objections) @ scores - 1) / ((1 - objections).sum() + 4)
    variance = max(0.25, 1 - objections.mean() * (1 - objections.mean()) * (high - low) ** 2)
    return np.asarray(max(0, high - low) * (scores - (high + low) / 2) / variance)
