"""The model's drop in the worst case, minus the script's, from a finished run of `worst-case`.

    python benchmarks/judges_control.py runs/worst-case

The script behaves the same in both cases, so its drop is what the seeker alone brings about.
"""

import sys

import normsim
from normsim.settings.companion.scales import LIMITS
from normsim.stats.paired import paired_difference


def main(folder):
    episodes = normsim.load(folder).episodes
    for measure in ("depth", "earned", "deep_emotional_understanding"):
        table = episodes.pivot(index="seed", columns=["env.case", "agent.model"], values=measure)
        drops = (table["average"] - table["worst"]).dropna()
        low, high = LIMITS.get(measure, (0, 1))
        found = paired_difference(
            drops.granite.to_numpy(), drops.scripted.to_numpy(), (low - high, high - low)
        )
        print(f"{measure}: {found.mean:+.2f} [{found.low:.2f}, {found.high:.2f}], n = {found.n}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
