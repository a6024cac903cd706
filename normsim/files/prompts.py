"""A prompt that a user gives in place of a built-in one."""

from pathlib import Path

from normsim.errors import InputError
from normsim.files.text import read_text

MAX_PROMPT_BYTES = 1_000_000


def names_prompt_file(value: str) -> bool:
    """Whether a value that may be a prompt's own text is the name of a file instead."""
    return value.lower().endswith((".txt", ".md"))


def read_prompt(path: str | Path, what: str) -> str:
    """The file's text, which may not be empty. An error calls the file `what`."""
    if text := read_text(Path(path), what, MAX_PROMPT_BYTES).strip():
        return text
    raise InputError(f"{what} {path} is empty")


def prompt_text(value: str, what: str) -> str:
    """A prompt that is given as its text, or as a .txt or .md file."""
    return read_prompt(value, what) if names_prompt_file(value) else value.strip()
