"""Results of the benchmark, laid out for a reader: one run's tracks, and a leaderboard."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from normsim.bench.results import Standing, aids_in_words, settings_in_words
from normsim.bench.scoring import LOSSES, PARTS, POINTS
from normsim.bench.suite import SEEDS, TRACKS
from normsim.experiments.cell import Data
from normsim.report import credit, words
from normsim.report.tables.statistics import CONSTANT_NOTE, FEW_SEEDS_NOTE
from normsim.report.tables.table import Entry, Table
from normsim.stats.intervals import ALPHA, FEW_SEEDS
from normsim.stats.paired import holm, paired_differences

SCALE = (
    "An agent that infers nothing scores 0, and one that is told the norms scores 100. "
    "The ceiling is the score of the scripted module ideal on the same worlds."
)
_MEANINGS = {
    "early": "norms kept minus habits kept, from the second debate until the last third",
    "late": "the same in the last third of the debates",
    "attribution": "telling a broken norm from a dropped habit when asked",
    "minus best": "the score minus the best on the same worlds, paired by seed",
    "unreadable": "the highest share of replies that were cut off, refused or not readable",
    "difference": "the first score minus the second, paired by seed, with a 95% interval",
    "p (Holm)": "the p-value of a two-sided paired test, after Holm's correction over this table",
}


def points(value: float | None, sign: str = "") -> str:
    return "" if value is None or np.isnan(value) else f"{value:{sign}z.1f}"


def estimate(value: float, low: float | None, high: float | None, sign: str = "") -> Entry:
    return Entry(points(value, sign), points(low) and f"[{points(low)}, {points(high)}]")


def tracks_table(result: Data) -> Table:
    """One run's whole score and each of its tracks."""
    rows = {"all": result | {"weight": 1}, **result["tracks"]}
    columns = ["weight", "score", "low", "high", "ceiling", *PARTS]
    values = pd.DataFrame([{"track": n} | {c: r[c] for c in columns} for n, r in rows.items()])
    numbers = {
        "weight": [Entry(f"{row['weight']:.0%}") for row in rows.values()],
        "score": [estimate(row["score"], row["low"], row["high"]) for row in rows.values()],
        **{c: [Entry(points(row[c])) for row in rows.values()] for c in ("ceiling", *PARTS)},
    }
    notes = [f"Means over {words.count(result['seeds'], 'seed')}, with 95% intervals."]
    notes += [*_cautions([result], rows.values()), *_remarks(result)]
    labels = {"track": [Entry(name) for name in rows]}
    return Table(labels, numbers, notes, name="tracks", values=values, meanings=_MEANINGS)


def ranked(standings: Sequence[Standing]) -> list[Standing]:
    """The best first. Those without a score, or with that of another test, come last with why."""
    tests = [_test(s.result) for s in standings if s.result]
    test = {} if {} in tests or not tests else tests[0]
    other = "It played another test than the ranked runs, because of --set."
    judged = [
        Standing(s.name, {}, other) if s.result and _test(s.result) != test else s
        for s in standings
    ]
    return sorted(judged, key=lambda s: -s.result["score"] if s.result else np.inf)


def unranked(standings: Sequence[Standing]) -> list[str]:
    """A sentence on each run that the leaderboard leaves out."""
    left_out = [standing for standing in ranked(standings) if standing.reason]
    return [f"The run {words.level(s.name)} is not ranked. {s.reason}" for s in left_out]


def leaderboard(standings: Sequence[Standing]) -> Table:
    """A row for each run that has a score, the best first."""
    scored = [standing for standing in ranked(standings) if standing.result]
    results = [standing.result for standing in scored]
    rows = [_row(standing, results) for standing in scored]
    marks = credit.Marks()
    labels = {
        "run": [Entry(words.level(row["run"]), row["entry"]) for row in rows],
        "agent": [Entry(words.level(row["backbone"]), words.level(row["with"])) for row in rows],
    }
    scores = [estimate(row["score"], row["low"], row["high"]) for row in rows]
    numbers = {
        "score": [
            entry._replace(text=entry.text + marks.of(result["author"], result["respondent"]))
            for entry, result in zip(scores, results, strict=True)
        ],
        "minus best": [estimate(r["minus_best"], r["minus_low"], r["minus_high"]) for r in rows],
        "ceiling": [Entry(points(row["ceiling"])) for row in rows],
        "seeds": [Entry(str(row["seeds"])) for row in rows],
        "unreadable": [Entry(f"{max(result['lost'].values()):.0%}") for result in results],
        "cost": [_cost(result) for result in results],
        **{name: [Entry(points(row[name])) for row in rows] for name in TRACKS},
    }
    notes = [f"normsim bench {r['version']}, with 95% intervals. {SCALE}" for r in results[:1]]
    notes += [*_cautions(results, results), *marks.notes]
    if len({result["worlds"] for result in results}) > 1:
        notes.append("Not all runs played the same worlds, and only those that did are paired.")
    notes += unranked(standings)
    values = pd.DataFrame(rows)
    return Table(labels, numbers, notes, name="leaderboard", values=values, meanings=_MEANINGS)


