"""Checking a user's options with pydantic, and saying what is wrong in one message."""

import re
from collections.abc import Mapping
from functools import cache
from os import PathLike
from typing import Any, Self, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from normsim.errors import InputError, unknown

_STORED = object()  # the context in which options are read from a record


def as_list(value: Any) -> Any:
    """A single item stands for a list of one, and null for an empty one."""
    if value is None:
        return []
    return [value] if isinstance(value, str | PathLike | type) else value


ONE_OR_MANY = BeforeValidator(as_list)
# People write `none` and YAML's `null` for each other.
NULL_AS_WORD = BeforeValidator(lambda value: "none" if value is None else value)
WORD_AS_NULL = BeforeValidator(lambda value: None if value == "none" else value)
PATH_AS_TEXT = BeforeValidator(lambda value: str(value) if isinstance(value, PathLike) else value)


class Checked(BaseModel):
    """A frozen set of options that refuses unknown keys and suggests the nearest known one."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any, info: ValidationInfo) -> Any:
        if not isinstance(data, Mapping):
            return data
        if info.context is _STORED:
            return {key: value for key, value in data.items() if key in cls.model_fields}
        for key, value in data.items():
            field = cls.model_fields.get(key)
            if field is None and cls.model_config["extra"] == "forbid":
                raise unknown("key", key, cls.model_fields)
            # pydantic would read YAML's `yes` as the number 1.
            if field and isinstance(value, bool) and not _takes_bool(field.annotation):
                raise InputError(f"{key} cannot be {str(value).lower()}")
        return data

    @classmethod
    def parse(cls, data: object, where: str = "") -> Self:
        """Validate `data`, which the user knows as `where`, or raise `InputError`."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(_describe(error.errors()[0], where)) from None

    @classmethod
    def restore(cls, stored: Any) -> Self:
        """The options that a record holds. They are facts, so today's limits do not apply.

        An option that has gone since is dropped.
        """
        if isinstance(stored, cls):
            return stored
        readers = _field_readers(cls)
        return cls.model_construct(
            **{
                key: readers[key].validate_python(value, context=_STORED)
                for key, value in dict(stored).items()
                if key in readers
            }
        )


@cache
def _field_readers(options: type[Checked]) -> dict[str, TypeAdapter[Any]]:
    annotations: dict[str, Any] = {key: f.annotation for key, f in options.model_fields.items()}
    return {key: TypeAdapter(annotation) for key, annotation in annotations.items()}


def _describe(problem: Mapping[str, Any], where: str) -> str:
    # Union members appear in the location under type names, which mean nothing to a user.
    keys = [str(key) for key in problem["loc"] if re.fullmatch(r"[\w .-]+", str(key))]
    keys = [key for key in keys if key not in {"int", "str", "float", "constrained-int"}]
    place = ".".join(filter(None, [where, *keys]))
    value = problem["input"]
    match problem["type"]:
        case "value_error":
            cause = str(problem["ctx"]["error"])
        case "literal_error":
            cause = str(unknown("value", value, re.findall("'(.*?)'", problem["ctx"]["expected"])))
        case "missing":
            cause = "this key is required"
        case "model_type" | "dict_type":
            cause = f"expected keys and values, got {value!r:.80}"
        case "tuple_type" | "list_type":
            cause = f"expected a list, got {value!r:.80}"
        case _:
            cause = f"{problem['msg'].removeprefix('Input ')}, got {value!r:.80}"
    return f"{place}: {cause}" if place else cause


def _takes_bool(annotation: Any) -> bool:
    return annotation is bool or bool in get_args(annotation)
