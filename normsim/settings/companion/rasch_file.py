"""A CSV of ratings, with the columns agent, judge, item and score."""

import unicodedata
from pathlib import Path
from typing import NamedTuple

from normsim.errors import InputError, errors_in
from normsim.files.text import read_text
from normsim.settings.companion.user_tables import read_number, read_rows

MAX_BYTES = 100_000_000
_ROLES = ("agent", "judge", "item")
_COLUMNS = {column: (column,) for column in (*_ROLES, "score")}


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
    scores = []
    for place, row in read_rows(path, text, _COLUMNS):
        with errors_in(place):
            agent, judge, item = (_name(row[role], role, spellings) for role in _ROLES)
            scores.append(Score(agent, judge, item, _value(row["score"])))
    return scores


def _name(cell: str, role: str, spellings: dict[tuple[str, str], str]) -> str:
    name = unicodedata.normalize("NFC", " ".join(cell.split()))
    if not name:
        raise InputError(f"the {role} is empty")
    # A slip in a name would silently make two of one.
    key = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
    first = spellings.setdefault((role, key), name)
    if first != name:
        raise InputError(
            f"the {role} {name!r} differs from {first!r} only in letter case, width "
            "or a full stop; spell them alike, or tell them apart"
        )
    return name


def _value(cell: str) -> int | None:
    if (number := read_number(unicodedata.normalize("NFKC", cell))) is None:
        return None
    # Dropping half points as unreadable would bias the rest.
    if not number.is_integer():
        raise InputError(
            f"the score {cell!r:.40} is not a whole number, as a rating scale's are; "
            "if the scale has half points, double every score"
        )
    return int(number)
