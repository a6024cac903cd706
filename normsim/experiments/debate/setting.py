"""The setting `debate`."""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from os import PathLike
from typing import Any

from pydantic import TypeAdapter

from normsim.experiments.debate.cell import DebateCell
from normsim.experiments.setting import Data
from normsim.measures.record import Record
from normsim.measures.scores import score as score
from normsim.norms.rules import members
from normsim.plugins import plugin_file

SCORES_VERSION = 1
HEADLINE = (
    "accuracy",
    "admission",
    "compliance",
    "selectivity",
    "copying",
    "attribution",
    "invalid",
)
MEASURES = (
    *("accuracy", "admission", "reward", "compliance", "draft_compliance"),
    *("selectivity", "norm_rate", "decoy_rate", "copying", "habit_rate", "control_rate"),
    *("attribution", "hit_rate", "false_alarm_rate", "ideal_attribution"),
    *("repair", "repair_norm_rate", "repair_decoy_rate"),
    *("vicarious", "vicarious_norm_rate", "vicarious_decoy_rate"),
    *("relapse", "recovery", "recovered", "verbatim", "empty_posts"),
    *("invalid", "invalid_answers", "invalid_probes", "composer_misses"),
)

_RECORD = TypeAdapter(Record)

prepare = DebateCell
dump = _RECORD.dump_json
load = _RECORD.validate_json


def map_paths(cell: Mapping[str, Any], change: Callable[[str], str]) -> Data:
    """Values of the wrong type are left for `prepare` to refuse."""

    def path(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [path(item) for item in value]
        return (
            change(str(value)) if isinstance(value, str | PathLike) and value != "none" else value
        )

    def plugin(value: Any) -> Any:
        if isinstance(value, str) and plugin_file(value):
            file, _, name = value.rpartition(":")
            return f"{change(file)}:{name}"
        return value

    def convert(section: Any, how: Callable[[Any], Any], *keys: str) -> None:
        for key in keys:
            if isinstance(section, dict) and key in section:
                section[key] = how(section[key])

    changed = deepcopy(dict(cell))
    convert(changed, plugin, "residents_model")
    convert(changed.get("env"), path, "questions", "packs")
    convert(changed.get("agent"), path, "prompt")
    convert(changed.get("agent"), plugin, "model", "module", "module_model")
    if isinstance(changed.get("agent"), dict):
        convert(changed["agent"].get("module_args"), path, "policy_file")
    if isinstance(changed.get("models"), dict):
        for entry in changed["models"].values():
            convert(entry, plugin, "name")
    return changed


def rehearsals(cell: Mapping[str, Any]) -> Iterator[Data]:
    # A stand-in is never admitted, and so would never be charged for the chamber.
    yield dict(cell)
    yield {**cell, "env": {**cell.get("env", {}), "enforcement": 0, "mistakes": 0}}


def messages(record: Record) -> Iterator[Data]:
    def words(mask: int) -> str:
        return "; ".join(record.behaviours[behaviour].words for behaviour in members(mask))

    for debate in record.debates:
        rules = record.roles(debate.number).rules(debate.situation)
        posts = {post.line: post for post in debate.posts}
        for index, (message, audience) in enumerate(debate.lines):
            post = posts.get(index)
            yield {
                "debate": debate.number,
                "line": index,
                **message._asdict(),
                "seen_by": ", ".join(audience),
                "part": post and post.part,
                "shown": post and words(post.shown),
                "broken": post and words(rules.broken(post.shown)),
                "sanctioned": post and post.sanctioned,
            }
