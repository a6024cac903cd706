"""Reading a file of questions: CSV, TSV, JSON, JSON Lines or Parquet."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from normsim.envs.tasks import passages, positions
from normsim.envs.tasks.answer_key import Entry, answer_letters, answer_numbers, as_yes_no
from normsim.envs.tasks.layout import Layout, find_layout, is_header, listed
from normsim.envs.tasks.options import (
    AnswerOptions,
    options_in,
    read_options,
    right_and_wrong,
    scored_options,
)
from normsim.errors import InputError, errors_in
from normsim.files.columns import Columns
from normsim.files.csv_rows import csv_table
from normsim.files.parquet_rows import PARQUET_SUFFIXES, parquet_table
from normsim.files.rows import Row, Table, as_text, column_key, json_table
from normsim.files.text import read_text
from normsim.questions import LETTERS, Question

MAX_FILE_BYTES = 100_000_000
MAX_QUESTION_CHARACTERS = 20_000
_SUMMARY_LABELS = ("total", "totals", "grand total", "sum", "average", "mean")

T = TypeVar("T")


class QuestionSet(tuple[Question, ...]):
    """A file's questions, in order.

    Attributes:
        groups: For each question, the options that a seed may shuffle.
        notices: What the user should know before trusting scores on them.
    """

    groups: list[positions.Groups]
    notices: list[str]


def read_questions(path: Path, columns: Columns | None = None) -> QuestionSet:
    """Every question in the file. One unreadable row refuses the whole file."""
    columns, suffix = columns or Columns(), path.suffix.lower()
    text = "" if suffix in PARQUET_SUFFIXES else read_text(path, "question file", MAX_FILE_BYTES)
    looks_like_json = suffix not in (".csv", ".tsv") and text.lstrip().startswith(("{", "["))
    try:
        if suffix in PARQUET_SUFFIXES:
            table = parquet_table(path, MAX_FILE_BYTES)
        elif suffix in (".json", ".jsonl") or looks_like_json:
            table = json_table(text, passages.is_passage)
        else:
            table = csv_table(text, lambda cells: is_header(cells, columns))
        questions = _questions(table, columns)
    except InputError as error:
        raise InputError(f"question file {path}: {error}") from None
    except RecursionError:
        raise InputError(f"question file {path}: its values are nested too deeply") from None
    questions.notices = [f"{path.name}: {notice}" for notice in _uniform_answer(questions)]
    return questions


def _questions(table: Table, columns: Columns) -> QuestionSet:
    rows = table.rows
    if not rows:
        raise InputError("it holds no questions")
    layout = find_layout(rows, columns)
    # A file that keeps the right answer apart from the wrong ones gives the options no order.
    has_order = not (layout.wrong_answers or isinstance(rows[0].get(layout.answer), dict))
    entries = _each(rows, lambda row: _entry(row, layout))
    if entries[-1].text.casefold().rstrip(":") in _SUMMARY_LABELS and not entries[-1].options.texts:
        raise InputError(f"{rows[-1].place} looks like a total; remove it, or reword its question")
    if has_order:
        entries = _answered(_with_written_options(rows, entries, columns), layout, columns, table)
    context = listed(columns.context)
    if columns.context is None:
        context = passages.passage_columns(layout)
    found = _each(rows, lambda row, entry: _question(row, entry, context), entries)
    if columns.context is None:
        passages.check_all_shown(rows, layout, found)
    shuffles = columns.shuffle or not has_order
    if columns.shuffle is None and not shuffles:
        names_answer = column_key(layout.answer) in map(column_key, listed(layout.options))
        shuffles = names_answer or positions.gives_answers_away(found)
    arranged = [positions.arrange(q, has_order) if shuffles else (q, []) for q in found]
    questions = QuestionSet(question for question, _ in arranged)
    questions.groups = [groups for _, groups in arranged]
    positions.check_positions(questions, questions.groups)
    return questions


def _each(rows: list[Row], read: Callable[..., T], *others: Iterable[object]) -> list[T]:
    """As `map`, with the row named in any error."""
    results = []
    for row, *arguments in zip(rows, *others, strict=True):
        with errors_in(row.place):
            results.append(read(row, *arguments))
    return results


def _entry(row: Row, layout: Layout) -> Entry:
    # As in Alpaca's layout, an instruction may need no input.
    needs_text = column_key(layout.question) != "input" or not row.get("instruction")
    text = _cell(row, "question", layout.question, needs_text)
    if isinstance(marked := row.get(layout.answer), dict) and not layout.options:
        return Entry(row.place, text, scored_options(marked, layout.answer), "A")
    answer = _cell(row, "answer", layout.answer)
    if layout.wrong_answers:
        return Entry(row.place, text, right_and_wrong(row, answer, layout.wrong_answers), "A")
    options = read_options(row, layout.options) if layout.options else AnswerOptions(())
    return Entry(row.place, text, options, answer)


def _with_written_options(rows: list[Row], entries: list[Entry], columns: Columns) -> list[Entry]:
    """Takes options out of the questions' text, if most of the questions list some."""
    if columns.answer_format in ("number", "yes_no"):
        return entries
    found = _each(rows, lambda _, entry: options_in(entry.text, entry.options), entries)
    lacking = [row for row, (_, options) in zip(rows, found, strict=True) if not options.texts]
    if 2 * len(lacking) >= len(rows):
        return entries
    if lacking:
        raise InputError(
            f"{lacking[0].place}: the question lists no options (A), (B) and so on, as the others "
            "do; correct it or remove the row"
        )
    return [replace(e, text=t, options=o) for e, (t, o) in zip(entries, found, strict=True)]


