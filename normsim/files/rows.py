"""A question file's rows as named values, and the rows of a JSON or JSON Lines file."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from normsim.errors import InputError

_REPEATED = object()
_LIST_NAMES = ("questions", "data", "items", "rows", "examples", "records", "results")
_VALUE_START = re.compile(r"\S")


def column_key(name: str) -> str:
    """One key for "Answer Key", "answer_key" and "answerKey"."""
    return re.sub(r"[\s_:()-]", "", name).rstrip(".").casefold()


class Row:
    """Values by column, nested ones under dotted names. `place` is, say, "line 3"."""

    def __init__(self, place: str, fields: Iterable[tuple[str, Any]]) -> None:
        self.place = place
        self.names: dict[str, str] = {}
        self._values: dict[str, Any] = {}
        self._add("", fields)

    def _add(self, prefix: str, fields: Iterable[tuple[str, Any]]) -> None:
        for name, value in fields:
            key = column_key(prefix + name)
            self._values[key] = _REPEATED if key in self._values else value
            if isinstance(value, dict):
                self._add(f"{prefix}{name}.", value.items())
            self.names[key] = prefix + name

    def get(self, name: str) -> Any:
        """A column's value, or None. Names are matched by `column_key`."""
        if self.repeats(name):
            raise InputError(f"two columns are named {name!r}; rename one")
        return self._values.get(column_key(name))

    def repeats(self, name: str) -> bool:
        """Whether two columns have this name."""
        return self._values.get(column_key(name)) is _REPEATED


@dataclass(frozen=True, slots=True)
class Table:
    rows: list[Row]
    # Spreadsheets that separate cells by semicolons write one and a half as 1,5.
    decimal_comma: bool = False


def as_text(value: Any, what: str) -> str:
    """A single value as it was typed; empty when there is none."""
    if isinstance(value, list | dict):
        raise InputError(f"{what} holds several values where one is needed")
    if isinstance(value, bool):
        return json.dumps(value)
    return "" if value is None else value.strip()


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if fields.setdefault(name, value) != value:
            raise InputError(f"the key {name!r} appears twice in one object; keep one")
    return fields


# Numbers stay text, so that 1.50 is not shown as 1.5. NaN is how pandas writes an empty cell.
JSON = json.JSONDecoder(
    parse_int=str,
    parse_float=str,
    parse_constant=lambda name: None if name == "NaN" else name,
    object_pairs_hook=_without_repeats,
)


def json_table(text: str, is_shared: Callable[[str], bool]) -> Table:
    """From one object a line, a list of objects, or an object that holds one such list.

    Args:
        text: The file's text.
        is_shared: Whether a field of this name, beside that list, belongs to every row.
    """
    items, shared = list(json_values(text)), {}
    if len(items) == 1 and isinstance(document := items[0][1], dict):
        named = (value for name, value in document.items() if column_key(name) in _LIST_NAMES)
        if len(lists := [value for value in named if isinstance(value, list)]) == 1:
            items = [("", lists[0])]
            shared = {name: value for name, value in document.items() if is_shared(name)}
    return Table([Row(place, (shared | item).items()) for place, item in json_objects(items)])


def json_objects(items: list[tuple[str, Any]]) -> list[tuple[str, dict[str, Any]]]:
    """A file's values with their places, or the items of its one list. Each must be an object."""
    if len(items) == 1 and isinstance(items[0][1], list):
        items = [(f"item {number}", item) for number, item in enumerate(items[0][1], 1)]
    for place, item in items:
        if not isinstance(item, dict):
            raise InputError(f"{place}: expected an object, got {json.dumps(item):.80}")
    return items


def json_values(text: str) -> Iterator[tuple[str, Any]]:
    line, start, end = 1, 0, 0
    while found := _VALUE_START.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = JSON.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg})"
            ) from None
        except InputError as error:
            raise InputError(f"from line {line}: {error}") from None
        except RecursionError:
            raise InputError(f"from line {line}: it is nested too deeply") from None
        yield f"line {line}", value
