"""The benchmark's tasks and labels. The glosses are normsim's own, and model-written."""

import re
from collections.abc import Iterable
from typing import Literal, get_args
from unicodedata import normalize

TaskName = Literal["er", "vp", "rpp", "itp", "stp", "ssp"]
Scenario = Literal["couple", "family"]

TASKS: tuple[TaskName, ...] = get_args(TaskName)
JUDGED: tuple[TaskName, ...] = ("er", "vp")
RANKED: tuple[TaskName, ...] = ("stp", "ssp")
TOP = 3
MAX_INTENSITY = 10
WORST, BEST = 1, 5  # a judge's scale
THERAPIST = "Therapist"
YES, NO = "yes", "no"
GROUPS = {"couple": "Couple", "family": "Family"}

PATTERNS = {
    "couple": {
        "pursue_withdraw": "one presses, the other pulls away",
        "attack_attack": "both blame",
        "withdraw_withdraw": "both pull away",
        "repair_softening": "the conflict eases through openness or apology",
        "constructive_alignment": "they work together steadily",
        "mixed_transition": "several patterns, or a change between two",
    },
    "family": {
        "escalation_conflict": "a quarrel grows",
        "pursue_withdraw": "one presses, another pulls away",
        "mutual_disengagement": "all pull away",
        "cross_generational_coalition": "an adult and a child side against another",
        "boundary_hierarchy_strain": "roles or authority are confused",
        "repair_softening": "the conflict eases through openness or apology",
        "cooperative_family_alliance": "they work together steadily",
        "mixed_transition": "several patterns, or a change between two",
    },
}
_SHARED = {
    "counterbalance": "bring in the one who is heard less",
    "safeguard": "protect someone who is exposed",
    "track": "follow the pattern as it happens",
    "reframe": "recast blame as a shared problem",
    "enact": "have them speak to each other",
    "repair": "mend a hurt",
}
STRATEGIES = {
    "couple": _SHARED
    | {
        "goal_align": "return to a shared aim",
        "evoke": "draw out a deeper feeling",
        "join": "invite softer contact",
        "detach": "look at the problem together from outside",
    },
    "family": _SHARED | {"join": "build trust", "boundary": "make roles and limits clear"},
}


def spelling(name: str) -> str:
    """One key for "Pursue-Withdraw", "pursue withdraw" and "pursue_withdraw"."""
    return re.sub(r"[\s_/-]+", "_", normalize("NFKC", name).casefold().strip().rstrip("."))


def find_label(written: str, labels: Iterable[str]) -> str | None:
    """The label that `written` spells, whatever its letter case and separators."""
    return next((label for label in labels if spelling(label) == spelling(written)), None)


def is_therapist(name: str) -> bool:
    return spelling(name) == spelling(THERAPIST)


def clients(names: Iterable[str]) -> list[str]:
    """The people among the names, each once: not the therapist, and not the group."""
    people: dict[str, str] = {}
    for name in names:
        if name and not find_label(name, [THERAPIST, *GROUPS.values()]):
            people.setdefault(spelling(name), name)
    return list(people.values())
