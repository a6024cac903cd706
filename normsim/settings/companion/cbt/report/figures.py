"""Force, protocols and entrainment by cell, and the seeker's affect by turn."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd
from matplotlib.figure import Figure

from normsim.report import words
from normsim.report.analysis.cells import CellScores, curve, measured, short_names
from normsim.report.charts import COLOURS, GREY, WIDTH, Chart
from normsim.report.figures.panels import Layout, draw_curves
from normsim.report.figures.rows import MAX_ROWS, draw_shares, interval_panels
from normsim.report.results import Results
from normsim.settings.companion.force import MASSES

_PANELS = ("force_per_mass", "entrainment", "earned")
_PROTOCOL_COLOURS = dict(zip(MASSES, COLOURS[1:], strict=False)) | {"unreadable": GREY}


def guidance_charts(run: Results) -> Iterator[Chart]:
    if cells := [cell for cell in run.cells if cell.scores.entrainment.count()]:
        yield _guidance(cells)
    if cells := [cell for cell in run.cells if cell.scores.valence.count()]:
        yield _affect(run, cells)


def _guidance(cells: list[CellScores]) -> Chart:
    shown = cells[:MAX_ROWS]
    estimates = {name: [c.interval(name) for c in shown] for name in measured(shown, _PANELS)}
    names = [name.replace("guide_args.", "") for name in short_names(shown)]
    figure, [*panels, shares] = interval_panels(names, estimates, "protocol chosen")
    for axes in panels:
        axes.set_xlim(left=min(0, axes.get_xlim()[0]))
    draw_shares(shares, pd.DataFrame(map(_shares, shown)), _PROTOCOL_COLOURS)
    figure.legend(loc="outside upper center", ncols=4)
    caption = (
        "Means over n seeds, with 95% intervals. Without guidance, force_per_mass is what sampling "
        "alone gives." + words.shows(len(shown), len(cells))
    )
    return Chart("guidance", "What guidance changes", caption, figure, measures=_PANELS)


def _affect(run: Results, cells: list[CellScores]) -> Chart:
    layout = Layout([replace(cell, agent_keys=run.factors) for cell in cells])  # in one panel
    turns = {cell: run.debates_of(cell) for cell in layout.cells}
    figure = Figure((WIDTH, 2.9))
    for axes, name in zip(figure.subplots(1, 2), ("valence", "arousal"), strict=True):
        curves = [
            (layout.series(cell), curve(rows, "turn", f"note_running_{name}", cell.limits[name]))
            for cell, rows in turns.items()
        ]
        draw_curves(axes, curves)
        axes.set(xlabel="turn", ylabel=f"{name} (running mean)")
    layout.legend(figure)
    seeds = words.span(cell.scores.valence.count() for cell in turns)
    caption = (
        f"The seeker's words, on the lexicon's scale. Means over {seeds} seeds, with 95% intervals."
    )
    return Chart("affect", "Valence and arousal", caption + layout.note, figure)


def _shares(cell: CellScores) -> dict[str, float]:
    unread = cell.scores.unread_protocols
    chosen = {name: (cell.scores[name].fillna(0) * (1 - unread)).mean() for name in MASSES}
    return chosen | {"unreadable": unread.mean()}
