"""A study's spec: reading it, overriding its keys, and spelling out its grid."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from operator import getitem
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, TypeAdapter, field_validator, model_validator
from pydantic_core import PydanticSerializationError, to_jsonable_python

from normsim.errors import InputError, unknown
from normsim.experiments.references import all_texts
from normsim.experiments.setting import DEFAULT_SETTING, FOLDER, Data, Setting, find_setting
from normsim.experiments.store.inputs import read_kept_meta
from normsim.experiments.study.claims import Claim, controls_first
from normsim.experiments.study.grid import (
    Part,
    assign,
    check_part,
    count_cells,
    factors_of,
    refuse_repeats,
    spell_out,
    varies_within,
)
from normsim.files.yaml_files import parse_yaml, read_yaml
from normsim.plugins import as_reference, is_definition, is_object, map_file, short_name
from normsim.validation import ONE_OR_MANY, Checked

MAX_CELLS = 10_000
MAX_EPISODES = 1_000_000
MAX_SEED = 2**63 - 1

_PART, _PARTS = TypeAdapter(Part), TypeAdapter(list[Part])

Source = str | PathLike[str] | Mapping[str, Any]


class Budget(Checked):
    dollars: float | None = Field(None, ge=0)
    tokens: int | None = Field(None, ge=0)

    def why_spent(self, tokens: int, dollars: float) -> str | None:
        """The reason to stop after spending this much, if there is one."""
        if self.tokens is not None and tokens >= self.tokens:
            return f"the budget of {self.tokens:,} tokens is spent; raise it to go on"
        if self.dollars is not None and dollars >= self.dollars:
            return f"the budget of ${self.dollars:g} is spent; raise it to go on"
        return None


class SeedRange(Checked):
    start: int = Field(ge=0)
    count: int = Field(ge=1)


class Spec(Checked):
    """The keys of every study. A setting may add more, and checks those that make a cell."""

    model_config = ConfigDict(extra="allow")

    description: str | None = None
    setting: str = DEFAULT_SETTING
    env: dict[str, Any] = Field(default_factory=dict)
    agent: dict[str, Any] = Field(default_factory=dict)
    models: dict[str, Any] = Field(default_factory=dict)
    measures: Annotated[list[str], ONE_OR_MANY] = Field(default_factory=list)
    grid: Part | list[Part] = Field(default_factory=dict)
    claims: list[Claim] = Field(default_factory=list)
    seeds: Sequence[int] = range(20)
    budget: Budget | None = None

    @field_validator("env", "agent", "models", mode="before")
    @classmethod
    def _read_empty_section(cls, value: Any) -> Any:
        return {} if value is None else value

    @field_validator("grid", mode="plain")
    @classmethod
    def _read_grid(cls, value: Any) -> Part | list[Part]:
        # One shape at a time, or a mistake would be reported against both.
        if value and isinstance(value, list):
            return _PARTS.validate_python(value)
        return _PART.validate_python({} if value is None else value)

    @field_validator("seeds", mode="plain")
    @classmethod
    def _read_seeds(cls, value: Any) -> Sequence[int]:
        start, count = 0, value
        if isinstance(value, dict):
            span = SeedRange.parse(value)
            start, count = span.start, span.count
        if type(count) is int and count > MAX_EPISODES:
            raise InputError(f"{count:,} is over the limit of {MAX_EPISODES:,} episodes")
        seeds = range(start, start + count) if type(count) is int else value
        if not (seeds and isinstance(seeds, range | list)):
            raise InputError(f"expected a count from 1 up, or a list of seeds, got {value!r:.80}")
        for seed in seeds:
            if type(seed) is not int or not 0 <= seed <= MAX_SEED:
                raise InputError(f"a seed is a whole number from 0 to 2**63 - 1, got {seed!r:.80}")
        if isinstance(seeds, list):
            refuse_repeats(seeds, "the list")
        return seeds

    @model_validator(mode="after")
    def _check_grid(self) -> Self:
        controls_first(self.claims)
        cells = count_cells(self.parts)
        for count, limit, name in (
            (cells, MAX_CELLS, "cells"),
            (cells * len(self.seeds), MAX_EPISODES, "episodes"),
        ):
            if count > limit:
                raise InputError(f"{count:,} {name} are over the limit of {limit:,}")
        return self

    @property
    def parts(self) -> list[Part]:
        return self.grid if isinstance(self.grid, list) else [self.grid]

    @property
    def factors(self) -> list[str]:
        return factors_of(self.parts)

    def check_keys(self, setting: Setting) -> None:
        """Refuse a top-level key, here or in the grid, that the setting does not have."""
        for key in self.model_extra or ():
            if key not in setting.spec_keys:
                raise unknown("key", key, [*Spec.model_fields, *setting.spec_keys])
        for part in self.parts:
            check_part(part, setting.spec_keys)

    def cells(self, setting: Setting) -> Iterator[tuple[Data, Data]]:
        """Each point of the grid: its labels, and its keys."""
        # A factor that one part of the grid leaves out is labelled by its default.
        defaults = {
            key: to_jsonable_python(field.default)
            for key, field in setting.CELL.OPTIONS.model_fields.items()
            if key in self.factors and not (field.is_required() or field.default_factory)
        }
        given = {key: value for key, value in self if key in setting.spec_keys}
        return spell_out(self.parts, defaults | given)


@dataclass(frozen=True)
class Study:
    name: str
    data: Data  # as written, with the overrides
    spec: Spec
    folder: Path
    located: Spec  # the same, with the paths that `--set` gave made absolute
    home: Path | None = None  # the run that it was read from, if any
    shard: tuple[int, int] | None = None  # (K, N), to play only the Kth of N parts

    @property
    def budget(self) -> Budget | None:
        """The spec's budget, or a shard's equal share of it, since shards know of no other."""
        if not (self.shard and (whole := self.spec.budget)):
            return self.spec.budget
        dollars, tokens, count = whole.dollars, whole.tokens, self.shard[1]
        return Budget(dollars=dollars and dollars / count, tokens=tokens and tokens // count)

    @property
    def setting_reference(self) -> str:
        """The setting's name, or its reference with an absolute path."""
        return _absolute_reference(self.folder, self.located.setting)

    @cached_property
    def setting(self) -> Setting:
        return find_setting(self.setting_reference)

    @property
    def measures(self) -> list[str]:
        """The references of the user's measures, with absolute paths."""
        return [_absolute_reference(self.folder, measure) for measure in self.located.measures]

    def run_folder(self, out: str | PathLike[str] | None) -> Path:
        """Where the study runs: `out`, or else the run that it was read from, or `runs/NAME`."""
        name = "{}-{}-of-{}".format(self.name, *self.shard) if self.shard else self.name
        return (self.home or Path("runs", name)) if out is None else Path(out)

    def with_paths(self, change: Callable[[str], str]) -> Data:
        """The spec, with `change` applied to the absolute path of each file that it names."""

        def moved(path: str) -> str:
            return change(_absolute(self.folder, path))

        given = self.located.model_fields_set
        keys = {key: value for key, value in self.located if key in given}
        return self.data | {
            key: _map_value(self.setting, key, False, keys[key], moved)
            for key in ("setting", "measures", "grid", *self.setting.spec_keys)
            if key in keys
        }

    def cells(self) -> Iterator[tuple[Data, Data]]:
        """Each point of the grid: its labels as written, and its keys with absolute paths."""
        setting, seen = self.setting, set()
        points = zip(self.spec.cells(setting), self.located.cells(setting), strict=True)
        for (labels, _), (_, keys) in points:
            point = tuple(labels.values())
            if point not in seen:  # two parts of a grid may overlap
                seen.add(point)
                yield labels, setting.map_paths(keys, partial(_absolute, self.folder))


