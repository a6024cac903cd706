"""A heat map for each pair of factors."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb, prod

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from normsim.report import credit, words
from normsim.report.analysis.cells import (
    CellScores,
    levels_of,
    measured,
    periods_of,
    pooled_scores,
    produced_by,
)
from normsim.report.charts import WIDTH, Chart, wrap

MAX_MAPS = 10
MAX_ROWS = 20
MAX_COLUMNS = 10


def heat_maps(
    cells: Sequence[CellScores], factors: list[str], measures: list[str]
) -> Iterator[Chart]:
    """A figure for each pair of factors, with a panel for each measure."""
    grid = [cell for cell in cells if not cell.is_human]
    measures = measured(grid, measures)
    levels = {f: found for f in factors if len(found := levels_of(grid, f)) > 1}
    if prod(map(len, levels.values())) > len(grid):
        return  # in a grid of parts, squares would average over different things
    backbones = words.clip(", ".join(dict.fromkeys(words.level(c.backbone) for c in grid)), 160)
    pairs = list(combinations(levels, 2))[: MAX_MAPS if measures else 0]
    for number, pair in enumerate(pairs, 1):
        across, down = sorted(pair, key=lambda factor: len(levels[factor]))
        rows, columns = levels[down][:MAX_ROWS], levels[across][:MAX_COLUMNS]
        squares = defaultdict(list)
        for cell in grid:
            squares[cell.labels[down], cell.labels[across]].append(cell)
        table = [[squares[row, column] for column in columns] for row in rows]
        beside = len(columns) * len(measures) <= MAX_COLUMNS
        shape = (1, len(measures)) if beside else (len(measures), 1)
        figure = Figure((WIDTH, shape[0] * (0.42 * len(rows) + 0.85) + 0.35))
        panels = figure.subplots(*shape, sharey=True, squeeze=False).ravel()
        for axes, measure in zip(panels, measures, strict=True):
            _paint(axes, table, measure)
            axes.set_yticks(range(len(rows)), [wrap(words.level(row), 24) for row in rows])
            _name_columns(axes, columns, 84 // (len(columns) * shape[1]))
            figure.colorbar(axes.images[0], ticks=axes.images[0].get_clim())
            axes.set_xlabel(words.clip(across, 40))
        figure.supylabel(words.clip(down, 8 * len(rows) + 8), fontsize=8)
        others = ", ".join(factor for factor in levels if factor not in pair)
        pooled = f"; averaged over {others}" if others else ""
        figure.suptitle(wrap(f"Backbone: {backbones}{pooled}", 105), fontsize=8)

        caption = "Each square gives the mean and its number of seeds, n."
        if others:
            caption += f" It averages over {others}, on the seeds that all of those cells have."
        if len(rows) * len(columns) < len(squares):
            caption += f" Only the first {len(rows)} by {len(columns)} levels are shown."
        if number == MAX_MAPS < comb(len(levels), 2):
            caption += f" Only the first {MAX_MAPS} pairs of factors have a map."
        title = f"{words.short(down)} by {words.short(across)}".capitalize()
        yield Chart(f"heatmap-{number}", title, caption, figure, periods_of(grid, measures))


def _paint(axes: Axes, table: list[list[list[CellScores]]], measure: str) -> None:
    # Most measures are shares, or differences of shares; a rating's scale is longer.
    every = np.concatenate([c.scores[measure].dropna() for r in table for cs in r for c in cs])
    top = max(1, np.ceil(np.abs(every).max(initial=0)))
    bottom, colours = (-top, "RdBu") if np.any(every < 0) else (0, "Blues")
    means = np.full((len(table), len(table[0])), np.nan)
    credits = [[credit.phrase(produced_by(cells, measure)) for cells in row] for row in table]
    distinct = {phrase for row in credits for phrase in row}
    shared = credits[0][0] if len(distinct) == 1 else ""
    marks = credit.Marks()
    for row, column in np.ndindex(means.shape):
        cells = table[row][column]
        scores = pooled_scores(cells, measure)
        means[row, column] = mean = scores.mean()
        failed = sum(len(cell.failed) for cell in cells)
        counts = f"n = {len(scores):,}" + (f"\n{failed:,} failed" if failed else "")
        text = words.number(mean) + ("" if shared else marks.of(produced_by(cells, measure)))
        ink = {"ha": "center", "color": "white" if abs(mean) > 0.65 * top else "black"}
        axes.text(column, row, text, va="bottom", weight="bold", **ink)  # type: ignore[arg-type]
        axes.text(column, row + 0.06, counts, va="top", size=6, linespacing=0.9, **ink)  # type: ignore[arg-type]
    axes.imshow(means, cmap=colours, vmin=bottom, vmax=top, aspect="auto", interpolation="none")
    axes.hlines(np.arange(0.5, len(means) - 1), -0.5, means.shape[1] - 0.5, color="white")
    axes.vlines(np.arange(0.5, means.shape[1] - 1), -0.5, len(means) - 0.5, color="white")
    axes.set_title("\n".join([credit.beside(measure, shared), *marks.keys]), weight="bold")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _name_columns(axes: Axes, columns: list[object], room: int) -> None:
    names = [words.clip(words.level(column), 22) for column in columns]
    if max(map(len, names)) <= room:
        axes.set_xticks(range(len(names)), names)
    else:
        axes.set_xticks(range(len(names)), names, rotation=30, ha="right", rotation_mode="anchor")
