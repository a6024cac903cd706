"""The base of a setting's cell: one point of a study's grid, ready to play any seed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field

from normsim.models.caller import Caller
from normsim.models.entry import ModelEntry, find_model
from normsim.validation import Checked

Data = dict[str, Any]
# Makes a named party's caller to one of the cell's models.
Connect = Callable[[str, ModelEntry], Caller]

SCRIPTED = "scripted"  # the backbone that is no model


class CellOptions(Checked):
    """A setting's keys in a spec, as a pydantic model.

    A subclass gives `env` and `agent` their own types. Each field that it adds is one more
    top-level key of the spec, which a grid and `--set` can change.
    """

    env: Any = Field(default_factory=dict)
    agent: Any = Field(default_factory=dict)
    models: dict[str, ModelEntry] = Field(default_factory=dict)


class Cell:
    """One point of the grid, checked and with its files read. Threads share it.

    A subclass defines `play`. Its `__init__` raises `InputError` for a mistake, and loads no model.

    Args:
        keys: The spec's keys for this cell, with absolute paths.
        revisions: Those of `REVISIONS` that bear on this cell. By default, all of them.

    Attributes:
        OPTIONS: The class that checks the keys.
        REVISIONS: A number for each part that shapes an episode, such as the game or a prompt.
            Raise it when a seed comes to give another episode. A run that began with other
            numbers still opens, and is never continued.
        options: The checked keys.
        roles: The models that `use_model` has found, by role.
        is_dry_run: Whether calls are only being counted, so that nothing heavy should be loaded.
        shares_calls: Whether other cells reuse some of its calls on the same seed.
    """

    OPTIONS: ClassVar[type[CellOptions]] = CellOptions
    REVISIONS: ClassVar[Mapping[str, int]] = {}
    shares_calls = False

    def __init__(self, keys: Mapping[str, Any], revisions: Mapping[str, int] | None = None) -> None:
        self.options: Any = self.OPTIONS.parse(keys)
        self.revisions = dict(self.REVISIONS if revisions is None else revisions)
        self.roles: dict[str, ModelEntry] = {}
        self.is_dry_run = False

    def play(self, seed: int, connect: Connect) -> Any:
        """Play one episode and return its record.

        Args:
            seed: The source of all that is random in the episode.
            connect: `connect(name, model)` gives a party its caller, whose `ask` is recorded.
        """
        raise NotImplementedError(f"{type(self).__name__} has no method play(seed, connect)")

    def use_model(self, role: str, key: str, reference: str, *others: str) -> ModelEntry:
        """Find the model that a key names, and count it among the cell's.

        Args:
            role: What the model does. The model of the role "agent" is the cell's backbone.
            key: The spec's key, for an error's message.
            reference: The key's value.
            others: The words that the key accepts besides a model's name.
        """
        self.roles[role] = find_model(key, reference, self.options.models, *others)
        return self.roles[role]

    @property
    def backbone(self) -> str:
        """Who plays: "scripted", a model's name or a class's."""
        return self.roles["agent"].name if "agent" in self.roles else SCRIPTED

    @property
    def models(self) -> Sequence[ModelEntry]:
        """The models that `play` may call."""
        return list(self.roles.values())

    def identity(self) -> Data:
        """All that shapes an episode but its seed, with files and references under their keys."""
        return resolved(self.options, "models") | {"models": self.model_identities()}

    def model_identities(self) -> Data:
        """What shapes each role's replies, for `identity`."""
        return {role: entry.identity() for role, entry in self.roles.items()}

    def files(self) -> Iterable[Path]:
        """Absolute paths of files that shape its episodes, besides those that its keys name."""
        return ()

    def references(self) -> Iterable[str]:
        """References that shape its episodes, besides those in its keys, with absolute paths."""
        return ()

    def notices(self) -> list[str]:
        """Warnings to give before the run, such as of an option that changes nothing."""
        return []


def resolved(options: Checked, *excluded: str) -> Data:
    """Options as an identity has them: defaults included, since a default may change."""
    return options.model_dump(mode="json", exclude=set(excluded))
