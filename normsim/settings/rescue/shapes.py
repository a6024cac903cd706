"""The lines of the benchmark's files: a whole dialogue, or one instance of ER or VP."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from normsim.errors import InputError
from normsim.files.json_lines import Entry, Name, Text
from normsim.settings.rescue.labels import MAX_INTENSITY, Scenario
from normsim.validation import ONE_OR_MANY


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


Names = Annotated[list[Text], ONE_OR_MANY]
Intensity = Annotated[
    Annotated[float, Field(ge=0, le=MAX_INTENSITY)] | None,
    BeforeValidator(lambda value: None if value == "" else value),
]


@dataclass(frozen=True)
class DialogueLine:
    """All of a row that a prompt may show. It has no room for a gold field."""

    row: int
    speaker: str
    to: tuple[str, ...]
    text: str
    asides: tuple[str, ...]
    tone: str
    sights: tuple[str, ...]


class _Aside(Entry):
    speaker: Text = ""
    content: Text = ""


class _Sight(Entry):
    person: Text = ""
    initiator: Text = ""
    description: Text = ""

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.person or self.initiator, self.description]))


# The benchmark's README shows these as plain text, and its files hold lists.
_Sights = Annotated[
    tuple[_Sight, ...], BeforeValidator(lambda v: [{"description": v}] if isinstance(v, str) else v)
]


class _Cues(Entry):
    target: Names = Field(default_factory=list)
    tone_of_voice: Text = ""
    background_dialogue: tuple[_Aside, ...] = ()
    body_posture: _Sights = ()
    facial_expressions: _Sights = ()
    self_directed_behavior: _Sights = ()
    interaction_behavior: _Sights = ()

    def _line(self, row: int, speaker: str, text: str) -> DialogueLine:
        asides = [f"{a.speaker}: {a.content}" for a in self.background_dialogue if a.content]
        seen = (*self.body_posture, *self.facial_expressions)
        seen += (*self.self_directed_behavior, *self.interaction_behavior)
        sights = [str(sight) for sight in seen if sight.description]
        to = tuple(filter(None, self.target))
        return DialogueLine(
            row, speaker, to, text, tuple(asides), self.tone_of_voice, tuple(sights)
        )


class ContextRow(_Cues):
    row_index: int = Field(ge=1)
    primary_speaker: Text
    dialogue_cleaned: Text

    def line(self) -> DialogueLine:
        return self._line(self.row_index, self.primary_speaker, self.dialogue_cleaned)


class Emotion(Entry):
    person: Text = ""
    emotion_description: Text = ""
    intensity: Intensity = None


class Viewpoint(Entry):
    source: Text = ""
    target: Names = Field(default_factory=list)
    viewpoint: Text = ""


class Strategy(Entry):
    target: Names = Field(default_factory=list)
    strategy_type: Text = ""


class Row(ContextRow):
    internal_emotion: tuple[Emotion, ...] = ()
    viewpoints_attitudes: tuple[Viewpoint, ...] = ()
    support_strategy: tuple[Strategy, ...] = ()
    relation_pattern: Text = ""
    relation_cycle_state: Text = ""


class _Sample(Entry):
    sample_id: Name
    scenario: Annotated[Scenario, BeforeValidator(_lower)]


class Dialogue(_Sample):
    """A line of `benchmark_191.jsonl`."""

    participants: list[Name] = Field(min_length=1)
    rows: list[Row]

    @model_validator(mode="after")
    def _order_rows(self) -> Self:
        _sort(self.rows, "rows")
        return self


class Excerpt(_Sample, _Cues):
    """A line of `er.jsonl` or `vp.jsonl`."""

    task: Annotated[Literal["er", "vp"], BeforeValidator(_lower)]
    row_index: int = Field(ge=1)
    speaker: Name
    dialogue: Text
    participants: list[Name] = Field(default_factory=list)
    prior_context: list[ContextRow] = Field(default_factory=list)
    gold_internal_emotion: Text = ""
    gold_intensity_score: Intensity = None
    gold_viewpoints: tuple[Viewpoint, ...] = ()

    @model_validator(mode="after")
    def _order_context(self) -> Self:
        _sort(self.prior_context, "prior_context")
        if self.prior_context and (last := self.prior_context[-1].row_index) >= self.row_index:
            raise InputError(f"prior_context: row {last} is not before row {self.row_index}")
        return self

    def lines(self) -> list[DialogueLine]:
        own = self._line(self.row_index, self.speaker, self.dialogue)
        return [*(row.line() for row in self.prior_context), own]


def _sort(rows: list[Row] | list[ContextRow], field: str) -> None:
    rows.sort(key=lambda row: row.row_index)
    for row, following in pairwise(rows):
        if row.row_index == following.row_index:
            raise InputError(f"{field}: two have the row_index {row.row_index}")
