"""Plug-ins that installed packages offer as entry points in the group `normsim`."""

import sys
from functools import cache, lru_cache
from importlib.metadata import EntryPoint, EntryPoints, entry_points
from typing import Any

from normsim.errors import InputError
from normsim.plugins.blame import describe_failure, user_files
from normsim.plugins.fingerprint import Fingerprint

GROUP = "normsim"


def entry_point_names() -> list[str]:
    """The names of the installed entry points, none of which is loaded to find out."""
    return sorted(_entry_points(tuple(sys.path)).names)


def entry_point_targets() -> dict[str, str]:
    """Each installed entry point's name, with the `module:object` that it stands for."""
    return {name: " or ".join(_targets(name)) for name in entry_point_names()}


def load_entry_point(name: str) -> tuple[Any, str]:
    """Its object, and a digest of its code and of what it uses from its own package."""
    if len(targets := _targets(name)) > 1:
        raise InputError(f"installed packages give the name {name!r} to {' and '.join(targets)}")
    return _load(_entry_points(tuple(sys.path))[name])


@lru_cache(maxsize=1)
def _entry_points(search_path: tuple[str, ...]) -> EntryPoints:
    return entry_points(group=GROUP)


def _targets(name: str) -> list[str]:
    return sorted({point.value for point in _entry_points(tuple(sys.path)).select(name=name)})


@cache
def _load(point: EntryPoint) -> tuple[Any, str]:
    try:
        found = point.load()
    except (Exception, SystemExit) as error:
        cause = describe_failure(error)
        raise InputError(f"the entry point {point.name} does not load: {cause}") from error
    fingerprint = Fingerprint(found, package=point.module.partition(".")[0])
    user_files.update(fingerprint.files)
    return found, fingerprint.digest
