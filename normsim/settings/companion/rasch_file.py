"""A CSV of ratings, with the columns agent, judge, item and score."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from normsim.errors import InputError, errors_in
from normsim.files.csv_rows import csv_table
from normsim.files.rows import Row, column_key
from normsim.files.text import read_text

COLUMNS = ("agent", "judge", "item", "score")
MAX_BYTES = 100_000_000

_NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?", re.IGNORECASE)


class Score(NamedTuple):
    """One rating of an agent by a judge on an item; its value is None if it is missing."""

    agent: str
    judge: str
    item: str
    value: int | None  # None if it is missing, or cannot be read


def read_scores(path: Path) -> list[Score]:
    """The ratings in a CSV file with the columns agent, judge, item and score."""
    text = read_text(path, "the ratings", MAX_BYTES)
    spellings: dict[tuple[str, str], str] = {}
    with errors_in(path):
        rows = csv_table(text, _is_header).rows
        if not rows:
            raise InputError(f"it needs the header {','.join(COLUMNS)}, and ratings below it")
        if lacking := [column for column in COLUMNS if column not in rows[0].names]:
            raise InputError(
                f"it has no column {lacking[0]!r}; the header must name {', '.join(COLUMNS)}"
            )
        return [
            Score._make([*(_name(row, role, spellings) for role in COLUMNS[:3]), _value(row)])
            for row in rows
        ]


def _is_header(cells: list[str]) -> bool:
    return len(set(map(column_key, cells)) & set(COLUMNS)) > 1


def _name(row: Row, role: str, spellings: dict[tuple[str, str], str]) -> str:
    name = unicodedata.normalize("NFC", " ".join((row.get(role) or "").split()))
    if not name:
        raise InputError(f"{row.place}: the {role} is empty")
    # A slip in a name would silently make two of one.
    key = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
    first = spellings.setdefault((role, key), name)
    if first != name:
        raise InputError(
            f"{row.place}: the {role} {name!r} differs from {first!r} only in letter case, width "
            "or a full stop; spell them alike, or tell them apart"
        )
    return name


def _value(row: Row) -> int | None:
    text = unicodedata.normalize("NFKC", row.get("score") or "").replace("\u2212", "-")
    if not _NUMBER.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    # Dropping half points as unreadable would bias the rest.
    if not number.is_integer():
        raise InputError(
            f"{row.place}: the score {text!r:.40} is not a whole number, as a rating scale's are; "
            "if the scale has half points, double every score"
        )
    return int(number)
