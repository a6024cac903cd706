"""How a command speaks and ends: wrapped messages, plain errors and exit statuses."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import TextWrapper
from typing import NoReturn

import typer

from normsim.errors import InputError
from normsim.messages import printable

INCOMPLETE = 1
MISTAKE = 2


@contextmanager
def plain_errors(debug: bool = False, interrupted: str = "") -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say(": ".join(filter(None, ["interrupted", interrupted])))
        # Threads that still wait on a server would hold up an ordinary exit.
        os._exit(INCOMPLETE)
    except BrokenPipeError:
        raise
    except (InputError, OSError) as error:
        if debug:
            raise
        end(f"error: {error}", MISTAKE if isinstance(error, InputError) else INCOMPLETE)


def say(text: str) -> None:
    typer.echo(wrap(text), err=True)


def wrap(text: str) -> str:
    width = shutil.get_terminal_size((100, 24)).columns
    wrapper = TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, printable(text).split("\n")))


def end(text: str, code: int) -> NoReturn:
    say(text)
    raise typer.Exit(code)
