"""A run's dialogues as chat-format fine-tuning data."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from normsim.errors import InputError, unknown
from normsim.experiments.setting import Data
from normsim.report import words
from normsim.report.analysis.cells import CellScores, distinct_episodes
from normsim.report.results import Results
from normsim.settings.companion.measures import measure
from normsim.settings.companion.record import DialogueRecord
from normsim.settings.companion.supporters import instructions

MIXES = {"average": ("average",), "worst": ("worst",), "mixed": ("average", "worst")}


class TuningData(NamedTuple):
    lines: str  # JSON Lines
    account: str  # what went in, and what was left out


def tuning_data(
    run: Results, case: str, where: Sequence[str] = (), min_depth: float = 0
) -> TuningData:
    """Seed by seed, so that any first part of a mixed file is mixed too."""
    if run.setting_name != "companion":
        raise InputError(f"{run.folder} is a run of the setting {run.setting_name}, not companion")
    if case not in MIXES:
        raise unknown("case", case, MIXES)
    if not 0 <= min_depth <= 1:
        raise InputError(f"--min-depth is from 0 to 1, not {min_depth}")
    episodes = [e for e in distinct_episodes(_select(run, where)) if e.status == "ok"]
    lines, backbones = [], set()
    kept: Counter[str] = Counter()
    left_out: Counter[str] = Counter()
    with run.open() as stored:
        for episode in sorted(episodes, key=lambda episode: episode.seed):
            record: DialogueRecord = stored.record(episode)
            if record.profile.case not in MIXES[case]:
                continue
            if not all(text for _, text in record.lines()[:-1]):
                left_out["with an empty turn"] += 1
            elif (measure(record)["depth"] or 0) < min_depth:
                left_out["short of --min-depth"] += 1
            else:
                kept[record.profile.case] += 1
                backbones.add(words.level(episode.backbone))
                lines.append(json.dumps({"messages": _messages(record)}) + "\n")
    omitted = "".join(f"; left out {count:,} {why}" for why, count in left_out.items())
    for wanted in MIXES[case]:
        if not kept[wanted]:
            raise InputError(f"{run.folder} has no dialogue of the {wanted} case to give{omitted}")
    counts = " and ".join(f"{kept[wanted]:,} {wanted}-case" for wanted in MIXES[case])
    account = f"{counts} dialogues, played by {', '.join(sorted(backbones))}{omitted}."
    return TuningData("".join(lines), account)


def _select(run: Results, where: Sequence[str]) -> list[CellScores]:
    cells = run.cells
    for condition in where:
        factor, equals, level = condition.partition("=")
        if not equals or factor not in run.factors:
            factors = ", ".join(run.factors) or "this run has none"
            raise InputError(
                f"--where takes KEY=VALUE with a key of the grid ({factors}), not {condition!r}"
            )
        levels = [words.level(cell.labels[factor]) for cell in run.cells]
        if level not in levels:
            raise unknown(f"level of {factor}", level, levels)
        cells = [cell for cell in cells if words.level(cell.labels[factor]) == level]
    return cells


def _messages(record: DialogueRecord) -> list[Data]:
    """Under the plain instructions, and without the seeker's last words, which nobody answered."""
    roles = {"Seeker": "user", "Supporter": "assistant"}
    turns = [(roles[speaker], text) for speaker, text in record.lines()[:-1]]
    system = ("system", instructions(record.profile.language))
    return [{"role": role, "content": text} for role, text in (system, *turns)]
