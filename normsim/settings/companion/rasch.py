"""The many-facet Rasch model, which parts an agent's quality from a judge's severity.

    log(P_k / P_k-1) = quality - severity - difficulty - threshold_k

Severities, difficulties and thresholds each add up to 0.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from normsim.errors import InputError, errors_in
from normsim.settings.companion.rasch_file import Score, read_scores

# Of a normal prior, in logits. It keeps all top scores finite, and hardly moves the rest.
PRIOR_SD = 5.0
MAX_NAMES = 3_000
MAX_STEPS = 100  # from the lowest score to the highest

_ITERATIONS = 500
_FACETS = {"quality": "agent", "severity": "judge", "difficulty": "item"}


class Estimate(NamedTuple):
    """An estimate in logits, and its standard error."""

    logits: float
    error: float


class Fit(NamedTuple):
    """The agents' qualities, the judges' severities and the items' difficulties, by name."""

    quality: dict[str, Estimate]
    severity: dict[str, Estimate]
    difficulty: dict[str, Estimate]


def rasch_of_file(path: Path) -> dict[str, Any]:
    """What `normsim support rasch` prints."""
    scores = read_scores(path)
    with errors_in(path):
        found = fit(scores)
    result: dict[str, Any] = {}
    for facet, estimates in found._asdict().items():
        result[facet] = {name: round(e.logits, 4) + 0.0 for name, e in estimates.items()}
        result[f"{facet}_se"] = {name: round(e.error, 4) for name, e in estimates.items()}
    values = [score.value for score in scores if score.value is not None]
    return result | {
        "scale": [min(values), max(values)],
        "ratings": len(values),
        "missing": len(scores) - len(values),
        "warnings": cautions(scores),
    }


def fit(scores: Sequence[Score], centred: bool = False) -> Fit:
    """Joint estimates from the scores that were read. `centred` puts the mean agent at 0."""
    tallies = Counter(score for score in scores if score.value is not None)
    values = sorted({score.value for score in tallies if score.value is not None})
    _check_scale(values)
    cases = {case: row for row, case in enumerate(sorted({score[:3] for score in tallies}))}
    names = sorted({named for case in cases for named in enumerate(case)})
    if len(names) > MAX_NAMES:
        raise InputError(
            f"{len(names):,} agents, judges and items are over the limit of {MAX_NAMES:,}"
        )
    counts = np.zeros((len(cases), len(values)))
    for score, count in tallies.items():
        counts[cases[score[:3]], values.index(score.value)] = count  # type: ignore[arg-type]
    places = {named: place for place, named in enumerate(names)}
    columns = [places[named] for case in cases for named in enumerate(case)]
    design = sparse.csr_array(
        (np.tile([1.0, -1.0, -1.0], len(cases)), columns, np.arange(0, len(columns) + 1, 3))
    )
    facets = np.array([facet for facet, _ in names])
    _check_connected((design.T @ design).toarray(), facets, [name for _, name in names])
    steps = np.array([value - values[0] for value in values], dtype=float)
    logits, covariance = _estimate(design, counts, steps, facets)
    if centred:
        is_agent = facets == 0
        shift = np.eye(len(names)) - np.outer(is_agent, is_agent) / is_agent.sum()
        logits, covariance = shift @ logits, shift @ covariance @ shift.T
    errors = np.sqrt(np.diag(covariance).clip(min=0))
    found = Fit({}, {}, {})
    for (facet, name), value, error in zip(names, logits, errors, strict=True):
        found[facet][name] = Estimate(float(value), float(error))
    return found


def cautions(scores: Sequence[Score]) -> list[str]:
    """What a reader of the fit of these scores should know."""
    values = sorted({score.value for score in scores if score.value is not None})
    said = []
    for role in _FACETS.values():
        given = defaultdict(set)
        for score in scores:
            given[getattr(score, role)].add(score.value)
        for name in sorted(given):
            own = given[name] - {None}
            if not own:
                said.append(f"the {role} {name!r} has no readable score, and so no estimate")
            elif own in ({values[0]}, {values[-1]}):
                said.append(
                    f"the {role} {name!r} has only scores of {own.pop()}, at the end of the scale, "
                    "so the size of its estimate comes from the prior"
                )
    gaps = np.diff(values)
    if len(gaps) > 1 and gaps.max() > max(gaps.sum() / 2, 10):
        low, high = values[gaps.argmax() :][:2]
        said.append(
            f"no score lies between {low} and {high}; if one of them stands for a missing score, "
            "leave its cells empty"
        )
    return said


