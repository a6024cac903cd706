"""An episode as lines with what is true of each, for the terminal and the page's viewer."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.console import Console

from normsim.experiments.setting import Data
from normsim.report.console import print_indented, say

# By a line's part, or by a mark's tone.
_STYLES = {
    "player": "bold",
    "chair": "dim",
    "aside": "magenta",
    "heading": "bold magenta",
    "violation": "red",
    "bad": "bold red",
    "good": "green",
    "norm": "blue",
    "habit": "yellow",
}


class Mark(NamedTuple):
    """A fact about a line. The tone picks its colour."""

    tone: str  # "norm", "habit", "idle", "violation", "bad", "good" or ""
    text: str


class Line(NamedTuple):
    speaker: str
    text: str
    part: str = ""  # "player", "chair", "heading", or "aside" for what nobody in it said
    marks: Sequence[Mark] = ()
    notes: Sequence[str] = ()


def dialogue(
    lines: Iterable[Line],
    about: Iterable[tuple[str, Sequence[str]]] = (),
    intro: Sequence[str] = (),
    has_truth: bool = False,
) -> Data:
    """An episode as the default viewer and `print_dialogue` read it.

    Args:
        about: What is known of the whole episode, under headings.
        intro: Sentences to stand above it.
        has_truth: Whether the page keeps `about`, marks and notes behind "Show the truth".
    """
    return {"intro": intro, "lines": list(lines), "about": list(about), "hasTruth": has_truth}


def print_dialogue(episode: Data, out: Console) -> None:
    say(out, *episode["intro"])
    print_lines(episode["lines"], out)
    for heading, texts in episode["about"]:
        out.rule(heading)
        say(out, *texts)


def print_lines(lines: Iterable[Line], out: Console) -> None:
    for speaker, text, part, marks, notes in lines:
        say(out, f"{speaker}: {text}" if speaker else text, style=_STYLES.get(part, ""))
        for tone, fact in [*(Mark("", note) for note in notes), *marks]:
            print_indented(out, fact, _STYLES.get(tone, "cyan"))
