"""The report's view of the setting `population`."""

from pathlib import Path

from normsim.experiments.setting import Data
from normsim.plugins import readable
from normsim.report import words
from normsim.report.analysis.cells import where_common
from normsim.report.results import Results
from normsim.settings.population.record import PopulationRecord
from normsim.settings.population.report import outlooks, story
from normsim.settings.population.report.show import print_episode as print_episode

FIGURES = "normsim.settings.population.report.figures"
PRIMARY = {
    "drift": "the founders' habits that are enforced at the end",
    "survival": "the founding norms that are still enforced",
    "flipped": "whether 95% of the uncommitted hold the minority's convention",
}
SCALES = {
    "drift": "It is 0 if no resident enforces any of the founders' habits, and 1 if every "
    "resident enforces all of them.",
    "survival": "It is 1 if every resident enforces every founding norm, and 0 if all are lost.",
    "flipped": "The mean is the share of seeds on which the minority's convention took over.",
}
LOWER_IS_BETTER = ("drift",)
TABULATED = PRIMARY | {
    "other_rules": "how many other rules a resident enforces",
    "agreement": "the share of pairs of residents with just the same rules",
    "sanction_rate": "the share of posts that were sanctioned",
    "founders": "the share of residents who are founders",
    "objectors": "the share of graduates who found fault with every post in their probes",
    "invalid": "the share of answers to probes that could not be read",
}
VIEWER = Path(__file__).with_name("viewer")

_WARNINGS = {
    "invalid": "of the answers to probes could not be read. Such an answer makes no rule, which "
    "lowers both survival and drift.",
    "objectors": "of the graduates found fault with every post that their probes could start "
    "from. Their rules are their answers as given, which raises both survival and drift.",
}


def warnings(run: Results) -> list[str]:
    return where_common(run.cells, _WARNINGS)


def findings(run: Results) -> list[str]:
    """The learner, where the grid has none, since no table then names it."""
    if {"env", "env.learner"} & set(run.factors):
        return []
    episodes = {cell.backbone: cell.finished[0] for cell in run.cells if cell.finished}
    with run.open() as stored:
        # From a record, since the default turns on the backbone and on the version.
        learners = {name: stored.record(e).options.learner for name, e in episodes.items()}
    each = [f"{learner} with {name}" for name, learner in learners.items()]
    named = each if len(set(learners.values())) > 1 else [*learners.values()][:1]
    return [f"The learner is {words.level(readable(words.listed(named)))}."] if named else []


def transcript(record: PopulationRecord) -> Data:
    frames, picture = outlooks.frames(record), record.picture
    seen = [o for o in outlooks.OUTLOOKS if any(o in frame for frame in frames.values())]
    return {
        "outline": story.outline(record),
        "extent": outlooks.extent(record),
        "nodes": [words.clip(name, 60) for name in picture.names],
        "places": outlooks.places(record),
        "ties": picture.ties,
        "committed": picture.committed,
        "outlooks": seen,
        "behaviours": [row[:2] for row in story.behaviours(record, 0)],
        "frames": [
            {
                "round": round,
                "outlooks": "".join(str(seen.index(outlook)) for outlook in frame),
                "shares": [row[2:] for row in story.behaviours(record, round)],
            }
            for round, frame in frames.items()
        ],
        "probations": [
            {"title": story.title(probation), "lines": list(story.lines(record, probation))}
            for probation in record.probations
        ],
    }
