"""Options that are written inside a text, as BIG-Bench Hard's are inside each question."""

import re
from itertools import pairwise
from typing import NamedTuple

from normsim.questions import LETTERS

_LABELS = (r"\(([A-Za-z])\)", r"([A-Za-z]) ?\)", r"([A-Za-z])[.:](?=\s)", r"\[([A-Z])\]")
_HEADING = r"(?i:\b(?:answer )?(?:options|choices):)"
_ANSWER_CUE = re.compile(r"(?:\nA|\s(?i:answer)):\Z")
_BULLET = re.compile(r"(?:[-*•]|\(?(\d{1,2})[.)])\s+(.+)")


class WrittenList(NamedTuple):
    """A text's options, with their labels if they have any."""

    question: str  # without the list, unless the list is part of a sentence
    texts: tuple[str, ...]
    labels: tuple[str, ...]


def find_list(text: str) -> WrittenList | None:
    """The options labelled A, B and so on, or listed under a line such as "Options:"."""
    text = _ANSWER_CUE.sub("", text).strip()
    # Labels that start a line come first, since an option may itself say "both (A) and (B)".
    for start in (r"^[ \t]*", r"(?<!\S)"):
        for label in _LABELS:
            marks = list(re.finditer(start + label, text, re.MULTILINE))
            letters = "".join(mark[1].upper() for mark in marks)
            first = letters.rfind("AB")
            if first >= 0 and LETTERS.startswith(letters[first:]):
                return _labelled(text, marks[first:])
    *before, listed = re.split(rf"{_HEADING}[ \t]*\n", text)
    items = [_BULLET.fullmatch(line.strip()) for line in listed.splitlines()]
    if len(before) != 1 or len(found := list(filter(None, items))) < max(2, len(items)):
        return None
    labels = tuple(item[1] for item in found) if all(item[1] for item in found) else ()
    return WrittenList(before[0].strip(), tuple(item[2] for item in found), labels)


def _labelled(text: str, marks: list[re.Match[str]]) -> WrittenList:
    before = text[: marks[0].start()]
    texts = [text[mark.end() : following.start()].strip() for mark, following in pairwise(marks)]
    last, after = text[marks[-1].end() :].strip(), ""
    if not any("\n" in option for option in texts):
        last, _, after = last.partition("\n")
    if "\n" not in text[marks[0].start() : marks[-1].start()]:
        texts = [option.removesuffix(" or").rstrip(" ,;") for option in texts]
    question = re.sub(rf"{_HEADING}\Z", "", before.strip()).strip() + "\n" + after
    stands_apart = before.rstrip(" ")[-1:] in ("\n", "?", ":", ".")
    options = (*texts, last.strip())
    return WrittenList(
        question.strip() if stands_apart and question.strip() else text,
        options,
        tuple(LETTERS[: len(options)]),
    )
