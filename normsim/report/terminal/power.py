"""What `normsim power` prints."""

from typing import Any

import pandas as pd

from normsim.errors import InputError
from normsim.report import words
from normsim.report.analysis.pilot import study_cost
from normsim.report.console import console, print_table, say
from normsim.report.results import Results
from normsim.report.tables.table import Entry, Table
from normsim.stats.intervals import ALPHA, FEW_SEEDS
from normsim.stats.power import POWER

_MEANINGS = {
    "sd": "that of the pilot's n paired differences",
    "seeds": f"for a two-sided test at {ALPHA}",
    "seeds_holm": "for one that passes Holm's correction over all the contrasts",
    "more_episodes": "what the two cells lack for `seeds`",
    "cost": "the price of those episodes",
}


def print_power(run: Results, measure: str, difference: float) -> None:
    """Print `run.power`, and what the whole study would then cost."""
    rows = run.power(measure, difference)
    if rows.empty:
        raise InputError(
            f"{run.folder} has no two cells to compare; a pilot needs a grid with two levels"
        )
    out = console()
    title = f"Seeds for {POWER:.0%} power to find a difference of {abs(difference):g} in {measure}"
    say(out, title, style="bold")
    records = rows.to_dict("records")
    numbers = {
        name: [Entry((words.number if name == "sd" else words.whole)(row[name])) for row in records]
        for name in ("n", "sd", "seeds", "seeds_holm", "more_episodes")
    }
    if (rows.calls > 0).any():
        numbers["cost"] = [Entry(_cost(row)) for row in records]
    labels = {"contrast": [Entry(_name(row, run.factors)) for row in records]}
    print_table(out, Table(labels, numbers, meanings=_MEANINGS))
    say(out, *_notes(run, rows))


def _notes(run: Results, rows: pd.DataFrame) -> list[str]:
    notes = []
    if rows.seeds.isna().any():
        notes.append(
            "A contrast gets no advice if under two seeds have the measure on both sides, or if a "
            "measure with no limits never differed."
        )
    if rows.n.between(2, FEW_SEEDS - 1).any():
        notes.append(f"A pilot of under {FEW_SEEDS} seeds gives rough advice, which errs high.")
    measure, difference = rows.measure[0], abs(rows.difference[0])
    if difference > 1 and run.episodes[measure].dropna().between(0, 1).all():
        notes.append(
            f"Every score of {measure} lies between 0 and 1. Was {difference:g} a percentage?"
        )
    if rows.seeds.notna().any():
        for column, aim in (("seeds", "every contrast"), ("seeds_holm", "the correction too")):
            seeds = int(rows[column].max())
            total = study_cost([c for c in run.cells if not c.is_human], run.episodes, seeds)
            if column == "seeds" or seeds > rows.seeds.max():
                notes.append(f"For {aim}, {_advice(seeds, total)}.")
    return notes


def _advice(seeds: int, total: dict[str, Any]) -> str:
    if not total["more_episodes"]:
        return f"the study already has the {seeds:,} seeds that it needs"
    advice = f"run the study with --set seeds={seeds}: {total['more_episodes']:,} more episodes"
    if total["calls"] > 0:
        tokens = f"{total['input_tokens']:,.0f} tokens in and {total['output_tokens']:,.0f} out"
        advice += f", {total['calls']:,.0f} calls, {tokens}, {words.dollars(total['dollars'])}"
    return advice


def _name(row: dict[str, Any], factors: list[str]) -> str:
    pair = f"{words.level(row['level'])} against {words.level(row['baseline'])}"
    held = words.describe({factor: row[factor] for factor in factors})
    return f"{words.short(row['factor'])}: {pair}" + (f" ({held})" if held else "")


def _cost(row: dict[str, Any]) -> str:
    """In dollars, or in tokens for a model with no price."""
    if not row["calls"] > 0:  # code of the user's may still call models by itself
        return ""
    if pd.isna(row["dollars"]):
        return f"{row['input_tokens'] + row['output_tokens']:,.0f} tokens"
    return words.dollars(row["dollars"])
