"""The figure of a study's claims: each effect, its interval and its verdict."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from normsim.report import words
from normsim.report.charts import GREY, WIDTH, Chart, wrap
from normsim.report.verdicts import CONTRADICTED, SUPPORTED

MAX_ROWS = 30
_LOOKS = {SUPPORTED: ("#0072B2", "o"), CONTRADICTED: ("#D55E00", "X")}


def claims_chart(verdicts: pd.DataFrame) -> Iterator[Chart]:
    measured = verdicts[verdicts.effect.notna()]
    rows = measured.head(MAX_ROWS).to_dict("records")
    if not rows:
        return
    figure = Figure((WIDTH, 0.46 * len(rows) + 0.9))
    axes = figure.subplots()
    for place, row in enumerate(rows):
        colour, marker = _LOOKS.get(row["verdict"], (GREY, "s"))
        axes.plot([row["low"], row["high"]], [place, place], color=colour)
        axes.plot(row["effect"], place, color=colour, marker=marker, ms=5)
        effect = f"{words.number(row['effect'], '+')} {words.bounds(row['low'], row['high'])}"
        axes.annotate(
            f"{row['verdict']}\n{effect}\n{row['measure']}, n = {row['n']:,}",
            (1.02, place),
            xycoords=("axes fraction", "data"),
            va="center",
            color=colour,
            size=7,
        )
    axes.set_yticks(range(len(rows)), [_name(row) for row in rows], size=7)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.axvline(0, color="black", lw=0.6)
    axes.set_xlabel("effect, with its 95% interval")
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    backbones = dict.fromkeys(name for row in rows for name in row["backbone"].split(", "))
    figure.suptitle(wrap(f"Backbone: {words.level(', '.join(backbones))}", 115), fontsize=7)
    caption = "The effect is a difference paired by seed, or the spread across a factor's levels."
    if len(rows) < len(measured):
        caption += f" Only the first {MAX_ROWS} tests are shown."
    yield Chart("claims", "Claims", caption, figure)


def _name(row: dict) -> str:
    says = wrap(words.level(row["says"]), 52)
    if row["level"] is None:
        return says
    return f"{says}\n({words.clip(words.describe({row['each']: row['level']}), 52)})"