def built_in_studies() -> dict[str, Path]:
    return dict(sorted((path.stem, path) for path in FOLDER.glob("*/studies/*.yaml")))


def find_study(name: str) -> Path:
    if name not in built_in_studies():
        raise unknown("study", name, built_in_studies())
    return built_in_studies()[name]


def read_study(source: Source, overrides: Sequence[str] = ()) -> Study:
    """Read a mapping, a YAML file, a built-in study or a run's folder, with `--set` overrides."""
    if isinstance(source, Mapping):
        plain = _as_plain_data(source)
        return _with_overrides("study", Path.cwd(), plain, plain, overrides)
    path = Path(source)
    if path.is_dir() and str(source) not in built_in_studies():
        return _read_run(path, overrides)
    if not (path.is_file() or path.suffix or len(path.parts) > 1):
        path = find_study(str(source))
    data = read_yaml(path, "the spec")
    if not isinstance(data, dict):
        raise InputError(f"the spec {path} must hold keys and values, such as `seeds: 20`")
    plain = _as_plain_data(data)
    return _with_overrides(path.stem, path.parent, plain, plain, overrides)


def as_shard(study: Study, text: str) -> Study:
    """The part of the study that `--shard K/N` names."""
    found = re.fullmatch(r"([0-9]{1,7})/([0-9]{1,7})", text.strip())
    if not (found and 1 <= int(found[1]) <= int(found[2])):
        raise InputError(f"--shard takes K/N, with K from 1 to N, as in 2/8; got {text!r:.80}")
    shard = int(found[1]), int(found[2])
    return replace(study, shard=shard, home=study.home if shard == study.shard else None)


def _read_run(folder: Path, overrides: Sequence[str]) -> Study:
    meta = read_kept_meta(folder)
    study = _with_overrides(meta["name"], folder, meta["spec"], meta["inputs"]["spec"], overrides)
    return replace(study, home=folder, shard=tuple(meta.get("shard") or ()) or None)


