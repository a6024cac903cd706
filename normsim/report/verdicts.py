"""A study's claims put to its episodes. docs/reports.md gives the rules for a verdict."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from normsim.errors import InputError
from normsim.experiments.claims import Claim, Side, Trial
from normsim.experiments.setting import Data
from normsim.report import statistics
from normsim.report.cells import Cell, pooled_scores

SUPPORTED, CONTRADICTED, INCONCLUSIVE, UNTESTED = (
    "supported",
    "contradicted",
    "inconclusive",
    "not tested",
)
COLUMNS = (
    *("claim", "says", "measure", "expect", "each", "level", "backbone", "n", "failed"),
    *("mean", "against", "effect", "low", "high", "p", "p_holm", "verdict", "note"),
)


def verdicts(claims: Sequence[Claim], cells: Sequence[Cell]) -> pd.DataFrame:
    grid = [cell for cell in cells if not cell.is_human]
    rows = [
        {"claim": number, **claim.model_dump(include={"says", "measure", "expect", "each"}), **row}
        for number, claim in enumerate(claims, 1)
        for row in _tested(claim, grid)
    ]
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype({"n": "Int64", "failed": "Int64"})
    return table.assign(level=pd.Series([row.get("level") for row in rows], dtype=object))


def _tested(claim: Claim, grid: list[Cell]) -> Iterator[Data]:
    try:
        trials = claim.trials([cell.labels for cell in grid])
    except InputError as error:
        yield {"verdict": UNTESTED, "note": str(error)}
        return
    rows = [_measure(claim, trial, grid) for trial in trials]
    for row, p_holm in zip(rows, statistics.holm([row["p"] for row in rows]), strict=True):
        yield row | {"p_holm": p_holm, "verdict": _verdict(claim, row, p_holm)}


def _measure(claim: Claim, trial: Trial, grid: list[Cell]) -> Data:
    cells = [grid[cell] for group in (*trial.of, *trial.against) for cell in group]
    row: dict[str, Any] = {
        "level": trial.level,
        "backbone": ", ".join(dict.fromkeys(cell.backbone for cell in cells)),
        "failed": len(set().union(*(cell.failed for cell in cells))),
    }
    if any(cell.missing for cell in cells):
        row["note"] = "some of its episodes have not run"
    table = _by_seed(trial.of, grid, claim.measure)
    if claim.expect == "varies":
        estimate = statistics.spread_interval(table.to_numpy())
        row["mean"], row["against"] = table.mean().max(), table.mean().min()
    else:
        other = claim.against
        if trial.against:
            other = _summed_up(_by_seed(trial.against, grid, claim.measure))
        table = pd.DataFrame({"of": _summed_up(table), "against": other}, dtype=float).dropna()
        estimate = statistics.interval(table.of - table.against)
        row["mean"], row["against"] = table.mean()
    p = statistics.spread_test(table.to_numpy()[None])[0] if len(table) else np.nan
    return row | dict(zip(("effect", "low", "high", "n"), estimate, strict=True)) | {"p": p}


def _by_seed(side: Side, grid: list[Cell], measure: str) -> pd.DataFrame:
    """Seeds by levels, on the seeds that have a score in every cell."""
    levels = [pooled_scores([grid[cell] for cell in group], measure) for group in side]
    return pd.concat(levels, axis=1).dropna()


def _summed_up(table: pd.DataFrame) -> pd.Series:
    """A seed's score, or across several levels how far its score moves."""
    return table.iloc[:, 0] if table.shape[1] == 1 else table.max(axis=1) - table.min(axis=1)


def _verdict(claim: Claim, row: Data, p_holm: float) -> str:
    is_significant = p_holm <= statistics.ALPHA
    if claim.expect != "varies":
        if not is_significant or not round(row["effect"], 9):
            return INCONCLUSIVE
        return SUPPORTED if (row["effect"] > 0) == (claim.expect == "higher") else CONTRADICTED
    if is_significant:
        return SUPPORTED
    # What n seeds never showed may still happen on 3 in n of them.
    is_small = row["n"] > 1 and max(row["high"], 3 / row["n"]) <= claim.margin
    return CONTRADICTED if is_small else INCONCLUSIVE
