"""A list of clinical concepts, and the search for those nearest to a seeker's words."""

from functools import cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np

from normsim.errors import InputError
from normsim.files.cache import read_once
from normsim.messages import one_line
from normsim.settings.companion import embeddings
from normsim.settings.companion.cbt import snomed
from normsim.settings.companion.user_tables import read_rows, read_table

BUILT_IN = Path(__file__).with_name("concepts.csv")
_TERM = {"term": ("term", "preferred term", "snomed fsn", "fsn", "name", "label", "concept")}
_FURTHER = {
    "description": ("description", "definition"),
    **{column: (column,) for column in ("active", *snomed.VERSION_COLUMNS)},
}
_ACTIVE, _INACTIVE = ("", "1", "1.0", "true", "yes"), ("0", "0.0", "false", "no")
_OPENING_ROWS = 1000  # that tell a release from a list; a row not yet published has no date


class Concepts:
    """The terms of a table or an RF2 file at `path`, or the built-in ones, for an `encoder`."""

    def __init__(self, path: Path | None, encoder: str) -> None:
        path = path or BUILT_IN
        self._encoder = encoder
        found: dict[str, tuple[str, str]] = {}
        rows, self.skipped, self.is_release = read_once(_read, path)
        for place, row in rows:
            if row["active"].lower() not in _ACTIVE + _INACTIVE:
                raise InputError(f"{place}: active: expected 1 or 0, got {row['active']!r:.40}")
            term = snomed.CLINICAL_TAG.sub("", one_line(row["term"]))
            if not any(map(str.isalnum, term)) or row["active"].lower() in _INACTIVE:
                self.skipped += 1
            else:
                found.setdefault(term.casefold(), (term, one_line(row["description"])))
        if not found:
            raise InputError(f"the concept list {path} has no active term")
        self.descriptions = dict(sorted(found.values()))

    def nearest(self, words: str, count: int) -> list[str]:
        """The terms, nearest first."""
        [query] = embeddings.embed(self._encoder, [words])
        terms = list(self.descriptions)
        return [terms[n] for n in np.argsort(-(self._vectors @ query), kind="stable")[:count]]

    @cached_property
    def _vectors(self) -> np.ndarray:
        texts = [": ".join(filter(None, concept)) for concept in self.descriptions.items()]
        return embeddings.embed(self._encoder, texts)


def _read(path: Path) -> tuple[list[snomed.PlacedRow], int, bool]:
    """The rows to use, how many were left out, and whether they are from a SNOMED CT release."""
    if snomed.is_rf2(path):
        rows = snomed.read_rf2(path)
    else:
        rows = read_rows(path, read_table(path, "the concept list"), _TERM, _FURTHER)
    opening = list(islice(rows, _OPENING_ROWS))
    if any(row["typeid"] and row["effectivetime"] for _, row in opening):
        return *snomed.current_names(chain(opening, rows)), True
    return [*opening, *rows], 0, False
