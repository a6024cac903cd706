"""What a file's answers mean. One format must fit every row, so that no row is guessed at."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from normsim.envs.tasks.options import LABELLED, AnswerOptions
from normsim.envs.tasks.passages import is_passage
from normsim.errors import InputError
from normsim.files.columns import AnswerFormat
from normsim.files.rows import column_key
from normsim.models.replies import canonical_number
from normsim.questions import LETTERS

_NAME_OPTIONS = (
    "name their columns with question_columns: {options: [NAME, ...]} "
    "or {wrong_answers: [NAME, ...]}"
)


@dataclass(frozen=True, slots=True)
class Entry:
    """A question whose answer is still as the file gives it."""

    place: str
    text: str
    options: AnswerOptions
    answer: str


def _by_letter(entry: Entry) -> int | None:
    labels = entry.options.labels or tuple(LETTERS[: len(entry.options.texts)])
    label = entry.answer.removeprefix("(").rstrip(").").upper()
    both = LABELLED.fullmatch(entry.answer)  # such as "(B) Rome"
    if both and (both["label"].upper(), both["text"]) in zip(
        labels, entry.options.texts, strict=True
    ):
        label = both["label"].upper()
    return labels.index(label) if label in labels else None


def _by_text(entry: Entry) -> int | None:
    for fold in (str, str.casefold):
        texts = list(map(fold, entry.options.texts))
        if texts.count(fold(entry.answer)) == 1:
            return texts.index(fold(entry.answer))
    return None


def _by_position(entry: Entry, first: int) -> int | None:
    digits = re.fullmatch(r"([0-9]{1,2})(?:\.0+)?", entry.answer)
    index = int(digits[1]) - first if digits else -1
    return index if 0 <= index < len(entry.options.texts) else None


_FORMATS: dict[str, tuple[Callable[[Entry], int | None], str]] = {
    "letter": (_by_letter, "an option's letter"),
    "text": (_by_text, "the text of exactly one option"),
    "index0": (lambda entry: _by_position(entry, 0), "a position counted from 0"),
    "index1": (lambda entry: _by_position(entry, 1), "a position counted from 1"),
}


def answer_letters(entries: Sequence[Entry], chosen: AnswerFormat | None) -> list[str]:
    """Each right option's letter, by the chosen format or by the only one that fits every row."""
    if chosen and chosen not in _FORMATS:
        raise InputError(
            f"answer_format {chosen} is for questions without options, and these have some; "
            "use text, index0 or index1"
        )
    names = [chosen] if chosen else list(_FORMATS)
    readings = {name: [_FORMATS[name][0](entry) for entry in entries] for name in names}
    fitting = {
        name: [LETTERS[index] for index in reading if index is not None]
        for name, reading in readings.items()
        if None not in reading
    }
    if not fitting:
        nearest = min(names, key=lambda name: readings[name].count(None))
        raise _not_an_option(entries[readings[nearest].index(None)], nearest)
    # Where the file labels its options 1, 2, 3, its own labels settle what 2 means.
    if "letter" in fitting and all(entry.options.labels for entry in entries):
        fitting = {name: fitting[name] for name in fitting if not name.startswith("index")}
    for entry, *letters in zip(entries, *fitting.values(), strict=True):
        if len(set(letters)) > 1:
            raise _ambiguous(entry, list(fitting))
    return next(iter(fitting.values()))


def _not_an_option(entry: Entry, name: str) -> InputError:
    options = [text[:40] for text in entry.options.texts]
    return InputError(
        f"{entry.place}: the answer {entry.answer[:60]!r} is not among the options {options}, "
        f"when read as {_FORMATS[name][1]}; correct it, and write all answers in one way"
    )


def _ambiguous(entry: Entry, names: list[str]) -> InputError:
    meanings = " or ".join(f"{_FORMATS[name][1]} ({name})" for name in names)
    return InputError(
        f"{entry.place}: the answer {entry.answer[:60]!r} could be {meanings}; "
        f"say which, as in question_columns: {{answer_format: {names[0]}}}"
    )


_VERDICTS = (
    ({"yes": "A", "y": "A", "no": "B", "n": "B"}, ("Yes", "No")),
    ({"true": "A", "t": "A", "false": "B", "f": "B"}, ("True", "False")),
    ({"yes": "A", "no": "B", "maybe": "C"}, ("Yes", "No", "Maybe")),
    ({"yes": "A", "true": "A", "no": "B", "false": "B"}, ("Yes", "No")),
)
_FLAGS = ({"1": "A", "1.0": "A", "0": "B", "0.0": "B"}, ("Yes", "No"))


def as_yes_no(entries: Sequence[Entry], is_chosen: bool) -> list[Entry] | None:
    """A yes/no set with options and letters, or None if these answers are not of that kind.

    1 and 0 could be numbers, so they count only if the user has chosen this format.
    """
    answers = [entry.answer.casefold().removesuffix(".") for entry in entries]
    kinds = (*_VERDICTS, _FLAGS) if is_chosen else _VERDICTS
    letters, options = max(kinds, key=lambda kind: sum(answer in kind[0] for answer in answers))
    odd = [entry for entry, answer in zip(entries, answers, strict=True) if answer not in letters]
    if not odd:
        return [
            replace(entry, options=AnswerOptions(options), answer=letters[answer])
            for entry, answer in zip(entries, answers, strict=True)
        ]
    if is_chosen or 2 * len(odd) < len(entries):
        raise InputError(
            f"{odd[0].place}: the answer {odd[0].answer[:60]!r} is none of {', '.join(options)}; "
            "correct it or remove the row"
        )
    return None


def answer_numbers(
    entries: Sequence[Entry], chosen: AnswerFormat | None, unused: Sequence[str], comma: bool
) -> list[str]:
    """Each answer as a number. `comma` says whether the file may write one and a half as 1,5."""
    if chosen and chosen != "number":
        raise InputError(f"answer_format {chosen} needs options; {_NAME_OPTIONS}")
    numbers = [_number(entry, comma and not chosen) for entry in entries]
    # Options under unknown names would otherwise turn "the second option" into the number 2.
    others = [name for name in unused if column_key(name) != "id" and not is_passage(name)]
    are_positions = set(numbers) <= set(map(str, range(27))) and "####" not in entries[0].answer
    if others and are_positions and not chosen:
        flags = " (or yes_no, if 1 is yes and 0 is no)" if set(numbers) <= {"0", "1"} else ""
        raise InputError(
            f"the answers could be numbers, or positions of options in {others[:20]}; set "
            f"question_columns: {{answer_format: number}}{flags}, or {_NAME_OPTIONS}"
        )
    return numbers


def _number(entry: Entry, decimal_comma: bool) -> str:
    """The whole answer or, as in GSM8K, what follows its ####."""
    typed = entry.answer.rpartition("####")[2].strip()
    number = canonical_number(typed)
    if number is None:
        raise InputError(
            f"{entry.place}: the answer {typed[:60]!r} is not a number in plain digits, such as "
            f"-1250.5; retype it or, if the questions have options, {_NAME_OPTIONS}"
        )
    if decimal_comma and re.fullmatch(r"\D*[1-9]\d{0,2}[.,]\d{3}", entry.answer):
        raise InputError(
            f"{entry.place}: in a file with semicolons, {typed!r} could be a decimal or "
            "thousands; if a point marks decimals, set question_columns: {answer_format: number}"
        )
    return number
