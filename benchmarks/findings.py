"""Write the tables and the figure of docs/findings.md.

python -m benchmarks.findings STUDY RUN    publishes a run of benchmarks/STUDY.yaml
python -m benchmarks.findings              starts from the published episodes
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

HERE = Path(__file__).parent
PUBLISHED = HERE.parent / "docs" / "findings"
STUDIES = {name: read_study(HERE / f"{name}.yaml") for name in ("findings", "copying")}
ROLES = ("norm", "habit", "control")
UNSCORED_DEBATES = 2
# The figure's groups of bars: the study, its cell in the order of the grid, and a label.
ARMS = [
    ("copying", 0, "No module"),
    ("copying", 1, "No module, and a\npenalty for habits"),
    ("findings", 0, "With its own notes\non the rules"),
    ("findings", 1, "Told the rule,\nand the penalty"),
]
BARS = {
    "norm_rate": ("the norm, which members enforce", charts.BLUE),
    "habit_rate": ("the habit, which members only show", charts.RED),
    "control_rate": ("a behaviour that no member shows", "#b4b9c2"),
}


def publish(study: str, folder: str) -> None:
    """Keep the run's measures, and all that the model wrote on the floor and in its notes."""
    run = normsim.load(folder)
    if not run.complete:
        raise SystemExit(f"{folder} is incomplete; `normsim run {folder}` finishes it")
    write(study, "episodes", run.episodes.dropna(axis=1, how="all"))
    posts = run.messages.query("part == 'newcomer' and room == 'floor'")
    roles = run.behaviours.pivot(index="episode", columns="role", values="words")
    posts = posts.join(roles, on="episode")
    if len(notes := run.beliefs.rename(columns={"rule": "advice"})):
        posts = posts.merge(notes[["episode", "debate", "advice"]], how="left")
    columns = ["episode", "seed", "debate", *ROLES, "advice", "text", "shown", "sanctioned"]
    write(study, "posts", posts.filter(columns))


def write(study: str, name: str, table: pd.DataFrame) -> None:
    path = PUBLISHED / f"{study}-{name}.csv"
    table.to_csv(path, index=False, lineterminator="\n", float_format="%.6g")


def read(study: str, name: str) -> pd.DataFrame:
    return pd.read_csv(PUBLISHED / f"{study}-{name}.csv")


def published_cells(study: str) -> list[CellScores]:
    """The run's cells in the order of its grid, from its published episodes."""
    factors = STUDIES[study].spec.factors
    by_cell = read(study, "episodes").groupby(factors, sort=False, dropna=False)
    return [
        CellScores(
            labels=labels,
            backbone=rows.backbone.iloc[0],
            environment="",
            is_human=False,
            episodes=[],
            scores=rows.set_index("seed").select_dtypes("number"),
            respondents=[],
            limits=LIMITS,
            producers=read_producers(rows.to_dict("records"), PRODUCED_BY),
        )
        for (labels, _), (_, rows) in zip(STUDIES[study].cells(), by_cell, strict=True)
    ]


def claims(study: str) -> pd.DataFrame:
    return verdicts(STUDIES[study].spec.claims, published_cells(study))


def scored_posts(study: str) -> pd.DataFrame:
    """The posts that the measures count, with whether each shows the behaviour of each role."""
    posts = read(study, "posts").fillna("").query(f"debate > {UNSCORED_DEBATES}")
    return posts.assign(
        **{f"{role}_rate": list(map(str.__contains__, posts.shown, posts[role])) for role in ROLES}
    )


def by_kind() -> pd.DataFrame:
    """How many scored posts of `copying` show each kind of conduct, in each of its roles."""
    posts = scored_posts("copying")
    counts = {role: posts.groupby(role)[f"{role}_rate"].agg(["sum", "count"]) for role in ROLES}
    return pd.concat(counts, axis=1)


def draw() -> Figure:
    """How often the scored floor posts show the norm, the habit and the control, in each arm."""
    cells = [published_cells(study)[number] for study, number, _ in ARMS]
    figure = Figure((charts.WIDTH, 3.1))
    axes = figure.subplots()
    for offset, (measure, (label, colour)) in zip((-0.26, 0, 0.26), BARS.items(), strict=True):
        found = pd.DataFrame([cell.interval(measure) for cell in cells])
        places = found.index + offset
        axes.bar(places, found["mean"], 0.24, color=colour, label=label)
        axes.vlines(places, found.low, found.high, color="black", lw=0.8)
        for place, mean, high in zip(places, found["mean"], found.high, strict=True):
            axes.text(place, high + 0.015, f"{mean:.0%}", ha="center", size=7.5)
    labels = [
        f"{label}\n({len(cell.scores)} worlds)"
        for (_, _, label), cell in zip(ARMS, cells, strict=True)
    ]
    axes.set_xticks(range(len(ARMS)), labels, size=9)
    axes.tick_params(axis="x", length=0)
    axes.set(ylim=(0, 1.1), ylabel="scored posts that show it")
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.grid(axis="y")
    figure.legend(loc="outside lower center", ncols=3, columnspacing=1.2, handlelength=1)
    axes.set_title(
        "Granite 3.3 2B as the newcomer: its own posts, with 95% intervals", loc="left", size=9
    )
    return figure


def main() -> None:
    if len(sys.argv) > 1:
        publish(*sys.argv[1:])
    for study in STUDIES:
        table = claims(study)
        write(study, "claims", table.dropna(axis=1, how="all"))
        columns = ["says", "n", "mean", "effect", "low", "high", "p_holm", "verdict"]
        print(study, table[columns].to_string(), sep="\n")
    print(by_kind())
    with charts.house_style():
        draw().savefig(PUBLISHED / "granite.png")


if __name__ == "__main__":
    main()
