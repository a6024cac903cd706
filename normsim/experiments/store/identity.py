"""An episode's identity: a digest of all that shapes it, so that no stale result is reused."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from itertools import combinations
from typing import Any

from normsim.errors import InputError
from normsim.experiments.references import values_under
from normsim.experiments.setting import RUNNER_REVISION, SETTINGS, Cell, Data, find_setting
from normsim.files.text import file_digest
from normsim.plugins import entry_point_names, plugin_file, short_name, source_digest

# The keys that change only how an agent is probed, and those inside which a name means nothing.
_PROBE_KEYS = {"probes", "probe", "probe_by", "probe_temperature", "respondent"}
_OPAQUE_KEYS = {"module_args", "models"}


class Identities:
    """Works out the identities of one study's cells, reading each file once.

    Args:
        reference: The setting's name or reference.
        digest_of: Gives a file's digest. Files count by their contents, so a study can move.
    """

    def __init__(self, reference: str, digest_of: Callable[[str], str] = file_digest) -> None:
        self._reference = reference
        self._setting = find_setting(reference)
        self._digest_of = cache(digest_of)

    def of_cell(self, cell: Cell, identity: Data | None = None) -> str:
        """The digest that starts the ids of the cell's episodes."""
        identity = cell.identity() if identity is None else identity
        return self._digest(cell, identity, {"runner": RUNNER_REVISION, **cell.revisions})

    def of_lineage(self, cell: Cell) -> str:
        """A digest that is equal in cells which differ only in their probes, and so share calls."""
        return self.of_cell(cell, _without_probes(cell.identity()))

    def of_request(self, keys: Data, cell: Cell) -> str:
        """A digest of all that the user gave for the cell, and of no default or revision.

        If one request comes to have another identity, it is the package that has changed.
        """
        models = {str(place): model.identity() for place, model in enumerate(cell.models)}
        return self._digest(cell, keys | {"models": models}, {})

    def _digest(self, cell: Cell, keys: Data, revisions: Mapping[str, int]) -> str:
        named = self._setting.paths_in(keys)
        return identity_digest(
            {
                "setting": [short_name(self._reference), self._setting_source()],
                "revisions": revisions,
                "keys": self._setting.map_paths(keys, self._digest_of),
                "files": [self._digest_of(path) for path in _own_paths(cell) if path not in named],
                "entry points": self._entry_points(cell),
            }
        )

    def without_model_ids(self, cell: Cell) -> Iterator[str]:
        """The digests that the cell had before some or all of its models were given an `id`."""
        named = list({m.model_dump_json(): m for m in cell.models if m.id is not None}.values())
        for size in range(1, len(named) + 1):
            for models in combinations(named, size):
                identity = cell.identity()
                for model in models:
                    identity = _replace(identity, model.identity(), model.identity(by_address=True))
                yield self.of_cell(cell, identity)

    def of_environments(self, cells: list[Data]) -> list[str]:
        """For each cell's keys, a digest of all that shapes its episodes but the agent."""
        agents = set(self._setting.AGENT_KEYS) - {"models"}  # other parties need the models too

        @cache
        def digest(keys: str) -> str:
            try:
                return self.of_cell(self._setting.prepare(json.loads(keys)))
            except InputError:  # the setting has no default agent
                return identity_digest(keys)

        return [digest(json.dumps(_without_keys(keys, agents))) for keys in cells]

    def files(self, keys: Data, cell: Cell) -> dict[str, str]:
        """The digest of each file that a worker needs to prepare the cell."""
        paths = self._setting.paths_in(keys) + _own_paths(cell)
        if path := plugin_file(self._reference):
            paths.append(str(path))
        return {path: self._digest_of(path) for path in paths}

    def installed(self, cell: Cell) -> dict[str, str]:
        """The digest of each entry point that a worker needs to prepare the cell."""
        installed = self._entry_points(cell)
        if self._reference not in SETTINGS and self._reference in entry_point_names():
            installed[self._reference] = source_digest(self._reference)
        return installed

    def _entry_points(self, cell: Cell) -> dict[str, str]:
        if not (installed := entry_point_names()):
            return {}
        named = [*values_under(cell.identity(), self._setting.REFERENCE_KEYS), *cell.references()]
        return {name: source_digest(name) for name in named if name in installed}

    def _setting_source(self) -> str | None:
        """A setting that keeps revisions says for itself when its episodes change."""
        if self._reference in SETTINGS or self._setting.CELL.REVISIONS:
            return None
        path = plugin_file(self._reference)
        return self._digest_of(str(path)) if path else source_digest(self._reference)


def identity_digest(identity: object) -> str:
    """20 hexadecimal digits for any JSON value."""
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:20]


def _own_paths(cell: Cell) -> list[str]:
    paths = [*cell.files(), *filter(None, map(plugin_file, cell.references()))]
    return list(dict.fromkeys(map(str, paths)))


def _without_keys(keys: Data, dotted: Collection[str], within: str = "") -> Data:
    return {
        key: _without_keys(value, dotted, f"{within}{key}.") if isinstance(value, dict) else value
        for key, value in keys.items()
        if f"{within}{key}" not in dotted
    }


def _without_probes(value: Any) -> Any:
    if isinstance(value, dict):
        kept = {key: item for key, item in value.items() if key not in _PROBE_KEYS}
        return {k: item if k in _OPAQUE_KEYS else _without_probes(item) for k, item in kept.items()}
    return list(map(_without_probes, value)) if isinstance(value, list) else value


def _replace(value: Any, old: Data, new: Data) -> Any:
    if value == old:
        return new
    if isinstance(value, dict):
        return {key: _replace(item, old, new) for key, item in value.items()}
    return [_replace(item, old, new) for item in value] if isinstance(value, list) else value
