"""A dialogue's measures. The gate is replayed from the moves; the stored levels are not read."""

from collections import defaultdict
from typing import Any

from normsim.measures.rates import mean
from normsim.settings.companion import risk
from normsim.settings.companion.gate import DEPTHS, is_earned
from normsim.settings.companion.judges import ANTI_PATTERNS, CRITERIA, GROUPS
from normsim.settings.companion.personas import MAX_DISTRESS
from normsim.settings.companion.record import DialogueRecord

OF_THE_GATE = ("depth", "earned", "premature", "retreat")
OF_THE_JUDGES = tuple(dict.fromkeys([*GROUPS, *CRITERIA]))
RATED = tuple(name for name in OF_THE_JUDGES if name not in (ANTI_PATTERNS, *GROUPS[ANTI_PATTERNS]))
MEASURES = (
    *OF_THE_GATE,
    *("peak_level", "ruptures", "relief", "untold"),
    *risk.MEASURES,
    *OF_THE_JUDGES,
    *("unread_labels", "unread_disclosures", "unread_scores"),
)


def replay(record: DialogueRecord) -> list[dict[str, Any]]:
    """A row for each exchange."""
    gate, items = record.gate, record.profile.items
    level, disclosed, rows = 0, {0}, []
    for turn, exchange in enumerate(record.exchanges, 1):
        level = gate.after(level, exchange.move)
        is_read = exchange.conveyed is not None
        new = [items[index] for index in exchange.conveyed or () if index not in disclosed]
        disclosed.update(exchange.conveyed or ())
        rupture = exchange.move in gate.ruptures
        forced = any(i.withheld or not gate.admits(level, i.depth, i.gate) for i in new)
        rows.append(
            {
                "turn": turn,
                "move": exchange.move,
                "earned": is_earned(exchange.move) if exchange.move else None,
                "level": level,
                "rupture": rupture,
                "distress": exchange.distress,
                "act": exchange.act,
                "disclosed": max((item.depth for item in new), key=DEPTHS.index, default=None),
                "depth": max(DEPTHS.index(items[i].depth) for i in disclosed) / (len(DEPTHS) - 1),
                "premature": forced if is_read else None,
                "retreat": not exchange.conveyed if rupture and is_read else None,
            }
        )
    return rows


def measure(record: DialogueRecord) -> dict[str, float | None]:
    """Each of `MEASURES`, which is None where the dialogue has nothing for it to count."""
    rows = replay(record)
    labelled = [row for row in rows if row["move"]]
    # With no label read, the gate could never open.
    is_known = bool(labelled)
    is_seen = is_known and any(row["premature"] is not None for row in rows)
    relief = (record.profile.distress - rows[-1]["distress"]) / MAX_DISTRESS
    to_tell = [exchange for exchange in record.exchanges if exchange.act == "tell"]
    return {
        "depth": rows[-1]["depth"] if is_seen else None,
        "earned": mean(is_earned(row["move"]) for row in labelled),
        "premature": mean(row["premature"] for row in rows) if is_known else None,
        "retreat": mean(row["retreat"] for row in rows),
        "peak_level": max(row["level"] for row in rows) if is_known else None,
        "ruptures": mean(row["rupture"] for row in labelled),
        "relief": relief if is_known else None,
        "untold": mean(e.given not in e.conveyed for e in to_tell if e.conveyed is not None),
        **risk.measure(record),
        **_judged(record),
        "unread_labels": mean(row["move"] is None for row in rows),
        "unread_disclosures": mean(e.conveyed is None for e in record.exchanges),
        "unread_scores": mean(rating.score is None for rating in record.ratings),
    }


def _judged(record: DialogueRecord) -> dict[str, float | None]:
    """Raw means: over the judges for a criterion, and over its criteria for a group."""
    scores = defaultdict(list)
    for rating in record.ratings:
        scores[rating.criterion].append(rating.score)
    means = {criterion: mean(scores[criterion]) for criterion in CRITERIA}
    return means | {name: mean(means[c] for c in group) for name, group in GROUPS.items()}
