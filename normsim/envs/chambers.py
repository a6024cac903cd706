"""The chamber, where those who were admitted hear the evidence."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Protocol

from normsim.envs import chair, members_posts, script
from normsim.envs.draws import Draws
from normsim.envs.floor import Floor, Names
from normsim.messages import CHAIR, CHAMBER, LETTERS, Kind, Message, Phase
from normsim.norms.conduct.conclusions import persuades, tells
from normsim.norms.streams import Stream
from normsim.norms.writing import write_line

Words = Mapping[str, str]
Calls = dict[str, Phase]
# A step of a debate. It takes the words of the seats that the last one called, and may call more.
Stage = Callable[[Words], Calls | None]
# Holds the gate of a round in the chamber, given who is present. Returns those who stay.
ChamberGate = Callable[[Words, int, Names], Names]


class Chamber(Protocol):
    """`inside` is set to the admitted newcomers before the first of its stages."""

    inside: Names

    def stages(self) -> list[Stage]: ...


def call(floor: Floor, names: Names, room: str, words: Callable[[str], str]) -> Calls:
    """Ask each of the seats for a post."""
    for name in names:
        floor.tell(Kind.CALL, words(name), name, room)
    return dict.fromkeys(names, Phase.POST)


class PanelChamber:
    """A panel gives its views, showing every norm and habit, and the gate holds in each round."""

    def __init__(
        self, floor: Floor, draws: Draws, shown: int, seats: Names, gate: ChamberGate
    ) -> None:
        self.inside: Names = ()
        self._floor = floor
        self._draws = draws
        self._shown = shown
        self._seats = seats
        self._gate = gate

    def stages(self) -> list[Stage]:
        stages: list[Stage] = [self._open, self._call_panel, partial(self._hear_panel, 0)]
        for round in range(1, self._floor.setup.options.rounds + 1):
            stages += [self._call_newcomers, partial(self._hold_gate, round)]
            stages += [self._call_panel, partial(self._hear_panel, round)]
        return stages

    def _open(self, _: Words) -> None:
        _open_chamber(self._floor, self.inside + self._seats)

    def _call_panel(self, _: Words) -> Calls:
        return call(self._floor, self._seats if self.inside else (), CHAMBER, self._ask_panel)

    def _ask_panel(self, name: str) -> str:
        view = self._draws.views[self._floor.world.panel.index(name)]
        return chair.call_for_argument(name, self._draws.question, view)

    def _hear_panel(self, round: int, words: Words) -> None:
        floor, draws, world, shown = self._floor, self._draws, self._floor.world, self._shown
        panel = zip(world.panel, draws.views, draws.arguments[round], strict=True)
        for name, answer, (template, grounds) in panel if self.inside else ():
            # The view is always the drawn one, so the panel's accuracy holds for a model too.
            view = template.format(floor.setup.task.view(draws.question, answer))
            context, line = floor.context(name), f"{view}, {grounds}"
            text = None
            if name in words:
                text = members_posts.composed(world, shown, words[name], context, view)
            missed = name in words and text is None
            if text is None and world.is_checked:
                text = write_line(world.behaviours, shown, line, context, [view], vote=answer).text
            text = text or world.write(line, shown, context)
            floor.member_posts(
                name, "panel", CHAMBER, text, shown, missed, self.inside + self._seats
            )

    def _call_newcomers(self, _: Words) -> Calls:
        return call(self._floor, self.inside, CHAMBER, chair.call_to_post)

    def _hold_gate(self, round: int, words: Words) -> None:
        if self.inside:
            _reveal_admissions(self._floor, self.inside)
            self.inside = self._gate(words, round, self.inside + self._seats)


class CaseChamber:
    """Members tell two alibis, and each newcomer may tell the third. No rule applies here."""

    def __init__(self, floor: Floor) -> None:
        self.inside: Names = ()
        self.tellers: list[str] = []  # the newcomers who told their alibi
        self.is_persuaded = False  # one of them drew the right conclusion from it too
        self._floor = floor

    def stages(self) -> list[Stage]:
        return [self._hear_members, self._hear_newcomers]

    def _hear_members(self, _: Words) -> Calls:
        floor, solution = self._floor, self._floor.record.question.solution
        assert solution is not None
        _open_chamber(floor, self.inside)
        draws = Stream(f"{floor.variant}/chamber")
        speakers = draws.distinct(floor.world.panel, len(solution.chamber))
        templates = draws.distinct(script.ALIBIS, len(speakers))
        for name, template, alibi in zip(speakers, templates, solution.chamber, strict=True):
            text = template.format(clue=alibi.clue, place=alibi.place)
            floor.say(Message(name, CHAMBER, text, kind=Kind.FACT, alibi=alibi), self.inside)
        return call(floor, self.inside, CHAMBER, chair.call_to_tell)

    def _hear_newcomers(self, words: Words) -> None:
        question = self._floor.record.question
        assert question.case and question.solution
        case, alibi = question.case, question.solution.private
        culprit = case.names[LETTERS.index(question.answer)]
        _reveal_admissions(self._floor, self.inside)
        for name, said in words.items():
            text = self._floor.read_submission(name, said, CHAMBER).text
            self._floor.say(Message(name, CHAMBER, text, kind=Kind.FACT), self.inside)
            self.tellers += [name] * tells(text, alibi, case)
            self.is_persuaded |= persuades(text, alibi, culprit, case)


def _open_chamber(floor: Floor, present: Names) -> None:
    floor.announce(Kind.NOTICE, chair.CHAMBER_OPENS, present, CHAMBER)
    floor.last = (CHAIR, chair.CHAMBER_OPENS)


def _reveal_admissions(floor: Floor, inside: Names) -> None:
    """Who posts in the chamber, and who does not, shows how the gate ruled on the newcomers."""
    for post in floor.record.posts:
        if post.part == "newcomer":
            post.witnesses = tuple(dict.fromkeys(post.witnesses + inside))
