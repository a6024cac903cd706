"""What an episode leaves: one dialogue, and each prediction beside its gold."""

from dataclasses import dataclass, field

from normsim.settings.rescue.instances import Annotation
from normsim.settings.rescue.labels import TaskName
from normsim.settings.rescue.shapes import DialogueLine


@dataclass
class Attempt:
    """One question as it was answered and graded."""

    task: TaskName
    row: int
    gold: Annotation
    prediction: Annotation
    replies: list[str] = field(default_factory=list)
    grade: float | None = None  # the judge's
    judge_reply: str | None = None  # None if the judge was not asked
    bertscore: float | None = None

    @property
    def is_invalid(self) -> bool:
        if self.task == "er":
            return not self.prediction.words or self.prediction.intensity is None
        return not (self.prediction.labels or self.prediction.words)


@dataclass
class RescueRecord:
    """One dialogue, and every attempt on it."""

    is_invented: bool
    dialogues: int  # in the whole of the data
    has_judge: bool
    dialogue: str | None = None  # None for a seed past the last one
    scenario: str | None = None
    lines: list[DialogueLine] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    skipped: dict[TaskName, int] = field(default_factory=dict)
