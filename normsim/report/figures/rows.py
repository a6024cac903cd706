"""Figures with a named row for each cell or agent."""

import re
from collections.abc import Mapping, Sequence
from math import ceil

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from normsim.report import words
from normsim.report.charts import BLUE, RED, WIDTH, subplots, wrap
from normsim.stats.intervals import Interval

MAX_ROWS = 24
_COLUMNS = 4


def row_panels(names: Sequence[str], titles: Sequence[str]) -> tuple[Figure, list[Axes]]:
    """A panel for each title, all with the same rows."""
    figure = Figure((WIDTH, ceil(len(titles) / _COLUMNS) * (0.42 * len(names) + 0.6) + 0.6))
    panels = subplots(figure, len(titles), min(len(titles), _COLUMNS))
    for axes, title in zip(panels, titles, strict=True):
        axes.set_title(title)
        axes.grid(axis="x")
        name_rows(axes, names, 46 if len(titles) < 3 else 34)
    return figure, panels


def interval_panels(
    names: Sequence[str], estimates: Mapping[str, Sequence[Interval]], *more: str
) -> tuple[Figure, list[Axes]]:
    """A panel for each measure with each row's interval, and an empty one for each of `more`."""
    titles = [f"{name}\nn = {words.span(e.n for e in own)}" for name, own in estimates.items()]
    figure, panels = row_panels(names, [*titles, *more])
    for axes, own in zip(panels, estimates.values(), strict=False):
        for row, estimate in enumerate(own):
            draw_interval(axes, row, estimate)
    return figure, panels


def pair_panels(
    names: Sequence[str], pairs: Mapping[str, Sequence[Sequence[Interval]]], sides: Sequence[str]
) -> tuple[Figure, list[Axes]]:
    """A panel for each title with two intervals a row, on the same seeds. `sides` names the two."""
    titles = [f"{name}\nn = {words.span(a.n for a, _ in own)}" for name, own in pairs.items()]
    figure, panels = row_panels(names, titles)
    for axes, own in zip(panels, pairs.values(), strict=True):
        for row, (first, second) in enumerate(own):
            draw_interval(axes, row - 0.14, first, BLUE, "o")
            draw_interval(axes, row + 0.14, second, RED, "s")
    figure.legend(panels[0].lines[1:4:2], sides, loc="outside upper center", ncols=2)
    return figure, panels


def name_rows(axes: Axes, names: Sequence[str], width: int = 46) -> None:
    # A backbone's name is one long word, so it gets a line of its own.
    parts = [re.split(r" (?=\([^()]*\)$)", name) for name in names]
    labels = ["\n".join(wrap(part, width) for part in own) for own in parts]
    axes.set_yticks(range(len(names)), labels, size=7)
    axes.set_ylim(len(names) - 0.5, -0.5)


def draw_interval(
    axes: Axes, row: float, estimate: Interval, colour: str = BLUE, marker: str = "o"
) -> None:
    axes.plot([estimate.low, estimate.high], [row, row], color=colour, lw=1)
    axes.plot(estimate.mean, row, color=colour, marker=marker, ms=4.5)


def draw_shares(axes: Axes, shares: pd.DataFrame, colours: Mapping[str, str]) -> None:
    """A bar for each row of `shares`, in the order of `colours`."""
    shares = shares[[name for name in colours if name in shares]].fillna(0)
    starts = shares.cumsum(axis=1) - shares
    for name in shares:
        axes.barh(
            range(len(shares)), shares[name], 0.7, starts[name], color=colours[name], label=name
        )
    axes.set(xlim=(0, 1), xlabel="share of turns")
