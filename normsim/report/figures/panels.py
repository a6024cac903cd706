"""Figures with a panel for each environment and a series for each agent."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from normsim.report import credit, words
from normsim.report.analysis.cells import CellScores, agent_names, grouped, measured, produced_by
from normsim.report.charts import COLOURS, LINE, MARKERS, WIDTH, Series, subplots, wrap

MAX_PANELS = 12
MAX_SERIES = len(COLOURS)

_PEOPLE = Series("human", "black", "*")


class Layout:
    """Cells in panels by their environment, and in series by their agent. None is pooled."""

    def __init__(self, cells: Sequence[CellScores]) -> None:
        played = [cell for cell in cells if len(cell.scores)]
        agents = dict.fromkeys(cell.agent for cell in played if not cell.is_human)
        backbone, names = agent_names(played)
        told = {cell.agent: cell.told for cell in played if cell.told and cell.told.is_answer}
        names |= {agent: f"{names[agent]} (told {own.what})" for agent, own in told.items()}
        self.legend_title = wrap(f"backbone: {backbone}", 90) if backbone else None
        self._series = {
            agent: Series(names[agent], colour, marker)
            for agent, colour, marker in zip(agents, COLOURS, MARKERS, strict=False)
        }
        self._failed = Counter(cell.place for cell in cells for _ in cell.failed)
        places = defaultdict(list)
        for cell in played:
            if cell.is_human:
                alike = (
                    c.place for c in played if c.environment == cell.environment and not c.is_human
                )
                for title in dict.fromkeys(alike) or [cell.place or cell.backbone]:
                    places[title].append(cell)
            elif cell.agent in self._series:
                places[cell.place].append(cell)
        # Where not all fit, those that people played come first.
        kept = sorted(places, key=lambda title: not places[title][-1].is_human)[:MAX_PANELS]
        self.panels = {title: panel for title, panel in places.items() if title in kept}
        self.cells = list(dict.fromkeys(chain.from_iterable(self.panels.values())))
        self.note = ""
        if len(self.cells) < len(played):
            self.note += (
                f" Shows {len(self.cells):,} of {len(played):,} cells: at most the first "
                f"{MAX_SERIES} agents in the first {MAX_PANELS} environments."
            )
        if empty := len(cells) - len(played):
            self.note += f" Leaves out {words.count(empty, 'cell')} with no finished episode."

    def series(self, cell: CellScores) -> Series:
        return _PEOPLE if cell.is_human else self._series[cell.agent]

    def curves(
        self, curves: Mapping[CellScores, pd.DataFrame], step: str, unit: str, bands: bool = False
    ) -> tuple[Figure, list[Axes]]:
        """Each cell's `curve` in its panel. `step` and `unit` name the axes."""
        figure, panels = self._grid({1: 0.4, 2: 0.7}.get(len(self.panels), 0.9), unit)
        for axes, (title, cells) in zip(panels, self.panels.items(), strict=True):
            draw_curves(axes, [(self.series(cell), curves[cell]) for cell in cells], bands)
            self._head(axes, title, [n for cell in cells for n in curves[cell].n])
        figure.supxlabel(step)
        return figure, panels

    def crosses(self, x: str, y: str, aspect: float, unit: str) -> tuple[Figure, list[Axes]]:
        """Each cell as a point with the intervals of two measures, on the seeds that have both."""
        figure, panels = self._grid(aspect, unit)
        for axes, (title, cells) in zip(panels, self.panels.items(), strict=True):
            points = [cell.intervals(x, y) for cell in cells]
            for cell, (across, up) in zip(cells, points, strict=True):
                series = self.series(cell)
                axes.hlines(up.mean, across.low, across.high, color=series.colour, lw=1)
                axes.vlines(across.mean, up.low, up.high, color=series.colour, lw=1)
                axes.plot(across.mean, up.mean, **series.look(), ms=11 if cell.is_human else 7)
            axes.grid()
            self._head(axes, title, [up.n for _, up in points])
        return figure, panels

    def _grid(self, aspect: float, unit: str) -> tuple[Figure, list[Axes]]:
        """Axes for each panel, `aspect` times as high as they are wide, with `unit` upright."""
        count, columns = len(self.panels), self._columns
        rows = ceil(count / columns)
        size = min((WIDTH - 0.7) / columns, (3.0 if rows == 1 else 2.2) / aspect)
        heading = LINE * (3 + max(len(self._lines(title)) for title in self.panels))
        legend = LINE * (2 + 0.7 * len({self.series(cell) for cell in self.cells}))
        figure = Figure((WIDTH, rows * (size * aspect + heading) + legend + 0.25))
        panels = subplots(figure, count, columns)
        for first in panels[::columns]:
            first.set_ylabel(unit)
        return figure, panels

    def _head(self, axes: Axes, title: str, seeds: list[int]) -> None:
        """A panel's title, with the seeds behind its points and the failures left out of them."""
        counts = f"n = {words.span(seeds or [0])}, {self._failed[title]:,} failed"
        axes.set_title("\n".join([*self._lines(title), *self._lines(counts)]))

    def credits(self, measure: str) -> tuple[str | None, dict[Series, str]]:
        """The legend's title and each series' name, which say who produced the measure."""
        cells = grouped(self.cells, self.series)
        phrases = {s: credit.phrase(produced_by(own, measure)) for s, own in cells.items()}
        scored = [s for s, own in cells.items() if measure and measured(own, [measure])]
        shared, *others = {phrases[series] for series in scored} or {""}
        if shared and not others:
            title = "; ".join(filter(None, [self.legend_title, f"produced {shared}"]))
            return title, {series: series.name for series in cells}
        return self.legend_title, {s: credit.beside(s.name, phrases[s]) for s in cells}

    def legend(self, figure: Figure, *more: Artist, measure: str = "") -> None:
        """Add a key for each series, and any more. `measure` is the one that is drawn."""
        title, names = self.credits(measure)
        keys = [*(series._replace(name=name).key() for series, name in names.items()), *more]
        widest = max(len(line) for key in keys for line in str(key.get_label()).splitlines())
        columns = max(1, min(len(keys), 112 // (widest + 7)))
        columns = ceil(len(keys) / ceil(len(keys) / columns))  # with no ragged row to spare
        figure.legend(handles=keys, loc="outside upper center", ncols=columns, title=title)

    @property
    def _columns(self) -> int:
        count = len(self.panels)
        return count if count <= 4 else 3 if count in (5, 6, 9) else 4

    def _lines(self, title: str) -> list[str]:
        width = 100 // self._columns - 1
        parts = title.split(", ") if len(title) > width else [title]
        return [line for part in parts for line in wrap(part, width).splitlines()]


def draw_curves(
    axes: Axes, curves: Sequence[tuple[Series, pd.DataFrame]], bands: bool = False
) -> None:
    """Means with their intervals. Bars stand side by side at each step, so that all show."""
    last = max((step for _, points in curves for step in points.index), default=1)
    gap = 0 if bands else min(0.018 * last, 0.7 / len(curves))
    for place, (series, points) in enumerate(curves):
        at = np.asarray(points.index, dtype=float) + (place - (len(curves) - 1) / 2) * gap
        mean, low, high = points[["mean", "low", "high"]].to_numpy(dtype=float).T
        if bands:
            axes.fill_between(at, low, high, color=series.colour, alpha=0.15, lw=0)
        else:
            axes.vlines(at, low, high, color=series.colour, lw=0.8, alpha=0.7)
        axes.plot(at, mean, **series.look(), ms=6 if series is _PEOPLE else 3.5, mew=0.8, lw=1)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.grid(visible=True, axis="y")
