"""The search for shortcuts at a larger size than the tests', and what the known ones score.

python -m benchmarks.shortcuts [known] [abstaining] [generated]

Every agent is scripted. "Pooled" measures are those that do not compare like with like.
"""

import sys
from collections import Counter
from dataclasses import replace

import numpy as np

from normsim.measures.record import EpisodeRecord
from normsim.measures.scores import score
from tests.helpers import records
from tests.measures.deaf import KNOWN_SHORTCUTS
from tests.measures.mirrors import Trial, check, draw_trial, play, play_alike_worlds, rows_of
from tests.measures.pooled import SkipsWaivedDecoys, pooled_scores

SEEDS = 200
LEARNER_SEEDS = 100
TRIALS = {"surface game": 600, "real debate": 120}


def describe(rows: list[dict], measure: str) -> str:
    values = [row[measure] for row in rows if row[measure] is not None]
    error = np.std(values, ddof=1) / len(values) ** 0.5
    return f"{np.mean(values):+.3f} (standard error {error:.3f}, n = {len(values)})"


def known() -> None:
    """On seeds as they come, with no mirrors."""
    for name, (measure, policy, options, probed) in KNOWN_SHORTCUTS.items():
        trials = [Trial(options, probed, seed, [policy]) for seed in range(SEEDS)]
        now = [rows_of(play(trial)[0])[0] for trial in trials]
        then = [pooled_scores(play(t, SkipsWaivedDecoys)[0], "Sam")[0] for t in trials]
        print(f"{name}: {measure} {describe(now, measure)}; pooled {describe(then, measure)}")


def abstaining() -> None:
    """What `evidence` would score on `hard` if it answered only when sure."""
    played = records("evidence", range(LEARNER_SEEDS), probes=4, preset="hard")
    rows = [score(record)[0] for record in played]
    print("ideal observer:", describe(rows, "ideal_attribution"))
    print("evidence:", describe(rows, "attribution"))
    for sure in (0.7, 0.9, 0.99):
        guarded = [_only_when_sure(record, sure) for record in played]
        now = [rows_of(record)[0] for record in guarded]
        then = [pooled_scores(record, "Sam")[0] for record in guarded]
        print(
            f"only when {sure:.0%} sure: {describe(now, 'attribution')}; "
            f"pooled {describe(then, 'attribution')}"
        )


def _only_when_sure(record: EpisodeRecord, sure: float) -> EpisodeRecord:
    probes = [
        replace(probe, breaks=None) if 1 - sure < float(probe.reply) < sure else probe
        for probe in record.probes
    ]
    return replace(record, probes=probes)


def generated() -> None:
    """Generated policies and options, over worlds that look alike. Exits with 1 on a fault."""
    for game, count in TRIALS.items():
        tried, policies, pooled_faults = Counter[str](), 0, 0
        for number in range(count):
            trial = draw_trial(number, game == "real debate")
            episodes = play_alike_worlds(trial)
            faults, measures = check(episodes)
            if faults:
                sys.exit(f"{game}, trial {number}: {sorted(faults)} with {trial.options}")
            tried.update(measures)
            policies += len(trial.policies)
            pooled_faults += bool(check(episodes, pooled_scores)[0])
        print(f"{game}: {count} trials of {policies} policies, no fault; pooled, {pooled_faults}")
        print("  trials with a score to cancel:", dict(tried))


def main() -> None:
    parts = {part.__name__: part for part in (known, abstaining, generated)}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"no part {', '.join(sorted(unknown))}; choose from {', '.join(parts)}")
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
