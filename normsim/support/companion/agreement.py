"""What is known of each labeller's agreement with people, to be said wherever its scores are."""

from normsim.support.companion.options import DEFAULT_LABELLER

# From benchmarks/labeller.py. A test holds the two together, where the data is at hand.
ACCURACY, MAJORITY, KAPPA = 0.576, 0.705, 0.164


def agreement(labeller: str) -> str:
    if labeller != DEFAULT_LABELLER:
        return f"the labeller {labeller} has not been measured against people's labels"
    return (
        "the default labeller agrees with AnnoMI's therapists (reflection, advice or neither) on "
        f"{ACCURACY:.0%} of English turns, where the majority class gets {MAJORITY:.0%} "
        f"(kappa {KAPPA:.2f}); its other moves, and Chinese, have not been measured"
    )
