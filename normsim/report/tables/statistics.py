"""A run's four statistical tables, laid out for a reader."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from normsim.experiments.setting import Data
from normsim.report import credit, words
from normsim.report.analysis.cells import CellScores, base_of, periods_of, summarise
from normsim.report.analysis.comparisons import PEOPLE, RUNS
from normsim.report.analysis.verdicts import UNABLE
from normsim.report.tables.table import Entry, Table
from normsim.stats.claims import CONTRADICTED, SUPPORTED
from normsim.stats.intervals import ALPHA, FEW_SEEDS, is_constant

FEW_SEEDS_NOTE = f"With under {FEW_SEEDS} seeds, the interval of a skewed score can be too narrow."
CONSTANT_NOTE = (
    "Where every seed has the same score, the interval is wide because it allows for a rare seed, "
    "which the run missed, with the lowest or the highest possible score."
)
_MEANINGS = {
    "n": "the seeds that have the measure on every side",
    "failed": "the seeds that are left out because an episode failed",
    "difference": "level minus baseline, seed by seed, with a 95% interval",
    "effect": "a difference by seed, or the spread across a factor's levels, with a 95% interval",
    "sd": "the standard deviation between the levels without the seeds' noise, with a 95% interval",
    "spread": "the highest level's mean minus the lowest's",
    "noise": "the spread to be expected if the levels made no difference",
    "p": "that of a two-sided test, paired by seed",
    "p (Holm)": "the p-value of a two-sided paired test, after Holm's correction for many tests",
}


def means_table(
    cells: Sequence[CellScores], factors: list[str], measures: Mapping[str, str]
) -> Table:
    """A row for each cell, with the mean and interval of each measure, whose meaning is given."""
    base = cells[0].base if cells else {}
    labels = {
        heading: [Entry(words.level(cell.labels[factor])) for cell in cells]
        for factor, heading in zip(factors, words.headings(factors), strict=True)
        if not base or cells[0].is_of_agent(factor)
    }
    if base:
        labels["environment"] = [Entry(cell.place) for cell in cells]
    labels["backbone"] = [Entry(words.level(cell.backbone), _players(cell)) for cell in cells]
    numbers = {
        "n": [Entry(f"{len(cell.scores):,}") for cell in cells],
        "failed": [Entry(f"{len(cell.failed):,}") for cell in cells],
    }
    values, marks = summarise(cells, factors, list(measures)), credit.Marks()
    for row in values.to_dict("records"):
        text = words.number(row["mean"]) + marks.of(row["produced_by"])
        fewer = f" n={row['n']}" if 0 < row["n"] < row["ok"] else ""
        detail = words.bounds(row["low"], row["high"]) + fewer
        numbers.setdefault(row["measure"], []).append(Entry(text, detail.strip()))
    notes = ["Means over n seeds, with 95% intervals. Failed episodes are left out."]
    notes += [*periods_of(cells, measures), *base_of(cells)]
    if not values.n.all():
        notes.append("A blank means that nothing happened which the measure counts.")
    if any(1 < len(cell.scores) < FEW_SEEDS for cell in cells):
        notes.append(FEW_SEEDS_NOTE)
    if any(is_constant(cell.scores[name]) for cell in cells for name in measures):
        notes.append(CONSTANT_NOTE)
    return Table(
        labels, numbers, notes + marks.notes, name="means", values=values, meanings=measures
    )


def contrast_tables(
    contrasts: pd.DataFrame, factors: list[str], periods: Mapping[str, str]
) -> Iterator[Table]:
    """A table for each measure and family."""
    for (measure, family), values in contrasts.groupby(["measure", "family"], sort=False):
        rows, marks = values.to_dict("records"), credit.Marks()
        labels = {
            "factor": [Entry(words.short(row["factor"])) for row in rows],
            "level": [_side(r["level"], r["backbone"], marks.of(r["produced_by"])) for r in rows],
            "baseline": [
                _side(r["baseline"], r["baseline_backbone"], marks.of(r["baseline_produced_by"]))
                for r in rows
            ],
        }
        effect = {"difference": [Entry.of(r["difference"], r["low"], r["high"], "+") for r in rows]}
        notes = [*words.periods([measure], periods), *marks.notes]
        name = f"contrasts {measure} { {PEOPLE: 'people', RUNS: 'runs'}.get(family, '') }"
        yield _with_tests(
            Table(labels, effect, notes, f"{measure}: {family}", name), values, factors
        )


def sensitivity_tables(
    sensitivity: pd.DataFrame, factors: list[str], periods: Mapping[str, str]
) -> Iterator[Table]:
    """A table for each measure."""
    for measure, values in sensitivity.groupby("measure", sort=False):
        rows, marks = values.to_dict("records"), credit.Marks()
        labels = {
            "factor": [Entry(words.short(r["factor"]), f"{r['levels']} levels") for r in rows],
            "backbone": [
                Entry(words.level(r["backbone"]) + marks.of(r["produced_by"])) for r in rows
            ],
        }
        numbers = {
            "sd": [Entry.of(row["sd"], row["sd_low"], row["sd_high"]) for row in rows],
            "spread": [Entry(words.number(row["spread"])) for row in rows],
            "noise": [Entry(words.number(row["noise_spread"])) for row in rows],
        }
        notes = [*words.periods([measure], periods), *marks.notes]
        table = Table(labels, numbers, notes, f"{measure}: sensitivity", f"sensitivity {measure}")
        yield _with_tests(table, values, factors)


def claims_table(verdicts: pd.DataFrame, periods: Mapping[str, str]) -> Table:
    """A row for each test of a claim."""
    rows = verdicts.to_dict("records")
    labels = {
        "claim": [_claim(row) for row in rows],
        "measure": [Entry(row["measure"], expectation(row)) for row in rows],
        "verdict": [_verdict(row) for row in rows],
    }
    numbers = _counts(rows) | {
        "effect": [Entry.of(row["effect"], row["low"], row["high"], "+") for row in rows],
        "p (Holm)": [Entry(words.p_value(row["p_holm"])) for row in rows],
    }
    notes = [
        "The correction is over all of the study's claims, and leaves the intervals as they are.",
        *words.periods(verdicts.measure, periods),
    ]
    if (verdicts.verdict == UNABLE).any():
        notes.append(
            "Unable: the claim's positive control did not pass, so its effect settles nothing. "
            "A control that is inconclusive may only need more seeds."
        )
    return Table(labels, numbers, notes, name="claims", values=verdicts, meanings=_MEANINGS)


def expectation(claim: Data) -> str:
    """What a claim expects of its measure."""
    if claim["expect"] == "equal":
        return f"expected equal within {claim['margin']:g}"
    return "expected to vary" if claim["expect"] == "varies" else f"expected {claim['expect']}"


def claim_credit(claim: Data) -> str:
    """Who produced a claim's scores, unless the backbone did on both sides."""
    of, against = credit.phrase(claim["produced_by"]), credit.phrase(claim["against_produced_by"])
    if of == against or pd.isna(claim["against_produced_by"]):
        return f"produced {of}" if of else ""
    return f"produced {of or 'by the backbone'}, against scores {against or 'by the backbone'}"


