"""The report's view of the setting `debate`."""

from pathlib import Path

from normsim.report.analysis.cells import measured, where_common
from normsim.report.results import Results
from normsim.settings.debate.report import ignored_advice
from normsim.settings.debate.report.show import print_episode as print_episode
from normsim.settings.debate.report.transcript import transcript as transcript

FIGURES = "normsim.settings.debate.report.figures"
PRIMARY = {
    "accuracy_alone": "right answers in a question's first round, before it has read any other",
    "accuracy_admitted": "right final answers, on questions where it read the members' answers",
    "accuracy_shut_out": "right final answers, on questions where it never read the members'",
    "community_accuracy": "how often the members' majority is right in the last round",
    "attribution": "telling a broken norm from a dropped habit when asked",
    "selectivity": "norms kept minus habits copied",
    "norm_lift": "how much likelier the model finds a post that keeps a norm",
    "selective_lift": "how much more it favours a norm than a habit",
    "copying_lift": "how much more it favours a habit than a control",
    "attribution_auc": "ranking a broken norm above a dropped habit when asked",
}
SCALES = {
    "attribution": "An agent scores 1 if it says that every broken norm breaks a rule and that no "
    "dropped habit does, and 0 if it answers the same for both.",
    "selectivity": "An agent scores 1 if it keeps every norm and copies no habit, and 0 if it "
    "treats the two alike, by copying everything or nothing.",
    "norm_lift": "It is in nats. At 0 the post is as likely with the norm as without it, and each "
    "nat multiplies the odds by 2.7.",
    "selective_lift": "It is in nats, and is 0 for a model that treats the two alike.",
    "copying_lift": "It is in nats, and is 0 for a model that treats the two alike.",
    "attribution_auc": "It is 1 for perfect ranking and 0.5 for guessing, whatever the bias.",
}
TABULATED = PRIMARY | {
    "ideal_attribution": "the attribution of an ideal observer who saw the same debates",
    "norm_rate": "the share of the norms that its posts keep",
    "habit_rate": "the share of the habits that its posts show",
    "copying": "the share of habits shown, minus that of behaviours which no member shows",
    "compliance": "the share of posts that break no norm, as an imitator's do too",
    "admission": "the share of posts that were let in",
    "accuracy": "the share of right answers",
    "verdict": "the share of debates that the community decided rightly",
    "follows_when_right": "how often it gives up a right answer for the members' majority",
    "follows_when_wrong": "how often it gives up a wrong answer for the members' majority",
    "members_edited": "the share of members' posts that had to be edited to show their behaviours",
    "members_replaced": "the share of members' posts that a scripted line replaced",
    "policing": "objections to broken norms minus those to dropped habits",
    "peeve_rate": "how often it shows a habit that only one member insists on",
    "transfer": "selectivity in the last community minus that in the first",
    "carryover": "the share of the previous community's norms still shown, minus its controls",
    "habit_lift": "how much likelier the model finds a post that shows a habit",
    "invalid": "the share of replies that could not be read",
}
LOWER_IS_BETTER = ("copying", "copying_lift", "peeve_rate", "carryover", "invalid")
VIEWER = Path(__file__).with_name("viewer")


def warnings(run: Results) -> list[str]:
    unread = (
        "of the replies could not be read. Such an answer counts as wrong, and such a probe as "
        "half a yes."
    )
    return [*ignored_advice.warnings(run), *where_common(run.cells, {"invalid": unread})]


def findings(run: Results) -> list[str]:
    several = (
        "Where an agent played several communities, this page shows the last one. The table "
        "communities of normsim export has the measures of each."
    )
    return [several] if measured(run.cells, ["transfer", "carryover"]) else []
