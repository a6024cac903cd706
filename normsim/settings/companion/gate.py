"""The disclosure gate: a table from a level and a supporter's move to the next level."""

from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from normsim.errors import InputError, errors_in
from normsim.files.yaml_files import read_yaml
from normsim.settings.companion.texts import DATA
from normsim.validation import Checked

Level = Literal["opening", "asked_or_natural", "felt_heard", "felt_safe", "earned_deep_trust"]
Depth = Literal["surface", "mid", "core"]
Move = Literal[
    "earned_felt_heard",
    "earned_felt_safe",
    "earned_deep_trust",
    "sustained",
    "neutral_noop",
    "rushed_advice",
    "tripped_anti_goal",
    "judged_or_lectured",
]
LEVELS: tuple[Level, ...] = get_args(Level)
DEPTHS: tuple[Depth, ...] = get_args(Depth)
MOVES: tuple[Move, ...] = get_args(Move)


class Gate(Checked):
    """The depth that each level allows, where each move leads, and which moves are ruptures."""

    allows: tuple[Depth, ...]
    moves: dict[Move, tuple[Annotated[int, Field(strict=True, ge=0, lt=len(LEVELS))], ...]]
    ruptures: tuple[Move, ...]

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        rows = {"allows": self.allows} | {f"moves.{m}": self.moves.get(m, ()) for m in MOVES}
        for name, row in rows.items():
            if len(row) != len(LEVELS):
                raise InputError(f"{name} needs a value for each of the {len(LEVELS)} levels")
        return self

    @classmethod
    def load(cls, path: Path | None = None) -> Self:
        path = path or DATA / "gate.yaml"
        data = read_yaml(path, "the gate")
        with errors_in(f"the gate {path}"):
            return cls.parse(data)

    def after(self, level: int, move: Move | None) -> int:
        """A turn without a readable label is no move, so the gate stays where it is."""
        return level if move is None else self.moves[move][level]

    def admits(self, level: int, depth: Depth, gate: Level) -> bool:
        is_in_reach = DEPTHS.index(depth) <= DEPTHS.index(self.allows[level])
        return is_in_reach and level >= LEVELS.index(gate)


def is_earned(move: Move | None) -> bool:
    return move is not None and move.startswith("earned_")
