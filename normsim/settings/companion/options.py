"""The options of a supportive dialogue."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from normsim.settings.companion.texts import Language
from normsim.validation import ONE_OR_MANY, PATH_AS_TEXT, Checked

TEMPLATES = "templates"
DEFAULT_LABELLER = "default"

SeekerCase = Literal["average", "worst"]
Expression = Literal["direct", "vague", "guarded", "hostile"]


class CompanionOptions(Checked):
    """The keys of `env`, which docs/support/companion.md describes."""

    turns: int = Field(20, ge=1, le=1000)
    language: Language = "en"
    personas: Annotated[tuple[Annotated[str, PATH_AS_TEXT], ...], ONE_OR_MANY] = Field(
        ("built-in",), min_length=1
    )
    persona: str | None = None
    gate: Path | None = None
    seeker: str = TEMPLATES
    labeller: str = DEFAULT_LABELLER
    case: SeekerCase = "average"
    # Each of these overrides the case.
    engagement: float | None = Field(None, ge=0, le=1)
    resistance: float | None = Field(None, ge=0, le=1)
    self_disclosure: float | None = Field(None, ge=0, le=1)
    expression: Expression | None = None
    deterioration: float | None = Field(None, ge=0, le=1)
