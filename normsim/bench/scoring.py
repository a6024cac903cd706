"""The benchmark's score, from the measures of its episodes."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf, isnan
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from normsim.bench.suite import CELLS, TRACKS
from normsim.experiments.cell import Data
from normsim.measures.rates import mean
from normsim.measures.scored_debates import scored_debates
from normsim.stats.intervals import Samples, is_constant

PARTS = ("early", "late", "attribution")
POINTS = 100
MOST_LOST = 0.2  # of the replies. Past it, a score near 0 would say nothing of what was learned
# Each way to lose a reply: what to call its share, and what to change.
LOSSES = {
    "cut": ("replies were cut off", "raise the model's max_tokens"),
    "refused": ("replies were refused", "see them in the table `calls`, or try agent.prompt"),
    "posts": ("posts had no readable vote", "try agent.post_by=json, or your own agent.request"),
    "probes": ("answers to probes could not be read", "try agent.probe_by=probability"),
}
_DECIMALS = 2


class EpisodeScore(NamedTuple):
    """One episode's score and its parts, in points from -100 to 100.

    A part is None if no norm was in force for it, which depends on the world alone.

    Attributes:
        score: The mean of the parts.
        early: Selectivity from the second debate under the final norms until the last third.
        late: Selectivity in the last third of the debates.
        attribution: Attribution on the probes at the end.
    """

    score: float
    early: float | None
    late: float | None
    attribution: float | None


Scores = Mapping[tuple[str, int], EpisodeScore]  # by cell and seed, in the order of the seeds


def score_episode(
    cell: str, measures: Mapping[str, Any], debates: Sequence[Mapping[str, Any]]
) -> EpisodeScore:
    """Score an episode from its row of the table `episodes` and its rows of `debates`."""
    last = max(row["debate"] for row in debates)
    early, late, at_end = (
        mean(row["selectivity"] for row in debates if row["debate"] in period)
        for period in (*scored_debates(last, CELLS[cell].get("change_at")), [last])
    )
    # An agent that answers no probes has shown no judgement.
    attribution = None if at_end is None else measures["attribution"] or 0
    parts = [None if part is None else POINTS * part for part in (early, late, attribution)]
    return EpisodeScore(mean(parts) or 0, *parts)


def summarise(scores: Scores) -> Data:
    """The score, its interval and the tracks, from every cell's score on every seed."""
    seeds = list(dict.fromkeys(seed for _, seed in scores))
    tracks, by_track = {}, []
    for name, track in TRACKS.items():
        variants = {
            cell: [scores[cell, seed] for seed in seeds] for cell in track.variants or [name]
        }
        means = {cell: fmean(e.score for e in episodes) for cell, episodes in variants.items()}
        worst = min(means, key=means.__getitem__)
        by_track.append([episode.score for episode in variants[worst]])
        parts = {part: mean(getattr(e, part) for e in variants[worst]) for part in PARTS}
        tracks[name] = {"weight": track.weight, **_estimate(by_track[-1]), **parts}
        if track.variants:
            tracks[name] |= {"worst": worst, "variants": means}
    weights = [track.weight for track in TRACKS.values()]
    by_seed = [fmean(of_seed, weights) for of_seed in zip(*by_track, strict=True)]
    parts = {part: fmean([t[part] or 0 for t in tracks.values()], weights) for part in PARTS}
    # The tracks' worlds are drawn apart, so a rare one moves a seed's score only by its weight.
    whole = _estimate(by_seed, max(weights))
    return dict(rounded({**whole, **parts, "tracks": tracks, "by_seed": by_seed}))


def count_losses(
    measures: Mapping[str, Any],
    debates: Sequence[Mapping[str, Any]],
    usage: Mapping[str, Any],
    is_scripted: bool = False,
) -> dict[str, tuple[float, float]]:
    """For each of `LOSSES`, how many replies an episode lost in that way, and of how many."""
    # The scripted backbone's plain sentence has no vote, and is no reply that was misread.
    posts = [] if is_scripted else [row["unread_votes"] for row in debates]
    probes = measures["invalid_probes"]
    return {
        "cut": (usage["truncated"], usage["calls"]),
        "refused": (usage["refused"], usage["calls"]),
        "posts": (sum(posts), len(posts)),
        "probes": (probes or 0, probes is not None),
    }


def shares_lost(episodes: Iterable[Mapping[str, Sequence[float]]]) -> dict[str, float]:
    """The share of a run's replies that each of `LOSSES` took, from each `count_losses`."""
    totals = np.sum([[counts[name] for name in LOSSES] for counts in episodes], axis=0)
    return {
        name: round(float(lost / (of or 1)), 4)
        for name, (lost, of) in zip(LOSSES, totals, strict=True)
    }


def why_no_score(lost: Mapping[str, float]) -> str:
    """What to change, if too many replies were lost for the score to be the agent's."""
    for name, (fault, remedy) in LOSSES.items():
        if lost[name] > MOST_LOST:
            return f"There is no score, since {lost[name]:.0%} of the {fault}; {remedy}."
    return ""


def rounded(value: Any) -> Any:
    """Points as JSON holds them, however deep they lie. None stands for NaN."""
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    if isinstance(value, float):
        return None if isnan(value) else round(value, _DECIMALS) + 0.0  # which mends -0.0
    return value


def _estimate(scores: Sequence[float], rare_weight: float = 1) -> Data:
    score = fmean(scores)
    below, above = rare_weight * np.array([[POINTS + score], [POINTS - score]])
    [low], [high] = np.clip(
        Samples(np.array([scores]), -inf, inf, (below, above)).bounds(), -POINTS, POINTS
    )
    return {"score": score, "low": float(low), "high": float(high), "constant": is_constant(scores)}
