"""Which columns hold a question's text, options and answer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from string import ascii_lowercase

from normsim.envs.tasks.options import list_separator
from normsim.errors import InputError, unknown
from normsim.files.columns import Columns
from normsim.files.rows import Row, column_key

# Usual names, in tiers: a later tier counts only when the file has none from an earlier one.
_USUAL = {
    "question": (
        ("question.stem",),
        ("question", "questiontext", "questionstem", "stem"),
        ("prompt", "problem"),
        ("input",),
        ("query",),
        ("instruction",),
    ),
    "options": (("options", "choices", "question.choices"),),
    "answer": (
        ("answer", "answerkey", "correct", "correctanswer", "correctoption"),
        ("label", "target"),
        ("bestanswer", "rightanswer", "finaldecision", "mc1targets", "targetscores"),
        ("output",),
    ),
}
_WRONG_ANSWER = re.compile(
    r"(?:(?:incorrect|wrong|false)(?:answer|option|choice)?|distract[oe]r)(?:s|\d{0,2}|[a-z])"
)
_OPTION_PREFIXES = ("", "option", "choice", "answer")
_NUMBERINGS: tuple[Sequence[str], ...] = (
    ascii_lowercase,
    [str(n) for n in range(100)],
    [str(n) for n in range(1, 100)],
)


@dataclass(frozen=True, slots=True)
class Layout:
    question: str
    options: str | tuple[str, ...] | None
    wrong_answers: dict[str, str | None]  # each column, and what separates a cell's answers
    answer: str
    unused: tuple[str, ...]  # all other columns


def is_header(cells: Sequence[str], columns: Columns) -> bool:
    """Whether the row names both a question column and an answer column."""
    keys = set(map(column_key, cells))
    return all(
        column_key(chosen) in keys if chosen else any(keys & set(tier) for tier in _USUAL[part])
        for part, chosen in (("question", columns.question), ("answer", columns.answer))
    )


def find_layout(rows: Sequence[Row], columns: Columns) -> Layout:
    names = {key: name for row in rows for key, name in row.names.items()}
    if columns.options and columns.wrong_answers:
        raise InputError("question_columns takes options or wrong_answers, not both")
    lists = (columns.options, columns.wrong_answers, columns.context)
    for chosen in (columns.question, columns.answer, *chain(*map(listed, lists))):
        if chosen and column_key(chosen) not in names:
            raise InputError(f"question_columns: {unknown('column', chosen, names.values())}")
    question = columns.question or _required("question", names)
    answer = columns.answer or _required("answer", names)
    used = {column_key(question), column_key(answer)}
    rest = {key: name for key, name in names.items() if key not in used}
    options, wrong = columns.options, listed(columns.wrong_answers)
    if not (options or wrong):
        options = _usual("options", rest) or _option_columns(rest)
    if not (options or wrong) and columns.answer_format in (None, "text"):
        wrong = _wrong_answer_columns(rest)
    used |= set(map(column_key, (*listed(options), *wrong)))
    unused = (name for key, name in rest.items() if not any(_overlap(key, u) for u in used))
    separators = {column: list_separator(rows, column) for column in wrong}
    return Layout(question, options, separators, answer, tuple(unused))


def _overlap(one: str, other: str) -> bool:
    """Whether two columns are the same, or one is nested in the other."""
    return f"{one}.".startswith(f"{other}.") or other.startswith(f"{one}.")


def listed(names: str | tuple[str, ...] | None) -> tuple[str, ...]:
    """The names in an option that takes one or several."""
    return (names,) if isinstance(names, str) else names or ()


def _wrong_answer_columns(names: Mapping[str, str]) -> tuple[str, ...]:
    """Columns such as GPQA's "Incorrect Answer 1" or SciQ's "distractor1", in order of name."""
    if "bestincorrectanswer" in names:  # TruthfulQA's pair for its "Best Answer"
        return (names["bestincorrectanswer"],)
    return tuple(names[key] for key in sorted(names) if _WRONG_ANSWER.fullmatch(key))


def _usual(part: str, names: Mapping[str, str]) -> str | None:
    for tier in _USUAL[part]:
        found = [names[key] for key in tier if key in names]
        if len(found) > 1:
            raise InputError(
                f"the {part} could be in {' or '.join(map(repr, found))}; "
                f"choose with question_columns: {{{part}: NAME}}"
            )
        if found:
            return found[0]
    return None


def _required(part: str, names: Mapping[str, str]) -> str:
    if name := _usual(part, names):
        return name
    shown = ", ".join(repr(name[:40]) for name in list(names.values())[:20])
    raise InputError(
        f"no {part} column among {shown}; name it with question_columns: {{{part}: NAME}} "
        "(without a header, each row must be a question, its options and the answer's letter)"
    )


def _option_columns(names: Mapping[str, str]) -> tuple[str, ...] | None:
    """Columns such as A, B, C or option_1, option_2, in the order of their names."""
    series = [found for prefix in _OPTION_PREFIXES for found in _series(prefix, names)]
    if len(series) > 1:
        raise InputError(
            f"the options could be in {' or '.join(str(list(s)) for s in series)}; "
            "choose with question_columns: {options: [NAME, ...]}"
        )
    return series[0] if series else None


def _series(prefix: str, names: Mapping[str, str]) -> list[tuple[str, ...]]:
    series = []
    for numbering in _NUMBERINGS:
        keys = [prefix + mark for mark in numbering]
        count = next((i for i, key in enumerate(keys) if key not in names), len(keys))
        if count == 0 or (keys[0] == f"{prefix}1" and f"{prefix}0" in names):
            continue
        if _goes_on(prefix, numbering[count : count + 3], names):
            raise InputError(
                f"the option columns break off after {names[keys[count - 1]]!r}; "
                "list them with question_columns: {options: [NAME, ...]}"
            )
        if count > 1:
            series.append(tuple(names[key] for key in keys[:count]))
    return series


def _goes_on(prefix: str, next_marks: Sequence[str], names: Mapping[str, str]) -> bool:
    """Whether an option would be lost: D after A and B, or "Option E (if any)" after D."""
    return any(
        key == prefix + mark or re.match(rf"{prefix}[ _]?{mark} ?\(", name, re.I)
        for mark in next_marks
        for key, name in names.items()
    )
