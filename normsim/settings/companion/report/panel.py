"""A run's judges as one panel: a Rasch fit for each group of criteria."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from normsim.errors import InputError
from normsim.report import words
from normsim.report.analysis.cells import CellScores
from normsim.report.results import Results
from normsim.settings.companion import rasch
from normsim.settings.companion.judge_check import flatness
from normsim.settings.companion.judges import ANTI_PATTERNS, GROUPS
from normsim.settings.companion.measures import RATED
from normsim.settings.companion.rasch_file import Score
from normsim.settings.companion.record import Rating
from normsim.stats.intervals import CONFIDENCE, Interval

_FOLDS = 20
# Cells that differ in these alone hold the same supporter with the same seekers.
_OF_THE_PANEL = ("env.judges", "env.criteria")


class Panel(NamedTuple):
    """The ratings on one group of criteria, and their Rasch fit."""

    group: str
    scores: list[Score]
    quality: dict[str, Interval]  # against the mean agent
    severity: dict[str, Interval]
    refusal: str = ""  # why there is no fit


def panels(run: Results) -> Iterator[Panel]:
    """A panel for each group of criteria that was rated."""
    by_group: dict[str, dict[int, list[Score]]] = defaultdict(lambda: defaultdict(list))
    for group, seed, score in _scores(run):
        by_group[group][seed].append(score)
    for group in GROUPS:
        if group in by_group:
            yield fit_panel(group, [by_group[group][seed] for seed in sorted(by_group[group])])


def flat_judges(run: Results) -> Iterator[str]:
    """A warning for each judge who gave all of the run's dialogues nearly the same rating."""
    ratings, dialogues = defaultdict(list), defaultdict(set)
    for cell, episode, rating in _ratings(run):
        if rating.criterion in RATED and rating.score is not None:
            ratings[_judge(rating.judge, cell)].append(float(rating.score))
            dialogues[_judge(rating.judge, cell)].add(episode.id)
    for judge, own in ratings.items():
        count = len(dialogues[judge])
        if count > 1 and (warning := flatness(judge, own, f"the run's {count:,} dialogues")):
            yield warning


def fit_panel(group: str, by_seed: list[list[Score]]) -> Panel:
    """The ratings of one dialogue are not independent, so intervals are a jackknife over seeds."""
    scores = [score for own in by_seed for score in own]
    try:
        whole = _centred(scores)
    except InputError as error:
        return Panel(group, scores, {}, {}, str(error))
    folds = min(len(by_seed), _FOLDS)
    refits = []
    for fold in range(folds):
        try:
            refit = _centred([s for n, own in enumerate(by_seed) if n % folds != fold for s in own])
        except InputError:
            break
        if refit.keys() == whole.keys():
            refits.append([estimate.logits for estimate in refit.values()])
    reaches = np.full(len(whole), np.nan)
    if len(refits) == folds:  # or else the fit hangs on one seed
        errors = np.sqrt((folds - 1) * np.var(refits, axis=0))
        # Seeds can agree on an estimate that only the prior keeps finite. Its own error shows that.
        errors = np.maximum(errors, [estimate.error for estimate in whole.values()])
        reaches = stats.t.ppf((1 + CONFIDENCE) / 2, folds - 1) * errors
    panel = Panel(group, scores, {}, {})
    for ((facet, name), (logits, _)), reach in zip(whole.items(), reaches, strict=True):
        getattr(panel, facet)[name] = Interval(logits, logits - reach, logits + reach, len(by_seed))
    return panel


def _centred(scores: list[Score]) -> dict[tuple[str, str], rasch.Estimate]:
    found = rasch.fit(scores, centred=True)
    facets = {"quality": found.quality, "severity": found.severity}
    return {(facet, name): e for facet, own in facets.items() for name, e in own.items()}


def _scores(run: Results) -> Iterator[tuple[str, int, Score]]:
    group_of = {criterion: group for group, criteria in GROUPS.items() for criterion in criteria}
    for cell, episode, rating in _ratings(run):
        labels = {k: v for k, v in cell.labels.items() if k not in _OF_THE_PANEL}
        agent = words.with_backbone(labels, cell.backbone)
        group = group_of[rating.criterion]
        # The model has whole categories, and an expected rating goes to the nearest.
        value = None if rating.score is None else round(rating.score)
        if group == ANTI_PATTERNS and value is not None:
            value = 1 - value  # so that higher is better here too
        yield group, episode.seed, Score(agent, _judge(rating.judge, cell), rating.criterion, value)


def _ratings(run: Results) -> Iterator[tuple[CellScores, Any, Rating]]:
    """Each rating once, with its cell and its episode."""
    seen = set()
    with run.open() as stored:
        for cell in run.cells:
            for episode in cell.finished:
                if episode.id not in seen:
                    seen.add(episode.id)
                    for rating in stored.record(episode).ratings:
                        yield cell, episode, rating


def _judge(name: str, cell: CellScores) -> str:
    """A judge whose entry the grid varies is another judge at each level."""
    own = {
        k: v for k, v in cell.labels.items() if k.split(".")[:2] in (["models"], ["models", name])
    }
    varied = words.describe(own)
    return f"{words.level(name)} ({varied})" if varied else words.level(name)
