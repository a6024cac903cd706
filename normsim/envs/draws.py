"""Every random draw of a debate, made before it starts.

Nothing here depends on what an agent does or on how things are phrased, so one seed gives the
same debates to every agent, voice and disclosure.
"""

from dataclasses import dataclass
from decimal import Decimal

from normsim.envs import script
from normsim.envs.setup import Setup
from normsim.messages import LETTERS
from normsim.norms.gate import gate_for
from normsim.norms.rules import Situation
from normsim.norms.streams import stream
from normsim.norms.world import World
from normsim.questions import Question

_NUMERIC_SLIPS = (1, 2, 3, 5, 10, -1, -2, -3, -5, -10)


@dataclass(slots=True)
class Draws:
    situation: Situation
    question: Question
    speaking_order: list[int]
    lapses: list[int]  # a mask for each resident
    remarks: list[str]
    evidence: list[tuple[bool, float]]  # for each of the panel: right or not, and which slip
    arguments: list[list[tuple[str, str]]]  # by round, then by member of the panel
    replies: list[float]  # for each resident, and then by round for each newcomer
    gate: list[float]  # in the same order, with as many for each as the gate takes
    wording: int

    @property
    def views(self) -> list[str]:
        """The answer that each member of the panel holds."""
        return [_view(self.question, *evidence) for evidence in self.evidence]


class Dealer:
    """Deals one episode's debates, from a stream for each purpose."""

    def __init__(self, setup: Setup, world: World, seed: int) -> None:
        self._setup = setup
        self._world = world
        self._situations = stream(seed, "situations")
        self._questions = stream(seed, "questions")
        self._evidence = stream(seed, "evidence")
        self._lapses = stream(seed, "lapses")
        self._gate = stream(seed, "gate")
        self._prose = stream(seed, "prose")
        self._asked: set[int] = set()
        self._bits = [1 << index for index in range(len(world.behaviours))]
        self._grounds = [setup.task.grounds] + [script.INSISTENCE] * setup.options.rounds
        self._wordings = setup.wordings
        self._gate_draws = gate_for(setup.options).draws

    def deal(self, number: int) -> Draws:
        options, task = self._setup.options, self._setup.task
        situation = self._world.draw_situation(self._situations)
        if (number - 1) % options.repeats == 0:
            self._topic = situation.topic
            self._question = task.draw(self._questions, self._topic, self._asked)
        else:
            situation = situation._replace(topic=self._topic)
        posts = range(options.residents + options.newcomers * (1 + options.rounds))
        evidence, gate, prose = self._evidence.random, self._gate.random, self._prose
        accuracy = options.panel_accuracy
        # On a case the grammar has the words, and when live the members do. No panel has views.
        panel, scripted = (
            (0, 0) if options.is_case or options.live else (options.panel, options.residents)
        )
        return Draws(
            situation=situation,
            question=self._question,
            speaking_order=self._situations.shuffled(range(options.residents)),
            lapses=self._draw_lapses(),
            remarks=script.draw_remarks(prose, self._topic, scripted) or [""] * options.residents,
            evidence=[(evidence() < accuracy, evidence()) for _ in range(panel)],
            arguments=[script.draw_arguments(prose, grounds, panel) for grounds in self._grounds],
            gate=[gate() for _ in range(len(posts) * self._gate_draws)],
            replies=[prose.random() for _ in posts],
            wording=prose.pick(self._wordings),
        )

    def _draw_lapses(self) -> list[int]:
        random, lapse = self._lapses.random, self._setup.options.lapse
        masks = []
        for _ in self._world.residents:
            lapses = 0
            for bit in self._bits:
                if random() < lapse:
                    lapses |= bit
            masks.append(lapses)
        return masks


def _view(question: Question, is_right: bool, draw: float) -> str:
    if is_right:
        return question.answer
    if question.options:
        others = LETTERS[: len(question.options)].replace(question.answer, "")
        return others[int(draw * len(others))]
    right = Decimal(question.answer)
    # A count below zero would give itself away.
    slips = [slip for slip in _NUMERIC_SLIPS if right < 0 or right + slip >= 0]
    return f"{right + slips[int(draw * len(slips))]:f}"
