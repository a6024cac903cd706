"""A row's options, from a list, a list written in a cell, or one column each."""

import ast
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from normsim.envs.tasks.written_lists import find_list
from normsim.errors import InputError
from normsim.files.rows import JSON, Row, as_text, column_key
from normsim.questions import LETTERS

LABELLED = re.compile(r"\(?(?P<label>[A-Za-z])(?P<mark> ?\)|[.:、])\s*(?P<text>.+)", re.S)
_ARRAY_WRAPPING = r"array\(|,\s*dtype=[^()]{1,20}\)|\)"
_PYTHON_TOKEN = re.compile(
    rf"""(?P<skip>{_ARRAY_WRAPPING}|[\s,]+?)|(?P<mark>[\[\]{{}}:])|(?P<number>-?\d[\d.]*+(?!\w))"""
    r"""|(?P<string>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")|(?P<other>.)""",
    re.S,
)


@dataclass(frozen=True, slots=True)
class AnswerOptions:
    texts: tuple[str, ...]
    labels: tuple[str, ...] = ()  # The file's own, which its answers refer to.


def read_options(row: Row, columns: str | tuple[str, ...]) -> AnswerOptions:
    """A row's options, from one column that holds a list or from one column each."""
    if isinstance(columns, str):
        options = _from_value(row.get(columns), columns)
    else:
        options = _from_columns(row, columns)
    return _without_inline_labels(_checked(options))


def options_in(question: str, given: AnswerOptions) -> tuple[str, AnswerOptions]:
    """The question without the options that it lists, and those, unless others are given."""
    found = find_list(question)
    letters = tuple(text.strip("().").upper() for text in given.texts)
    if found and (given.texts in ((), found.texts) or letters == found.labels):
        return found.question, _checked(AnswerOptions(found.texts, given.labels or found.labels))
    return question, given


def list_separator(rows: Sequence[Row], column: str) -> str | None:
    """What separates several answers in the column's cells. A plural name promises several."""
    if not column_key(column).endswith("s"):
        return None
    cells = [c for row in rows if isinstance(c := row.get(column), str) and not c.startswith("[")]
    separator = max("\n|;", key=lambda mark: sum(mark in cell for cell in cells))
    if not any(separator in cell for cell in cells) and any("," in cell for cell in cells):
        raise InputError(
            f"the commas in column {column!r} may or may not separate answers; separate them with "
            "semicolons or, if each cell holds one, give the column a singular name"
        )
    return separator


def right_and_wrong(row: Row, answer: str, separators: Mapping[str, str | None]) -> AnswerOptions:
    """The right answer's text, and then the wrong ones from the columns of `separators`."""
    texts = [answer]
    for column, separator in separators.items():
        value = row.get(column)
        if isinstance(value, list) or (separator and str(value).startswith("[")):
            texts += _from_value(value, column).texts
        elif cell := as_text(value, f"column {column!r}"):
            texts += filter(None, map(str.strip, cell.split(separator))) if separator else [cell]
    # GPQA has rows that repeat the right answer, and it must not be marked wrong.
    return _checked(AnswerOptions(tuple(dict.fromkeys(texts))))


def scored_options(value: dict[str, Any], column: str) -> AnswerOptions:
    """The right answer and then the wrong ones, from TruthfulQA's or BIG-bench's marked options."""
    texts, marks = list(value), list(value.values())
    if isinstance(value.get("choices"), list) and isinstance(value.get("labels"), list):
        texts, marks = value["choices"], value["labels"]
    marks = [as_text(mark, f"column {column!r}").removesuffix(".0") for mark in marks]
    if sorted(marks) != ["0"] * (len(texts) - 1) + ["1"]:
        raise InputError(f"column {column!r} must mark one option with 1 and the others with 0")
    texts = [texts[marks.index("1")], *(t for t, m in zip(texts, marks, strict=True) if m == "0")]
    return _checked(_labelled(texts, []))


