"""Write the tables and the figure of the study `drift` for docs/population.md.

normsim run drift && python -m benchmarks.drift runs/drift
"""

import sys
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

import normsim
from normsim.report.charts import GREY, WIDTH, house_style
from normsim.report.export import export
from normsim.report.run import Run
from normsim.settings.population.report.figures import read_curves

PUBLISHED = Path("docs/population")
PANELS = {"survival": "founding norms still enforced", "drift": "habits now enforced"}
FACTORS = ("env.learner", "env.enforcement", "env.rounds")
# The label, colour and dashes of each cell that is drawn, by its levels of FACTORS.
LINES = {
    ("ideal", 0.8, 60): ("ideal observer, noisy sanctions", "#0072B2", "-"),
    ("ideal", 1, 60): ("ideal observer, exact sanctions", "#0072B2", "--"),
    ("evidence", 0.8, 30): ("module evidence, noisy sanctions (10 members)", "#009E73", "-."),
    ("imitator", 0.8, 60): ("imitator (by construction)", GREY, ":"),
}


def draw(run: Run) -> Figure:
    """The learners on the complete graph, round by round."""
    figure = Figure((WIDTH, 3))
    panels = dict(zip(PANELS, figure.subplots(1, 2, sharey=True), strict=True))
    for cell in run.cells:
        levels = tuple(cell.labels[factor] for factor in FACTORS)
        is_told_the_number = cell.labels["env.norms"] == 3
        if is_told_the_number or cell.labels["env.graph"] != "complete" or levels not in LINES:
            continue
        curves = read_curves(run, cell)
        _, colour, dashes = LINES[levels]
        for measure, axes in panels.items():
            points = curves[measure]
            axes.plot(points["mean"], color=colour, ls=dashes)
            if cell.labels["env.learner"] != "imitator":
                band = (points.index, points.low, points.high)
                axes.fill_between(*band, color=colour, alpha=0.12, lw=0)
    for measure, axes in panels.items():
        axes.set(title=f"{PANELS[measure]} ({measure})", xlabel="round", ylim=(-0.04, 1.04))
        axes.grid(axis="y")
    keys = [Line2D([], [], label=name, color=colour, ls=ls) for name, colour, ls in LINES.values()]
    figure.legend(handles=keys, loc="outside upper center", ncols=2)
    figure.supxlabel("Programs, not language models. Means over 20 seeds, 95% intervals.", size=7)
    return figure


if __name__ == "__main__":
    run = normsim.load(sys.argv[1])
    for table in ("episodes", "claims"):
        (PUBLISHED / f"drift-{table}.csv").write_bytes(export(run, table, "csv"))
    ideal = run.episodes.query("`env.learner` == 'ideal'")
    for cell, rows in ideal.groupby(run.factors):
        print(cell, f"survival and drift correlate at {rows.survival.corr(rows.drift):+.2f}")
    with house_style():
        draw(run).savefig(PUBLISHED / "drift.png")
