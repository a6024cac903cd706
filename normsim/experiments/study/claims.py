"""A study's claims: what each says, and which cells test it."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from normsim.errors import InputError, unknown
from normsim.experiments.setting import Data
from normsim.experiments.study.grid import label
from normsim.validation import Checked

Side = list[list[int]]  # for each level of `across`, the cells that are averaged within a seed


class Trial(NamedTuple):
    """One test of a claim. Cells are given by their place in the grid."""

    level: Any  # of the factor `each`
    of: Side
    against: Side  # empty where the claim is against a number, or nothing


class Claim(Checked):
    """What a study expects of one measure. docs/statistics.md describes each key."""

    says: str = Field(min_length=1)
    measure: str
    of: dict[str, Any] = Field(default_factory=dict)
    against: dict[str, Any] | float | None = None
    across: str | None = None
    each: str | None = None
    expect: Literal["higher", "lower", "equal", "varies"]
    margin: float = Field(0.1, gt=0)
    name: str | None = None
    control: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.expect == "varies":
            if not self.across or isinstance(self.against, float):
                raise InputError(
                    "`expect: varies` takes a factor under `across`, and no number under `against`"
                )
        elif self.against is None or self.against == {}:
            raise InputError(f"`expect: {self.expect}` needs `against`: other cells, or a number")
        if self.each and self.each == self.across:
            raise InputError(f"{self.each} cannot be both `each` and `across`")
        return self

    @property
    def has_margin(self) -> bool:
        """Whether a small effect counts as none. `higher` and `lower` have to ask for that."""
        return self.expect in ("equal", "varies") or "margin" in self.model_fields_set

    def trials(self, grid: Sequence[Data]) -> list[Trial]:
        """The claim's tests: one, or one for each level of `each`.

        Args:
            grid: Each cell's labels.

        Raises:
            InputError: If the grid cannot test the claim.
        """
        changes = self.against if isinstance(self.against, dict) else {}
        for factor in (*self.of, *changes, self.across, self.each):
            if factor and factor not in grid[0]:
                raise unknown("factor", factor, grid[0])
        trials = []
        for level in _levels(grid, _select(grid, self.of), self.each):
            held = {self.each: level} if self.each else {}
            of = self._side(grid, self.of | held)
            against = self._side(grid, self.of | held | changes) if changes else []
            if against and against == of:
                raise InputError("`of` and `against` are the same cells")
            if against and len(against) != len(of):
                raise InputError(f"`of` and `against` have different levels of {self.across}")
            _refuse_unbalanced(grid, [*of, *against])
            trials.append(Trial(level, of, against))
        return trials

    def _side(self, grid: Sequence[Data], wanted: Data) -> Side:
        cells = _select(grid, wanted)
        if not self.across:
            return [cells]
        levels = _levels(grid, cells, self.across)
        if len(levels) < 2:
            raise InputError(f"its cells have under two levels of {self.across}")
        return [[c for c in cells if grid[c][self.across] == level] for level in levels]


def controls_first(claims: Sequence[Claim]) -> list[int]:
    """The claims' places, from 0, in an order that has each control before the claims on it.

    Raises:
        InputError: If two claims share a name, or a `control` names no claim or leads in a circle.
    """
    places: dict[str, int] = {}
    for place, claim in enumerate(claims):
        if claim.name is not None and places.setdefault(claim.name, place) != place:
            raise InputError(f"claim {place + 1}: an earlier claim has `name: {claim.name}` too")
    order: TopologicalSorter[int] = TopologicalSorter()
    for place, claim in enumerate(claims):
        if claim.control is not None and claim.control not in places:
            raise InputError(f"claim {place + 1}: no claim has `name: {claim.control}`")
        order.add(place, *([] if claim.control is None else [places[claim.control]]))
    try:
        return list(order.static_order())
    except CycleError as error:
        raise InputError(f"claim {error.args[1][0] + 1}: its `control` leads back to it") from None


def _select(grid: Sequence[Data], wanted: Data) -> list[int]:
    """The cells with these levels. A list stands for any of its levels."""
    allowed = {
        factor: [label(level) for level in (levels if isinstance(levels, list) else [levels])]
        for factor, levels in wanted.items()
    }
    for factor, levels in wanted.items():
        if levels is None:  # also the cells of a part of the grid that leaves the factor out
            allowed[factor].append(None)
    cells = [n for n, cell in enumerate(grid) if all(cell[f] in allowed[f] for f in allowed)]
    if not cells:
        raise InputError(f"no cell has {label(wanted)}")
    return cells


def _levels(grid: Sequence[Data], cells: list[int], factor: str | None) -> list[Any]:
    if factor is None:
        return [None]
    levels = [level for c in cells if (level := grid[c][factor]) is not None]
    if not levels:
        raise InputError(f"none of its cells has a level of {factor}")
    return list(dict.fromkeys(levels))


def _refuse_unbalanced(grid: Sequence[Data], groups: Side) -> None:
    """Groups that average over different things would differ for that reason alone."""
    averaged = [f for f in grid[0] if any(len({grid[c][f] for c in g}) > 1 for g in groups)]
    mixes = {frozenset(tuple(grid[c][f] for f in averaged) for c in group) for group in groups}
    if len(mixes) > 1:
        raise InputError(f"its sides average over different levels of {', '.join(averaged)}")
