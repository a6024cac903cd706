"""A user's mistake, and the means to describe it."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class InputError(ValueError):
    """Input that normsim cannot use. The message names the cause and stands without a traceback."""


def unknown(what: str, value: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    names = list(known)
    nearest = get_close_matches(str(value).lower(), names, n=1, cutoff=0.5)
    if nearest:
        return InputError(f"unknown {what} {value!r}; did you mean {nearest[0]!r}?")
    return InputError(f"unknown {what} {value!r}; choose from {', '.join(names)}")


def require_extra(extra: str, purpose: str, *packages: str) -> None:
    """Refuse early, by the extra's name, when an optional package is not installed."""
    for package in packages:
        if find_spec(package) is None:
            raise InputError(
                f"{purpose} needs {package}, from normsim's `{extra}` extra: "
                f'run pip install ".[{extra}]" in the normsim checkout'
            )
