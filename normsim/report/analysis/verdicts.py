"""A study's claims put to its episodes. docs/statistics.md gives the rules for a verdict."""

from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np
import pandas as pd

from normsim.errors import InputError
from normsim.experiments.setting import Data
from normsim.experiments.study.claims import Claim, Side, Trial, controls_first
from normsim.report import words
from normsim.report.analysis.cells import CellScores, limits_of, pooled_scores, produced_by
from normsim.stats.claims import (
    CONTRADICTED,
    INCONCLUSIVE,
    SUPPORTED,
    Evidence,
    on_difference,
    on_variation,
    verdict,
)
from normsim.stats.intervals import ALPHA, Limits, guess_limits
from normsim.stats.paired import holm

UNTESTED = "not tested"
UNABLE = "unable"  # the claim's positive control failed
COLUMNS = (
    *("claim", "says", "measure", "expect", "each", "level", "backbone", "n", "failed"),
    *("mean", "against", "effect", "low", "high", "p", "p_holm", "verdict", "note"),
    *("sd", "sd_low", "sd_high", "noise_spread", "seeds", "produced_by", "against_produced_by"),
    "margin",
)


def verdicts(claims: Sequence[Claim], cells: Sequence[CellScores]) -> pd.DataFrame:
    """A row for each test of each claim, with Holm's correction over all of them."""
    grid = [cell for cell in cells if not cell.is_human]
    rows = [
        {
            "claim": number,
            **claim.model_dump(include={"says", "measure", "expect", "each"}),
            "margin": claim.margin if claim.has_margin else np.nan,
            **row,
        }
        for number, claim in enumerate(claims, 1)
        for row in _tests(claim, grid)
    ]
    adjusted = holm([row.get("p", np.nan) for row in rows])
    # Holm's level for the next test to fall.
    alpha = ALPHA / max(1, int(np.sum(adjusted > ALPHA)))
    for row, p_holm in zip(rows, adjusted, strict=True):
        if row.get("verdict") != UNTESTED:
            row |= _conclusion(row, p_holm, alpha, claims[row["claim"] - 1])
    for place in controls_first(claims):
        if name := claims[place].control:
            controls = [row for row in rows if claims[row["claim"] - 1].name == name]
            for row in rows:
                if row["claim"] == place + 1 and row["verdict"] != UNTESTED:
                    row |= _under_control(row, controls)
    table = pd.DataFrame(rows, columns=list(COLUMNS))
    table = table.astype(dict.fromkeys(["n", "failed", "seeds"], "Int64"))
    return table.assign(level=pd.Series([row.get("level") for row in rows], dtype=object))


def _under_control(row: Data, controls: list[Data]) -> Data:
    """What a claim's row becomes if its positive control is not supported."""
    level = (row["each"], row.get("level"))
    controls = [c for c in controls if (c["each"], c.get("level")) == level] or controls
    failed = next((control for control in controls if control["verdict"] != SUPPORTED), None)
    if failed is None:
        return {}
    return {
        "verdict": UNTESTED if failed["verdict"] == UNTESTED else UNABLE,
        "note": f"its positive control, claim {failed['claim']}, is {failed['verdict']}",
        "seeds": None,
    }


def _tests(claim: Claim, grid: list[CellScores]) -> Iterator[Data]:
    try:
        trials = claim.trials([cell.labels for cell in grid])
    except InputError as error:
        yield {"verdict": UNTESTED, "note": str(error)}
        return
    for trial in trials:
        of, against = (
            [grid[c] for group in side for c in group] for side in (trial.of, trial.against)
        )
        cells = of + against
        scores = np.concatenate([cell.scores[claim.measure] for cell in cells])
        limits = limits_of(cells, claim.measure) or guess_limits(scores)
        evidence = _evidence(claim, trial, grid, limits)
        row = evidence.numbers
        row["level"] = trial.level
        row["backbone"] = ", ".join(dict.fromkeys(cell.backbone for cell in cells))
        row["produced_by"] = produced_by(of, claim.measure)
        row["against_produced_by"] = produced_by(against, claim.measure)
        row["failed"] = len(set().union(*(cell.failed for cell in cells)))
        if any(cell.missing for cell in cells):
            row["note"] = "some of its episodes have not run"
        yield row | {"evidence": evidence, "played": min(len(c.scores) for c in cells)}


def _evidence(claim: Claim, trial: Trial, grid: list[CellScores], limits: Limits) -> Evidence:
    width = limits[1] - limits[0]
    if claim.expect == "varies":
        table = _by_seed(trial.of, grid, claim.measure)
        if trial.against:
            table = (table - _by_seed(trial.against, grid, claim.measure)).dropna()
        return on_variation(table, (-width, width) if trial.against else limits, claim.margin)
    scores = _summed_up(trial.of, grid, claim.measure)
    against = _summed_up(trial.against, grid, claim.measure) if trial.against else claim.against
    limits = (0, width) if claim.across else limits
    return on_difference(scores, against, limits, claim.expect, claim.margin)


def _by_seed(side: Side, grid: list[CellScores], measure: str) -> pd.DataFrame:
    """Seeds by levels, on the seeds that have a score in every cell."""
    levels = [pooled_scores([grid[cell] for cell in group], measure) for group in side]
    return pd.concat(levels, axis=1).dropna()


def _summed_up(side: Side, grid: list[CellScores], measure: str) -> pd.Series:
    """A seed's score, or across several levels how far its score moves."""
    table = _by_seed(side, grid, measure)
    return table.iloc[:, 0] if table.shape[1] == 1 else table.max(axis=1) - table.min(axis=1)


def _conclusion(row: Data, p_holm: float, alpha: float, claim: Claim) -> Data:
    found = verdict(row, p_holm, claim.expect, claim.margin if claim.has_margin else 0)
    seeds, remark = None, ""
    if found == INCONCLUSIVE:
        seeds, remark = _advice(row, alpha, claim)
    elif found == CONTRADICTED and claim.has_margin and claim.expect != "equal":
        remark = f"its interval rules out an effect of more than {claim.margin:g}"
    note = "; ".join(filter(None, [row.get("note"), remark]))
    return {"p_holm": p_holm, "verdict": found, "seeds": seeds} | ({"note": note} if note else {})


def _advice(row: Data, alpha: float, claim: Claim) -> tuple[int | None, str]:
    """The seeds that would settle an inconclusive test the quickest way, and that in words."""
    evidence = row["evidence"]
    if not (needed := evidence.seeds_needed(alpha=alpha)):
        return None, ""
    is_seen = round(row["effect"], 9) and (row.get("sd") != 0)
    aim = f"settle an effect of {'this size' if is_seen else words.number(claim.margin)}"
    if claim.expect == "equal":
        aim = f"tell whether it is within {claim.margin:g}"
    elif claim.has_margin and (evidence.seeds_to_rule_out or needed) < needed:
        needed, aim = evidence.seeds_to_rule_out, f"rule out an effect of {claim.margin:g}"
    # Only some of the seeds that are played may have the measure.
    seeds = ceil(max(needed, row["n"] + 1) * row["played"] / row["n"])
    return seeds, f"about {seeds:,} seeds would {aim}"
