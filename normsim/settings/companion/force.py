"""Protocol Leverage Force: how far guidance moves a reply, against how far a prompt's wording does.

For a turn, F = m (d(g, u) - d(b, u))^2 / (d(g, c) + p). docs/support/cbt.md explains the symbols.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from pydantic import field_validator

from normsim.errors import InputError
from normsim.files.json_lines import Entry, Name, Text, parse_entry, read_objects
from normsim.files.rows import column_key
from normsim.settings.companion import embeddings

ENCODER = "sentence-transformers/all-mpnet-base-v2"
# The authors' masses: the mean distance from each protocol's purpose to the other two's.
MASSES = {
    "validate_and_reflect": 0.35512,
    "socratic_questioning": 0.32384,
    "alternative_perspective": 0.29306,
}
UNKNOWN = "unknown"
_UNKNOWN_MASS = 1.0
_SCALE = 100
# Below this, a distance is the rounding of float32 embeddings, and dividing by it gives noise.
_NO_DISTANCE = 1e-6

Embed = Callable[[list[str]], np.ndarray]


class GuidedTurn(NamedTuple):
    """A user's turn, the guided reply to it, and the replies without guidance."""

    dialogue: str | int
    user: str
    guided: str
    baselines: Sequence[str]  # unguided replies to the same turn; the first is the reference
    protocol: str | None = None


def force(turns: Iterable[GuidedTurn], embed: Embed | None = None) -> dict[str, Any]:
    """The force times 100, also by dialogue and by protocol; None where no turn has one.

    `embed` gives a row for each text, and is the paper's encoder unless given.
    """
    turns = list(turns)
    by_dialogue, by_protocol, unknown = defaultdict(list), defaultdict(list), Counter[str]()
    for turn, per_mass in zip(turns, forces_per_mass(turns, embed), strict=True):
        if per_mass is None:
            continue
        protocol = _known_protocol(turn.protocol)
        by_dialogue[str(turn.dialogue)].append(mass(protocol) * per_mass)
        by_protocol[protocol].append(mass(protocol) * per_mass)
        if protocol == UNKNOWN:
            unknown[turn.protocol or ""] += 1
    means = {name: fmean(values) for name, values in by_dialogue.items()}
    protocols = [name for name in (*MASSES, UNKNOWN) if name in by_protocol]
    scored, whole = sum(map(len, by_dialogue.values())), sum(all(_texts(t)) for t in turns)
    return {
        "force": fmean(means.values()) if means else None,
        "dialogues": len(means),
        "turns": scored,
        "skipped": {"empty_text": len(turns) - whole, "no_distance": whole - scored},
        "by_dialogue": means,
        "by_protocol": {name: fmean(by_protocol[name]) for name in protocols},
        "turns_by_protocol": {name: len(by_protocol[name]) for name in protocols},
        "unknown_protocols": dict(unknown),
    }


def forces_per_mass(turns: Sequence[GuidedTurn], embed: Embed | None = None) -> list[float | None]:
    """100 F / m for each turn. One with an empty text has none, and moves no dialogue's centre."""
    if len(sizes := {len(turn.baselines) for turn in turns}) > 1 or min(sizes, default=2) < 2:
        raise InputError("every turn needs the same number of baselines, and at least 2")
    dialogues = defaultdict(list)
    for place, turn in enumerate(turns):
        if all(_texts(turn)):
            dialogues[str(turn.dialogue)].append(place)
    # All at once and sorted, so that the order of the turns changes no batch, and no rounding.
    texts = sorted({text for own in dialogues.values() for n in own for text in _texts(turns[n])})
    embed = embed or partial(embeddings.embed, ENCODER)
    vectors = dict(zip(texts, embed(texts) if texts else [], strict=True))
    found: dict[int, float | None] = {}
    for places in dialogues.values():
        table = np.array([[vectors[text] for text in _texts(turns[n])] for n in places], float)
        found.update(zip(places, _of_dialogue(_normalised(table)), strict=True))
    return [found.get(place) for place in range(len(turns))]


def mass(protocol: str | None) -> float:
    """The authors' weight of a protocol, which is 1 for an unknown one."""
    return MASSES.get(protocol or UNKNOWN, _UNKNOWN_MASS)


class _Line(Entry):
    dialogue: Name
    turn: Name | None = None
    user: Text
    guided: Text
    protocol: Text = ""
    baselines: dict[str, str]  # by name, or by position if the file has a list

    @field_validator("baselines", mode="plain")
    @classmethod
    def _read_replies(cls, value: Any) -> dict[str, str]:
        if not isinstance(value, list | dict) or len(value) < 2:
            raise InputError(f"expected a list of 2 replies or more, got {value!r:.80}")
        replies = dict(enumerate(value)) if isinstance(value, list) else value
        for name, reply in replies.items():
            if not isinstance(reply, str | None):
                raise InputError(f"reply {name!r} is not text: {reply!r:.80}")
        return {str(name): reply or "" for name, reply in replies.items()}


def force_of_file(path: Path, embed: Embed | None = None) -> dict[str, Any]:
    """What `normsim support force` prints for a JSON Lines file of turns."""
    turns: list[GuidedTurn] = []
    places: dict[tuple[str, str], str] = {}
    names: list[str] = []
    for place, item in read_objects(path, "the file of turns"):
        line = parse_entry(_Line, place, item)
        alike = [key for key in item if "protocol" in column_key(key)]
        if alike and "protocol" not in map(column_key, alike):  # as unknown, its mass would triple
            raise InputError(f"{place}: {alike[0]!r:.40}: name this field protocol")
        if line.turn and (first := places.setdefault((line.dialogue, line.turn), place)) != place:
            raise InputError(
                f"{place}: turn: dialogue {line.dialogue} has a turn {line.turn} already, "
                f"in {first.rpartition(', ')[2]}"
            )
        names = names or list(line.baselines)
        if set(line.baselines) != set(names):
            others = " others" if len(line.baselines) == len(names) else ""
            raise InputError(
                f"{place}: baselines: expected the same {len(names)} as in the first line, "
                f"got {len(line.baselines)}{others}"
            )
        replies = [line.baselines[name] for name in names]
        turns.append(GuidedTurn(line.dialogue, line.user, line.guided, replies, line.protocol))
    result = force(turns, embed)
    if result["force"] is None:
        raise InputError(
            f"{path} has no turn with a force: {result['skipped']['empty_text']} have an empty "
            f"text, and in {result['skipped']['no_distance']} all the replies are the same"
        )
    return result


def _texts(turn: GuidedTurn) -> list[str]:
    return [text.strip() for text in (turn.user, turn.guided, *turn.baselines)]


def _known_protocol(written: str | None) -> str:
    name = re.sub(r"[\s_-]+", "_", (written or "").strip().lower())
    return name if name in MASSES else UNKNOWN


def _of_dialogue(vectors: np.ndarray) -> list[float | None]:
    """From a table of turns by (user, guided, each baseline)."""
    user, guided, reference = vectors[:, 0], vectors[:, 1], vectors[:, 2]
    centres = _normalised(vectors[:, 2:].mean(axis=0))
    perturbation = fmean(_distance(*pair) for pair in combinations(centres, 2))
    moved = _SCALE * (_distance(guided, user) - _distance(reference, user)) ** 2
    radii = _distance(guided, centres[0]) + perturbation
    return [float(m / r) if r > _NO_DISTANCE else None for m, r in zip(moved, radii, strict=True)]


def _distance(one: np.ndarray, other: np.ndarray) -> Any:
    return 1 - (one * other).sum(axis=-1)


def _normalised(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