def _check_scale(values: list[int]) -> None:
    if not values:
        raise InputError("there is no readable score")
    if len(values) == 1:
        raise InputError(f"every score is {values[0]}, which tells no agent from another")
    if values[-1] - values[0] > MAX_STEPS:
        raise InputError(
            f"the scores run from {values[0]} to {values[-1]}, and a scale may have at most "
            f"{MAX_STEPS} steps; leave a missing score empty"
        )


def _check_connected(meetings: np.ndarray, facets: np.ndarray, names: list[str]) -> None:
    """The prior would give numbers for any table, so what the scores cannot tell is refused."""
    roles = list(_FACETS.values())
    for first, second in ((0, 1), (0, 2), (1, 2)):
        own = np.flatnonzero((facets == first) | (facets == second))
        count, groups = connected_components(meetings[np.ix_(own, own)] != 0, directed=False)
        if count > 1:
            one, other = (names[own[groups == group][0]] for group in (0, 1))
            raise InputError(
                f"the {roles[first]}s and {roles[second]}s are not connected: they fall into "
                f"{count} groups, and no chain of shared {roles[second]}s with readable scores "
                f"links the {roles[first]} {one!r} to {other!r}; add ratings that link the groups"
            )
    # Two shifts are free in any table, and the sums of 0 settle those.
    if np.linalg.matrix_rank(meetings, hermitian=True) < len(names) - 2:
        raise InputError(
            "the agents, judges and items are not connected enough to tell their parts in a score "
            "apart; have some agents rated by several judges on the same items"
        )


def _estimate(
    design: Any, counts: np.ndarray, steps: np.ndarray, facets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Newton's method on the concave log posterior. Returns its mode and covariance.

    Each score that was given has an intercept, the sum of the thresholds below it, which is 0 at
    both ends. A score that nobody gave needs none, and the others keep their distances.
    """
    size, inner = len(facets), len(steps) - 2
    totals = counts.sum(axis=1, keepdims=True)
    precision = np.r_[np.full(size, PRIOR_SD**-2), np.zeros(inner)]
    sums = np.array([np.r_[facets == facet, np.zeros(inner)] for facet in (1, 2)])

    def log_probabilities(point: np.ndarray) -> np.ndarray:
        odds = np.outer(design @ point[:size], steps) - np.r_[0, point[size:], 0]
        return np.asarray(odds - np.logaddexp.reduce(odds, axis=1, keepdims=True))

    def log_posterior(point: np.ndarray) -> float:
        return float((counts * log_probabilities(point)).sum() - precision @ point**2 / 2)

    point = np.zeros(size + inner)
    for _ in range(_ITERATIONS):
        probabilities = np.exp(log_probabilities(point))
        expected = totals * probabilities
        surplus, deviations = counts - expected, steps - (probabilities @ steps)[:, None]
        slope = np.r_[design.T @ (surplus @ steps), -surplus.sum(axis=0)[1:-1]] - precision * point
        of_facets = design.T @ design.multiply((expected * deviations**2).sum(axis=1)[:, None])
        across = -(design.T @ (expected * deviations))[:, 1:-1]
        of_scores = (np.diag(expected.sum(axis=0)) - expected.T @ probabilities)[1:-1, 1:-1]
        information = np.block([[of_facets.toarray(), across], [across.T, of_scores]])
        bordered = np.block([[information + np.diag(precision), sums.T], [sums, np.zeros((2, 2))]])
        step = np.linalg.solve(bordered, np.r_[slope, 0, 0])[:-2]
        if slope @ step < 1e-12 * totals.sum():
            return (point + step)[:size], np.linalg.inv(bordered)[:size, :size]
        before = log_posterior(point)
        while log_posterior(point + step) < before:
            step /= 2
        point += step
    raise InputError(f"the fit did not settle in {_ITERATIONS} steps")
