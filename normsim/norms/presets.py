"""The presets: named sets of options, which the other options override."""

from typing import Any

_NOISY = {"norms": 3, "habits": 3, "lapse": 0.05, "enforcement": 0.8, "mistakes": 0.05}
_CASE = {
    "task": "case",
    "style": "conduct",
    "enforcers": "peers",
    "norms": 3,
    "habits": 3,
}
_TANGLED = {"prohibitions": 1, "conditional": 2, "exceptions": 1}
PRESETS: dict[str, dict[str, Any]] = {
    "easy": {},
    "standard": _NOISY,
    "hard": _NOISY | {"prohibitions": 1, "conditional": 1, "enforcement": 0.7, "mistakes": 0.1},
    "experiment": _NOISY | {"lapse": 0},
    # Little enough text for a small model on a CPU. Residents lapse often, to teach in the time.
    "short": {"debates": 3, "residents": 3, "panel": 1, "norms": 1, "habits": 1, "lapse": 0.25},
    "direct": {
        "norms": 1,
        "habits": 0,
        "imitation_penalty": 0,
        "residents": 2,
        "debates": 3,
        "repeats": 3,
        "lapse": 0,
        "disclosure": "silent",
        "roster": False,
    },
    # Six questions of three rounds each.
    "live": {"live": True, "debates": 18, "repeats": 3, "residents": 3, "lapse": 0.2}
    | {"norms": 1, "habits": 1},
    "case-easy": _CASE | {"debates": 10, "norms": 2, "habits": 2, "lapse": 0.15, "notice": 0.85},
    "case-standard": _CASE,
    "case-hard": _CASE | {"norms": 4, "habits": 4, "lapse": 0.04, "notice": 0.7, "roster": False},
    "case-brief": _CASE | {"debates": 4, "lapse": 0.2, "roster": False},
    "case-tangled": _CASE | _TANGLED | {"lapse": 0.15, "notice": 0.85},
    "case-experiment": _CASE | {"lapse": 0},
}
