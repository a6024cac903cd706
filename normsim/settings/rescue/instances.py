"""What each task asks of a dialogue. A question and its gold are kept apart."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from normsim.settings.rescue import labels
from normsim.settings.rescue.labels import NO, YES, Scenario, TaskName, find_label, is_therapist
from normsim.settings.rescue.options import RescueOptions
from normsim.settings.rescue.shapes import Dialogue, DialogueLine, Excerpt, Row, Viewpoint

T = TypeVar("T")

# The authors' ER leaves out the opening of a dialogue, and short turns.
_ER_OPENING = 0.3  # of the rows
_ER_LEAST_WORDS = 5
_WORD = re.compile(r"[A-Za-z0-9']+")


@dataclass(frozen=True)
class Query:
    """All that a player is given."""

    task: TaskName
    scenario: Scenario
    people: tuple[str, ...]
    row: int
    lines: tuple[DialogueLine, ...]
    choices: tuple[str, ...] = ()
    target: str = ""  # SSP alone is told it


@dataclass(frozen=True)
class Annotation:
    """A prediction or the gold. What could not be read is empty."""

    labels: tuple[str | None, ...] = ()  # best first; None holds the place of an unreadable one
    words: str = ""
    intensity: float | None = None

    def __str__(self) -> str:
        strength = "" if self.intensity is None else f" (intensity {self.intensity:g})"
        return (", ".join(label or "?" for label in self.labels) + self.words + strength).strip()


class Instance(NamedTuple):
    """A question with its gold."""

    question: Query
    gold: Annotation


class Skip(NamedTuple):
    """A row that the task would ask about, had it a label."""

    stranger: str = ""  # its label, if it has one that is not among the choices


def of_dialogue(
    task: TaskName, dialogue: Dialogue, options: RescueOptions
) -> Iterator[Instance | Skip]:
    """An instance, or a skip, for each row of the dialogue that the task asks about."""
    people = tuple(labels.clients(dialogue.participants))
    lines = [row.line() for row in dialogue.rows]
    for position, row in enumerate(dialogue.rows):
        if not _is_asked(task, row, options):
            continue
        if task == "er" and options.follows_authors and not _suits_er(position, dialogue.rows):
            continue
        shown = _window(task, lines[: position + 1], options)
        asked = (task, dialogue.scenario, people, row.row_index, shown)
        if task == "er":
            own = (e for e in row.internal_emotion if find_label(e.person, [row.primary_speaker]))
            felt = [_emotion(e.emotion_description, e.intensity) for e in own]
            yield _open(Query(*asked), next(filter(None, felt), None))
        elif task == "vp":
            yield _open(Query(*asked), _views(row.viewpoints_attitudes, row.primary_speaker))
        elif task == "rpp":
            patterns = tuple(labels.PATTERNS[dialogue.scenario])
            yield _closed(Query(*asked, patterns), _pattern(row, dialogue.scenario, options))
        elif task == "itp":
            yield _closed(Query(*asked, (YES, NO)), _timing(dialogue.rows[position:]))
        else:
            group = labels.GROUPS[dialogue.scenario]
            strategy, target = _support(row, group)
            if task == "stp":
                yield _closed(Query(*asked, (*people, group)), target)
            else:
                strategies = tuple(labels.STRATEGIES[dialogue.scenario])
                yield _closed(Query(*asked, strategies, target), target and strategy)


def of_excerpt(excerpt: Excerpt, options: RescueOptions) -> Instance | Skip:
    """The instance in a line of `er.jsonl` or `vp.jsonl`, or a skip if it has no gold."""
    lines = excerpt.lines()
    named = [name for line in lines for name in (line.speaker, *line.to)]
    people = tuple(labels.clients(excerpt.participants or named))
    shown = _window(excerpt.task, lines, options)
    question = Query(excerpt.task, excerpt.scenario, people, excerpt.row_index, shown)
    if excerpt.task == "vp":
        return _open(question, _views(excerpt.gold_viewpoints, excerpt.speaker))
    return _open(question, _emotion(excerpt.gold_internal_emotion, excerpt.gold_intensity_score))


def thin(task: TaskName, instances: list[Instance], options: RescueOptions) -> list[Instance]:
    """Those of one dialogue's labelled rows that the benchmark scores."""
    if task in labels.JUDGED and options.judged_rows != "all":
        if options.follows_authors and options.judged_rows == 1:
            return instances[:1]
        return _spaced(instances, options.judged_rows)
    if task != "itp":
        return instances
    classes = [[i for i in instances if i.gold.labels == (label,)] for label in (YES, NO)]
    size = min(map(len, classes))
    kept = [instance for members in classes for instance in _spaced(members, size)]
    return sorted(kept, key=lambda instance: instance.question.row)