def _with_overrides(
    name: str, folder: Path, plain: Data, located: Data, overrides: Sequence[str]
) -> Study:
    """`plain` is the spec as written, and `located` has paths that count from `folder`."""
    plain, located = deepcopy(plain), deepcopy(located)
    changes = [_read_override(override) for override in overrides]
    for key, appends, value in deepcopy(changes):
        _override(plain, key, appends, value)
    spec = Spec.parse(plain)
    if any(key == "setting" for key, _, _ in changes):
        reference = _absolute_reference(Path.cwd(), spec.setting)
    else:
        reference = _absolute_reference(folder, located.get("setting", spec.setting))
    setting = find_setting(reference)
    spec.check_keys(setting)
    as_typed = partial(_absolute, Path.cwd())
    for key, appends, value in changes:
        _override(located, key, appends, _map_value(setting, key, appends, value, as_typed))
    located_spec = spec if located == plain else Spec.parse(located)
    return Study(name, plain, spec, folder, located_spec)


def _as_plain_data(data: Mapping[str, Any]) -> Data:
    def unpack(value: Any) -> Any:
        if is_definition(value):
            return as_reference(value)
        if isinstance(value, Mapping):
            return {key: unpack(item) for key, item in value.items()}
        if isinstance(value, range):
            return list(value[: MAX_EPISODES + 1])
        if isinstance(value, Sequence) and not isinstance(value, str | bytes):
            return [unpack(item) for item in value]
        return value

    def unpack_array(value: Any) -> Any:
        if hasattr(value, "tolist"):  # NumPy's arrays and numbers
            return value.tolist()
        raise InputError(
            f"a spec holds text, numbers, lists, mappings, classes and functions, not {value!r:.80}"
        )

    try:
        plain = dict(to_jsonable_python(unpack(data), fallback=unpack_array))
    except (PydanticSerializationError, ValueError) as error:
        raise InputError(str(error)) from None
    except RecursionError:
        raise InputError("the spec holds itself") from None
    names = Counter(map(short_name, set(filter(is_object, all_texts(plain)))))
    for name in (name for name, count in names.items() if count > 1):
        raise InputError(f"the spec holds different objects called {name}; give each its own name")
    return plain


def _absolute(folder: Path, written: str) -> str:
    return str((folder / Path(written).expanduser()).absolute())


def _absolute_reference(folder: Path, reference: str) -> str:
    return map_file(reference, partial(_absolute, folder))


def _map_value(
    setting: Setting, key: str, is_levels: bool, value: Any, change: Callable[[str], str]
) -> Any:
    """The value of a dotted key, or a list of its levels, with `change` applied to each path."""
    if key == "grid" and isinstance(value, dict):
        return {axis: _map_value(setting, axis, True, v, change) for axis, v in value.items()}
    axis = key.removeprefix("grid.")
    if isinstance(value, list) and (is_levels or axis != key or key in ("grid", "measures")):
        return [_map_value(setting, axis, False, item, change) for item in value]
    if key in ("setting", "measures") and isinstance(value, str):
        return map_file(value, change)
    keys: Any = {}
    assign(keys, axis, value)
    return reduce(getitem, axis.split("."), setting.map_paths(keys, change))


def _read_override(override: str) -> tuple[str, bool, Any]:
    """The key, whether the value is added to it, and the value."""
    key, equals, text = override.partition("=")
    key, appends = key.removesuffix("+").strip(), key.endswith("+")
    if not (key and equals):
        raise InputError(f"--set takes KEY=VALUE, got {override!r}")
    return key, appends, parse_yaml(text, f"--set {key}")


def _override(data: Data, key: str, appends: bool, value: Any) -> None:
    axis = key.removeprefix("grid.")
    values = value if isinstance(value, list) and (axis != key or appends) else [value]
    if axis != key and data.get("grid") is None:
        data["grid"] = {}
    written = data["grid"] if isinstance(data.get("grid"), list) else [data.get("grid")]
    parts = [part for part in written if isinstance(part, dict)]
    varying = [part for part in parts if axis in part]
    if appends and key == "measures":
        present = data.get(key) or []
        data[key] = (present if isinstance(present, list) else [present]) + values
    elif appends:
        if not (varying and all(isinstance(part[axis], list) for part in varying)):
            raise InputError(f"--set {key}+= adds to the grid, which has no {axis}")
        for part in varying:
            part[axis] = part[axis] + values
    elif axis != key:
        for part in varying or parts:
            part[axis] = values
    elif any(varies_within(part, key) for part in parts if axis not in part):
        raise InputError(
            f"--set {key} would be overruled by the grid, whose values set it; "
            f"replace those with --set 'grid.{key.partition('.')[0]}=[...]'"
        )
    else:
        # Another part's other keys, such as a module's arguments, may not fit this value.
        others = [p for p in varying if not (isinstance(p[axis], list) and value in p[axis])]
        if 0 < len(others) < len(varying):
            data["grid"] = [part for part in written if all(part is not p for p in others)]
        for part in varying:
            part[axis] = values
        if not varying or len(varying) < len(parts):
            assign(data, key, value)
