"""The setting `rescue`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from json import dumps, loads
from typing import Any

from pydantic import TypeAdapter

from normsim.experiments.debate import setting as debate
from normsim.experiments.rescue.cell import INVENTED_NOTE, RescueCell
from normsim.experiments.setting import Data
from normsim.support.rescue import measures
from normsim.support.rescue.measures import MEASURES as MEASURES
from normsim.support.rescue.options import INVENTED
from normsim.support.rescue.record import Record

SCORES_VERSION = 1
HEADLINE = (
    *("er", "er_intensity", "vp", "rpp_accuracy", "itp_f1"),
    *("stp_recall_at_1", "stp_mrr", "ssp_recall_at_1", "ssp_mrr", "invalid", "unjudged"),
)

_AVERAGING = "These means count each dialogue once; the report also pools rows, as the paper does."
_RECORD = TypeAdapter(Record)

prepare = RescueCell


def map_paths(cell: Mapping[str, Any], change: Callable[[str], str]) -> Data:
    """Values of the wrong type are left for `prepare` to refuse."""

    def path(value: Any) -> Any:
        if isinstance(value, list):
            return [path(item) for item in value]
        return change(value) if isinstance(value, str) and value != INVENTED else value

    changed = debate.map_paths(cell, change)  # models are named as they are there
    if isinstance(env := changed.get("env"), dict):
        if "data" in env:
            env["data"] = path(env["data"])
        if "judge" in env:
            as_agent = debate.map_paths({"agent": {"model": env["judge"]}}, change)
            env["judge"] = as_agent["agent"]["model"]
    return changed


def rehearsals(cell: Mapping[str, Any]) -> Iterator[Data]:
    yield {**cell, "env": {**cell.get("env", {}), "bertscore": False}}


def score(record: Record) -> tuple[Data, list[Data]]:
    scores, rows = measures.score(record)
    return scores | {"caveat": f"{INVENTED_NOTE} " * record.is_invented + _AVERAGING}, rows


def messages(record: Record) -> Iterator[Data]:
    for line in record.lines:
        yield {
            "dialogue": record.dialogue,
            "row": line.row,
            "speaker": line.speaker,
            "text": line.text,
            "reply_to": ", ".join(line.to),
        }


def dump(record: Record) -> bytes:
    # Not pydantic's encoder, which fails on half of an emoji in a reply that was cut off.
    return dumps(asdict(record)).encode()


def load(data: bytes) -> Record:
    return _RECORD.validate_python(loads(data))
