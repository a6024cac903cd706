"""Numbers and names as a reader gets them, in a sentence, a table or a figure."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import ceil, isnan
from typing import Any

from normsim.messages import one_line
from normsim.stats.intervals import ALPHA


def number(value: float, sign: str = "") -> str:
    """Nothing for a measure that is empty."""
    if isnan(value):
        return ""
    return f"{value:{sign}.2f}" if round(value, 2) else "0.00"


def bounds(low: float, high: float) -> str:
    return "" if isnan(low) else f"[{number(low)}, {number(high)}]"


def estimate(mean: float, low: float, high: float, sign: str = "") -> str:
    return f"{number(mean, sign)} {bounds(low, high)}".strip()


def p_value(p: float) -> str:
    """Rounded up, so that none looks smaller than it is."""
    if isnan(p):
        return ""
    digits = 4 if p < ALPHA / 5 else 3
    return f"{ceil(round(p * 10**digits, 6)) / 10**digits:.{digits}f}"


def whole(value: float | None) -> str:
    """Nothing for a count that is empty."""
    return "" if value is None or isnan(value) else f"{value:,.0f}"


def count(n: int, noun: str) -> str:
    return f"1 {noun}" if n == 1 else f"{n:,} {noun}s"


def listed(names: Sequence[str], joint: str = "and", most: int | None = None) -> str:
    """As in "a, b and c". Past `most` names, the rest are only counted."""
    if most and len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} others"]
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def periods(measures: Iterable[str], covered: Mapping[str, str]) -> list[str]:
    """A sentence on the part of an episode that each measure covers, by a setting's `PERIODS`."""
    groups = defaultdict(list)
    for measure in dict.fromkeys(measures):
        groups[covered.get(measure)].append(measure)
    has_unknown = groups.pop(None, None)
    if not groups:
        return []
    if len(groups) == 1 and not has_unknown:
        return [f"Scores cover {next(iter(groups))}."]
    first, *rest = sorted(groups, key=lambda period: -len(groups[period]))
    if len(groups[first]) > 3 and not has_unknown:
        others = " ".join(f"For {listed(groups[period])}, they cover {period}." for period in rest)
        return [f"Scores cover {first}. {others}"]
    parts = [f"{period} for {listed(groups[period])}" for period in [first, *rest]]
    return [f"Scores cover {', and '.join(parts)}."]


def shows(shown: int, total: int, things: str = "cells") -> str:
    """A sentence to add to a caption, if a figure has no room for everything."""
    return f" Shows {shown:,} of {total:,} {things}." if shown < total else ""


def dollars(amount: float | None) -> str:
    if amount is None or isnan(amount):
        return "no price"
    return f"${amount:,.4f}" if 0 < amount < 1 else f"${amount:,.2f}"


def span(counts: Iterable[int]) -> str:
    least, *rest = sorted(set(counts))
    return f"{least:,} to {rest[-1]:,}" if rest else f"{least:,}"


def level(value: Any) -> str:
    """A level as a spec would write it; nothing where a factor does not apply."""
    if value is None:
        return ""
    return str(value).lower() if isinstance(value, bool) else one_line(str(value))


def short(factor: str) -> str:
    """`env.voice` as `voice`."""
    return one_line(factor.removeprefix("env.").removeprefix("agent."))


def headings(factors: Sequence[str]) -> list[str]:
    """The factors' short names, unless two would then be the same."""
    names = [*map(short, factors), "backbone"]
    return [short(f) if names.count(short(f)) == 1 else one_line(f) for f in factors]


def describe(labels: Mapping[str, Any]) -> str:
    return ", ".join(f"{short(k)}: {level(v)}" for k, v in labels.items() if v is not None)


def with_backbone(labels: Mapping[str, Any], backbone: str) -> str:
    """A cell's name, which always says who played."""
    text = describe({k: v for k, v in labels.items() if v != backbone})
    return f"{text} ({one_line(backbone)})" if text else one_line(backbone)


def clip(text: str, width: int) -> str:
    """The middle goes, since the names of models and files differ at either end."""
    half = (width - 1) // 2
    return text if len(text) <= width else f"{text[:half]}…{text[-half:]}"
