"""A guided dialogue's measures, from the notes of its turns and each one's `reply`."""

from collections.abc import Iterable, Mapping
from typing import Any

from normsim.measures.rates import mean
from normsim.settings.companion.cbt.breakdown import PARTS
from normsim.settings.companion.cbt.inference import VERDICTS
from normsim.settings.companion.cbt.prompts import quotes_notes
from normsim.settings.companion.force import MASSES

MARK = "cbt"  # the note that tells this guide's turns from those of a user's own
_MEANS = ("force", "force_per_mass", "entrainment", "nclid", "echoed")
MEASURES = (
    *(*_MEANS, "valence", "arousal", *MASSES, "first_listed", "leaked"),
    *(f"concepts_{verdict}" for verdict in VERDICTS),
    *("unread_breakdowns", "unread_protocols"),
)


def measure(notes: Iterable[Mapping[str, Any]]) -> dict[str, float | None]:
    """All are empty for a supporter of another kind."""
    turns = [turn for turn in notes if MARK in turn]
    guided = [turn for turn in turns if "chosen" in turn]
    chosen = [turn for turn in guided if turn["chosen"]]
    verdicts = [verdict for turn in guided for verdict in VERDICTS for _ in turn.get(verdict, ())]
    last = turns[-1] if turns else {}
    return {
        **{name: mean([turn.get(name) for turn in turns]) for name in _MEANS},
        **{name: last.get(f"running_{name}") for name in ("valence", "arousal")},
        **{name: mean([turn["protocol"] == name for turn in chosen]) for name in MASSES},
        "first_listed": mean([turn["chosen"] == "A" for turn in chosen]),
        **{f"concepts_{name}": mean([own == name for own in verdicts]) for name in VERDICTS},
        "leaked": mean([quotes_notes(turn.get("reply", "")) for turn in guided]),
        "unread_breakdowns": mean([any(turn[p] is None for p in PARTS) for turn in guided]),
        "unread_protocols": mean([not turn["chosen"] for turn in guided]),
    }
