"""Inputs that the report's tests share."""

from itertools import product

import pandas as pd

from normsim.experiments.store.tables import StoredEpisode
from normsim.report.analysis.cells import CellScores

MARKUP = (
    "</script><script>ran=1</script><!--<script><img src=x onerror=ran=1>"
    r" $\nope{$ \input{x} & 50% #1 a_b ~^|`"
)

MODULE = """
from normsim import Advice, NormModule

class Marked(NormModule):
    def __init__(self, model, rng, words):
        self.words = words

    def advise(self, draft=None):
        if self.words.startswith("fail"):
            raise ValueError(self.words)
        return Advice(words=self.words, post=self.words)
"""


def cell(labels, scores, failed=()):
    """A cell whose one measure, `m`, has `scores` by seed."""
    scores = pd.Series(scores, dtype=float)
    statuses = dict.fromkeys(scores.index, "ok") | dict.fromkeys(failed, "failed")
    episodes = [
        StoredEpisode(0, f"{labels}{seed}", seed, 0, labels, "scripted", status, None, True, None)
        for seed, status in statuses.items()
    ]
    return CellScores(labels, "scripted", "", False, episodes, scores.to_frame("m"), [])


def grid(sizes, scores):
    """The cells of factors with these numbers of levels, all with the same scores."""
    points = product(*map(range, sizes.values()))
    return [cell(dict(zip(sizes, point, strict=True)), scores) for point in points]
