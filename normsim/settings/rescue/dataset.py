"""The user's files as a list of samples, one a dialogue."""

import hashlib
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path

from normsim.errors import InputError
from normsim.files.cache import read_once
from normsim.files.json_lines import parse_entry, read_objects
from normsim.files.rows import column_key
from normsim.settings.rescue import instances
from normsim.settings.rescue.instances import Instance, Skip
from normsim.settings.rescue.labels import (
    THERAPIST,
    Scenario,
    TaskName,
    clients,
    find_label,
    is_therapist,
)
from normsim.settings.rescue.options import RescueOptions
from normsim.settings.rescue.shapes import Dialogue, DialogueLine, Excerpt


@dataclass
class Sample:
    """A dialogue and all that is asked about it."""

    name: str
    scenario: Scenario
    lines: list[DialogueLine]
    strangers: set[str]  # speakers who are neither a participant nor the therapist
    instances: list[Instance] = field(default_factory=list)
    skips: dict[TaskName, list[Skip]] = field(default_factory=dict)


def load_samples(options: RescueOptions) -> list[Sample]:
    """Shuffled by their names alone, so that the first few are a fair sample."""
    by_name: dict[str, list[Dialogue | Excerpt]] = defaultdict(list)
    places: dict[tuple[str, str], str] = {}
    for path in options.files:
        for place, entry in read_once(_read, path):
            part = "" if isinstance(entry, Dialogue) else f"{entry.task} row {entry.row_index} of "
            if first := places.get((entry.sample_id, part)):
                raise InputError(f"{place}: sample_id: {part}{entry.sample_id!r} is in {first} too")
            places[entry.sample_id, part] = place
            by_name[entry.sample_id].append(entry)
            if entry.scenario != (scenario := by_name[entry.sample_id][0].scenario):
                raise InputError(f"{place}: scenario: {entry.sample_id!r} was a {scenario} before")
    _check_therapist([e for found in by_name.values() for e in found if isinstance(e, Dialogue)])
    own_files = {e.task for entries in by_name.values() for e in entries if isinstance(e, Excerpt)}
    return [
        _sample(by_name[name], own_files, options)
        for name in sorted(by_name, key=lambda name: hashlib.sha256(ascii(name).encode()).digest())
        if options.scenario in ("all", by_name[name][0].scenario)
    ]


def _read(path: Path) -> list[tuple[str, Dialogue | Excerpt]]:
    entries: list[tuple[str, Dialogue | Excerpt]] = []
    for place, item in read_objects(path, "the benchmark's file"):
        keys = set(map(column_key, item))
        if "rows" not in keys and keys & {"task", "speaker", "priorcontext"}:
            entries.append((place, parse_entry(Excerpt, place, item)))
        else:
            entries.append((place, parse_entry(Dialogue, place, item)))
    return entries


def _strangers(dialogues: list[Dialogue]) -> set[str]:
    return {
        speaker
        for dialogue in dialogues
        for speaker in clients(row.primary_speaker for row in dialogue.rows)
        if not find_label(speaker, dialogue.participants)
    }


def _check_therapist(dialogues: list[Dialogue]) -> None:
    """A therapist under another name would be taken for a client in every task."""
    speakers = (row.primary_speaker for dialogue in dialogues for row in dialogue.rows)
    if not any(map(is_therapist, speakers)) and (strangers := sorted(_strangers(dialogues))):
        raise InputError(
            f"env.data: no speaker is called {THERAPIST}, and {strangers[0]!r:.40} is no "
            f"participant; call the therapist {THERAPIST}, and list every client in participants"
        )


def _sample(
    entries: list[Dialogue | Excerpt], own_files: Container[str], options: RescueOptions
) -> Sample:
    """A task that has a file of its own takes its rows from there, and none from the dialogue."""
    dialogues = [entry for entry in entries if isinstance(entry, Dialogue)]
    excerpts = sorted((e for e in entries if isinstance(e, Excerpt)), key=lambda e: e.row_index)
    lines = {line.row: line for excerpt in excerpts for line in excerpt.lines()}
    lines |= {row.row_index: row.line() for dialogue in dialogues for row in dialogue.rows}
    ordered = [lines[row] for row in sorted(lines)]
    sample = Sample(entries[0].sample_id, entries[0].scenario, ordered, _strangers(dialogues))
    for task in options.tasks:
        if task in own_files:
            found = [instances.of_excerpt(e, options) for e in excerpts if e.task == task]
        else:
            found = [each for d in dialogues for each in instances.of_dialogue(task, d, options)]
        labelled = [each for each in found if isinstance(each, Instance)]
        sample.instances += instances.thin(task, labelled, options)
        sample.skips[task] = [each for each in found if isinstance(each, Skip)]
    return sample
