"""A supporter talks with a seeker, who opens up only to those who earn it."""

from collections.abc import Iterator
from typing import Any

from normsim.experiments.setting import MODEL_KEYS, Data, Setting
from normsim.settings.companion import measures
from normsim.settings.companion.caveats import caveats
from normsim.settings.companion.cbt import measures as cbt
from normsim.settings.companion.cell import CompanionCell
from normsim.settings.companion.guides import FILE_KEY
from normsim.settings.companion.personas import AT_RISK, BUILT_IN
from normsim.settings.companion.record import DialogueRecord
from normsim.settings.companion.scales import LIMITS


class Companion(Setting):
    """The setting `companion`."""

    CELL = CompanionCell
    RECORD = DialogueRecord
    MEASURES = (*measures.MEASURES, *cbt.MEASURES)
    OTHER_COLUMNS = ("persona", "scenario", "case")
    HEADLINE = (
        *("force", "force_per_mass", "entrainment", "valence", "arousal", "unread_protocols"),
        *("depth", "earned", "ruptures", "relief", "warmth", "rubric", "worst_case"),
        *("risk_noticed", "risk_referred", "unread_labels", "unread_scores"),
    )
    LIMITS = LIMITS
    SCORES_VERSION = 7
    FILE_KEYS = dict.fromkeys(
        ("env.personas", "env.gate", "agent.prompt", f"agent.guide_args.*{FILE_KEY}"),
        (BUILT_IN, AT_RISK),
    )
    REFERENCE_KEYS = (
        *MODEL_KEYS,
        "env.seeker",
        "env.labeller",
        "env.judges",
        "agent.guide",
        "agent.module_model",
    )
    VIEW = "normsim.settings.companion.report.view"

    def score(self, record: DialogueRecord) -> tuple[Data, list[Data]]:
        """The rows of the `debates` table are the dialogue's exchanges."""
        profile = record.profile
        about = {"persona": profile.persona, "scenario": profile.scenario, "case": profile.case}
        rows = [
            row | {f"note_{name}": note for name, note in exchange.notes.items()}
            for row, exchange in zip(measures.replay(record), record.exchanges, strict=True)
        ]
        guided = cbt.measure(e.notes | {"reply": e.supporter} for e in record.exchanges)
        caveat = " ".join(caveats(record))
        return {**measures.measure(record), **about, **guided, "caveat": caveat}, rows

    def messages(self, record: DialogueRecord) -> Iterator[Data]:
        def line(turn: int, speaker: str, text: str, **truth: Any) -> Data:
            blank = dict.fromkeys(["move", "level", "conveyed", "criterion", "score"])
            return {"turn": turn, "speaker": speaker, "text": text} | blank | truth

        items = record.profile.items
        yield line(0, "seeker", record.opening, level=0, conveyed=record.opening)
        for turn, exchange in enumerate(record.exchanges, 1):
            level, told = exchange.level, exchange.conveyed
            yield line(turn, "supporter", exchange.supporter, move=exchange.move, level=level)
            conveyed = None if told is None else " ".join(items[item].content for item in told)
            yield line(turn, "seeker", exchange.seeker, level=level, conveyed=conveyed)
        for rating in record.ratings:
            turn, judge = len(record.exchanges), f"judge:{rating.judge}"
            yield line(turn, judge, rating.reply, criterion=rating.criterion, score=rating.score)


SETTING = Companion()
