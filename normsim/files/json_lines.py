"""A user's JSON Lines file as checked objects. A mistake is named by its line and its field."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, ConfigDict, model_validator

from normsim.errors import InputError, errors_in
from normsim.files.rows import column_key, json_objects, json_values
from normsim.files.text import read_text
from normsim.validation import Checked

MAX_BYTES = 200_000_000


def _whole(value: Any) -> Any:
    """pandas writes the number 3 as 3.0 in a column that has gaps."""
    whole, dot, rest = value.partition(".") if isinstance(value, str) else (value, "", "")
    return whole if dot and whole.isdecimal() and not rest.strip("0") else value


def _not_blank(text: str) -> str:
    if not text:
        raise InputError("it is empty")
    return text


Text = Annotated[str, AfterValidator(str.strip)]
Name = Annotated[Text, BeforeValidator(_whole), AfterValidator(_not_blank)]


class Entry(Checked):
    """An object of a data file. Its keys may be in any letter case, and others are ignored."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        names = {column_key(name): name for name in cls.model_fields}
        found: dict[str, Any] = {}
        for key, value in data.items():
            name = key if key in cls.model_fields else names.get(column_key(key))
            if name and found.setdefault(name, value) != value:
                raise InputError(f"two keys stand for {name!r}; keep one")
        for name in [name for name, value in found.items() if value is None]:
            field = cls.model_fields[name]
            if not field.is_required():
                del found[name]
            elif field.annotation is str:
                found[name] = ""
        return found


E = TypeVar("E", bound=Entry)


def read_objects(path: Path, what: str) -> list[tuple[str, dict[str, Any]]]:
    """Each object with its place, such as "FILE, line 3". One JSON list of them will do too."""
    text = read_text(path, what, MAX_BYTES)
    try:
        items = json_objects(list(json_values(text)))
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    if not items:
        raise InputError(f"{what} {path} is empty")
    return [(f"{path}, {place}", item) for place, item in items]


def parse_entry(shape: type[E], place: str, item: dict[str, Any]) -> E:
    with errors_in(place):
        return shape.parse(item)
