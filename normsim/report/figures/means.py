"""The default figure of a setting: each cell's mean of a measure, with its interval."""

from collections.abc import Iterable, Iterator

from normsim.report import words
from normsim.report.analysis.cells import credited_names, measured, periods_of
from normsim.report.charts import Chart
from normsim.report.figures.rows import MAX_ROWS, interval_panels
from normsim.report.results import Results

_MAX_CHARTS = 6


def means_charts(run: Results, measures: Iterable[str]) -> Iterator[Chart]:
    """A chart for each of the first few measures that have a value."""
    cells = run.cells[:MAX_ROWS]
    caption = "Means over n seeds, with 95% intervals." + words.shows(len(cells), len(run.cells))
    for number, measure in enumerate(measured(cells, measures)[:_MAX_CHARTS], 1):
        estimates = {measure: [cell.interval(measure) for cell in cells]}
        figure, _ = interval_panels(credited_names(cells, measure), estimates)
        title, foot = f"Mean {measure} in each cell", periods_of(cells, [measure])
        yield Chart(f"means-{number}", title, caption, figure, foot, measures=[measure])
