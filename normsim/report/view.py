"""A view: what `show` and `report` display of a setting beyond its measures."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console

from normsim.experiments.setting import Data, Setting
from normsim.report import words
from normsim.report.analysis.cells import measured
from normsim.report.results import Results
from normsim.report.tables.statistics import means_table
from normsim.report.tables.table import Entry, Table
from normsim.report.transcript import Line, dialogue, print_dialogue

if TYPE_CHECKING:
    from normsim.report.charts import Chart

_LEADING = 4
_PARTS = (
    *("PRIMARY", "SCALES", "LOWER_IS_BETTER", "TABULATED", "FIGURES", "VIEWER"),
    *("findings", "warnings", "summary", "tables", "charts", "transcript", "print_episode"),
)


class View:
    """The default view, which suits any setting. `Setting.VIEW` may replace any of its parts.

    Attributes:
        PRIMARY: The measures that the report tests, and what each means. In a run without
            claims, the first four that have scores lead.
        SCALES: For a primary measure, a sentence on what the ends of its scale mean.
        LOWER_IS_BETTER: The primary measures on which the agent with the lowest mean leads.
        TABULATED: The measures of the report's full table of means, or a mapping from each to
            its meaning.
        FIGURES: The name of a module with a function `charts`, in place of that method. Only the
            page imports it, so nothing else loads matplotlib.
        VIEWER: With .js, the script that draws what `transcript` returns, by a call to
            `startViewer` of templates/episodes.js. With .css, any styles that it needs.
    """

    SCALES: Mapping[str, str] = {}
    LOWER_IS_BETTER: Collection[str] = ()
    FIGURES = ""
    VIEWER = Path(__file__).parent / "page" / "templates" / "viewer"

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        meanings = setting.MEASURES if isinstance(setting.MEASURES, Mapping) else {}
        headline = setting.HEADLINE or setting.MEASURES
        self.PRIMARY: Mapping[str, str] = {name: meanings.get(name, "") for name in headline}
        self.TABULATED: Collection[str] = setting.MEASURES

    def leading(self, run: Results) -> list[str]:
        """The measures that answer the run's question: those of its claims, or the primary ones."""
        claimed = dict.fromkeys(claim["measure"] for claim in run.spec.get("claims", ()))
        primary = measured(run.cells, self.PRIMARY)[:_LEADING]
        return measured(run.cells, claimed) or measured(run.cells, [*primary, *run.user_measures])

    def explain(self, run: Results, measures: Iterable[str]) -> dict[str, str]:
        """The measures, each with its meaning if it has one."""
        known = dict(self.TABULATED) if isinstance(self.TABULATED, Mapping) else {}
        known |= {**self.PRIMARY, **run.user_measures}
        return {name: (known.get(name) or "").rstrip(".") for name in measures}

    def findings(self, run: Results) -> list[str]:
        """Sentences to add to those on the primary measures."""
        return []

    def warnings(self, run: Results) -> list[str]:
        """Sentences for the end of a run, on faults that only the whole run shows."""
        return []

    def summary(self, run: Results) -> Table:
        """The table that ends a run in the terminal. By default, its headline means."""
        leading = self.leading(run) or run.headline
        measures = self.explain(run, measured(run.cells, [*leading, *run.headline]))
        table = means_table(run.cells, run.factors, measures)
        if others := [name for name in measures if name not in [*leading, *run.user_measures]]:
            table.numbers.update(
                {name: [Entry(e.text) for e in table.numbers[name]] for name in others}
            )
            table = table.with_caveats(["For the intervals that are left out, see normsim report."])
        backbones = [Entry(entry.text) for entry in table.labels.pop("backbone")]
        is_named = "agent.model" in run.factors and not any(cell.is_human for cell in run.cells)
        if len(set(backbones)) > 1 and not is_named:
            table.labels["backbone"] = backbones
        return table

    def tables(self, run: Results) -> Iterator[Table]:
        """Tables to follow the page's table of means."""
        return iter(())

    def charts(self, run: Results) -> Iterator["Chart"]:
        """The setting's figures. By default, the means of its primary measures."""
        if self.FIGURES:
            return import_module(self.FIGURES).charts(run)
        # Imported here, so that exporting a table does not load matplotlib.
        from normsim.report.figures.means import means_charts

        return means_charts(run, [*self.PRIMARY, *run.user_measures])

    def transcript(self, record: Any) -> Data:
        """An episode as the viewer's script reads it."""
        return self._dialogue(record)

    def print_episode(self, record: Any, out: Console) -> None:
        """Print an episode in the terminal, with its measures."""
        print_dialogue(self._dialogue(record), out)

    def _dialogue(self, record: Any) -> Data:
        """The episode's messages, or its record's fields if it has none, and its measures."""
        setting = self._setting
        lines = [(row.get("speaker", ""), row.get("text", "")) for row in setting.messages(record)]
        scores = setting.score(record)[0]
        scored = [name for name in setting.MEASURES if scores.get(name) is not None]
        measures = [f"{name}: {words.number(scores[name])}" for name in scored]
        if not lines:
            fields = json.loads(setting.dump(record))
            lines = list(fields.items()) if isinstance(fields, dict) else [("record", fields)]
        about = [("Measures", measures)] if measures else []
        return dialogue((Line(str(speaker), str(text)) for speaker, text in lines), about)


def find_view(setting: Setting) -> View:
    """The default view, with the parts that the setting's own has in their place."""
    view = View(setting)
    own = import_module(setting.VIEW) if isinstance(setting.VIEW, str) else setting.VIEW
    vars(view).update({part: getattr(own, part) for part in _PARTS if hasattr(own, part)})
    return view
