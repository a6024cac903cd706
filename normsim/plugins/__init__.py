"""Finding a user's class or function from its reference, which is always a string.

A reference is a built-in name, `file.py:Name`, the name of an entry point in the group `normsim`,
or what `as_reference` returns for a Python object.
"""

import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any

from normsim.errors import InputError, unknown
from normsim.files.text import file_digest
from normsim.plugins.blame import describe_failure
from normsim.plugins.files import load_from_file, plugin_file
from normsim.plugins.installed import entry_point_names, load_entry_point
from normsim.plugins.objects import as_reference, find_object, is_definition, is_object, readable

__all__ = [
    "as_reference",
    "describe_failure",
    "entry_point_names",
    "is_definition",
    "is_object",
    "is_plugin",
    "load_class",
    "map_file",
    "plugin_file",
    "plugin_name",
    "readable",
    "resolve",
    "short_name",
    "source_digest",
]


def resolve(reference: str, what: str, built_in: Mapping[str, Any] | None = None) -> Any:
    """Find the object that a reference names.

    Args:
        reference: A built-in name, `file.py:Name`, an entry point's name, or a result of
            `as_reference`.
        what: What an error should call the object, such as "module".
        built_in: The built-in objects by name. They take precedence over entry points.

    Raises:
        InputError: If nothing has this name, or its code does not load.
    """
    if built_in and reference in built_in:
        return built_in[reference]
    if is_object(reference):
        return find_object(reference)
    if path := plugin_file(reference):
        return load_from_file(path, short_name(reference), what)
    if reference in entry_point_names():
        return load_entry_point(reference)[0]
    raise unknown(what, reference, [*(built_in or ()), *entry_point_names()] or ["file.py:Name"])


def is_plugin(reference: str) -> bool:
    """Whether the reference names a user's code: in a file, an entry point or an object."""
    return is_object(reference) or bool(plugin_file(reference)) or reference in entry_point_names()


def short_name(reference: str) -> str:
    """The `Name` of `file.py:Name` or of an object's reference. Other names are unchanged."""
    source, _, name = reference.rpartition(":")
    return name if is_object(reference) or source.endswith(".py") else reference


def map_file(reference: str, change: Callable[[str], str]) -> str:
    """`file.py:Name` with `change` applied to its path. Other references are unchanged."""
    path = plugin_file(reference)
    return f"{change(str(path))}:{short_name(reference)}" if path else reference


def plugin_name(reference: str) -> str:
    """The reference as a message names it, without its folders or its digest."""
    return readable(reference).rpartition(os.sep)[2]


def source_digest(reference: str) -> str:
    """A text that changes when the user's code behind the reference does."""
    if is_object(reference):
        return reference
    path = plugin_file(reference)
    return file_digest(path) if path else load_entry_point(reference)[1]


def load_class(reference: str) -> type:
    """Resolve a reference to a user's class."""
    found = resolve(reference, "class")
    if not inspect.isclass(found):
        raise InputError(f"{short_name(reference)} is not a class")
    return found
