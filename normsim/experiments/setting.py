"""The base of a setting: all that the runner, the store and the report know of what is studied."""

import inspect
import json
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, cast

from pydantic import TypeAdapter

from normsim.errors import InputError
from normsim.experiments.cell import SCRIPTED as SCRIPTED
from normsim.experiments.cell import Cell as Cell
from normsim.experiments.cell import Connect as Connect
from normsim.experiments.cell import Data as Data
from normsim.experiments.references import map_keys
from normsim.plugins import map_file, resolve, short_name, source_digest

FOLDER = Path(__file__).parents[1] / "settings"
SETTINGS = tuple(sorted(path.parent.name for path in FOLDER.glob("*/setting.py")))
DEFAULT_SETTING: str = import_module("normsim.settings").DEFAULT
AGENT_KEYS = ("agent", "models")
# Raise it when every setting comes to play differently, as when calls are made in another way.
RUNNER_REVISION = 2
MODEL_KEYS = ("agent.model", "models.*.name")


class Told(NamedTuple):
    """What an agent is told that others must find out."""

    what: str  # follows "It is told"
    is_answer: bool = False  # it leaves nothing to learn, so the report does not rank the agent


class Setting:
    """A kind of study. A subclass gives `CELL` and `MEASURES`, and defines `measure`.

    Keys are dotted, and `*` stands for any key of a mapping or any item of a list.

    Attributes:
        CELL: The subclass of `Cell` that plays the episodes.
        RECORD: The type of what `Cell.play` returns, which pydantic stores as JSON.
        MEASURES: The measures' names, or a mapping from each name to its meaning.
        OTHER_COLUMNS: The names in `measure`'s result that are no measures.
        HEADLINE: The measures in the table that ends a run. By default, all.
        SCORES_VERSION: A run that was scored under another version is scored again when opened.
        TABLES: More tables, each a function from a record to rows.
        FILE_KEYS: The keys that hold paths, each with the words that it takes besides a path, or
            with a function that says whether a value is a path.
        REFERENCE_KEYS: The keys that may name a class or function.
        AGENT_KEYS: The keys that say who plays, as opposed to what they play.
        COUNTED: Measures that should be 0, each with a phrase for the episodes where it is not.
        LIMITS: The least and the greatest possible score of measures that are not shares.
        PRODUCED_BY: For a measure, the text field of `measure`'s result that says who produced it.
        PERIODS: For a measure, the part of an episode that it covers, such as "the last round".
        VIEW: What `show` and `report` display: a module's name, or any object, with some of the
            attributes of `normsim.report.view.View`.
    """

    CELL: ClassVar[type[Cell]]
    RECORD: ClassVar[Any] = Data
    MEASURES: Collection[str] = ()
    OTHER_COLUMNS: Collection[str] = ()
    HEADLINE: Collection[str] = ()
    SCORES_VERSION = 1
    TABLES: Mapping[str, Callable[[Any], Iterable[Data]]] = {}
    FILE_KEYS: Mapping[str, Collection[str] | Callable[[str], bool]] = {}
    REFERENCE_KEYS: Collection[str] = MODEL_KEYS
    AGENT_KEYS: Collection[str] = AGENT_KEYS
    COUNTED: Mapping[str, str] = {}
    LIMITS: Mapping[str, tuple[float, float]] = {}
    PRODUCED_BY: Mapping[str, str] = {}
    PERIODS: Mapping[str, str] = {}
    VIEW: Any = None

    def measure(self, record: Any) -> Data:
        """An episode's measures by name, each a number or None."""
        raise NotImplementedError(f"{type(self).__name__} has no method measure(record)")

    def score(self, record: Any) -> tuple[Data, list[Data]]:
        """The episode's measures, and its rows of the `debates` table, which has one a round."""
        return self.measure(record), []

    def messages(self, record: Any) -> Iterable[Data]:
        """The episode's rows of the `messages` table, each with a `speaker` and a `text`."""
        return ()

    def dry_run_variants(self, keys: Mapping[str, Any]) -> Iterable[Data]:
        """Cell variants to try in a dry run; the most expensive one sets the estimate."""
        return [dict(keys)]

    def shared_agent(self, spec: Mapping[str, Any], factors: Collection[str]) -> str | None:
        """A phrase for what all agents have and no column names, such as "the module critic"."""
        return None

    def told(self, keys: Mapping[str, Any]) -> Told | None:
        """What the agent of the cell with these keys is told, if others have to find it out."""
        return None

    def dump(self, record: Any) -> bytes:
        """The record as JSON."""
        # Not pydantic's encoder, which fails on half of an emoji, as a user's data may hold.
        plain = self._adapter.dump_python(record, mode="json")
        return json.dumps(plain, separators=(",", ":"), check_circular=False).encode()

    def load(self, data: bytes) -> Any:
        """The record that `dump` wrote."""
        return self._adapter.validate_python(json.loads(data))

    @property
    def revisions(self) -> dict[str, int]:
        """All that a run must have begun with to be continued: the cell's, and the runner's."""
        return {"runner": RUNNER_REVISION, **self.CELL.REVISIONS}

    def prepare(self, keys: Mapping[str, Any]) -> Cell:
        """The cell with these keys."""
        return self.CELL(keys)

    @property
    def spec_keys(self) -> list[str]:
        """The spec's top-level keys that make a cell."""
        return list(self.CELL.OPTIONS.model_fields)

    def is_of_agent(self, factor: str) -> bool:
        """Whether a key of the grid says who plays."""
        return is_under(factor, self.AGENT_KEYS)

    def map_paths(self, keys: Mapping[str, Any], change: Callable[[str], str]) -> Data:
        """A copy of a cell's keys with `change` applied to each file's path."""

        def change_path(rule: Any) -> Callable[[str], str]:
            is_path = rule if callable(rule) else lambda text: text not in rule
            return lambda text: change(text) if is_path(text) else text

        changes = {key: change_path(rule) for key, rule in self.FILE_KEYS.items()}
        changes |= dict.fromkeys(self.REFERENCE_KEYS, partial(map_file, change=change))
        return map_keys(keys, changes)

    def paths_in(self, keys: Mapping[str, Any]) -> list[str]:
        """The paths of the files that a cell's keys name."""
        paths = []

        def note(path: str) -> str:
            paths.append(path)
            return path

        self.map_paths(keys, note)
        return paths

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.RECORD)


def is_under(key: str, sections: Iterable[str]) -> bool:
    """Whether a dotted key is one of `sections`, or lies inside one."""
    return any(key == section or key.startswith(f"{section}.") for section in sections)


# The user's settings that this process was asked to run, by reference and digest.
# Opening a run adds none.
loaded_settings: dict[tuple[str, str | None], Setting] = {}


def find_setting(reference: str) -> Setting:
    """The built-in setting of this name, or the user's subclass of `Setting`."""
    if reference in SETTINGS:
        return import_module(f"normsim.settings.{reference}.setting").SETTING
    found = resolve(reference, "setting", dict.fromkeys(SETTINGS))
    if not (inspect.isclass(found) and issubclass(found, Setting)):
        raise InputError(f"{short_name(reference)} is not a subclass of normsim.Setting")
    if not (hasattr(found, "CELL") and found.MEASURES):
        raise InputError(f"the setting {short_name(reference)} needs CELL and MEASURES")
    setting = _instance(cast(Hashable, found))
    loaded_settings[reference, source_digest(reference)] = setting
    return setting


@cache
def _instance(setting: Any) -> Setting:
    return setting()
