"""The spec's `measures`: a user's functions of a record, whose values are kept in the store."""

import ast
import inspect
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from normsim.errors import ContractError, InputError
from normsim.experiments.store.identity import identity_digest
from normsim.experiments.store.tables import RESERVED_COLUMNS, StoredRun
from normsim.files.text import file_digest, read_text
from normsim.messages import printable
from normsim.plugins import (
    describe_failure,
    is_object,
    plugin_file,
    resolve,
    short_name,
    source_digest,
)
from normsim.plugins.files import MAX_BYTES

_MAX_WARNING = 500  # characters


class UserMeasure(NamedTuple):
    name: str
    function: Callable[[Any], Any]
    digest: str  # of its code
    file: Path | None

    def heading(self) -> dict[str, str]:
        """What a run stores of it besides its values."""
        meaning = (inspect.getdoc(self.function) or "").partition("\n")[0].rstrip(".")
        return {"name": self.name, "digest": self.digest, "meaning": meaning}


def load_measures(references: Iterable[str], columns: Collection[str]) -> list[UserMeasure]:
    """Resolve each reference. `columns` are the setting's measures and the study's factors."""
    measures: list[UserMeasure] = []
    for reference in references:
        function, file = resolve(reference, "measure"), plugin_file(reference)
        name = short_name(reference)
        if inspect.isclass(function) or not callable(function):
            raise InputError(f"measures: {name} is not a function of an episode's record")
        if not (file or is_object(reference)):
            name = getattr(function, "__name__", name)
        if not name.isidentifier():
            raise InputError("measures: a column takes its function's name, so write it with def")
        if name in (*columns, *RESERVED_COLUMNS, *(measure.name for measure in measures)):
            raise InputError(f"measures: there is already a column {name}; rename the function")
        measures.append(UserMeasure(name, function, source_digest(reference), file))
    return measures


def digest_without_measures(measures: Sequence[UserMeasure], path: str) -> str:
    """A file's digest that stays as it is when one of the measures in it is added or edited."""
    if not path.endswith(".py"):
        return file_digest(path)
    source = read_text(Path(path), "the file", MAX_BYTES).replace("\r\n", "\n")
    try:
        tree = ast.parse(source)
    except SyntaxError:  # a file that nothing has loaded
        return file_digest(path)
    names = {measure.name for measure in measures if measure.file == Path(path)}
    names -= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}  # used elsewhere
    lines = dict(enumerate(source.split("\n"), 1))
    kept = {number for number, line in lines.items() if line.strip()}
    for node in tree.body:
        span = set(range(node.lineno, (node.end_lineno or node.lineno) + 1))
        if isinstance(node, ast.FunctionDef) and node.name in names and not node.decorator_list:
            kept -= span
        else:
            kept |= span
    return identity_digest([lines[number] for number in sorted(kept)])


def score_user_measures(stored: StoredRun, measures: Sequence[UserMeasure], debug: bool) -> None:
    """Store each measure's value for the finished episodes that lack it.

    A measure that fails on any episode keeps no value, since a mean of the rest could mislead.
    """
    store = stored.store
    failures = dict(stored.measure_failures)
    finished = list({e.id: e for e in stored.planned if e.status == "ok"}.values())
    for measure in measures:
        sql = "SELECT episode FROM user_measures WHERE name = ? AND digest = ?"
        done = {episode for (episode,) in store.query(sql, measure.name, measure.digest)}
        failures.pop(measure.name, None)
        for episode in (episode for episode in finished if episode.id not in done):
            record = stored.record(episode)  # afresh, in case a measure changes it
            try:
                value = _as_number(measure.function(record), measure)
            except (Exception, SystemExit) as error:
                if debug:
                    raise
                cause = str(error) if isinstance(error, ContractError) else describe_failure(error)
                failures[measure.name] = (
                    f"the measure {measure.name} failed on episode {episode.number}, so its "
                    f"column is empty: {printable(cause)[-_MAX_WARNING:]}"
                )
                store.query("DELETE FROM user_measures WHERE name = ?", measure.name)
                break
            row = (episode.id, measure.name, measure.digest, value)
            store.query("INSERT OR REPLACE INTO user_measures VALUES (?, ?, ?, ?)", *row)
    if failures != stored.measure_failures:
        store.set_meta({"measure_failures": failures})


def _as_number(value: object, measure: UserMeasure) -> float | None:
    if value is None:
        return None
    if isinstance(value, Real | np.bool_) and not math.isinf(value):
        return None if math.isnan(value) else float(value)
    place = ""
    if code := getattr(inspect.unwrap(measure.function), "__code__", None):
        place = f" ({Path(code.co_filename).name}, line {code.co_firstlineno})"
    raise ContractError(f"it returned {value!r:.60}, not a finite number or None{place}")
