"""A user's table of concepts, words or ratings, whose columns may each go by several names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import isfinite
from pathlib import Path

from normsim.errors import InputError, errors_in
from normsim.files.csv_rows import csv_table
from normsim.files.rows import column_key
from normsim.files.text import read_text

NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
_MAX_BYTES = 50_000_000
Columns = Mapping[str, Sequence[str]]  # the headings that stand for each, best first


def read_table(path: Path, what: str) -> str:
    return read_text(path, what, _MAX_BYTES)


def read_number(cell: str) -> float | None:
    """None if it is no number. No scale reaches a thousand, so a comma is a decimal one."""
    cell = cell.replace("\u2212", "-")
    if re.fullmatch(NUMBER, cell) and isfinite(number := float(cell.replace(",", "."))):
        return number
    return None


def read_rows(
    path: Path, text: str, required: Columns, optional: Columns | None = None
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, such as "FILE, line 3", and its cells; an absent one is empty."""
    optional = optional or {}
    headings: dict[str, str] = {}

    def is_header(cells: list[str]) -> bool:
        keys = set(map(column_key, cells))
        found = {
            column: matches[0]
            for column, names in {**required, **optional}.items()
            if (matches := [name for name in names if column_key(name) in keys])
        }
        if not required.keys() <= found.keys():
            return False
        headings.update(found)
        return True

    try:
        rows = csv_table(text, is_header).rows
    except InputError as error:
        if headings:
            raise InputError(f"{path}, {error}") from None
    if not headings:
        raise InputError(f"{path} needs a header row that names {', '.join(required)}")
    for row in rows:
        with errors_in(path):
            cells = {column: row.get(heading) or "" for column, heading in headings.items()}
        yield f"{path}, {row.place}", dict.fromkeys(optional, "") | cells
