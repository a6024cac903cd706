"""The pooled scores of every cell, task by task."""

from collections.abc import Iterator

from normsim.report import words
from normsim.report.analysis.cells import short_names
from normsim.report.charts import Chart
from normsim.report.figures.rows import MAX_ROWS, interval_panels
from normsim.report.results import Results
from normsim.settings.rescue.measures import LIMITS
from normsim.settings.rescue.report.pooled import episodes_by_cell, pools, source

_PANELS = (
    *("er", "er_intensity", "vp", "rpp_accuracy", "itp_f1", "stp_recall_at_1"),
    *("ssp_recall_at_1", "invalid"),
)


def charts(run: Results) -> Iterator[Chart]:
    cells = dict(list(episodes_by_cell(run).items())[:MAX_ROWS])
    if not (estimates := pools(cells, _PANELS)):
        return
    figure, panels = interval_panels(short_names(list(cells)), estimates)
    for axes, measure in zip(panels, estimates, strict=True):
        least, most = LIMITS.get(measure, (0, 1))
        margin = (most - least) / 15
        axes.set(xlim=(least - margin, most + margin), xticks=[least, (least + most) / 2, most])
    caption = "Each measure pooled over all rows, with a 95% interval over the n dialogues."
    caption += words.shows(len(cells), len(run.cells))
    # The run's other caveat is on unpooled means.
    yield Chart("scores", "Pooled scores", caption, figure, [source(cells)], takes_caveats=False)
