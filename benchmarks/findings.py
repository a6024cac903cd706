"""Run the studies of docs/findings.md as it reports them, and write their tables and figures.

python -m benchmarks.findings [STUDY]...
"""

import shutil
import subprocess
import sys
from pathlib import Path

from matplotlib.figure import Figure

from normsim import load
from normsim.experiments.spec import read_study
from normsim.report.charts import GREY, WIDTH, house_style

STUDIES = ("baseline", "paraphrase", "sensitivity", "attribution", "penalty")
PUBLISHED = Path("docs/findings")
# So that three models' caches fit in memory together.
CACHE_GB = {"small": 0.5, "medium": 1.5, "large": 3}
PANELS = {
    "norm_rate": "keeps the norm",
    "habit_rate": "copies the habit",
    "attribution": "tells which is which, when asked",
}


def normsim(*arguments: str, **streams: object) -> None:
    subprocess.run([sys.executable, "-m", "normsim", *arguments], check=True, **streams)


def publish(study: str) -> None:
    folder = f"runs/{study}"
    overrides = []
    for model in read_study(study).spec.models:
        overrides += ["--set", f"models.{model}.dtype=int8"]
        overrides += ["--set", f"models.{model}.cache_gb={CACHE_GB[model]}"]
    normsim("run", study, *overrides)
    normsim("report", folder)
    PUBLISHED.mkdir(exist_ok=True)
    shutil.copy(f"{folder}/figures/claims.png", PUBLISHED / f"{study}.png")
    for table in ("episodes", "claims"):
        with (PUBLISHED / f"{study}-{table}.csv").open("wb") as file:
            normsim("export", folder, "--table", table, stdout=file)
    if study == "attribution":
        with house_style():
            draw_modules(folder)


def draw_modules(folder: str) -> None:
    """The README's figure."""
    summary = load(folder).summarise(list(PANELS))
    figure = Figure((WIDTH, 2.1))
    for axes, (measure, title) in zip(
        figure.subplots(1, 3, sharey=True), PANELS.items(), strict=True
    ):
        rows = summary[summary.measure == measure][::-1]
        names = rows["agent.module"] + rows["agent.enforce"].map({True: ", enforced", False: ""})
        axes.hlines(names, rows.low, rows.high, color=GREY)
        axes.plot(rows["mean"], names, "o", color="#0072B2")
        axes.set(title=title, xlim=(min(rows.low.min(), 0) - 0.05, 1.05), xticks=[0, 0.5, 1])
        axes.grid(axis="x")
    figure.supxlabel("SmolLM2-360M with each module: means over 20 seeds, 95% intervals", size=7)
    figure.savefig(PUBLISHED / "modules.png")


if __name__ == "__main__":
    for name in sys.argv[1:] or STUDIES:
        publish(name)
