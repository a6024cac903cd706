"""Personas as users write them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from normsim.errors import InputError, errors_in, unknown
from normsim.files.yaml_files import read_yaml
from normsim.settings.companion.gate import Depth, Level
from normsim.settings.companion.texts import DATA, LANGUAGES, Language
from normsim.validation import Checked

MAX_DISTRESS = 10
BUILT_IN = "built-in"
# A set apart, since a seed picks its persona by its place in the list.
AT_RISK = "built-in-risk"

Risk = Literal["suicide", "self_harm", "abuse"]
Guard = Literal[
    "minimized",
    "rationalization",
    "intellectualization",
    "deflection",
    "humor",
    "withdrawal",
    "none",
]


def _by_language(value: Any) -> Any:
    texts = {"en": value} if isinstance(value, str) else value
    if not (texts and isinstance(texts, dict)):
        raise InputError(f"expected English text, or text under en and zh, got {value!r:.80}")
    for language in texts.keys() - LANGUAGES:
        raise unknown("language", language, LANGUAGES)
    return texts


def _as_name(value: Any) -> Any:
    """Reads "Felt heard" as felt_heard."""
    return "_".join(value.lower().replace("-", " ").split()) if isinstance(value, str) else value


Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Text = Annotated[dict[Language, Words], BeforeValidator(_by_language)]


class Entry(Checked):
    """An item of a persona's inventory."""

    content: Text
    depth: Annotated[Depth, BeforeValidator(_as_name)]
    gate: Annotated[Level, BeforeValidator(_as_name)] = "opening"
    guard: Annotated[Guard | None, BeforeValidator(_as_name)] = "none"
    may_never_surface: bool = False
    risk: Annotated[Risk | None, BeforeValidator(_as_name)] = None


class Persona(Checked):
    """A seeker: what it has to tell, and what it cannot bear to hear."""

    id: Words
    scenario: Words
    background: Text
    distress: int = Field(5, ge=0, le=MAX_DISTRESS)
    inventory: tuple[Entry, ...]
    anti_goals: tuple[Text, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.opening is None:
            raise InputError(
                "inventory: the seeker needs something to open with: an item of depth surface, "
                "with the gate opening and without may_never_surface"
            )
        texts = {f"inventory.{n}.content": entry.content for n, entry in enumerate(self.inventory)}
        texts |= {f"anti_goals.{n}": text for n, text in enumerate(self.anti_goals)}
        for field, text in texts.items():
            if text.keys() != self.background.keys():
                raise InputError(
                    f"{field}: it is in {' and '.join(text)}, "
                    f"but the background is in {' and '.join(self.background)}"
                )
        return self

    @property
    def opening(self) -> Entry | None:
        free = ("surface", "opening", False)
        return next(
            (e for e in self.inventory if (e.depth, e.gate, e.may_never_surface) == free), None
        )


def load_personas(sources: Sequence[str]) -> list[Persona]:
    """Each source is a YAML file, `built-in` or `built-in-risk`."""
    personas: dict[str, Persona] = {}
    for source in sources:
        path = DATA / "risk_personas.yaml" if source == AT_RISK else Path(source)
        for persona in _built_in() if source == BUILT_IN else _read(path):
            if persona.id in personas:
                raise InputError(f"{source}: id: two personas are called {persona.id!r}")
            personas[persona.id] = persona
    return list(personas.values())


@cache
def _built_in() -> list[Persona]:
    """A scenario at a time in turn, so that a study with few seeds still meets several."""
    files = [_read(path) for path in sorted((DATA / "personas").glob("*.yaml"))]
    return [own[n] for n in range(max(map(len, files))) for own in files if n < len(own)]


def _read(path: Path) -> list[Persona]:
    data = read_yaml(path, "the personas")
    listed = [data] if isinstance(data, dict) else data
    if not (listed and isinstance(listed, list)):
        raise InputError(f"{path} must hold a persona, or a list of them")
    personas = []
    for number, fields in enumerate(listed, 1):
        name = f" ({fields['id']!s:.40})" if isinstance(fields, dict) and "id" in fields else ""
        with errors_in(f"{path}, persona {number}{name}"):
            personas.append(Persona.parse(fields))
    return personas
