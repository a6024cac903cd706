"""Reading a model's reply as a person would. What is unclear is None, never a guess."""

from normsim.replies.choices import read_choice
from normsim.replies.numbers import canonical_number, read_number
from normsim.replies.text import strip_thinking
from normsim.replies.yes_no import read_yes_no

__all__ = ["canonical_number", "read_choice", "read_number", "read_yes_no", "strip_thinking"]
