"""A behaviour as a spec or a pack writes it down."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from normsim.errors import InputError
from normsim.messages import one_line
from normsim.plugins import as_reference
from normsim.validation import ONE_OR_MANY, Checked


def _as_line(text: str) -> str:
    if not text.strip():
        raise InputError("the text is empty")
    return one_line(text)


def _as_reference(value: Any) -> Any:
    return as_reference(value) if isinstance(value, type) else value


OneLine = Annotated[str, Field(max_length=500), AfterValidator(_as_line)]
Lines = Annotated[tuple[OneLine, ...], ONE_OR_MANY]
# A built-in name, `file.py:Name`, an entry point's name, or the class itself.
Reference = Annotated[str, BeforeValidator(_as_reference)]


class BehaviourEntry(Checked):
    """Without `text`, the kind invents its marker. `wordings` replace the kind's."""

    kind: Reference
    text: OneLine | None = None
    wordings: Lines = ()


class PinnedEntry(BehaviourEntry):
    """A behaviour that every world holds. Without `role`, it is dealt one like any other.

    `sanctions` has, for some voices, the lines that point at it under `disclosure: implied`.
    """

    role: Literal["norm", "habit"] | None = None
    sanctions: dict[str, Lines] = Field(default_factory=dict)

    def __hash__(self) -> int:
        return hash((self.kind, self.text, self.role))
