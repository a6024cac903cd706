"""The figure of a study's claims: each effect, its interval and its verdict."""

from collections.abc import Iterator, Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from normsim.report import words
from normsim.report.analysis.verdicts import UNABLE
from normsim.report.charts import BLUE, GREY, RED, WIDTH, Chart, wrap
from normsim.report.tables.statistics import claim_credit, expectation
from normsim.stats.claims import CONTRADICTED, SUPPORTED

MAX_ROWS = 30
_EXPECTED = "#e4ecdf"
_LOOKS = {SUPPORTED: (BLUE, "o"), CONTRADICTED: (RED, "X")}


def claims_chart(verdicts: pd.DataFrame, periods: Mapping[str, str]) -> Iterator[Chart]:
    """One figure, or none if no claim has an effect."""
    measured = verdicts[verdicts.effect.notna()]
    rows = measured.head(MAX_ROWS).to_dict("records")
    if not rows:
        return
    figure = Figure((WIDTH, 0.56 * len(rows) + 1.1))
    axes = figure.subplots()
    for place, row in enumerate(rows):
        colour, marker = _LOOKS.get(row["verdict"], (GREY, "s"))
        axes.plot([row["low"], row["high"]], [place, place], color=colour)
        axes.plot(row["effect"], place, color=colour, marker=marker, ms=5)
        effect = words.estimate(row["effect"], row["low"], row["high"], "+")
        if not pd.isna(row["noise_spread"]):
            axes.plot(row["noise_spread"], place, color="black", marker="|", ms=9)
            effect += f", noise {words.number(row['noise_spread'])}"
        basis = f"{row['measure']}, {expectation(row)}"
        verdict = row["verdict"].upper()
        if row["verdict"] == UNABLE:
            verdict += ": its control did not pass"
        axes.annotate(
            f"{basis}\n{effect}, n = {row['n']:,}\n{verdict}",
            (1.02, place),
            xycoords=("axes fraction", "data"),
            va="center",
            color=colour,
            size=7,
        )
    axes.set_yticks(range(len(rows)), [_name(row) for row in rows], size=7)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.axvline(0, color="black", lw=0.6)
    _shade_expected(axes, rows)
    key = Patch(color=_EXPECTED, label="where the claim expects the effect to lie")
    axes.legend(handles=[key], loc="lower center", bbox_to_anchor=(0.5, 1), fontsize=7)
    axes.set_xlabel("effect, with its 95% interval")
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    backbones = dict.fromkeys(name for row in rows for name in row["backbone"].split(", "))
    figure.suptitle(wrap(f"Backbone: {words.level(', '.join(backbones))}", 115), fontsize=7)
    caption = "The effect is a difference paired by seed, or the spread across a factor's levels."
    if measured.head(MAX_ROWS).noise_spread.notna().any():
        caption += " An upright bar marks the spread that noise alone would give."
    caption += words.shows(len(rows), len(measured), "tests")
    foot = words.periods((row["measure"] for row in rows), periods)
    yield Chart("claims", "Claims", caption, figure, foot)


def _shade_expected(axes: Axes, rows: list[dict]) -> None:
    """Each side of 0 gets some room, so that a claim's side shows when no effect lies there."""
    left, right = axes.get_xlim()
    room = 0.12 * (right - left)
    margins = [1.2 * row["margin"] for row in rows if row["expect"] == "equal"]
    room = max([room, *margins])
    left, right = min(left, -room), max(right, room)
    for place, row in enumerate(rows):
        start = 0 if pd.isna(row["noise_spread"]) else row["noise_spread"]
        span = [start, left if row["expect"] == "lower" else right]
        if row["expect"] == "equal":
            span = [-row["margin"], row["margin"]]
        axes.fill_between(span, place - 0.4, place + 0.4, color=_EXPECTED, lw=0, zorder=0)
    axes.set_xlim(left, right)


def _name(row: dict) -> str:
    lines = [wrap(words.level(row["says"]), 58)]
    if row["level"] is not None:
        lines.append(f"({words.clip(words.describe({row['each']: row['level']}), 56)})")
    if credit := claim_credit(row):
        lines.append(wrap(f"[{credit}]", 64))
    return "\n".join(lines)
