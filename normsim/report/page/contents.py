"""What the page and a notebook both show of a run: its findings, its means and its figures."""

import struct
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import jinja2

from normsim.experiments.setting import Data
from normsim.messages import printable
from normsim.report import charts, words
from normsim.report.analysis import comparisons
from normsim.report.analysis.cells import base_of, measured, periods_of
from normsim.report.figures.claims import claims_chart
from normsim.report.figures.heatmaps import heat_maps
from normsim.report.page.downloads import data_address
from normsim.report.page.findings import findings, scope
from normsim.report.results import Results
from normsim.report.tables.statistics import claims_table, means_table
from normsim.report.tables.table import Table
from normsim.report.view import find_view

MAX_CELLS = 200
_LEADING_FIGURES = 3


class Contents:
    """The parts of a run's report."""

    def __init__(self, run: Results) -> None:
        self.run = run
        self.view = view = find_view(run.setting)
        self._leading = view.leading(run)
        tested = measured(run.cells, [*self._leading, *view.PRIMARY, *run.user_measures])
        self._meanings = view.explain(run, tested)
        self.contrasts = comparisons.contrasts(run.cells, run.factors, tested)
        self.sensitivity = comparisons.sensitivity(run.cells, run.factors, tested)

    def means(self, measures: Iterable[str]) -> Table:
        run, cells = self.run, self.run.cells
        if len(cells) > MAX_CELLS:
            cells = sorted(cells, key=lambda cell: not cell.is_human)[:MAX_CELLS]
        meanings = self.view.explain(run, measured(cells, measures))
        table = means_table(cells, run.factors, meanings).with_caveats(run.caveats)
        if cut := words.shows(len(cells), len(run.cells)):
            return table.with_caveats([f"{cut} normsim export --table summary has them all."])
        return table

    def figures(self, formats: Sequence[str]) -> list[Data]:
        """Each figure as a template shows it, with its `files` by format. The first few lead."""
        run, figures = self.run, []
        shared = [f"Every agent has {run.shared_agent}."] if run.shared_agent else []
        with charts.house_style():
            claims = claims_chart(run.claims, run.setting.PERIODS)
            maps = heat_maps(run.cells, run.factors, list(self._meanings))
            for chart in chain(self.view.charts(run), claims, maps):
                chart = chart._replace(foot=[*chart.foot, *shared, *base_of(run.cells)])
                figures.append(figure_of(chart, run.caveats, formats))
        apt = [figure for figure in figures if set(figure["measures"]) & set(self._leading)]
        leading = [figure["name"] for figure in apt[:_LEADING_FIGURES] or figures[:1]]
        return [figure | {"leads": figure["name"] in leading} for figure in figures]

    def render(self, template: str, **more: object) -> str:
        """A template of the folder `templates`, filled with the findings and `more`."""
        return fill(template, self._findings() | more, self.view.VIEWER.parent)

    def _findings(self) -> Data:
        run, view, meanings = self.run, self.view, self._meanings
        every = self.means([*meanings, *view.TABULATED])
        return {
            "name": words.level(run.name),
            "description": printable(str(run.spec.get("description") or "")),
            "scope": scope(run),
            "notices": [
                printable(notice.removeprefix("warning: "))
                for notice in [*run.notices, *view.warnings(run)]
                if notice not in run.caveats
            ],
            "claims": claims_table(run.claims, run.setting.PERIODS),
            "leading": self._leading,
            "means": self.means(self._leading),
            "all_means": every._replace(title="All measures", name="all means"),
            "own_tables": list(view.tables(run)),
            "meanings": meanings,
            "findings": {
                name: findings(run.cells, name, self.sensitivity, name in view.LOWER_IS_BETTER)
                for name in meanings
            },
            "scales": {m: [view.SCALES.get(m, ""), *periods_of(run.cells, [m])] for m in meanings},
            "remarks": view.findings(run),
        }


def figure_of(chart: charts.Chart, caveats: Sequence[str], formats: Sequence[str]) -> Data:
    """A chart as a template shows it, with its `files` by format."""
    files = charts.render(chart, caveats, formats)
    size = struct.unpack(">II", files["png"][16:24])  # from its header
    addresses = {suffix: data_address(file, suffix) for suffix, file in files.items()}
    return chart._asdict() | addresses | {"size": size, "files": files}


def fill(template: str, values: Data, *folders: Path) -> str:
    """A template of the folder `templates`, which may include files of these folders."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([Path(__file__).parent, *folders]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template(f"templates/{template}").render(values)


def notebook_html(run: Results) -> str:
    """The run's findings, means and figures, for a notebook to show. It writes no file."""
    contents = Contents(run)
    return contents.render("notebook.html", figures=contents.figures(["png"]), downloads=None)