def _claim(row: Data) -> Entry:
    """A note on a failed control names it by its number."""
    says = words.level(row["says"])
    level = "" if row["level"] is None else words.describe({row["each"]: row["level"]})
    return Entry(says and f"{row['claim']}. {says}", level)


def _verdict(row: Data) -> Entry:
    notes = [claim_credit(row)]
    if not (pd.isna(row["mean"]) or pd.isna(row["against"])):
        notes.append(f"{words.number(row['mean'])} against {words.number(row['against'])}")
    if not pd.isna(row["sd"]):
        notes.append(
            "the effect is a spread between levels, and noise alone spreads it by "
            f"{words.number(row['noise_spread'])}; "
            f"sd {words.estimate(row['sd'], row['sd_low'], row['sd_high'])}"
        )
    notes.append(words.level(row["note"]) if isinstance(row["note"], str) else "")
    is_settled = row["verdict"] in (SUPPORTED, CONTRADICTED)
    return Entry(row["verdict"], "; ".join(filter(None, notes)), is_settled)


def _players(cell: CellScores) -> str:
    detail = f"probes: {', '.join(cell.respondents)}" if cell.respondents else ""
    if cell.is_human:
        detail = words.count(cell.participants, "participant")
    told = f"told {cell.told.what}" if cell.told and cell.told.is_answer else ""
    return "; ".join(filter(None, [told, detail]))


def _side(level: object, backbone: str, mark: str) -> Entry:
    return Entry(words.level(level) + mark, "" if level == backbone else words.level(backbone))


def _counts(rows: list[Data]) -> dict[str, list[Entry]]:
    return {name: [Entry(words.whole(row[name])) for row in rows] for name in ("n", "failed")}


def _with_tests(table: Table, values: pd.DataFrame, factors: list[str]) -> Table:
    """The table of one family's effects, with what was held fixed, the seeds and the tests."""
    rows = values.to_dict("records")
    held = [Entry(words.describe({factor: row[factor] for factor in factors})) for row in rows]
    tests = {
        "p": [Entry(words.p_value(row["p"])) for row in rows],
        "p (Holm)": [
            Entry(words.p_value(p), "" if is_enough else "out of reach", p <= ALPHA)
            for p, is_enough in zip(values.p_holm, values.enough_seeds, strict=True)
        ],
    }
    notes = [
        f"The correction is over this measure's {words.count(rows[0]['family_size'], 'test')}.",
        f"The family: {rows[0]['family']}. Bold is significant at {ALPHA}.",
    ]
    if not values.enough_seeds.all():
        notes.append(
            f"Out of reach: on these seeds, this test cannot give a corrected p of {ALPHA}, "
            "whatever the scores. A factor as a whole needs fewer seeds than each of its pairs."
        )
    return table._replace(
        labels=table.labels | ({"held fixed": held} if any(e.text for e in held) else {}),
        numbers=_counts(rows) | table.numbers | tests,
        notes=[*table.notes, *notes],
        values=values,
        meanings=_MEANINGS,
    )
