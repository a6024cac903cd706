"""A spec's grid: one product of factors, or a list of them, spelt out as cells."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import product
from math import prod
from typing import Any

from normsim.errors import InputError, unknown
from normsim.experiments.setting import Data
from normsim.plugins import readable

Part = dict[str, list[Any]]
_ABSENT = object()


def check_part(part: Part, sections: Sequence[str]) -> None:
    """Refuse a mistake in one product of factors. `sections` are the keys that make a cell."""
    for key, values in part.items():
        section, dot, rest = key.partition(".")
        if section not in sections:
            meant = [f"{name}.{rest or key}" for name in ("env", "agent")]
            raise InputError(f"grid: {unknown('key', key, meant)}")
        if dot and varies_within(part, key):
            raise InputError(f"grid: {key} is varied twice, since {section} sets it too")
        if not values:
            raise InputError(f"grid: {key} has no values")
        refuse_repeats([label(value) for value in values], f"grid: {key}")


def count_cells(parts: Sequence[Part]) -> int:
    return sum(prod(map(len, part.values())) for part in parts)


def factors_of(parts: Sequence[Part]) -> list[str]:
    return list(dict.fromkeys(key for part in parts for key in part))


def spell_out(parts: Sequence[Part], base: Data) -> Iterator[tuple[Data, Data]]:
    """Each point's labels and keys. A factor that its part leaves out is labelled by its value in
    the cell, or None where the spec gives it none."""
    factors = factors_of(parts)
    for part in parts:
        for values in product(*part.values()):
            cell = deepcopy(base)
            for key, value in zip(part, values, strict=True):
                assign(cell, key, deepcopy(value))
            levels = dict(zip(part, values, strict=True))
            found = {f: levels[f] if f in levels else _look_up(cell, f) for f in factors}
            yield {f: None if v is _ABSENT else label(v) for f, v in found.items()}, cell


def label(value: Any) -> Any:
    """A grid value as it stands in a table."""
    if isinstance(value, dict):
        return ", ".join(f"{key}={label(item)}" for key, item in value.items()) or "default"
    if isinstance(value, list) and [type(item) for item in value] == [int, int]:
        return str(value)  # a range, which "1, 5" would pass off as two levels
    if isinstance(value, list):
        joint = "; " if any(isinstance(item, dict) for item in value) else ", "
        return joint.join(str(label(item)) for item in value) or "none"
    if isinstance(value, str):
        return readable(value)
    return "none" if value is None else value


def varies_within(part: Data, key: str) -> bool:
    """Whether the part has values for the key's whole section that set the key."""
    section, _, rest = key.partition(".")
    values = part.get(section)
    return isinstance(values, list) and any(
        rest in value if isinstance(value, dict) else isinstance(value, list) for value in values
    )


def assign(data: Data, key: str, value: Any) -> None:
    """Set a dotted key, in which a number picks a list's item.

    Keys and values given for the whole of `env` or `agent` are merged into it.
    """
    names = key.split(".")
    holder: Any = data
    for depth, name in enumerate(names):
        place: Any = name
        parent = names[depth - 1]
        if isinstance(holder, list):
            if not (name.isdecimal() and int(name) < len(holder)):
                raise InputError(
                    f"cannot set {key}: {parent} is a list of {len(holder)}, numbered from 0"
                )
            place = int(name)
        elif not isinstance(holder, dict):
            hint = "; a model's settings go under models.NAME" if parent.endswith("model") else ""
            raise InputError(f"cannot set {key}: {parent} holds no keys{hint}")
        present = holder[place] if isinstance(holder, list) else holder.get(place)
        if depth < len(names) - 1:
            holder[place] = {} if present is None else present
            holder = holder[place]
        elif key in ("env", "agent") and isinstance(value, dict):
            holder[place] = {**(present or {}), **value}
        else:
            holder[place] = value


def refuse_repeats(values: Sequence[Any], where: str) -> None:
    value, count = Counter(values).most_common(1)[0]
    if count > 1:
        raise InputError(f"{where} has {json.dumps(value)} twice")


def _look_up(cell: Data, key: str) -> Any:
    # A whole section's levels are changes to it, and this part makes none.
    value: Any = {} if key in ("env", "agent") else cell
    for name in key.split("."):
        if isinstance(value, list):
            value = {str(index): item for index, item in enumerate(value)}
        value = value.get(name, _ABSENT) if isinstance(value, dict) else _ABSENT
    return value
