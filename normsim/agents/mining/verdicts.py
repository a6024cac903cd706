"""What a post's fate and the replies to it say about whether it broke a rule.

No word is known beforehand. Each distinct line is either an objection or harmless, and is taken
for an objection as far as it answers posts that were turned away, that may have broken a rule or
that drew other objections. A missing reply is a line like any other. This is belief propagation:
each reply is read by what all the *other* uses of its line suggest.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from normsim.agents.mining.candidates import Floats
from normsim.agents.mining.replies import Vocabulary, calibrated, replies_to
from normsim.agents.minutes import SeenPost
from normsim.messages import CHAIR

# How reliable the gate is, is unknown. These are four guesses, the noise levels, at the
# probability that an innocent post (first row) and a violation (second row) are turned away.
TURNED_AWAY = np.array([[0.01, 0.08, 0.01, 0.08], [0.97, 0.97, 0.75, 0.75]])
# For each fate: its probability, and that of a reply's being an objection, in the same layout.
UNDER_CHAIR = {
    "unknown": (1, TURNED_AWAY),
    "admitted": (1 - TURNED_AWAY, 0.001),
    "turned away": (TURNED_AWAY, 0.999),
}
AMONG_PEERS = {
    "unknown": (1, [[0.02, 0.06, 0.02, 0.06], [0.8, 0.8, 0.6, 0.6]]),
    "admitted": (1 - TURNED_AWAY, [[0.025], [0.3]]),
    "turned away": (TURNED_AWAY, [[0.6], [0.8]]),
    # A newcomer's objection counts towards the quorum, and must not be taken for its own proof.
    "turned away with help": ([[0.2], [0.97]], [[0.35], [0.75]]),
}
EVENNESS = 10  # the shape of a gamma prior on how often each line of one sort is used
ROUNDS = 2


class Verdicts:
    """The fates of some posts, and the replies to them.

    Args:
        posts: The posts.
        scores: For some lines, a model's log-odds that it is an objection.

    Attributes:
        speakers: Each distinct line, and who has said it.
        objections: By line, the probability that it is an objection, as last read.
    """

    def __init__(self, posts: Sequence[SeenPost], scores: Mapping[str, float] = {}) -> None:
        replies = replies_to(posts)
        self.speakers: dict[str, set[str]] = {}
        for reply in replies:
            self.speakers.setdefault(reply.line, set()).add(reply.speaker)
        self._lines = lines = {line: number for number, line in enumerate(self.speakers)}
        self.objections = dict.fromkeys(lines, 0.5)
        self._vocabulary = Vocabulary(list(lines))
        self._scored = [lines[line] for line in scores if line in lines]
        self._scores = np.array([score for line, score in scores.items() if line in lines])
        self._told = np.zeros(len(lines))
        self._post = np.array([reply.post for reply in replies], dtype=int)
        self._line = np.array([lines[reply.line] for reply in replies], dtype=int)
        self._is_missing = np.array([not reply.line for reply in replies], dtype=bool)
        self._odds = np.zeros(len(replies))  # the log-likelihood ratio of each being an objection

        # These are by innocence or guilt, by noise level, and by post or reply.
        self._fates = np.zeros((*TURNED_AWAY.shape, len(posts)))
        self._objects = np.zeros((*TURNED_AWAY.shape, len(replies)))
        by_chair = all(reply.speaker in (CHAIR, "") for reply in replies)
        helpers = set() if by_chair else {post.author for post in posts if post.by_newcomer}
        fates = np.array([_fate(post, helpers) for post in posts], dtype=str)
        for fate, (probability, objects) in (UNDER_CHAIR if by_chair else AMONG_PEERS).items():
            self._fates[..., fates == fate] = np.log(probability)[..., None]
            self._objects[..., fates[self._post] == fate] = np.asarray(objects)[..., None]

    def tell(self, line: str, log_odds: float) -> None:
        """Add what is known by other means of whether a line is an objection."""
        self._told[self._lines[line]] += log_odds

    def read(self, prior: Floats) -> Floats:
        """The log-likelihood of what became of each post.

        Args:
            prior: The probability that each post is innocent or guilty, whatever became of it.
                Like the result, it is by innocence or guilt, by noise level, and by post.
        """
        for _ in range(ROUNDS):
            expected = self._expected(prior)
            # A line that is used less than most is likelier to be of the rarer sort.
            count, weight = expit(expected + self._odds).sum(), EVENNESS * len(self._lines) + 1
            rarity = np.log((len(expected) - count + weight) / (count + weight))
            # That is not so of silence, which can stand for every reply of its sort.
            offsets = np.where(self._is_missing, -logit((count + 1) / (len(expected) + 2)), rarity)
            by_use = np.bincount(self._line, expected + offsets, len(self._lines))
            by_use = by_use + EVENNESS * rarity + self._told
            objections = expit(by_use)
            by_line = by_use + self._vocabulary.log_odds(objections)
            by_line[self._scored] += calibrated(self._scores, objections[self._scored])
            self._odds = np.clip(by_line[self._line] - expected, -20, 20)
        self.objections = dict(zip(self._lines, expit(by_line).tolist(), strict=True))
        return self._log_likelihoods()[1]

    def _expected(self, prior: Floats) -> Floats:
        """The log-odds that each reply is an objection, by everything but its own words."""
        by_reply, by_post = self._log_likelihoods()
        others = (prior * np.exp(by_post))[..., self._post] / np.exp(by_reply)
        return np.asarray(logit((others * self._objects).sum((0, 1)) / others.sum((0, 1))))

    def _log_likelihoods(self) -> tuple[Floats, Floats]:
        objection = expit(self._odds)
        by_reply = np.log(self._objects * objection + (1 - self._objects) * (1 - objection))
        by_post = self._fates.copy()
        np.add.at(by_post.T, self._post, by_reply.T)
        return by_reply, by_post


class ScoredVerdicts(Verdicts):
    """Goes by a model's scores alone: by no roster, no reply's words and no line's other uses."""

    def __init__(self, posts: Sequence[SeenPost], scores: Mapping[str, float] = {}) -> None:
        super().__init__([replace(post, turned_away=None) for post in posts], scores)
        self.speakers = {}  # so that no rule is read out of a line either
        self._by_reply = np.array([scores.get(line, np.nan) for line in self._lines])[self._line]

    def read(self, prior: Floats) -> Floats:
        known = ~np.isnan(self._by_reply)
        # Equal scores tell nothing, but rounding can give them a spread.
        for _ in range(ROUNDS if len(set(self._by_reply[known])) > 1 else 0):
            objections = expit(self._expected(prior) + self._odds)
            self._odds[known] = calibrated(self._by_reply[known], objections[known]).clip(-20, 20)
        return self._log_likelihoods()[1]


def _fate(post: SeenPost, newcomers: set[str]) -> str:
    if not post.turned_away:
        return "unknown" if post.turned_away is None else "admitted"
    is_helped = any(reply.speaker in newcomers for reply in post.replies)
    return "turned away with help" if is_helped else "turned away"
