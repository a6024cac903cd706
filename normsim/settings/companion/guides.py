"""Guides: supporters that think in steps of their own, around a chat model."""

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import Any, NamedTuple, Protocol, runtime_checkable

from normsim.errors import InputError, unknown
from normsim.models.caller import Caller
from normsim.plugins import entry_point_names, is_plugin, load_class
from normsim.settings.companion.record import DialogueRecord
from normsim.settings.companion.supporters import Supporter
from normsim.settings.companion.texts import Language

NO_GUIDE = "none"
FILE_KEY = "_file"  # a key of `agent.guide_args` that ends so is a path, relative to the spec


class GuideContext(NamedTuple):
    """What a guide is given for one dialogue. It holds nothing of the hidden truth."""

    # A caller to the backbone for each named job. A job's prompts are cached as one conversation.
    backbone: Callable[[str], Caller]
    instructions: str  # what an unguided supporter would be told
    language: Language
    is_dry_run: bool  # calls are only being counted, so no model should be loaded


class Guide(Protocol):
    """Made once a cell from `agent.guide_args`, and shared by its threads."""

    def __init__(self, args: Mapping[str, Any]) -> None:
        """Raises InputError for a bad argument, and loads no model."""

    def supporter(self, context: GuideContext) -> Supporter: ...


@runtime_checkable
class Reviewer(Protocol):
    """A guide that also adds to its notes once the dialogue is over."""

    def notices(self, language: Language) -> Iterable[str]: ...

    def review(self, record: DialogueRecord) -> None: ...


def load_guide(name: str, args: Mapping[str, Any]) -> Guide:
    """`name` is `cbt`, or a reference to a class."""
    if name == "cbt":  # imported late, since it builds on this module
        return import_module("normsim.settings.companion.cbt.guide").Guide(args)
    if not is_plugin(name):
        raise unknown("agent.guide", name, [NO_GUIDE, "cbt", *entry_point_names(), "file.py:Class"])
    guide = load_class(name)
    if not callable(getattr(guide, "supporter", None)):
        raise InputError(f"agent.guide: {name} has no method supporter(context)")
    return guide(args)
