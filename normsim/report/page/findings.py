"""The report's opening sentences. Each says what was measured or tested, and no more."""

from collections.abc import Iterator, Sequence

import pandas as pd

from normsim.experiments.setting import SCRIPTED
from normsim.experiments.store.tables import HUMAN
from normsim.report import credit, words
from normsim.report.analysis.cells import CellScores, agent_names, base_of, grouped, levels_of
from normsim.report.analysis.comparisons import ALL_FACTORS
from normsim.report.analysis.ranking import ranking
from normsim.report.results import Results
from normsim.report.tables.statistics import FEW_SEEDS_NOTE
from normsim.stats.intervals import ALPHA, FEW_SEEDS

_NAMED = 4  # how many of each a sentence names


def scope(run: Results) -> str:
    """What the findings rest on."""
    cells, ok = run.cells, [episode for cell in run.cells for episode in cell.finished]
    lacks = [f"{n:,} {fate}" for n, fate in ((run.failed, "failed"), (run.missing, "not run")) if n]
    short = f" The run is incomplete: {' and '.join(lacks)}." if lacks else ""
    if not ok:
        return f"No episode has finished, so nothing was measured.{short}"
    played = [cell for cell in cells if len(cell.scores)]
    backbones = list(dict.fromkeys(words.level(c.backbone) for c in played if not c.is_human))
    if people := len({episode.participant for episode in ok} - {None}):
        backbones.insert(0, words.count(people, "human participant"))
    seeds = len({episode.seed for episode in ok})
    text = (
        f"{words.count(run.ok, 'episode')} in {words.count(len(played), 'cell')} on "
        f"{words.count(seeds, 'seed')}, played by {_some(backbones)}.{short or ' None failed.'}"
    )
    if run.shared_agent and any(not cell.is_human for cell in played):
        text += f" Every agent has {run.shared_agent}."
    if SCRIPTED in backbones:
        text += " The scripted backbone is a fixed program, not a language model."
    if any(1 < len(cell.scores) < FEW_SEEDS for cell in cells):
        text += f" {FEW_SEEDS_NOTE}"
    return " ".join([text, *base_of(cells)])


def findings(
    cells: Sequence[CellScores], measure: str, sensitivity: pd.DataFrame, lowest_first: bool = False
) -> list[str]:
    """One test answers each question, so that no two sentences can seem to disagree."""
    measured = [cell for cell in cells if cell.scores[measure].count()]
    return [
        *ranking([cell for cell in cells if not cell.is_human], measure, lowest_first),
        *_people([cell for cell in measured if cell.is_human], measure),
        *_sensitivity(sensitivity[sensitivity.measure == measure], measured),
    ]


def _people(cells: list[CellScores], measure: str) -> list[str]:
    """Apart from the agents, since people seldom play all of their seeds and environments."""
    parts = [
        f"{words.estimate(mean, low, high)} over {words.count(n, 'seed')}"
        + (f" ({cell.place})" if cell.place else cell.backbone.removeprefix(HUMAN))
        for cell in cells
        for mean, low, high, n in [cell.interval(measure)]
    ]
    return [f"The mean for people is {_some(parts)}; the contrasts test it."] if parts else []


def _sensitivity(tests: pd.DataFrame, cells: Sequence[CellScores]) -> Iterator[str]:
    """On the environment's factors only: that agents differ is what the ranking says."""
    factors = [factor for factor in tests.factor.unique() if not cells[0].is_of_agent(factor)]
    tests = tests[tests.factor.isin(factors) & tests.enough_seeds.astype(bool)]
    significant = tests[tests.p_holm <= ALPHA]
    moving = [words.short(factor) for factor in significant.factor.unique()]
    tested = [words.short(factor) for factor in tests.factor.unique()]
    if moving:
        row = significant.loc[significant.sd.round(9).idxmax()]
        held = words.describe({factor: row[factor] for factor in cells[0].labels})
        basis = f"n = {row.n:,}, corrected p = {words.p_value(row.p_holm)}"
        producer = credit.phrase(row.produced_by)
        grounds = "; ".join(filter(None, [held, basis, producer and f"produced {producer}"]))
        yield (
            f"It is sensitive to {_some(moving)}. It moves most with {words.short(row.factor)}, "
            f"from {words.level(row.lowest)} up to {words.level(row.highest)}, with an sd of "
            f"{words.estimate(row.sd, row.sd_low, row.sd_high)} ({grounds})."
        )
    if still := [name for name in tested if name not in moving]:
        yield f"No significant sensitivity to {_some(still, 'or')} was found."
    if tested and (family := tests.family.iloc[0]) != ALL_FACTORS:
        yield f"That was tested only with {family}."
    if blind := [name for name in map(words.short, factors) if name not in tested]:
        yield f"The seeds are too few to test its sensitivity to {_some(blind, 'or')}."
    for factor in tests.factor.unique():
        if untested := _at_one_level(cells, factor):
            yield (
                f"The test of {words.short(factor)} leaves out the agents that met only one of "
                f"its levels: {_some(untested)}. A claim can compare their cells."
            )


def _at_one_level(cells: Sequence[CellScores], factor: str) -> list[str]:
    """The agents that have a level of the factor, and no second one."""
    met = (cell for cell in cells if not cell.is_human and cell.labels[factor] is not None)
    by_agent = grouped(met, lambda cell: cell.agent)
    names = agent_names(cells)[1]
    return [f"“{names[a]}”" for a, own in by_agent.items() if len(levels_of(own, factor)) == 1]


def _some(names: list[str], joint: str = "and") -> str:
    return words.listed(names, joint, _NAMED)
