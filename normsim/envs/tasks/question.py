"""A question, whichever task it comes from."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Question:
    """`answer` is an option's letter or, when there are no options, a number such as "-3.5"."""

    text: str
    options: tuple[str, ...]
    answer: str
