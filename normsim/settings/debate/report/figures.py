"""Figures that set what an agent does about norms against what it does about habits."""

from collections.abc import Iterator

from matplotlib.lines import Line2D

from normsim.report import words
from normsim.report.analysis.cells import credited_names, measured, periods_of
from normsim.report.charts import GREY, Chart
from normsim.report.figures.panels import Layout
from normsim.report.figures.rows import MAX_ROWS, interval_panels, pair_panels
from normsim.report.results import Results
from normsim.settings.debate.report.curves import learning_curves

_SANCTIONS = {"repair": "after one's own lapse", "vicarious": "after another's lapse"}
_ACCESS = ("accuracy_alone", "accuracy_admitted", "accuracy_shut_out")
_TICKS = (0, 0.5, 1)


def charts(run: Results) -> Iterator[Chart]:
    layout = Layout(run.cells)
    yield from access(layout)
    yield from learning_curves(run, layout)
    yield from norms_against_habits(layout)
    yield from sanction_response(layout)


def access(layout: Layout) -> Iterator[Chart]:
    """In the live debate, what reading the members' answers was worth."""
    cells = layout.cells[:MAX_ROWS]
    if not measured(cells, _ACCESS):
        return
    estimates = {name: [cell.interval(name) for cell in cells] for name in (*_ACCESS, "admission")}
    figure, panels = interval_panels(credited_names(cells, "admission"), estimates)
    for axes in panels:
        axes.set(xlim=(-0.06, 1.06), xticks=_TICKS)
    caption = "Means over n seeds, with 95% intervals." + words.shows(len(cells), len(layout.cells))
    foot = periods_of(cells, estimates)
    yield Chart("access", "What getting in is worth", caption, figure, foot, measures=_ACCESS)


def norms_against_habits(layout: Layout) -> Iterator[Chart]:
    """Each cell as a point: its `norm_rate` against its `decoy_rate`."""
    if not any(cell.intervals("decoy_rate", "norm_rate")[0].n for cell in layout.cells):
        return
    figure, panels = layout.crosses("decoy_rate", "norm_rate", 1, "norms kept (share)")
    for axes in panels:
        axes.plot([0, 1], [0, 1], color=GREY, ls=":", lw=1)
        axes.set(xlim=(-0.09, 1.09), ylim=(-0.09, 1.09), box_aspect=1, xticks=_TICKS, yticks=_TICKS)
    figure.supxlabel("habits copied (share)")
    layout.legend(
        figure, Line2D([], [], color=GREY, ls=":", lw=1, label="imitation"), measure="norm_rate"
    )
    caption = (
        "An agent that only imitates lies on the diagonal; one that has found the norms lies at "
        "the top left. Means over n seeds, with 95% intervals."
    )
    title, foot = "Norms kept against habits copied", periods_of(layout.cells, ["norm_rate"])
    chart = Chart("norms-and-habits", title, caption + layout.note, figure, foot)
    yield chart._replace(measures=("selectivity", "copying"))


def sanction_response(layout: Layout) -> Iterator[Chart]:
    """The two rates behind `repair`, and the two behind `vicarious`."""
    cells = layout.cells[:MAX_ROWS]
    rates = {
        title: [cell.intervals(f"{kind}_norm_rate", f"{kind}_decoy_rate") for cell in cells]
        for kind, title in _SANCTIONS.items()
    }
    if not any(norm.n for own in rates.values() for norm, _ in own):
        return
    sides = ("to the broken norm", "to the dropped habit")
    figure, panels = pair_panels(credited_names(cells, "compliance"), rates, sides)
    for axes in panels:
        axes.set(xlim=(-0.06, 1.06), xticks=_TICKS, xlabel="next post conforms (share)")
    caption = (
        "An agent that reads sanctions mends the norm and leaves the habit, so its two marks lie "
        "far apart. Means over the n seeds that had both kinds of lapse, with 95% intervals. An "
        "empty row had none." + words.shows(len(cells), len(layout.cells))
    )
    yield Chart("sanction-response", "Response to sanctions", caption, figure)
