"""A user's mistake, and the means to describe it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib.util import find_spec


class InputError(ValueError):
    """Input that normsim cannot use. The message names the cause and stands without a traceback."""


class ContractError(TypeError):
    """A module or an agent returned what its contract does not allow."""


def unknown(what: str, value: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    names = {name.lower(): name for name in known}
    nearest = get_close_matches(str(value).lower(), list(names), n=1, cutoff=0.6)
    if nearest:
        return InputError(f"unknown {what} {value!r}; did you mean {names[nearest[0]]!r}?")
    return InputError(f"unknown {what} {value!r}; choose from {', '.join(names.values())}")


@contextmanager
def errors_in(place: object) -> Iterator[None]:
    """Start the message of an `InputError` with where the mistake is, such as a file."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def require_extra(extra: str, purpose: str, *packages: str) -> None:
    """Refuse early, by the extra's name, when an optional package is not installed."""
    for package in packages:
        if find_spec(package) is None:
            raise InputError(
                f"{purpose} needs {package}, from normsim's `{extra}` extra: "
                f'run pip install ".[{extra}]" in the normsim checkout'
            )
