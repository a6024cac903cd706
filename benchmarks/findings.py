"""Run the studies of docs/findings.md as it reports them, and write their tables and figures.

python -m benchmarks.findings [STUDY]...
"""

import shutil
import subprocess
import sys
from pathlib import Path

from normsim.experiments.spec import read_study

STUDIES = ("baseline", "paraphrase", "sensitivity", "attribution", "penalty")
PUBLISHED = Path("docs/findings")
# So that three models' caches fit in memory together.
CACHE_GB = {"small": 0.5, "medium": 1.5, "large": 3}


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


if __name__ == "__main__":
    for name in sys.argv[1:] or STUDIES:
        publish(name)
