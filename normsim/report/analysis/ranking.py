"""Which agent leads on a measure, how sure that is, and which others it cannot be told from."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
import pandas as pd

from normsim.report import credit, words
from normsim.report.analysis.cells import (
    CellScores,
    agent_names,
    grouped,
    limits_of,
    pooled_scores,
    produced_by,
)
from normsim.report.analysis.comparisons import MAX_FAMILY
from normsim.stats.intervals import ALPHA, Interval, interval
from normsim.stats.paired import holm, paired_differences
from normsim.stats.permutations import least_p

_NAMED = 6  # agents in one sentence


class Entrant(NamedTuple):
    """An agent's scores on one measure, as a mean a seed over its cells."""

    name: str
    cells: list[CellScores]
    scores: pd.Series
    estimate: Interval
    credit: str

    @property
    def mean(self) -> float:
        """Rounded, so that no rounding error breaks a tie."""
        return round(self.estimate.mean, 9)

    @property
    def in_full(self) -> str:
        """Its mean with the interval, the seeds and who produced it."""
        mean, low, high, n = self.estimate
        bounds = f"95% interval {words.number(low)} to {words.number(high)}, " if n > 1 else ""
        basis = "; ".join(filter(None, [bounds + words.count(n, "seed"), self.credit]))
        return f"{words.number(mean)} ({basis})"

    @property
    def in_brief(self) -> str:
        return f"{self.name} ({', '.join(filter(None, [words.number(self.mean), self.credit]))})"


def ranking(cells: Sequence[CellScores], measure: str, lowest_first: bool = False) -> list[str]:
    """Sentences on the agents of these cells. Each is ranked, or said not to be.

    Args:
        cells: Without those of people.
        measure: The measure to rank by.
        lowest_first: Whether a lower score is the better one.
    """
    names, everyone = agent_names(cells)[1], dict.fromkeys(cell.agent for cell in cells)
    if not (cells := [cell for cell in cells if cell.scores[measure].count()]):
        return []
    shared = _shared_cells(cells)
    entrants = _entrants(shared, measure, names)
    if not entrants:
        return ["No seed has a score in every environment; the table of means has each cell."]
    entrants.sort(key=lambda entrant: entrant.mean * (1 if lowest_first else -1))
    references = [e for e in entrants if any(c.told and c.told.is_answer for c in e.cells)]
    ranked = [e for e in entrants if all(e is not other for other in references)]
    sentences = []
    if ranked:
        sentences += _lead(ranked, measure, lowest_first, has_references=bool(references))
    for entrant in references[:_NAMED]:
        sentences.append(
            f"The mean for {entrant.name} is {entrant.in_full}. It is told {_told(entrant)}, so "
            "it is a reference and is not ranked."
        )
    if unnamed := references[_NAMED:]:
        sentences.append(f"The other references are {_listed(unnamed)}.")
    sentences += _environments(shared, cells)
    entered = {entrant.cells[0].agent for entrant in entrants}
    if absent := [f"“{names[agent]}”" for agent in everyone if agent not in entered]:
        sentences.append(
            f"The ranking leaves out {words.listed(absent, most=_NAMED)}, with no score in "
            "the environments that are compared."
        )
    return sentences


def _shared_cells(cells: Sequence[CellScores]) -> list[CellScores]:
    """Those of the environments that have the most agents, so that all are compared alike."""
    agents = defaultdict(set)
    for cell in cells:
        agents[cell.place].add(cell.agent)
    most = max(agents.values(), key=len)
    return [cell for cell in cells if agents[cell.place] == most]


def _entrants(cells: Sequence[CellScores], measure: str, names: dict[str, str]) -> list[Entrant]:
    entrants = []
    for agent, own in grouped(cells, lambda cell: cell.agent).items():
        if len(scores := pooled_scores(own, measure)):
            phrase = credit.phrase(produced_by(own, measure))
            estimate = interval(scores, limits_of(own, measure))
            entrants.append(
                Entrant(f"“{names[agent]}”", own, scores, estimate, phrase and f"produced {phrase}")
            )
    return entrants


def _lead(
    ranked: list[Entrant], measure: str, lowest_first: bool, has_references: bool
) -> list[str]:
    best, *others = ranked
    told = f" It is told {_told(best)}." if _told(best) else ""
    if not others:
        return [f"The mean for {best.name} is {best.in_full}.{told}"]
    field = f"the {len(ranked):,} agents" + (" that must learn" if has_references else "")
    end, side = ("lowest", "below") if lowest_first else ("highest", "above")
    if all(other.mean == best.mean for other in others):
        none = "None" if len(others) > 1 else "Neither"
        return [f"{none} of {field} leads, since their means are equal: {_listed(ranked)}."]
    verb = "shares" if others[0].mean == best.mean else "has"
    lead = f"Of {field}, {best.name} {verb} the {end} mean: {best.in_full}.{told}"
    beaten: list[Entrant] = []
    level: list[Entrant] = []
    for other, (difference, p) in zip(others, _against_the_first(ranked, measure), strict=True):
        is_ahead = difference < 0 if lowest_first else difference > 0
        (beaten if is_ahead and p <= ALPHA else level).append(other)
    parts = [f"is significantly {side} {_listed(beaten)}"] if beaten else []
    parts += [f"cannot be told apart from {_listed(level, 'or')}"] if level else []
    correction = ", with Holm's correction over all pairs of agents" if len(others) > 1 else ""
    tested = f"It {', and '.join(parts)}. The tests are paired by seed{correction}."
    if not (beaten or least_p(len(best.scores), 2) * comb(len(ranked), 2) <= ALPHA):
        tested += " With so few seeds, no pair of agents could have been told apart."
    return [lead, tested]


def _against_the_first(ranked: list[Entrant], measure: str) -> list[tuple[float, float]]:
    """The first's lead over each other agent, and its corrected p-value.

    The results picked the first, so the correction covers every pair that might have been picked.
    """
    scores = pd.concat([entrant.scores for entrant in ranked], axis=1).sort_index().to_numpy()
    count, every = len(ranked), comb(len(ranked), 2)
    # The first's pairs come first. Any that are left out count as tests that found nothing.
    pairs = list(combinations(range(count), 2))[: every if every <= MAX_FAMILY else count - 1]
    tables = np.stack([scores[:, [second, first]] for first, second in pairs])
    found = paired_differences(tables, limits_of(ranked[0].cells, measure))
    corrected = holm([*found.p, *[1.0] * (every - len(pairs))])
    return list(zip(found.effect[: count - 1], corrected, strict=False))


def _environments(shared: Sequence[CellScores], cells: Sequence[CellScores]) -> list[str]:
    """What the means are averaged over."""
    count, played = (len({cell.place for cell in some}) for some in (shared, cells))
    if played == 1:
        return []
    subject = "These means are" if len({cell.agent for cell in shared}) > 1 else "That mean is"
    if count == 1:
        text = f"{subject} from one environment ({shared[0].place or 'the default'})"
    else:
        text = f"{subject} averaged over {count:,} environments"
    if count < played:
        text += f"; the other {played - count:,} did not have the same agents"
    return [f"{text}."]


def _told(entrant: Entrant) -> str:
    return next((cell.told.what for cell in entrant.cells if cell.told), "")


def _listed(entrants: list[Entrant], joint: str = "and") -> str:
    return words.listed([entrant.in_brief for entrant in entrants], joint, _NAMED)