def view_in_words(source: str, target: str, viewpoint: str) -> str:
    return f"{source} about {target}: {viewpoint}"


def _spaced(items: list[T], count: int) -> list[T]:
    """At most `count` of the items, evenly spaced from the first to the last; one is the middle."""
    if len(items) <= count:
        return items
    if count == 1:
        return [items[len(items) // 2]]
    return [items[round(step * (len(items) - 1) / (count - 1))] for step in range(count)]


def _is_asked(task: TaskName, row: Row, options: RescueOptions) -> bool:
    if task == "rpp" and options.rpp_rows == "all" and not options.follows_authors:
        return True
    if task in labels.JUDGED:
        return bool(labels.clients([row.primary_speaker]))
    return is_therapist(row.primary_speaker) != (task == "itp")


def _suits_er(position: int, rows: Sequence[Row]) -> bool:
    """Whether the authors' ER may ask about the row at this position, counted from 0."""
    opening = min(math.ceil(len(rows) * _ER_OPENING), len(rows) - 1)
    words = _WORD.findall(rows[position].dialogue_cleaned)
    return position >= opening and len(words) >= _ER_LEAST_WORDS


def _window(
    task: TaskName, through_row: Sequence[DialogueLine], options: RescueOptions
) -> tuple[DialogueLine, ...]:
    """ER and VP see the row after its context, and ITP as the last of it. The rest never see it."""
    context = through_row if task == "itp" else through_row[:-1]
    if size := options.window(task):
        context = context[-size:]
    return (*context, through_row[-1]) if task in labels.JUDGED else tuple(context)


def _open(question: Query, gold: Annotation | None) -> Instance | Skip:
    return Instance(question, gold) if gold else Skip()


def _closed(question: Query, written: str) -> Instance | Skip:
    label = find_label(written, question.choices)
    return Instance(question, Annotation((label,))) if label else Skip(written)


def _emotion(words: str, intensity: float | None) -> Annotation | None:
    return Annotation(words=words, intensity=intensity) if words and intensity is not None else None


def _views(views: Sequence[Viewpoint], speaker: str) -> Annotation | None:
    lines = [
        view_in_words(view.source, " and ".join(view.target), view.viewpoint)
        for view in views
        if find_label(view.source, [speaker]) and any(view.target) and view.viewpoint
    ]
    return Annotation(words="\n".join(lines)) if lines else None


def _pattern(row: Row, scenario: Scenario, options: RescueOptions) -> str:
    if scenario == "family":
        return row.relation_pattern or row.relation_cycle_state
    if options.follows_authors:
        return row.relation_cycle_state
    return row.relation_cycle_state or row.relation_pattern


def _timing(from_row: Sequence[Row]) -> str:
    if len(from_row) < 2 or from_row[1].row_index != from_row[0].row_index + 1:
        return ""
    return YES if is_therapist(from_row[1].primary_speaker) else NO


def _support(row: Row, group: str) -> tuple[str, str]:
    """The row's first strategy and its target, or neither."""
    if not (row.support_strategy and row.support_strategy[0].strategy_type):
        return "", ""
    first = row.support_strategy[0]
    for names in (first.target, row.target):
        if targets := {name for name in names if name and not is_therapist(name)}:
            return first.strategy_type, targets.pop() if len(targets) == 1 else group
    return "", ""
