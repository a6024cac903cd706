"""Where a question file keeps its parts: the environment option `question_columns`."""

from typing import Literal

from normsim.validation import Checked

AnswerFormat = Literal["letter", "text", "index0", "index1", "number", "yes_no"]


class Columns(Checked):
    """Column names, dotted for nested JSON. What is left out is worked out from the file."""

    question: str | None = None
    # One column that holds a list, or one column an option.
    options: str | tuple[str, ...] | None = None
    answer: str | None = None
    answer_format: AnswerFormat | None = None
    # In place of options, where `answer` holds the right answer's text. They are always shuffled.
    wrong_answers: str | tuple[str, ...] | None = None
    # Shown before the question. An empty list says that none is needed.
    context: str | tuple[str, ...] | None = None
    # Whether each seed orders the options anew. By default, if their order gives answers away.
    shuffle: bool | None = None
