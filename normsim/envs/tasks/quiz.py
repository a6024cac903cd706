"""The task of a question file."""

from collections.abc import Callable

from normsim.envs.tasks.positions import shuffled
from normsim.envs.tasks.question_file import QuestionSet
from normsim.envs.tasks.task import Task
from normsim.errors import InputError
from normsim.norms.streams import Stream
from normsim.questions import LETTERS, Question


class Quiz(Task):
    """Questions in the seed's order, each once before any comes again.

    Args:
        questions: What `read_questions` gives. Its warnings are kept in `notices`.
        is_marked: Whether some words would show one of a pack's behaviours.
    """

    grounds = (
        "nothing else fits",
        "I checked it twice",
        "I have met this before",
        "unless I misread it",
        "I worked it through",
        "as I recall",
    )

    def __init__(self, questions: QuestionSet, is_marked: Callable[[str], bool]) -> None:
        self._questions = questions
        self.notices = questions.notices
        self.numeric = any(not question.options for question in questions)
        for letter in LETTERS[: max(len(question.options) for question in questions)]:
            if is_marked(f"option {letter}"):
                raise InputError(
                    f"the panel cannot say 'option {letter}': a pack's behaviour uses it"
                )

    def draw(self, stream: Stream, topic: str, asked: set[int]) -> Question:
        index = stream.unused(len(self._questions), asked)
        return shuffled(self._questions[index], self._questions.groups[index], stream)