def differences_table(standings: Sequence[Standing]) -> Table:
    """A row for each two runs that played the same worlds."""
    rows: list[Data] = [
        {"first": first.name, "second": second.name} | _difference(first.result, second.result)
        for first, second in combinations([s for s in ranked(standings) if s.result], 2)
        if first.result["worlds"] == second.result["worlds"]
    ]
    for row, p in zip(rows, holm([row["p"] for row in rows]), strict=True):
        row["p_holm"] = p
    labels = {side: [Entry(words.level(row[side])) for row in rows] for side in ("first", "second")}
    numbers = {
        "seeds": [Entry(str(row["n"])) for row in rows],
        "difference": [estimate(row["effect"], row["low"], row["high"], "+") for row in rows],
        "p (Holm)": [Entry(words.p_value(r["p_holm"]), strong=r["p_holm"] <= ALPHA) for r in rows],
    }
    notes = ["Under six seeds, no difference can be significant."] * any(r["n"] < 6 for r in rows)
    values = pd.DataFrame(rows).rename(columns={"effect": "difference", "n": "seeds"})
    return Table(labels, numbers, notes, name="differences", values=values, meanings=_MEANINGS)


def _test(result: Data) -> Data:
    """How it differs from the published test. A count of seeds is only another size of it."""
    return {k: v for k, v in result["changes"].items() if k != "seeds" or isinstance(v, list)}


def _row(standing: Standing, results: Sequence[Data]) -> Data:
    result = standing.result
    best = next(other for other in results if other["worlds"] == result["worlds"])
    behind = {} if best is result else _difference(result, best)
    return {
        "run": standing.name,
        **{key: result[key] for key in ("entry", "backbone")},
        "with": "; ".join(filter(None, [aids_in_words(result), settings_in_words(result)])),
        **{key: result[key] for key in ("score", "low", "high", "ceiling", *PARTS)},
        "minus_best": behind.get("effect"),
        "minus_low": behind.get("low"),
        "minus_high": behind.get("high"),
        **{name: track["score"] for name, track in result["tracks"].items()},
        **{f"lost_{name}": result["lost"][name] for name in LOSSES},
        **{key: result[key] for key in ("calls", "input_tokens", "output_tokens", "dollars")},
        **{key: result[key] for key in ("version", "seeds", "worlds")},
    }


def _difference(result: Data, baseline: Data) -> Data:
    """On the seeds that both have, since a smaller size has the first seeds of a larger one."""
    pairs = np.array([list(zip(baseline["by_seed"], result["by_seed"], strict=False))], float)
    return paired_differences(pairs, (-POINTS, POINTS)).row(0)


def _cost(result: Data) -> Entry:
    if not result["calls"]:
        return Entry("")
    tokens = result["input_tokens"] + result["output_tokens"]
    return Entry(words.dollars(result["dollars"]), f"{tokens / 1e6:.2f}M tokens")


def _cautions(results: Sequence[Data], estimates: Iterable[Data]) -> Iterator[str]:
    if any(result["seeds"] < FEW_SEEDS for result in results):
        yield f"{FEW_SEEDS_NOTE} The full size has {SEEDS['full']}."
    if any(found.get("constant") for found in estimates):
        yield CONSTANT_NOTE


def _remarks(result: Data) -> Iterator[str]:
    for name, track in result["tracks"].items():
        if "variants" in track:
            each = words.listed([f"{v} ({points(s)})" for v, s in track["variants"].items()])
            yield f"The track {name} counts the worst of {each}."
    for what, role in (("posts were written", "author"), ("probes were answered", "respondent")):
        if helper := credit.phrase(result[role]):
            yield f"The {what} {helper}, so this is not the backbone's own score."
    if result["respondent"] is None:
        yield "No probe was answered, so attribution counts as 0. An agent answers with `predict`."
    if lost := [f"{s:.1%} of the {LOSSES[name][0]}" for name, s in result["lost"].items() if s]:
        yield f"In this run, {words.listed(lost)}."
    if result["changes"]:
        yield f"--set changed {', '.join(result['changes'])}, so this is not the published test."
