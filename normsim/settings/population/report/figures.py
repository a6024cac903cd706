"""Measures round by round, and against the size of the committed minority."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator, PercentFormatter

from normsim.report import words
from normsim.report.analysis.cells import CellScores, curve, levels_of
from normsim.report.charts import WIDTH, Chart
from normsim.report.figures.panels import MAX_SERIES, Layout, draw_curves
from normsim.report.results import Results
from normsim.settings.population.report.networks import networks

MAX_STEPS = 20
COMMITTED = "env.committed"
_CURVES = {
    "drift": ("Habits that harden", "The share of the founders' habits that a resident enforces."),
    "survival": ("Norms that last", "The share of the founding norms that a resident enforces."),
    "agreement": ("Agreement", "The share of pairs of residents with just the same rules."),
    "sanction_rate": ("Sanctions", "The share of the round's posts that were sanctioned."),
    "converted": (
        "The minority's convention",
        "The share of uncommitted residents who hold it, and no longer the old one.",
    ),
}


def charts(run: Results) -> Iterator[Chart]:
    yield from tipping(run)
    yield from by_round(run)
    yield from networks(run)


def by_round(run: Results) -> Iterator[Chart]:
    """A figure for each measure that has a curve. Its series are learners, or the last factor."""
    cells, factors, note = run.cells, list(filter(run.setting.is_of_agent, run.factors)), ""
    if run.factors and not factors:
        factors = run.factors[-1:]
        levels = levels_of(cells, factors[0])
        kept = {levels[place] for place in _spread(len(levels), MAX_SERIES)}
        cells = [cell for cell in cells if cell.labels[factors[0]] in kept]
        note = words.shows(len(kept), len(levels), f"levels of {words.short(factors[0])}")
    layout = Layout(_as_agents(cells, factors))
    curves = {cell: read_curves(run, cell) for cell in layout.cells}
    for measure, (title, caption) in _CURVES.items():
        if any(len(own[measure]) for own in curves.values()):
            figure, panels = layout.curves(
                {c: own[measure] for c, own in curves.items()}, "round", measure, bands=True
            )
            panels[0].set_ylim(-0.06, 1.06)
            layout.legend(figure, measure=measure)
            caption += f" Means over n seeds at up to {MAX_STEPS + 1} rounds, with 95% intervals."
            yield Chart(
                f"rounds-{measure}", title, caption + layout.note + note, figure, measures=[measure]
            )


def tipping(run: Results) -> Iterator[Chart]:
    """The share of seeds that flipped, if the grid varies the committed share."""
    cells = [cell for cell in run.cells if cell.scores.flipped.count()]
    if COMMITTED not in run.factors or len({cell.labels[COMMITTED] for cell in cells}) < 2:
        return
    groups: dict[str, list[CellScores]] = defaultdict(list)
    for cell in _as_agents(cells, set(run.factors) - {COMMITTED}):
        groups[cell.agent].append(cell)
    shown = list(groups.values())[:MAX_SERIES]
    layout = Layout([group[0] for group in shown])
    figure = Figure((WIDTH, 2.8 + 0.1 * len(shown)))
    axes = figure.subplots()
    curves = [
        pd.DataFrame(
            [c.interval("flipped") for c in own], [float(c.labels[COMMITTED]) for c in own]
        )
        for own in shown
    ]
    draw_curves(
        axes,
        [(layout.series(own[0]), c.sort_index()) for own, c in zip(shown, curves, strict=True)],
        bands=True,
    )
    seeds = words.span(cell.scores.flipped.count() for group in shown for cell in group)
    failed = sum(len(cell.failed) for cell in run.cells)
    axes.set(xlabel="committed", ylabel="flipped", title=f"n = {seeds}, {failed:,} failed")
    axes.set_ylim(-0.06, 1.06)
    axes.xaxis.set_major_locator(AutoLocator())
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    layout.legend(figure, measure="flipped")
    caption = "The share of n seeds that had flipped by the last round, with 95% intervals."
    caption += words.shows(len(shown), len(groups), "series")
    yield Chart("tipping", "Tipping points", caption, figure, measures=["flipped"])


def read_curves(run: Results, cell: CellScores) -> dict[str, pd.DataFrame]:
    """For each measure, its interval over seeds at evenly spaced rounds that have it."""
    rows = run.debates_of(cell)
    rows = rows[rows["round"].isin(_spread(rows["round"].max() + 1, MAX_STEPS + 1))]
    return {name: curve(rows, "round", name, None) for name in _CURVES}


def _spread(count: int, most: int) -> set[int]:
    """At most so many of `count` places, from the first to the last."""
    return {place * (count - 1) // (most - 1) for place in range(most)}


def _as_agents(cells: Sequence[CellScores], factors: Collection[str]) -> list[CellScores]:
    """The cells with these factors counted as the agent's, which `Layout` makes its series."""

    def key(factor: str) -> str:
        return f"agent.{words.short(factor)}" if factor in factors else factor

    return [replace(c, labels={key(f): level for f, level in c.labels.items()}) for c in cells]
