"""A user's lexicon of valence and arousal."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from normsim.errors import InputError
from normsim.settings.companion.user_tables import NUMBER, read_number, read_rows, read_table

_COLUMNS = {
    "word": ("word", "term"),
    "valence": ("valence", "v.mean.sum", "v"),
    "arousal": ("arousal", "a.mean.sum", "a"),
}
_MISSING = ("", "na", "n/a", "nan")
# NRC-VAD's first version has no header: a word, its valence, its arousal and its dominance.
_NRC_LINE = re.compile(rf"\s*+[^\t\n]+(?:\t{NUMBER}){{3}}$", re.MULTILINE)
# NRC-VAD also comes as a file for each dimension: a word and one number, with or without a header.
_ONE_DIMENSION = re.compile(
    rf"\s*+(?:word|term)[\t,;](?:valence|arousal|dominance)\s*$|\s*+[^\t\n]+\t{NUMBER}\s*$",
    re.MULTILINE | re.IGNORECASE,
)
# Chinese has no spaces, so each character is a token and its words are matched as phrases.
_TOKEN = re.compile(r"[\u3400-\u9fff]|(?:[^\W\u3400-\u9fff]|(?<=\w)'(?=\w))+")


class Affect(NamedTuple):
    valence: float
    arousal: float


class Lexicon:
    """The words and phrases of the table at `path`, each with its valence and arousal."""

    def __init__(self, path: Path) -> None:
        text = read_table(path, "the lexicon")
        if _ONE_DIMENSION.match(text):
            raise InputError(
                f"the lexicon {path} has one number a word, and both valence and arousal are "
                "needed. Of NRC-VAD, give the file with all three dimensions, NRC-VAD-Lexicon.txt "
                "or its versioned name, and none from the folder OneFilePerDimension"
            )
        self.skipped = 0
        entries = defaultdict(list)
        rows = _bare_rows(path, text) if _NRC_LINE.match(text) else read_rows(path, text, _COLUMNS)
        for place, row in rows:
            values = [_number(row[name], f"{place}: {name}") for name in Affect._fields]
            known = [value for value in values if value is not None]
            if (phrase := _tokens(row["word"])) and known == values:
                entries[phrase].append(Affect(*known))
            else:
                self.skipped += 1
        if not entries:
            raise InputError(f"the lexicon {path} has no word with a valence and an arousal")
        self._entries = {phrase: mean(own) for phrase, own in entries.items()}
        self._longest = max(map(len, entries))

    def rate(self, text: str) -> Affect | None:
        """The mean over the words that it knows. The longest phrase wins."""
        tokens, start, found = _tokens(text), 0, []
        while start < len(tokens):
            phrases = (tokens[start : start + size] for size in range(self._longest, 0, -1))
            phrase = next((phrase for phrase in phrases if phrase in self._entries), ())
            found += [self._entries[phrase]] if phrase else []
            start += len(phrase) or 1
        return mean(found) if found else None


def mean(affects: Sequence[Affect]) -> Affect:
    return Affect(*map(fmean, zip(*affects, strict=True)))


def _bare_rows(path: Path, text: str) -> Iterator[tuple[str, dict[str, str]]]:
    for number, line in enumerate(text.split("\n"), 1):
        cells = [cell.strip() for cell in line.split("\t")]
        if any(cells):
            if len(cells) != 4:
                raise InputError(f"{path}, line {number}: expected 4 cells, got {len(cells)}")
            yield f"{path}, line {number}", dict(zip(_COLUMNS, cells, strict=False))


def _tokens(text: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'")
    return tuple(_TOKEN.findall(text))


def _number(cell: str, place: str) -> float | None:
    if (number := read_number(cell)) is None and cell.lower() not in _MISSING:
        raise InputError(f"{place}: expected a number, got {cell!r:.40}")
    return number
