"""A run's tables in the formats that other tools read."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from normsim.errors import InputError, require_extra, unknown
from normsim.messages import printable
from normsim.report.analysis import comparisons
from normsim.report.results import STATISTICS, Results
from normsim.report.tables import statistics
from normsim.report.tables.latex import to_latex
from normsim.report.tables.table import Table
from normsim.report.view import find_view

WITHOUT_SCORES = ("messages", "calls")  # so the scores' caveats do not concern them
FORMATS = ("csv", "jsonl", "parquet", "latex")

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def export(run: Results, table: str, format: str, measures: Sequence[str] = ()) -> bytes:
    """`measures` narrows a table of statistics."""
    if table not in run.tables:
        raise unknown("table", table, run.tables)
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    for measure in measures:
        if measure not in run.measures:
            raise unknown("measure", measure, run.measures)
    if table not in STATISTICS and (measures or format == "latex"):
        option = "--measure" if measures else "--format latex"
        raise InputError(f"{option} needs --table summary, contrasts, sensitivity or claims")
    measures = list(dict.fromkeys(measures))
    if format == "latex":
        return _latex(run, table, measures).encode()
    frame = _statistics(run, table, measures) if measures else getattr(run, table)
    if format == "parquet":
        require_extra("parquet", "--format parquet", "pyarrow")
        # A Parquet column has one type, and a factor's levels may not: `wording: [0, mixed]`.
        levels = [*run.factors, *comparisons.LEVELS]
        mixed = [name for name in levels if name in frame and frame[name].dtype == object]
        return bytes(frame.astype(dict.fromkeys(mixed, "string")).to_parquet(index=False))
    if format == "jsonl":
        rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
        return "".join(json.dumps(row) + "\n" for row in rows).encode()
    return to_csv(frame).encode()


def _statistics(run: Results, table: str, measures: Sequence[str]) -> pd.DataFrame:
    if table == "summary":
        return run.summarise(measures)
    if table == "claims":
        return run.claims[run.claims.measure.isin(measures)]
    return getattr(comparisons, table)(run.cells, run.factors, measures)


def _latex(run: Results, table: str, measures: Sequence[str]) -> str:
    texts = [to_latex(found.with_caveats(run.caveats)) for found in _lay_out(run, table, measures)]
    return "\n".join(texts) or "% This run has no two cells to compare.\n"


def _lay_out(run: Results, table: str, measures: Sequence[str]) -> Iterable[Table]:
    if table == "claims":
        claims = _statistics(run, table, measures) if measures else run.claims
        # A claim's words stand once, however many tests it has.
        said_once = claims.says.mask(claims.claim.duplicated(), "")
        return [statistics.claims_table(claims.assign(says=said_once), run.setting.PERIODS)]
    view = find_view(run.setting)
    measures = measures or view.leading(run)
    if table == "summary":
        return [statistics.means_table(run.cells, run.factors, view.explain(run, measures))]
    lay_out = statistics.contrast_tables if table == "contrasts" else statistics.sensitivity_tables
    return lay_out(_statistics(run, table, measures), run.factors, run.setting.PERIODS)


def to_csv(frame: pd.DataFrame) -> str:
    """A table as CSV whose text no spreadsheet will run as a formula."""
    texts = frame.select_dtypes(exclude=["number", "bool"])
    safe = frame.assign(**{name: texts[name].astype(object).map(_cell) for name in texts})
    return str(safe.to_csv(index=False, lineterminator="\n"))


def _cell(value: Any) -> Any:
    """Text as a spreadsheet or a terminal will show it, and not run it."""
    if isinstance(value, list | dict):
        return json.dumps(value)
    if isinstance(value, str):
        return f"'{printable(value)}" if _FORMULA.match(value) else printable(value)
    return value
