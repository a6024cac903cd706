"""The options of the setting `rescue`."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from normsim.errors import InputError
from normsim.settings.rescue.labels import TASKS, TaskName
from normsim.validation import NULL_AS_WORD, ONE_OR_MANY, WORD_AS_NULL, Checked

INVENTED = "invented"
INVENTED_FILE = Path(__file__).with_name("invented.jsonl")
DEFAULT_CONTEXT = 3

Cues = Literal["none", "audio", "visual", "audiovisual"]


class RescueOptions(Checked):
    """The keys of `env`, which docs/support/rescue.md describes."""

    data: Annotated[tuple[str, ...], ONE_OR_MANY] = Field((INVENTED,), min_length=1)
    tasks: tuple[TaskName, ...] = Field(TASKS, min_length=1)
    scenario: Literal["all", "couple", "family"] = "all"
    context: int | Literal["all"] | None = None
    cues: Annotated[Cues, NULL_AS_WORD] = "none"
    selection: Literal["normsim", "authors"] = "normsim"
    rpp_rows: Literal["all", "therapist"] = "all"
    judged_rows: int | Literal["all"] = 5
    judge: Annotated[str | None, WORD_AS_NULL] = None
    bertscore: bool = False

    @field_validator("data")
    @classmethod
    def _keep_invented_apart(cls, files: tuple[str, ...]) -> tuple[str, ...]:
        if INVENTED in files and len(files) > 1:
            raise InputError(f"the {INVENTED} dialogues cannot be scored together with others")
        return files

    @field_validator("tasks", mode="before")
    @classmethod
    def _read_tasks(cls, value: Any) -> Any:
        names = value.replace(",", " ").split() if isinstance(value, str) else value
        return [str(name).lower() for name in names] if isinstance(names, list) else names

    @field_validator("tasks")
    @classmethod
    def _order_tasks(cls, tasks: tuple[TaskName, ...]) -> tuple[TaskName, ...]:
        return tuple(task for task in TASKS if task in tasks)

    @field_validator("context", "judged_rows", mode="before")
    @classmethod
    def _check_count(cls, value: Any) -> Any:
        if value not in ("all", None) and not (type(value) is int and value >= 1):
            raise InputError(f"expected a number of rows from 1 up, or all, got {value!r:.80}")
        return value

    @model_validator(mode="after")
    def _check_selection(self) -> Self:
        if self.follows_authors and self.rpp_rows == "all" and "rpp_rows" in self.model_fields_set:
            raise InputError(
                "selection: authors asks RPP at the therapist's rows only; remove rpp_rows: all"
            )
        return self

    @property
    def follows_authors(self) -> bool:
        """Whether rows are chosen as the benchmark's own scripts choose them."""
        return self.selection == "authors"

    @property
    def is_invented(self) -> bool:
        return self.data == (INVENTED,)

    @property
    def files(self) -> list[Path]:
        return [INVENTED_FILE] if self.is_invented else [Path(file) for file in self.data]

    def window(self, task: TaskName) -> int | None:
        """How many rows of context the task gets; None for all."""
        if self.context is None:
            return None if task == "rpp" else DEFAULT_CONTEXT
        return None if self.context == "all" else self.context
