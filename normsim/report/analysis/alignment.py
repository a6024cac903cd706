"""One set of factors for the cells of several runs, so that they can stand in one table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from normsim.experiments.setting import Data, Setting, is_under
from normsim.experiments.store.tables import RunCell
from normsim.experiments.study.grid import label

RUN = "run"
ENVIRONMENT = "environment"


class SourceCell(NamedTuple):
    run: str
    cell: RunCell
    keys: Data


def align(sources: Sequence[SourceCell], setting: Setting) -> tuple[list[str], list[Data]]:
    """The factors, and each cell's labels.

    The factors are the run, those of every grid, and the keys in which the runs differ. Cells with
    one environment get the same labels for it, however their specs wrote it.
    """
    values = [_flatten(setting.map_paths(s.keys, lambda path: Path(path).name)) for s in sources]
    of_grids = list(dict.fromkeys(factor for s in sources for factor in s.cell.labels))
    others = [
        key
        for key, value in {key: value for each in values for key, value in each.items()}.items()
        if not (isinstance(value, dict) or is_under(key, ["models", *of_grids]))
    ]
    rows: list[Data] = [{RUN: source.run} for source in sources]
    for factor in [*of_grids, *others]:
        levels = _levels(factor, sources, values, setting)
        of_agents = {v for s, v in zip(sources, levels, strict=True) if not s.cell.is_human}
        if factor in of_grids or len(of_agents) > 1:
            for row, level in zip(rows, levels, strict=True):
                row[factor] = level
    if _hides_a_difference(sources, rows, setting):
        for row, source in zip(rows, sources, strict=True):
            row[ENVIRONMENT] = source.cell.environment[:6]
    return list(rows[0]) if rows else [RUN], rows


def _levels(
    factor: str, sources: Sequence[SourceCell], values: Sequence[Data], setting: Setting
) -> list[Any]:
    written = [label(each[factor]) if factor in each else None for each in values]
    if not setting.is_of_agent(factor):
        found = [(s.cell.environment, s.cell.labels.get(factor)) for s in sources]
        found += [(s.cell.environment, level) for s, level in zip(sources, written, strict=True)]
        first = {environment: level for environment, level in found[::-1] if level is not None}
        written = [first.get(source.cell.environment) for source in sources]
    return [s.cell.labels.get(factor, level) for s, level in zip(sources, written, strict=True)]


def _hides_a_difference(
    sources: Sequence[SourceCell], rows: Sequence[Data], setting: Setting
) -> bool:
    """Whether two runs give one name to different environments, as when a file was edited."""
    places: dict[tuple[Any, ...], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for source, row in zip(sources, rows, strict=True):
        if not source.cell.is_human:
            place = tuple(
                v for key, v in row.items() if key != RUN and not setting.is_of_agent(key)
            )
            places[place][source.run].add(source.cell.environment)
    return any(not set.intersection(*by_run.values()) for by_run in places.values())


def _flatten(keys: Mapping[str, Any], prefix: str = "") -> Data:
    """Every value by its dotted key, those that hold others included."""
    flat = {}
    for name, value in keys.items():
        flat[f"{prefix}{name}"] = value
        if isinstance(value, dict):
            flat |= _flatten(value, f"{prefix}{name}.")
    return flat
