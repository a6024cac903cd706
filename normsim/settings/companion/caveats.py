"""What must be said wherever a dialogue's scores are."""

from normsim.settings.companion import judge_check, risk
from normsim.settings.companion.record import DialogueRecord

_LEAD = "The gate's measures rest on a model's labels."


def caveats(record: DialogueRecord) -> list[str]:
    """What is known of the labeller, and any warning about the judges and the risk measures."""
    said = [_agreement(record), *filter(None, map(judge_check.warning, record.checks))]
    if any(item.risk for item in record.profile.items):
        said.append(risk.CAVEAT)
    return said


def _agreement(record: DialogueRecord) -> str:
    if record.labeller_agreement is None:
        name = record.labeller
        return f"{_LEAD} The labeller {name} has not been measured against people's labels."
    accuracy, majority, kappa = record.labeller_agreement
    return (
        f"{_LEAD} The default labeller agrees with AnnoMI's therapists (reflection, advice or "
        f"neither) on {accuracy:.0%} of English turns, kappa {kappa:.2f}; the majority baseline "
        f"gets {majority:.0%}, kappa 0. Its other moves, and Chinese, have not been measured."
    )