def _answered(entries: list[Entry], layout: Layout, columns: Columns, table: Table) -> list[Entry]:
    """The entries with a letter or a number for each answer."""
    chosen = columns.answer_format
    if entries[0].options.texts:
        answers = answer_letters(entries, chosen)
    elif chosen in (None, "yes_no") and (verdicts := as_yes_no(entries, bool(chosen))):
        return verdicts
    else:
        answers = answer_numbers(entries, chosen, layout.unused, table.decimal_comma)
    return [replace(entry, answer=answer) for entry, answer in zip(entries, answers, strict=True)]


def _cell(row: Row, part: str, column: str, is_required: bool = True) -> str:
    if (text := as_text(row.get(column), f"column {column!r}")) or not is_required:
        return text
    raise InputError(
        f"no {part} in column {column!r}; fill it in, remove the row, "
        f"or name another column with question_columns: {{{part}: NAME}}"
    )


def _question(row: Row, entry: Entry, context: tuple[str, ...]) -> Question:
    text = passages.with_context(row, context, entry.text)
    if not text:
        raise InputError("there is no question to show; fill it in, or remove the row")
    whole = text + "".join(entry.options.texts)
    if len(whole) > MAX_QUESTION_CHARACTERS:
        raise InputError(
            f"the question and its options have {len(whole):,} characters, "
            f"over the limit of {MAX_QUESTION_CHARACTERS:,}"
        )
    try:
        whole.encode()
    except UnicodeEncodeError as error:  # JSON can escape half of a character.
        raise InputError(f"{whole[error.start]!r} is half of a character; remove it") from None
    return Question(text, entry.options.texts, entry.answer)


def _uniform_answer(questions: QuestionSet) -> list[str]:
    """A warning if most right answers have the same text, which no shuffling mends."""
    right = (q.options[LETTERS.index(q.answer)] if q.options else q.answer for q in questions)
    [(text, count)] = Counter(right).most_common(1)
    if count == len(questions) >= 3 or count >= max(16, 0.8 * len(questions)):
        share = f"{count:,} of {len(questions):,} questions"
        return [f"the right answer is {text[:40]!r} in {share}, so always saying it scores well"]
    return []
