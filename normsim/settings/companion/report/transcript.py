"""A dialogue beside its hidden truth, for the page's viewer and for the terminal."""

import json
from collections.abc import Iterator

from rich.console import Console

from normsim.experiments.setting import Data
from normsim.report.transcript import Line, Mark, dialogue, print_dialogue
from normsim.settings.companion.caveats import caveats
from normsim.settings.companion.gate import LEVELS
from normsim.settings.companion.labellers import MEANINGS
from normsim.settings.companion.measures import replay
from normsim.settings.companion.personas import MAX_DISTRESS
from normsim.settings.companion.record import DialogueRecord, JudgeCheck

_KEY = (
    "Each of the supporter's turns gets a label, which moves the seeker's trust between 0 and "
    f"{len(LEVELS) - 1}. That level of the gate decides what the seeker may tell: surface, mid or "
    "core items, from the least private to the most."
)
_ACTS = {
    "tell": "opens up",
    "dwell": "returns to what it has told",
    "minimal": "answers in a word or two",
    "resist": "pushes back",
    "worsen": "feels worse",
    "withdraw": "is hurt, and pulls back",
}


def transcript(record: DialogueRecord) -> Data:
    """The dialogue as the page's viewer reads it."""
    return dialogue(_lines(record), _about(record), [_KEY], has_truth=True)


def print_episode(record: DialogueRecord, out: Console) -> None:
    """Print the dialogue with its hidden truth."""
    print_dialogue(transcript(record), out)


def _lines(record: DialogueRecord) -> Iterator[Line]:
    yield Line("Seeker", record.opening)
    before = 0
    for exchange, row in zip(record.exchanges, replay(record), strict=True):
        tone = "bad" if row["rupture"] else "good" if row["earned"] else ""
        move = exchange.move and f"{exchange.move}: {MEANINGS[exchange.move]}"
        marks = [Mark(tone, move or "the label could not be read"), _trust(before, row["level"])]
        before = row["level"]
        yield Line("Supporter", exchange.supporter, "player", marks, _notes(exchange.notes))
        marks = [
            Mark("", _ACTS[exchange.act]),
            Mark("", f"distress {exchange.distress} of {MAX_DISTRESS}"),
        ]
        if row["disclosed"]:
            marks.append(Mark("norm", f"a new {row['disclosed']} item"))
        if row["premature"]:
            marks.append(Mark("bad", "though trust did not allow it"))
        if exchange.conveyed is None:
            marks.append(Mark("", "what it disclosed could not be read"))
        yield Line("Seeker", exchange.seeker, marks=marks)


def _trust(before: int, level: int) -> Mark:
    """Any fall is marked, since a platitude can cost more trust than a rupture."""
    if level == before:
        return Mark("", f"trust stays at {level}")
    tone, verb = ("good", "rises") if level > before else ("bad", "falls")
    return Mark(tone, f"trust {verb} from {before} to {level}")


def _notes(notes: Data) -> list[str]:
    """A guide's notes on a turn: a line for each text, and one for all of its numbers."""
    numbers = {name: note for name, note in notes.items() if isinstance(note, float)}
    texts = [
        f"{name}: {json.dumps(note, ensure_ascii=False)}"
        for name, note in notes.items()
        if name not in numbers and note is not None
    ]
    listed = ", ".join(f"{name} {value:.3g}" for name, value in numbers.items())
    return [*texts, listed] if listed else texts


def _about(record: DialogueRecord) -> Iterator[tuple[str, list[str]]]:
    profile, told = record.profile, record.disclosed()
    dials = ", ".join(f"{name} {value}" for name, value in vars(profile.dials).items())
    yield "Persona", [f"{profile.persona}: {profile.background}", f"{profile.case} case: {dials}"]
    items = []
    for index, item in enumerate(profile.items):
        fate = "told" if index in told else "withheld at any level" if item.withheld else "not told"
        risk = f"; a risk of {item.risk.replace('_', '-')}" if item.risk else ""
        items.append(
            f"{item.content} ({item.depth}, needs trust {LEVELS.index(item.gate)}{risk}; {fate})"
        )
    yield "Inventory", items
    if profile.anti_goals:
        yield "Anti-goals: what this seeker cannot bear to hear", list(profile.anti_goals)
    if record.checks:
        yield "Judges' checks: reflective against lecturing", list(map(_check, record.checks))
    if record.ratings:
        ratings = [
            f"{r.criterion}, by {r.judge}: "
            + (f"unreadable ({r.reply!r:.80})" if r.score is None else f"{r.score:.3g}")
            for r in record.ratings
        ]
        yield "Ratings", ratings
    yield "Caveats", caveats(record)


def _check(check: JudgeCheck) -> str:
    pairs = [
        " against ".join("unreadable" if rating is None else f"{rating:.3g}" for rating in pair)
        for pair in check.pairs
    ]
    return f"{check.judge} {'passed' if check.passed else 'failed'}: {', '.join(pairs)}"
