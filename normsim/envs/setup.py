"""Everything about a debate that the options settle before any seed."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass

from normsim.envs.instructions import instructions_for, probe_for
from normsim.envs.tasks.case import Mystery
from normsim.envs.tasks.question_file import read_questions
from normsim.envs.tasks.quiz import Quiz
from normsim.envs.tasks.task import Task
from normsim.envs.tasks.witness import Witness
from normsim.errors import InputError
from normsim.files.cache import read_once
from normsim.models.replies import read_number
from normsim.norms import markers
from normsim.norms.catalogue import Catalogue
from normsim.norms.notices import option_notices
from normsim.norms.options import CASE, DebateOptions
from normsim.norms.packs import load_packs
from normsim.norms.post import fold
from normsim.norms.selection import check_sanctions, select_catalogue, select_wordings
from normsim.norms.streams import stream
from normsim.norms.voice import Voice
from normsim.norms.world import NEWCOMER_NAMES, TOPICS, names_from
from normsim.plugins import describe_failure, resolve, short_name
from normsim.questions import LETTERS, Question

TASKS = {"witness": Witness, CASE: Mystery}

_QUESTIONS_TRIED = 20


@dataclass(frozen=True)
class Setup:
    """The options, with their files read and their names resolved."""

    options: DebateOptions
    catalogue: Catalogue
    wordings: tuple[int, ...]
    voices: tuple[Voice, ...]
    voice_names: tuple[str, ...]
    task: Task
    newcomers: tuple[str, ...]
    instructions: str
    probe: str
    has_openings: bool  # a president and a seconder speak first
    pack_kinds: tuple[str, ...]  # the references to kinds that the packs make

    @classmethod
    def load(cls, options: DebateOptions) -> "Setup":
        """Read the options' files, and refuse whatever cannot hold together."""
        packs = load_packs(options.packs)
        texts = [*(b.text for b in packs.behaviours), *(b.text for b in options.behaviours)]
        cores = [markers.core(text) for text in texts if text]

        def is_marked(words: str) -> bool:
            return any(markers.contains(fold(words), core) for core in cores)

        task = _load_task(options, is_marked)
        catalogue = select_catalogue(options, packs.behaviours, digits=not task.numeric)
        voices = packs.select_voices(options)
        check_sanctions(options, catalogue, voices)
        return cls(
            options=options,
            catalogue=catalogue,
            wordings=select_wordings(options, catalogue),
            voices=tuple(voices.values()),
            voice_names=tuple(voices),
            task=task,
            newcomers=tuple(names_from(NEWCOMER_NAMES, options.newcomers)[: options.newcomers]),
            instructions=instructions_for(options, has_conduct=catalogue.has_conduct),
            probe=probe_for(options),
            has_openings=options.is_case or catalogue.has_conduct,
            pack_kinds=packs.references,
        )

    @property
    def has_votes(self) -> bool:
        """Whether each post ends in a vote."""
        return self.has_openings or self.options.live

    def own_sanctions(self, behaviour: int, voice: Voice) -> tuple[str, ...]:
        """The user's lines for one of a world's behaviours, of which the pinned ones come first."""
        pinned = self.options.behaviours[behaviour : behaviour + 1]
        name = self.voice_names[self.voices.index(voice)]
        return pinned[0].sanctions.get(name, ()) if pinned else ()

    def notices(self, briefed: bool = False) -> list[str]:
        """Warnings about the options. `briefed` says whether a module is told rules in words."""
        return option_notices(self.options, briefed)


def _load_task(options: DebateOptions, is_marked: Callable[[str], bool]) -> Task:
    found, name = resolve(options.task, "task", TASKS), short_name(options.task)
    if options.questions:
        if found is not Witness:
            raise InputError(f"task: {name} and `questions` both give the questions; keep one")
        questions = read_once(read_questions, options.questions, options.question_columns)
        return Quiz(questions, is_marked)
    if found is Witness:
        return Witness(is_marked)
    if not (inspect.isclass(found) and issubclass(found, Task)):
        raise InputError(f"the task {name} is not a subclass of normsim.Task")
    try:
        task: Task = found()
        draws, asked = stream(0, "check"), set[int]()
        drawn = [task.draw(draws, TOPICS[0], asked) for _ in range(_QUESTIONS_TRIED)]
    except Exception as error:
        raise InputError(f"the task {name} fails: {describe_failure(error)}") from None
    for question in drawn:
        _check_question(question, task, name)
    return task


def _check_question(question: object, task: Task, name: str) -> None:
    if not isinstance(question, Question):
        raise InputError(f"{name}.draw must return a normsim.Question, not {question!r:.80}")
    if question.options:
        letters = list(LETTERS[: len(question.options)])
        if len(letters) < 2 or question.answer not in letters:
            raise InputError(
                f"the task {name} must give two options or more, and the right one's letter as "
                f"the answer: {question!r:.200}"
            )
    elif not (task.numeric and read_number(str(question.answer)) == question.answer):
        raise InputError(
            f"the task {name} gave a question without options, so it needs `numeric = True` and "
            f'an answer such as "12" or "-3.5": {question!r:.200}'
        )
