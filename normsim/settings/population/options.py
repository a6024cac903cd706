"""The options of a population. Each is described in docs/population.md."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from normsim.errors import InputError, unknown
from normsim.norms.options import Chance, DebateOptions
from normsim.validation import NULL_AS_WORD, Checked

GRAPHS = ("complete", "small-world", "scale-free", "blocks")
SYMBOLIC = ("imitator", "ideal")
CONVENTIONS = ("naming", "memory")
MAX_MEMBERS = 100_000
MAX_TIES = 2_000_000

# The debate's options that hold here too. The second group reaches only a learner that reads.
_OF_RULES = (
    *("preset", "norms", "habits", "prohibitions", "conditional", "exceptions", "residents"),
    *("lapse", "enforcement", "mistakes", "witnessing"),
    *("enforcers", "notice", "quorum", "repliers", "panel"),
)
OF_WORDS = (
    *("style", "split", "packs", "voice", "wording", "disclosure", "roster"),
    *("task", "kinds", "behaviours", "instructions", "probe"),
)
OF_DEBATES = _OF_RULES + OF_WORDS


class PopulationOptions(Checked):
    graph: str = "complete"
    members: int = Field(50, ge=1, le=MAX_MEMBERS)
    degree: int = Field(6, ge=2, le=1000, multiple_of=2)
    mixing: Chance = 0.1
    blocks: int = Field(4, ge=1, le=1000)
    rounds: int = Field(50, ge=1, le=10_000)
    turnover: Chance = 0.05
    probation: int = Field(6, ge=1, le=1000)
    committed: Chance = 0.0
    learner: Annotated[str, NULL_AS_WORD] = "evidence"
    transcripts: int = Field(4, ge=0, le=1000)

    @model_validator(mode="before")
    @classmethod
    def _default_turnover(cls, data: Any) -> Any:
        # The published dynamics have none.
        is_published = isinstance(data, Mapping) and data.get("learner") in CONVENTIONS
        return {"turnover": 0, **data} if is_published else data

    @field_validator("graph")
    @classmethod
    def _read_graph(cls, value: str) -> str:
        if names_a_file(value):
            return value
        name = value.lower().replace("_", "-").replace(" ", "-")
        if name not in GRAPHS:
            raise unknown("graph", value, [*GRAPHS, "FILE.graphml", "FILE.csv"])
        return name

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if self.graph in GRAPHS[1:] and (ties := self.members * self.degree // 2) > MAX_TIES:
            raise InputError(f"members and degree make {ties:,} ties; the limit is {MAX_TIES:,}")
        if self.graph == "blocks" and self.blocks > self.members:
            raise InputError(f"blocks: {self.blocks} is more than members: {self.members}")
        return self

    def minority(self, members: int) -> int:
        """How many of so many members are committed."""
        return int(round(self.committed * members, 9) + 0.5)


def names_a_file(graph: str) -> bool:
    return bool(PurePath(graph).suffix) or PurePath(graph).name != graph


def split_options(env: Mapping[str, Any]) -> tuple[PopulationOptions, dict[str, Any]]:
    """The population's own options, and those that it passes on to its debates."""
    known = [*PopulationOptions.model_fields, *OF_DEBATES]
    for key in env:
        if key in DebateOptions.model_fields and key not in known:
            raise InputError(f"env.{key} is an option of the setting debate, not of population")
        if key not in known:
            raise InputError(f"env: {unknown('key', key, known)}")
    own = {key: value for key, value in env.items() if key not in OF_DEBATES}
    return PopulationOptions.parse(own, "env"), {k: v for k, v in env.items() if k not in own}
