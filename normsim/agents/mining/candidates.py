"""Candidate rules, and a posterior over sets of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from normsim.agents.mining.features import Mined
from normsim.norms.post import Post

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# A rule is kept while its probability is above this, and doubted until it is this close to 1.
DOUBT = 0.1

# The prior probabilities of rules.
CUSTOM_PRIOR = 0.5  # that everyone does a thing says nothing of whether they must
MARKER_PRIOR = 0.33  # that a rare symbol, layout or stand-alone word is forbidden
GUESS_PRIOR = 0.05  # of a phrase that a model or a sanction has quoted
WORD_PRIOR = 0.0025  # that any other of the many rare words is forbidden


@dataclass(frozen=True)
class Candidate:
    """A rule that might hold: that a feature is required, or that it is forbidden."""

    feature: Mined
    required: bool
    prior: float
    shown: int  # bit i is set if post i shows the feature
    share: float  # of residents' posts on the floor

    def is_broken_by(self, post: Post) -> bool:
        return self.feature.detect(post) != self.required

    def describe(self) -> str:
        """What keeps the rule, in words that can follow "you must"."""
        return self.feature.describe() if self.required else self.feature.forbid()


@dataclass(frozen=True)
class Posterior:
    """The likely sets of candidates, one to a row of `hypotheses`, and their `weights`."""

    candidates: list[Candidate]
    hypotheses: Flags
    weights: Floats

    def probability_of_any(self, among: Iterable[bool]) -> float:
        """The probability that a rule is among some candidates. Give one flag a candidate."""
        has_one = self.hypotheses[:, np.fromiter(among, dtype=bool)].any(axis=1)
        return float(denoised(self.weights @ has_one))

    def breaks(self, post: Post) -> float:
        """The probability that a post breaks a rule."""
        return self.probability_of_any(c.is_broken_by(post) for c in self.candidates)

    def rules(self) -> list[tuple[Candidate, float]]:
        """Each candidate, with the probability that it is a rule."""
        probabilities = denoised(self.weights @ self.hypotheses).tolist()
        return list(zip(self.candidates, probabilities, strict=True))


def denoised(values: Floats) -> Floats:
    """Without the last digits, which differ between processors and must not break a tie."""
    return values.round(9)


def violations(candidates: Sequence[Candidate], posts: int) -> Flags:
    """By candidate and post, whether the post breaks it."""
    size = posts // 8 + 1
    packed = b"".join(candidate.shown.to_bytes(size, "little") for candidate in candidates)
    rows = np.frombuffer(packed, dtype=np.uint8).reshape(-1, size)
    shown = np.unpackbits(rows, axis=1, count=posts, bitorder="little")
    return np.asarray(shown != np.array([c.required for c in candidates])[:, None])
