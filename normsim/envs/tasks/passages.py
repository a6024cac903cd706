"""The passage or instruction that a question needs. It is shown, or the file is refused."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from normsim.envs.tasks.layout import Layout
from normsim.errors import InputError
from normsim.files.rows import Row, as_text, column_key
from normsim.questions import Question

_PASSAGE = (
    "instruction|direction|passage|context|article|paragraph|(?<!hi)story|premise|scenario"
    "|background|excerpt|dialog(?:ue)?|stimulus|vignette|abstract|transcript|narrative"
)
_IS_PASSAGE = re.compile(
    rf"(?:reading|task)?(?:{_PASSAGE})s?(?:text|\d+)?|para|ctx|body|taskprefix"
)
# These may as well hold a label, a copy of the question, or what gives the answer away.
_MAY_BE_PASSAGE = re.compile(
    rf"(?:.*(?:{_PASSAGE}|document|image|snippet)s?"
    r"|source(?=text)|reference(?=text)|original(?=text)|text|input|prompt"
    r"|reading|situation|evidence|facts|table|code)(?:text|\d+)?"
)
# Prose that is about a question, and no part of it. SciQ's `support` explains the answer.
_COMMENTARY = re.compile(
    "answer|option|choice|distract|targets|expla|exp$|rational|reason|solution|justif|^cot|cot$"
    "|^support$|formula|equation|feedback|comment|note|difficult|canary|licen[cs]e|citation"
    r"|reference|revis|formatted|original|concat|validat|ev\d$"
)


def is_passage(column: str) -> bool:
    """Whether the name surely stands for text that a question cannot do without."""
    return bool(_IS_PASSAGE.fullmatch(_own_name(column))) and not _in_commentary(column)


def passage_columns(layout: Layout) -> tuple[str, ...]:
    """The columns to show. "context" gives way to "context.contexts", which holds its text."""
    named = list(filter(is_passage, layout.unused))
    return tuple(a for a in named if not any(b.startswith(f"{a}.") for b in named))


def with_context(row: Row, columns: Sequence[str], question: str) -> str:
    """The question after the text of the given columns, each text once."""
    passages = dict.fromkeys(" ".join(_texts(row.get(column))) for column in columns)
    return "\n\n".join([*(text for text in passages if text not in question), question]).strip()


def check_all_shown(rows: Sequence[Row], layout: Layout, questions: Sequence[Question]) -> None:
    """Refuse a file with a column that the questions may need, and that they do not show."""
    shown = ["\n".join([question.text, *question.options]) for question in questions]
    doubtful = []
    for column in layout.unused:
        if _in_commentary(column) or any(other.startswith(f"{column}.") for other in layout.unused):
            continue
        cells = [[] if row.repeats(column) else list(_texts(row.get(column))) for row in rows]
        is_dropped = any(t not in text for c, text in zip(cells, shown, strict=True) for t in c)
        if is_dropped and _may_be_needed(column, list(filter(None, cells))):
            doubtful.append(column)
    if doubtful:
        context = [*passage_columns(layout), *doubtful]
        raise InputError(
            f"the questions may need what is in {' and '.join(map(repr, doubtful))}; show it with "
            f"question_columns: {{context: {context}}}, or leave it out with "
            f"{{context: {context[: -len(doubtful)]}}}"
        )


def _may_be_needed(column: str, cells: list[list[str]]) -> bool:
    """By its name or, under any other name, because it mostly holds sentences."""
    if _MAY_BE_PASSAGE.fullmatch(_own_name(column)) or "image" in column_key(column).split("."):
        return True
    sentences = sum(any(map(_is_sentence, cell)) for cell in cells)
    return 2 * sentences > len(cells) and not _COMMENTARY.search(_own_name(column))


def _is_sentence(text: str) -> bool:
    words = len(text.split())
    return words >= 8 or (words >= 2 and text.endswith(tuple(".?!:"))) or "。" in text


def _in_commentary(column: str) -> bool:
    parent, dot, _ = column_key(column).partition(".")
    return bool(dot and _COMMENTARY.search(parent))


def _own_name(column: str) -> str:
    return column_key(column).rpartition(".")[2]


def _texts(value: Any) -> Iterator[str]:
    """The parts of a passage, which may be a list of sentences or have named parts."""
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)
    elif text := as_text(value, "a passage"):
        yield text