def _checked(options: AnswerOptions) -> AnswerOptions:
    if not 2 <= len(options.texts) <= len(LETTERS):
        raise InputError(f"a question needs 2 to 26 options, and this has {len(options.texts)}")
    if "" in options.texts:
        raise InputError(f"option {LETTERS[options.texts.index('')]} is empty")
    return options


def _from_columns(row: Row, columns: tuple[str, ...]) -> AnswerOptions:
    texts = [as_text(row.get(name), f"column {name!r}") for name in columns]
    while texts and not texts[-1]:  # Some questions have fewer options.
        texts.pop()
    labels = tuple(column_key(name).upper() for name in columns[: len(texts)])
    return AnswerOptions(tuple(texts), labels if _are_first_letters(labels) else ())


def _from_value(value: Any, column: str) -> AnswerOptions:
    if isinstance(value, str) and value.strip():
        value = _parse_cell(value.strip(), column)
    if not value:
        return AnswerOptions(())
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        items = [Row("", item.items()) for item in value]
        return _labelled([i.get("text") for i in items], [i.get("label") for i in items])
    if isinstance(value, list):
        return _labelled(value, [])
    if not isinstance(value, dict):
        raise _not_a_list(value, column)
    fields = Row("", value.items())
    if isinstance(texts := fields.get("text"), list):
        given = fields.get("label")
        return _labelled(texts, given if isinstance(given, list) else [given])
    # The keys of a JSON object have no order of their own.
    labels = sorted(value, key=lambda label: (len(label), label.upper()))
    return _labelled([value[label] for label in labels], labels)


def _labelled(texts: list[Any], labels: list[Any]) -> AnswerOptions:
    marks = tuple(as_text(label, "a label").upper() for label in labels if label is not None)
    if marks and not len(set(marks)) == len(marks) == len(texts):
        raise InputError(f"each of the {len(texts)} options needs its own label, not {marks}")
    return AnswerOptions(tuple(as_text(text, "an option") for text in texts), marks)


def _parse_cell(cell: str, column: str) -> Any:
    if cell.startswith(("[", "{")):
        for to_json in (str, _python_to_json):
            try:
                return JSON.decode(to_json(cell))
            except (ValueError, SyntaxError):
                continue
    if (found := find_list(cell)) and found.question == cell:  # such as MathQA's "a ) 1 , b ) 2"
        return list(found.texts)
    raise _not_a_list(cell, column)


def _python_to_json(cell: str) -> str:
    """For lists as Python and NumPy print them. Python would read NumPy's ['a' 'b'] as ['ab']."""
    parts = [""]
    for token in _PYTHON_TOKEN.finditer(cell):
        kind, part = token.lastgroup, token[0]
        if kind == "other":
            raise ValueError(part)
        if kind == "skip":
            continue
        if kind != "mark":
            part = json.dumps(ast.literal_eval(part) if kind == "string" else part)
        if parts[-1] not in ("", "[", "{", ":") and part not in ("]", "}", ":"):
            parts.append(",")
        parts.append(part)
    return "".join(parts)


def _not_a_list(value: Any, column: str) -> InputError:
    return InputError(
        f"column {column!r} holds {str(value)[:60]!r}, not a list such as "
        '["cat", "dog"]; for one column an option, use question_columns: {options: [NAME, ...]}'
    )


def _without_inline_labels(options: AnswerOptions) -> AnswerOptions:
    """Strip "A)" and the like where every option has one. AQuA has some twice."""
    while True:
        matches = [match for text in options.texts if (match := LABELLED.fullmatch(text))]
        labels = tuple(match["label"].upper() for match in matches)
        texts = tuple(match["text"] for match in matches)
        labelled = len(matches) == len(options.texts) and _are_first_letters(labels)
        # "A. Lincoln" and "B. Franklin" are as likely initials.
        labelled &= len(matches) > 2 or not any(match["mark"] == "." for match in matches)
        # In "(a) only", "(b) only" the letters are the content.
        if not labelled or len(set(texts)) == 1 or options.labels not in ((), labels):
            return options
        options = AnswerOptions(texts, labels)


def _are_first_letters(labels: tuple[str, ...]) -> bool:
    return sorted(labels) == list(LETTERS[: len(labels)])
