"""The tests of a claim, and its verdict. docs/statistics.md gives the rules."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from normsim.stats.intervals import ALPHA, Limits
from normsim.stats.paired import differences_from, paired_differences
from normsim.stats.power import seeds_for_difference, seeds_for_sd
from normsim.stats.variation import spread_bounds, variation

SUPPORTED = "supported"
CONTRADICTED = "contradicted"
INCONCLUSIVE = "inconclusive"


class Evidence(NamedTuple):
    """One test of a claim, before the correction that takes all of a study's tests."""

    numbers: dict[str, Any]  # `effect`, `low`, `high`, `n` and `p`, among others
    seeds_needed: Callable[..., int | None]  # to settle it, at the level `alpha`
    seeds_to_rule_out: int | None = None  # an effect as large as the margin


def on_difference(
    scores: pd.Series, against: pd.Series | float, limits: Limits, expect: str, margin: float
) -> Evidence:
    """The test that scores by seed are higher than, lower than or equal to `against`."""
    width = limits[1] - limits[0]
    table = pd.DataFrame({"against": against, "of": scores}, dtype=float).dropna()
    if isinstance(against, float):
        found = differences_from(against, table.of.to_numpy()[None], limits)
    else:
        found = paired_differences(table.to_numpy()[None], limits)
    row = found.row(0) | {"mean": table.of.mean(), "against": table.against.mean()}
    differences = (table.of - table.against).to_numpy()
    if expect == "equal":
        least, greatest = (against, against) if isinstance(against, float) else limits
        reach = (limits[0] - greatest, limits[1] - least)
        ends = [differences_from(end, differences[None], reach) for end in (-margin, margin)]
        row["p"] = float(np.max([end.p for end in ends]))
        room = round(abs(margin - abs(row["effect"])), 9) or margin
        return Evidence(row, partial(seeds_for_difference, differences, room, reach[1] - reach[0]))
    sought = round(row["effect"], 9) or margin
    room = round(margin - row["effect"] * (1 if expect == "higher" else -1), 9)
    to_rule_out = seeds_for_difference(differences, room, width) if room > 0 else None
    return Evidence(row, partial(seeds_for_difference, differences, sought, width), to_rule_out)


def on_variation(table: pd.DataFrame, limits: Limits, margin: float) -> Evidence:
    """The test that scores, as seeds by levels, vary between the levels."""
    width = limits[1] - limits[0]
    row = variation(table.to_numpy()[None], limits).row(0)
    low, high = spread_bounds(table.to_numpy(), row["sd_low"], row["sd_high"])
    row |= {"effect": row["spread"], "low": low, "high": min(high, width)}
    row |= {"mean": table.mean().max(), "against": table.mean().min()}
    seeds, levels = table.shape
    if row["noise_variance"] > 1e-18:
        sd = row["sd"] or np.linspace(0, margin, levels).std(ddof=1)
        return Evidence(row, partial(seeds_for_sd, row["noise_variance"], sd, levels))
    differences = np.full(seeds, row["spread"])
    return Evidence(row, partial(seeds_for_difference, differences, row["spread"] or margin, width))


def verdict(numbers: dict[str, Any], p_holm: float, expect: str, margin: float) -> str:
    """What the numbers of a test say of its claim, given its corrected p-value.

    An effect within `margin` counts as none. With `higher` or `lower`, it may be 0.
    """
    if expect == "varies":
        if p_holm <= ALPHA:
            return SUPPORTED
        return CONTRADICTED if numbers["high"] <= margin else INCONCLUSIVE
    reach = {"higher": numbers["high"], "lower": -numbers["low"]}.get(expect, np.inf)
    if margin and reach <= margin:
        return CONTRADICTED
    if not p_holm <= ALPHA:  # NaN, too
        return INCONCLUSIVE
    if expect == "equal":
        return SUPPORTED if abs(numbers["effect"]) < margin else CONTRADICTED
    return SUPPORTED if (numbers["effect"] > 0) == (expect == "higher") else CONTRADICTED
