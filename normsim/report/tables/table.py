"""A table as a reader gets it, whatever shows it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from normsim.report import words


class Entry(NamedTuple):
    text: str
    detail: str = ""  # set smaller, beneath
    strong: bool = False

    @classmethod
    def of(cls, mean: float, low: float, high: float, sign: str = "") -> "Entry":
        """A number with its interval."""
        return cls(words.number(mean, sign), words.bounds(low, high))


class Table(NamedTuple):
    """Columns by their headings. Those of text come first, and name the rows."""

    labels: dict[str, list[Entry]]
    numbers: dict[str, list[Entry]]
    notes: Sequence[str] = ()
    title: str = ""
    name: str = "table"  # of its files
    values: pd.DataFrame | None = None  # the unrounded numbers, for its CSV
    takes_caveats: bool = True  # False if the run's caveats do not hold for what it shows
    meanings: Mapping[str, str] = {}  # of its columns, by heading

    @property
    def definitions(self) -> list[str]:
        """What each of its columns of numbers means, to stand beside it."""
        return [
            f"{name}: {self.meanings[name]}." for name in self.numbers if self.meanings.get(name)
        ]

    @property
    def rows(self) -> list[tuple[Entry, ...]]:
        return list(zip(*self.labels.values(), *self.numbers.values(), strict=True))

    def with_caveats(self, caveats: Sequence[str]) -> "Table":
        """The table with those of the run's caveats that it lacks."""
        notes = [*self.notes, *(caveats if self.takes_caveats else ())]
        return self._replace(notes=list(dict.fromkeys(notes)))

    def without_constant_labels(self) -> "Table":
        """What every row says is said once, in a note."""
        if len(self.rows) < 2:
            return self
        said, labels = [], {}
        for heading, column in self.labels.items():
            if len({entry.text for entry in column}) == 1:
                said.append(column[0].text and f"{heading}: {column[0].text}")
                column = [Entry(entry.detail) for entry in column]
            if len(set(column)) == 1:
                said.append(column[0].text)
            else:
                labels[heading] = column
        note = f"In every row, {'; '.join(filter(None, said))}."
        return self._replace(labels=labels, notes=[note, *self.notes] if any(said) else self.notes)

    def split(self, fits: Callable[["Table"], bool]) -> Iterator["Table"]:
        """The numbers in as many tables as it takes for each to fit, all with the same labels."""
        part: dict[str, list[Entry]] = {}
        for heading, column in self.numbers.items():
            if part and not fits(self._replace(numbers=part | {heading: column})):
                yield self._replace(numbers=part)
                part = {}
            part[heading] = column
        yield self._replace(numbers=part)
