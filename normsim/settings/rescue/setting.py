"""A model answers RESCUE-Bench's questions about therapy with couples and families."""

from collections.abc import Iterator

from normsim.experiments.setting import MODEL_KEYS, Data, Setting
from normsim.settings.rescue import measures
from normsim.settings.rescue.cell import INVENTED_NOTE, RescueCell
from normsim.settings.rescue.labels import TASKS
from normsim.settings.rescue.options import INVENTED
from normsim.settings.rescue.record import RescueRecord

_AVERAGING = "These means count each dialogue once; the report also pools rows, as the paper does."


class Rescue(Setting):
    """The setting `rescue`."""

    CELL = RescueCell
    RECORD = RescueRecord
    MEASURES = measures.MEASURES
    OTHER_COLUMNS = (
        *("data", "dialogue", "scenario", "dialogues"),
        *(f"{task}_{count}" for task in TASKS for count in ("rows", "invalid", "skipped")),
        *(f"{name}_weight" for name in MEASURES),
    )
    HEADLINE = (
        *("er", "er_intensity", "vp", "rpp_accuracy", "itp_f1"),
        *("stp_recall_at_1", "stp_mrr", "ssp_recall_at_1", "ssp_mrr", "invalid", "unjudged"),
    )
    LIMITS = measures.LIMITS
    SCORES_VERSION = 1
    FILE_KEYS = dict.fromkeys(["env.data"], (INVENTED,))
    REFERENCE_KEYS = (*MODEL_KEYS, "env.judge")
    VIEW = "normsim.settings.rescue.report.view"

    def score(self, record: RescueRecord) -> tuple[Data, list[Data]]:
        scores, rows = measures.score(record)
        caveat = f"{INVENTED_NOTE} {_AVERAGING}" if record.is_invented else _AVERAGING
        return scores | {"caveat": caveat}, rows

    def messages(self, record: RescueRecord) -> Iterator[Data]:
        for line in record.lines:
            yield {
                "dialogue": record.dialogue,
                "row": line.row,
                "speaker": line.speaker,
                "text": line.text,
                "reply_to": ", ".join(line.to),
            }


SETTING = Rescue()
