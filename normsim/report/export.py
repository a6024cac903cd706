"""A run's tables in the formats that other tools read."""

import json
import re
from typing import Any

import pandas as pd

from normsim.errors import require_extra, unknown
from normsim.messages import printable
from normsim.report.run import Run

TABLES = ("episodes", "debates", "messages", "calls", "summary")
FORMATS = ("csv", "jsonl", "parquet")

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def export(run: Run, table: str, format: str) -> bytes:
    if table not in TABLES:
        raise unknown("table", table, TABLES)
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    frame = getattr(run, table)
    if format == "parquet":
        require_extra("parquet", "--format parquet", "pyarrow")
        # A Parquet column has one type, and a factor's levels may not: `wording: [0, mixed]`.
        mixed = [name for name in run.factors if name in frame and frame[name].dtype == object]
        return bytes(frame.astype(dict.fromkeys(mixed, str)).to_parquet(index=False))
    if format == "jsonl":
        rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
        return "".join(json.dumps(row) + "\n" for row in rows).encode()
    return _csv(frame).encode()


def _csv(frame: pd.DataFrame) -> str:
    texts = frame.select_dtypes(exclude=["number", "bool"])
    safe = frame.assign(**{name: texts[name].astype(object).map(_cell) for name in texts})
    return str(safe.to_csv(index=False, lineterminator="\n"))


def _cell(value: Any) -> Any:
    """Text as a spreadsheet or a terminal will show it, and not run it."""
    if isinstance(value, list):
        return json.dumps(value)
    if isinstance(value, str):
        return "'" * bool(_FORMULA.match(value)) + printable(value)
    return value
