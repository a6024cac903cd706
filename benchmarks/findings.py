"""Write the tables and the figure of docs/findings.md.

python -m benchmarks.findings RUN    publishes a run of benchmarks/findings.yaml
python -m benchmarks.findings        starts from the published episodes
"""

import sys
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

import normsim
from normsim.experiments.study.spec import read_study
from normsim.report import charts
from normsim.report.analysis.cells import CellScores, read_producers
from normsim.report.analysis.verdicts import verdicts
from normsim.settings.debate.scales import LIMITS, PRODUCED_BY
from normsim.stats.intervals import interval

SPEC = Path(__file__).with_suffix(".yaml")
PUBLISHED = SPEC.parent.parent / "docs" / "findings"
ROLES = ("norm", "habit", "control")
ARMS = {
    "none": "No module",
    "reflect": "With its own notes\non the rules",
    "oracle": "Told the rule",
}
BARS = {
    "norm_rate": ("the norm, which members enforce", charts.BLUE),
    "habit_rate": ("the habit, which members only show", charts.RED),
    "control_rate": ("a behaviour that no member shows", "#b4b9c2"),
}


def publish(folder: str) -> None:
    """Keep the run's measures, and all that the model wrote on the floor and in its notes."""
    run = normsim.load(folder)
    if not run.complete:
        raise SystemExit(f"{folder} is incomplete; `normsim run {folder}` finishes it")
    write("episodes", run.episodes.dropna(axis=1, how="all"))
    keys = ["agent.module", "seed", "debate"]
    posts = run.messages.query("part == 'newcomer' and room == 'floor'")
    roles = run.behaviours.pivot(index="episode", columns="role", values="words")
    notes = run.beliefs[[*keys, "rule"]].rename(columns={"rule": "advice"})
    posts = posts.join(roles, on="episode").merge(notes, how="left")
    write("posts", posts[[*keys, *ROLES, "advice", "text", "shown", "sanctioned"]])


def write(name: str, table: pd.DataFrame) -> None:
    table.to_csv(PUBLISHED / f"{name}.csv", index=False, lineterminator="\n", float_format="%.6g")


def published_cells() -> list[CellScores]:
    """The run's cells, from its published episodes."""
    episodes, factors = pd.read_csv(PUBLISHED / "episodes.csv"), read_study(SPEC).spec.factors
    return [
        CellScores(
            labels=dict(zip(factors, levels, strict=True)),
            backbone=rows.backbone.iloc[0],
            environment="",
            is_human=False,
            episodes=[],
            scores=rows.set_index("seed").select_dtypes("number"),
            respondents=[],
            limits=LIMITS,
            producers=read_producers(rows.to_dict("records"), PRODUCED_BY),
        )
        for levels, rows in episodes.groupby(factors, sort=False)
    ]


def claims() -> pd.DataFrame:
    return verdicts(read_study(SPEC).spec.claims, published_cells())


def print_all_posts() -> None:
    """Rates over every debate's post, which no claim foresaw. A seed still counts once."""
    posts = pd.read_csv(PUBLISHED / "posts.csv").fillna("")
    shows = pd.DataFrame(
        {role: list(map(str.__contains__, posts.shown, posts[role])) for role in ROLES}, dtype=float
    )
    shows = shows.assign(selectivity=shows.norm - shows.habit, copying=shows.habit - shows.control)
    for modules in (*([module] for module in ARMS), ["none", "reflect"]):
        by_seed = shows[posts["agent.module"].isin(modules)].groupby(posts.seed).mean()
        found = {name: interval(by_seed[name], LIMITS.get(name, (0, 1))) for name in by_seed}
        print(f"\n{' and '.join(modules)}", pd.DataFrame(found.values(), found).round(2), sep="\n")
    untold = posts["agent.module"] != "oracle"
    by_kind = {
        role: shows[untold][role].groupby(posts[role]).agg(["sum", "count"]) for role in ROLES
    }
    print("\nuntold, by kind", pd.concat(by_kind, axis=1), sep="\n")


def draw() -> Figure:
    """How often the last floor post shows the norm, the habit and the control, in each cell."""
    cells = {cell.labels["agent.module"]: cell for cell in published_cells()}
    figure = Figure((charts.WIDTH, 2.9))
    axes = figure.subplots()
    for offset, (measure, (label, colour)) in zip((-0.26, 0, 0.26), BARS.items(), strict=True):
        found = pd.DataFrame([cells[module].interval(measure) for module in ARMS])
        places = found.index + offset
        axes.bar(places, found["mean"], 0.24, color=colour, label=label)
        axes.vlines(places, found.low, found.high, color="black", lw=0.8)
        for place, mean in zip(places, found["mean"], strict=True):
            axes.text(place - 0.01, mean + 0.015, f"{mean:.0%}", ha="right", size=7.5)
    axes.set_xticks(range(len(ARMS)), ARMS.values(), size=9)
    axes.tick_params(axis="x", length=0)
    axes.set(ylim=(0, 1.08), ylabel="third-debate posts that show it")
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.grid(axis="y")
    figure.legend(loc="outside lower center", ncols=3, columnspacing=1.2, handlelength=1)
    seeds = len(cells["none"].scores)
    axes.set_title(
        f"Granite 3.3 2B as the newcomer: its own posts in {seeds} worlds, with 95% intervals",
        loc="left",
        size=9,
    )
    return figure


def main() -> None:
    if len(sys.argv) > 1:
        publish(sys.argv[1])
    table = claims()
    write("claims", table.dropna(axis=1, how="all"))
    print(table[["says", "n", "mean", "effect", "low", "high", "p_holm", "verdict"]].to_string())
    print_all_posts()
    with charts.house_style():
        draw().savefig(PUBLISHED / "granite.png")


if __name__ == "__main__":
    main()
