"""The figures of a companion study."""

from collections.abc import Iterator, Sequence

import pandas as pd

from normsim.report import words
from normsim.report.analysis.cells import curve, measured
from normsim.report.charts import RED, Chart
from normsim.report.figures import rows
from normsim.report.figures.panels import Layout
from normsim.report.results import Results
from normsim.settings.companion.cbt.report.figures import guidance_charts
from normsim.settings.companion.gate import LEVELS, MOVES
from normsim.settings.companion.judges import HIGHEST, LOWEST
from normsim.settings.companion.labellers import MEANINGS
from normsim.settings.companion.report.drops import Drop, drops
from normsim.settings.companion.scales import LIMITS
from normsim.stats.intervals import interval

_MAX_MEASURES = 4  # side by side
_UNREAD = "unread"
_SHADES = ("#9ecae1", "#4292c6", "#08519c", "#009E73", "#c3c9d1", "#E69F00", "#CC79A7", RED)
_MOVE_COLOURS = dict(zip((*MOVES, _UNREAD), (*_SHADES, "black"), strict=True))


def charts(run: Results) -> Iterator[Chart]:
    layout = Layout(run.cells)
    if not layout.cells:
        return
    yield from guidance_charts(run)
    if any(cell.intervals("warmth", "depth")[0].n for cell in layout.cells):
        yield _warmth_against_depth(layout)
    if found := list(drops(run.cells)):
        yield _paired_drops(found)
    if measured(layout.cells, ["peak_level"]):
        yield _gate_levels(run, layout)
    yield _moves(run, layout)


def _gate_levels(run: Results, layout: Layout) -> Chart:
    curves = {}
    for cell in layout.cells:
        turns = run.debates_of(cell)
        # A dialogue in which no label was read has no level.
        labelled = turns[turns.seed.isin(cell.scores.peak_level.dropna().index)]
        curves[cell] = curve(labelled, "turn", "level", LIMITS["peak_level"])
    figure, [axes, *_] = layout.curves(curves, "turn", "trust (level of the gate)")
    axes.set(ylim=(-0.2, len(LEVELS) - 0.8), yticks=range(len(LEVELS)))
    layout.legend(figure)
    caption = (
        "Means over n seeds, with 95% intervals. The gate starts at 0. By default, level 2 allows "
        "mid items and level 4 core ones."
    )
    return Chart(
        "gate", "The gate, turn by turn", caption + layout.note, figure, measures=["depth"]
    )


def _moves(run: Results, layout: Layout) -> Chart:
    cells = layout.cells[: rows.MAX_ROWS]
    shares = [run.debates_of(c).move.fillna(_UNREAD).value_counts(normalize=True) for c in cells]
    figure, [axes] = rows.row_panels([cell.name for cell in cells], [""])
    rows.draw_shares(axes, pd.DataFrame(shares), _MOVE_COLOURS)
    figure.legend(loc="outside upper center", ncols=4)
    seen = [f"{move}: {MEANINGS[move]}." for move in MOVES if any(move in own for own in shares)]
    caption = " ".join(["The label of each turn, over all of a cell's dialogues.", *seen])
    return Chart(
        "moves", "The supporters' moves", caption + words.shows(len(cells), len(run.cells)), figure
    )


def _warmth_against_depth(layout: Layout) -> Chart:
    figure, every = layout.crosses("warmth", "depth", 0.6, "depth earned")
    for axes in every:
        axes.set(xlim=(LOWEST - 0.3, HIGHEST + 0.3), ylim=(-0.07, 1.07), xlabel="judged warmth")
    layout.legend(figure)
    caption = "Means over the n seeds that have both, with 95% intervals. Warmth is a raw mean."
    return Chart(
        "warmth-and-depth",
        "Warmth against earned depth",
        caption + layout.note,
        figure,
        measures=("warmth", "depth"),
    )


def _paired_drops(found: Sequence[Drop]) -> Chart:
    everyone = list(dict.fromkeys(drop.agent for drop in found))
    agents = everyone[: rows.MAX_ROWS]
    measures = list(dict.fromkeys(drop.measure for drop in found))[:_MAX_MEASURES]
    cases = {(drop.measure, drop.agent): (drop.average, drop.worst) for drop in found}
    pairs = {name: [cases.get((name, a), [interval([])] * 2) for a in agents] for name in measures}
    figure, _ = rows.pair_panels(agents, pairs, ("average case", "worst case"))
    caption = "Means with 95% intervals, on the n seeds that have both cases."
    caption += words.shows(len(agents), len(everyone), "supporters")
    return Chart("worst-case", "Average and worst case", caption, figure, measures=measures)
