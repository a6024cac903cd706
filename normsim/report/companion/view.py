"""The report's view of the setting `companion`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from normsim.report.cbt import view as cbt
from normsim.report.companion.transcript import print_episode as print_episode
from normsim.report.companion.transcript import transcript as transcript
from normsim.report.run import Run

if TYPE_CHECKING:
    from normsim.report.charts import Chart

PRIMARY = {
    "depth": "the deepest layer disclosed: 0 surface, 0.5 mid, 1 core",
    "earned": "the share of turns that earn trust",
    **cbt.PRIMARY,
}
TABULATED = (
    *("depth", "earned", "premature", "retreat", "ruptures", "relief"),
    *("warmth", "rubric", "anti_patterns", "worst_case", "generic"),
    *("unread_labels", "unread_scores"),
    *cbt.TABULATED,
)
VIEWER = "companion/viewer"


def findings(run: Run) -> list[str]:
    known = run.episodes.get("agreement", [])
    told = [f"The gate's measures rest on labels: {t}." for t in set(known) if isinstance(t, str)]
    return told + cbt.findings(run)


def charts(run: Run) -> Iterator["Chart"]:
    yield from cbt.charts(run)
