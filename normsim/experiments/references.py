"""The files that a cell's keys refer to."""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from fnmatch import fnmatchcase
from os import PathLike
from typing import Any

from normsim.experiments.setting import Data
from normsim.plugins import plugin_file

MODEL_KEYS = ("agent.model", "models.*.name")


def map_files(
    cell: Mapping[str, Any],
    change: Callable[[str], str],
    paths: Iterable[str],
    classes: Iterable[str],
    is_path: Callable[[str], bool],
) -> Data:
    """A copy of the keys with each file's path changed. Wrong types are left to be refused later.

    `paths` are dotted keys, with wildcards, whose values are files where `is_path` says so.
    `classes` are those that may hold `file.py:Class`.
    """

    def path(text: str) -> str:
        return change(text) if is_path(text) else text

    def plugin(text: str) -> str:
        file, _, name = text.rpartition(":")
        return f"{change(file)}:{name}" if plugin_file(text) else text

    changed = deepcopy(dict(cell))
    for keys, convert in ((paths, path), (classes, plugin)):
        for key in keys:
            _convert_under(changed, key.split("."), convert)
    return changed


def _convert_under(value: Any, key: list[str], convert: Callable[[str], str]) -> Any:
    if key and isinstance(value, dict):
        for name in value:
            if fnmatchcase(str(name), key[0]):
                value[name] = _convert_under(value[name], key[1:], convert)
    elif not key and isinstance(value, list | tuple):
        return [_convert_under(item, key, convert) for item in value]
    elif not key and isinstance(value, str | PathLike):
        return convert(str(value))
    return value
