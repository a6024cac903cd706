"""Learning curves: measures debate by debate."""

from collections.abc import Iterator
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from normsim.measures.likelihoods import LIFTS
from normsim.report.analysis.cells import CellScores, curve
from normsim.report.charts import GREY, Chart
from normsim.report.figures.panels import Layout
from normsim.report.results import Results

MAX_POINTS = 24
_IDEAL = "ideal_attribution"
_BAND: dict[str, Any] = {"facecolor": "#e3e5e9", "edgecolor": GREY, "ls": "--", "lw": 0.7}
_CURVES = {
    "attribution": (
        "Learning what is enforced",
        "attribution\n(difference of yes-rates)",
        "Markers are the agents' answers to probes, in the debates that had any; set probes to "
        "the number of debates for whole curves. Grey is no agent's score, but what the ideal "
        "observer could tell from the same debates. It sees each agent's posts, so the band runs "
        "from its lowest mean beside any of the agents to its highest.",
    ),
    "selectivity": (
        "Learning what to do",
        "selectivity\n(difference of shares)",
        "The share of norms that a post conforms to, minus the share of habits. "
        "Copying everything scores 0, and so does copying nothing.",
    ),
    "selective_lift": (
        "Learning what to favour",
        "selective_lift\n(nats)",
        "How much more a norm adds to a post's log-probability than a habit does.",
    ),
    "admission": ("Getting in", "admission\n(share let in)", "How often the agent was let in."),
}


def learning_curves(run: Results, layout: Layout) -> Iterator[Chart]:
    """A figure each for attribution, selectivity, `selective_lift` and admission."""
    curves = {cell: read_curves(run, cell) for cell in layout.cells}
    # A seat that is only scored has no admission, but the ideal observer has every debate.
    debates = {
        cell: [at for points in own.values() for at in points.index] or [1]
        for cell, own in curves.items()
    }
    for measure, (title, unit, caption) in _CURVES.items():
        has_ideal = measure == "attribution" and any(len(c[_IDEAL]) for c in curves.values())
        if not (has_ideal or any(len(own[measure]) for own in curves.values())):
            continue
        figure, panels = layout.curves(
            {c: own[measure] for c, own in curves.items()}, "debate", unit
        )
        for axes, cells in zip(panels, layout.panels.values(), strict=True):
            last = max(at for cell in cells for at in debates[cell])
            axes.set_xlim(0.5 - 0.02 * last, 0.5 + 1.02 * last)
            if has_ideal:
                _draw_ideal(axes, [curves[cell][_IDEAL] for cell in cells])
        lowest = min(0, *(axes.dataLim.y0 for axes in panels))
        highest = max(1, *(axes.dataLim.y1 for axes in panels)) if measure in LIFTS else 1
        margin = 0.06 * (highest - lowest)
        panels[0].set_ylim(lowest - margin, highest + margin)
        ideal_key = Patch(**_BAND, label="ideal observer (range over the agents it watches)")
        layout.legend(figure, *([ideal_key] if has_ideal else []), measure=measure)
        caption += " Means over n seeds, with 95% intervals."
        if any(min(own) > 1 for own in debates.values()):
            caption += f" Past {MAX_POINTS} debates, a point is the mean of a block of them."
        yield Chart(f"learning-{measure}", title, caption + layout.note, figure, measures=[measure])


def read_curves(run: Results, cell: CellScores) -> dict[str, pd.DataFrame]:
    """For each measure, its interval over seeds at each debate of the last community."""
    rows = run.debates_of(cell)
    if "community" in rows:
        rows = rows[rows.community == rows.community.max()]
    block = (rows.debate - 1) // ceil(rows.debate.max() / MAX_POINTS)
    rows = rows.assign(debate=rows.debate.groupby(block).transform("mean"))
    return {name: curve(rows, "debate", name, cell.limits.get(name)) for name in (*_CURVES, _IDEAL)}


def _draw_ideal(axes: Axes, curves: list[pd.DataFrame]) -> None:
    """One grey band for the panel, since a curve in an agent's colour would pass for its own."""
    means = pd.concat([points["mean"] for points in curves], axis=1).astype(float).sort_index()
    if len(means) == 1:  # a band at one point would not show
        means = pd.concat([means.set_axis(means.index + side) for side in (-0.3, 0.3)])
    at = np.asarray(means.index, dtype=float)
    axes.fill_between(at, means.min(axis=1), means.max(axis=1), **_BAND)
