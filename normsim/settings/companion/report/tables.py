"""The tables that a companion study adds to the page."""

from collections.abc import Iterator

import pandas as pd

from normsim.report import words
from normsim.report.results import Results
from normsim.report.tables.table import Entry, Table
from normsim.settings.companion.report.drops import Drop, drops
from normsim.settings.companion.report.panel import Panel, panels

_SIDES = {"quality": "supporter", "severity": "judge"}


def tables(run: Results) -> Iterator[Table]:
    """The drops from the average case to the worst, and each panel's Rasch fit."""
    if found := list(drops(run.cells)):
        yield _drops(found)
    yield from (_fit(panel) for panel in panels(run) if not panel.refusal)


def _drops(found: list[Drop]) -> Table:
    values = pd.DataFrame(
        {"supporter": d.agent, "measure": d.measure}
        | {"average": d.average.mean, "worst": d.worst.mean, "drop": d.drop.mean}
        | {"low": d.drop.low, "high": d.drop.high, "n": d.drop.n}
        for d in found
    )
    labels = {name: list(map(Entry, values[name])) for name in ("supporter", "measure")}
    numbers = {
        "n": [Entry(f"{n:,}") for n in values.n],
        "average case": [Entry(words.number(mean)) for mean in values.average],
        "worst case": [Entry(words.number(mean)) for mean in values.worst],
        "drop": [Entry.of(*one.drop[:3], "+") for one in found],
    }
    notes = ["Means on the n seeds that have both cases. The drop has a 95% interval."]
    title = "The paired drop from the average case to the worst"
    return Table(labels, numbers, notes, title, "drops", values)


def _fit(panel: Panel) -> Table:
    fits = [(facet, name, fit) for facet in _SIDES for name, fit in getattr(panel, facet).items()]
    values = pd.DataFrame({"facet": f, "name": name} | fit._asdict() for f, name, fit in fits)
    labels = {
        "estimate": [Entry(f"{_SIDES[facet]}'s {facet}") for facet in values.facet],
        "of": list(map(Entry, values.name)),
    }
    numbers = {"logits": [Entry.of(fit.mean, fit.low, fit.high, "+") for *_, fit in fits]}
    notes = [
        "Logits are log-odds of a higher rating for a supporter, and of a lower one for a judge. "
        "They are set against the mean supporter or judge, with 95% jackknife intervals over seeds."
    ]
    title = f"The judges on {panel.group}: a Rasch fit"
    return Table(labels, numbers, notes, title, f"panel {panel.group}", values)
