"""The rows of a CSV or TSV file, with a header or in MMLU's layout without one."""

import csv
import io
import re
from collections.abc import Callable
from itertools import islice, zip_longest
from string import ascii_uppercase
from typing import NamedTuple

from normsim.errors import InputError
from normsim.files.rows import Row, Table

Cells = list[str]

_DELIMITERS = ",;\t|"
_OPENING_ROWS = 50
_ADD_HEADER = "add a header row such as question,A,B,C,D,answer"


class Line(NamedTuple):
    """A row that is not empty, and the number of the line where it starts."""

    number: int
    cells: Cells


def csv_table(text: str, is_header: Callable[[Cells], bool]) -> Table:
    delimiter = max(_DELIMITERS, key=lambda d: _fit(_opening(text, d), is_header))
    lines = split_lines(text, delimiter)
    opening = [cells for _, cells in lines[:_OPENING_ROWS]]
    header = next((i for i, cells in enumerate(opening) if is_header(cells)), None)
    after_title = next((i for i, cells in enumerate(opening) if _filled(cells) > 1), 0)
    if header is None and opening and _is_mmlu(opening[after_title]):
        return Table(_mmlu_rows(lines[after_title:]))
    rows = _headed_rows(lines, after_title if header is None else header) if lines else []
    return Table(rows, decimal_comma=delimiter == ";")


def _opening(text: str, delimiter: str) -> list[Cells]:
    # Shorter than the csv module's field limit, which a wrong delimiter could run into.
    reader = csv.reader(io.StringIO(text[:100_000]), delimiter=delimiter, skipinitialspace=True)
    return list(islice(filter(None, map(_trimmed, reader)), _OPENING_ROWS))


def _fit(opening: list[Cells], is_header: Callable[[Cells], bool]) -> tuple[int, ...]:
    """How well a delimiter splits the opening rows; larger is better."""
    split = sum(len(cells) > 1 for cells in opening)
    return any(map(is_header, opening)), sum(map(_is_mmlu, opening)), split


def split_lines(text: str, delimiter: str) -> list[Line]:
    """The rows, without the spaces around each cell and the empty cells at the end."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    lines, number = [], 1
    try:
        for row in reader:
            if cells := _trimmed(row):
                lines.append(Line(number, cells))
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {number}: cannot split the row into cells ({error}); "
            'put a cell that holds quotes inside quotes, and double its own: "say ""hi"""'
        ) from None
    return lines


def _trimmed(row: Cells) -> Cells:
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _filled(cells: Cells) -> int:
    return sum(map(bool, cells))


def _headed_rows(lines: list[Line], header_index: int) -> list[Row]:
    header_number, header = lines[header_index]
    for number, cells in lines[:header_index]:
        if _filled(cells) >= max(_filled(header), 3):
            raise InputError(
                f"line {number} is a full row above the header on line {header_number}; "
                "move it below or remove it"
            )
    rows = []
    for number, cells in lines[header_index + 1 :]:
        if len(cells) > len(header):
            raise InputError(
                f"line {number} has {len(cells)} cells but the header on line {header_number} has "
                f"{len(header)}; name every column, and quote a cell that holds the separator"
            )
        if cells != header:  # Files joined end to end repeat it.
            named = ((name, cell) for name, cell in zip_longest(header, cells) if name)
            rows.append(Row(f"line {number}", named))
    return rows


def _is_mmlu(cells: Cells) -> bool:
    """A question, its options and a letter, where that letter does not end a header's A, B, C."""
    last_two = "".join(cells[-2:]).upper()
    ends_header = last_two in ascii_uppercase and " " not in cells[0]
    return len(cells) >= 4 and bool(re.fullmatch("[A-Za-z]", cells[-1])) and not ends_header


def _mmlu_rows(lines: list[Line]) -> list[Row]:
    first_number, first = lines[0]
    for number, cells in lines:
        if len(cells) != len(first):
            raise InputError(
                f"line {number} has {len(cells)} cells but line {first_number} has {len(first)}; "
                f"quote a cell that holds the separator, or {_ADD_HEADER}"
            )
    start = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in lines)
    if not _holds_questions([cells[start:] for _, cells in lines]):
        raise InputError(
            f"there is no header, and the first column ({first[start]!r}) "
            f"does not look like the questions; {_ADD_HEADER}"
        )
    names = ["question", *(f"option{n}" for n in range(1, len(first) - start - 1)), "answer"]
    return [Row(f"line {n}", zip(names, cells[start:], strict=True)) for n, cells in lines]


def _holds_questions(rows: list[Cells]) -> bool:
    """False when the first column is an id or a subject, which would shift every option."""
    first, second = [cells[0] for cells in rows], [cells[1] for cells in rows]
    if all(re.fullmatch(r"[\w.#-]*", cell, re.ASCII) for cell in first):
        return False
    return _asking(first) >= _asking(second) and (len(set(first)) > 1 or len(set(second)) == 1)


def _asking(cells: Cells) -> int:
    return sum(cell.endswith("?") for cell in cells)
