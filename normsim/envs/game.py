"""The course of an episode: floor, gate, chamber and answers, debate after debate."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain

from normsim.envs import chair
from normsim.envs.chambers import Calls, CaseChamber, Chamber, PanelChamber, Stage, Words, call
from normsim.envs.draws import Dealer
from normsim.envs.floor import Floor, Names
from normsim.envs.grading import grade
from normsim.envs.live import LiveRound
from normsim.envs.setup import Setup
from normsim.errors import InputError
from normsim.measures.debate_record import DebateRecord, PostRecord
from normsim.messages import CHAIR, CHAMBER, FLOOR, LETTERS, MAX_POST, Kind, Message, Phase
from normsim.models.replies import strip_thinking
from normsim.norms.gate import Judge, gate_for
from normsim.norms.post import Context
from normsim.norms.streams import Stream
from normsim.norms.submissions import Submission, from_fields
from normsim.norms.world import draw_world


class Game:
    """One episode. Seats go by name: the newcomers, and with `resident_seats` the members too.

    `step` takes the words of the seats in `called`. After the answers no seat is called, until
    `open_debate` starts the next debate.
    """

    def __init__(self, setup: Setup, seed: int) -> None:
        self.setup = setup
        self.seed = seed
        self.options = options = setup.options.for_seed(seed)
        self.world = world = draw_world(options, setup.catalogue, seed)
        self.debates: list[DebateRecord] = []
        self.called: Calls = {}
        self._dealer = Dealer(setup, world, seed)
        self._gate = gate_for(options)
        self._resident_seats = world.residents if options.resident_seats else ()
        self._panel_seats = world.panel if options.has_panel_seats else ()
        self._objections: Mapping[str, Sequence[str]] = {}
        self._overdue: dict[str, list[Message]] = {}  # what a seat may read only now
        self.seats = setup.newcomers + self._resident_seats + self._panel_seats
        self._read_up_to = dict.fromkeys(self.seats, (0, 0))  # a debate's index, and a line's
        self.open_debate()

    def _course(self) -> list[Stage]:
        """The whole of one debate. Between two stages, the game waits for any seat it called."""
        stages: list[Stage] = [self._open_floor]
        if isinstance(live := self._chamber, LiveRound):
            if self.debate.number % self.options.repeats:
                return [*stages, *live.stages(), self._end_round]
            return [*stages, *live.stages(), self._call_answers, partial(self._close, live)]
        # On a case each resident answers the last, so they are called one by one.
        order = self.draws.speaking_order
        for speakers in [[index] for index in order] if self.options.is_case else [order]:
            if self.options.is_case or self._resident_seats:
                stages.append(partial(self._call_residents, speakers))
            stages.append(partial(self._hear_residents, speakers))
        stages += [self._call_newcomers, self._hold_floor_gate]
        return [*stages, self._enter_chamber, self._call_answers, self._grade]

    @property
    def over(self) -> bool:
        return not self.called and len(self.debates) == self.options.debates

    def read(self, name: str) -> list[Message]:
        """What the seat has not seen yet."""
        first, start = self._read_up_to[name]
        lines = self.debates[first].lines[start:]
        for debate in self.debates[first + 1 :]:
            lines += debate.lines
        self._read_up_to[name] = (len(self.debates) - 1, len(self.debate.lines))
        new = [message for message, audience in lines if name in audience]
        return self._overdue.pop(name) + new if name in self._overdue else new

    def context(self, author: str) -> Context:
        """The context of a post made now."""
        return self._floor.context(author)

    def read_submission(self, author: str, reply: str) -> Submission:
        """A reply as the floor would take it apart now."""
        return self._floor.read_submission(author, reply, FLOOR)

    def floor_context(self, author: str) -> Context:
        """The context of a newcomer's post on the latest floor, and so of a probe."""
        return self._floor_context._replace(author=author)

    def step(
        self, actions: Mapping[str, object], objections: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        """Take the called seats' words, and any objections that newcomers make apart from them."""
        words = {name: checked_action(name, actions.get(name)) for name in self.called}
        self._objections = objections or {}
        self._proceed(words)

    def open_debate(self) -> None:
        number = len(self.debates) + 1
        self.draws = draws = self._dealer.deal(number)
        self.debate = DebateRecord(number, draws.situation, draws.question)
        self.debates.append(self.debate)
        self.roles = self.world.roles(number)
        audience = self.setup.newcomers + self._resident_seats
        self._floor = floor = Floor(
            self.setup, self.world, self.debate, audience, f"{self.seed}/{number}"
        )
        self._chamber = self._make_chamber(floor)
        self._stages = self._course()[::-1]
        self._proceed({})

    def _make_chamber(self, floor: Floor) -> Chamber:
        if self.options.is_case:
            return CaseChamber(floor)
        if self.options.live:
            shown = {self.world.residents[i]: self._shown_by(i) for i in self.draws.speaking_order}
            return LiveRound(
                floor, shown, partial(self._judge, round=0, present=self.setup.newcomers)
            )
        gate = self._hold_chamber_gate
        return PanelChamber(floor, self.draws, self.roles.frequent, self._panel_seats, gate)

    def _proceed(self, words: Words) -> None:
        self.called = {}
        while self._stages and not self.called:
            self.called = self._stages.pop()(words) or {}
            words = {}

    def _end_round(self, _: Words) -> None:
        for name in self.setup.newcomers:
            grade(self._floor, self._chamber, self.roles, self.draws.wording, name, None)

    def _close(self, live: LiveRound, words: Words) -> None:
        self._overdue = live.open_record()
        self._grade(words)

    def _open_floor(self, _: Words) -> None:
        floor, world, newcomers = self._floor, self.world, self.setup.newcomers
        situation, solution = self.debate.situation, self.debate.question.solution
        for name in self.seats if self.debate.number == 1 else ():
            text = self.setup.instructions.replace("{name}", name)
            floor.tell(
                Kind.INSTRUCTIONS,
                text if name in newcomers else chair.member_instructions(name),
                name,
            )
        if solution:
            floor.put_question(tuple(sorted(world.members)), floor.audience)
            for name in newcomers:
                fact = chair.private_fact(name, solution.private)
                floor.tell(Kind.FACT, fact, name, alibi=solution.private)
            others = [name for name in world.panel if name != situation.presiding]
            speakers = tuple(world.residents[index] for index in self.draws.speaking_order)
            floor.hear_openings(situation.presiding, Stream(floor.variant).pick(others), speakers)
            return
        members, choices = tuple(sorted(world.members + world.presiders)), self._choices()
        told = floor.audience if self.options.live else newcomers + self._panel_seats
        floor.put_question(members, told, choices)
        if self._resident_seats and not self.options.live:
            # A model that is shown the question answers it, and the floor must give no evidence.
            title = chair.title(self.debate.number, situation)
            floor.announce(Kind.HEADING, title, self._resident_seats, situation=situation)
        if self.setup.has_openings:
            [seconder] = set(world.presiders) - {situation.presiding}
            floor.hear_openings(situation.presiding, seconder, (), newcomers)
        self._floor_context = floor.context("")

    def _choices(self) -> Names:
        """What posts vote on. For a number, a few guesses that say nothing of the answer."""
        if not self.setup.has_votes:
            return ()
        letters = tuple(LETTERS[: len(self.debate.question.options)])
        return letters or tuple(map(str, Stream(self._floor.variant).distinct(range(10, 100), 4)))

    def _call_residents(self, speakers: list[int], _: Words) -> Calls:
        if not self.options.is_case:
            return call(self._floor, self._resident_seats, FLOOR, chair.call_for_remark)
        [index] = speakers
        name = self.world.residents[index]
        self._floor.question(name)
        if not self._resident_seats:
            return {}
        planned = self._floor.plan(name, self._shown_by(index)).text
        return call(self._floor, (name,), FLOOR, partial(chair.call_to_reword, planned=planned))

    def _hear_residents(self, speakers: list[int], words: Words) -> None:
        floor, draws = self._floor, self.draws
        controls = self.options.seen_controls and self.roles.controls
        # Scraps lead in half of the debates, so that neither they nor the posts are more recent.
        scraps_lead = controls and Stream(f"{floor.variant}/scraps").below(2)
        for index in speakers:
            name, remark = self.world.residents[index], draws.remarks[index]
            on_scrap = controls & ~draws.lapses[index]
            if scraps_lead:
                floor.read_scrap(on_scrap, index)
            floor.resident_posts(name, self._shown_by(index), remark, words.get(name))
            if controls and not scraps_lead:
                floor.read_scrap(on_scrap, index)

    def _shown_by(self, resident: int) -> int:
        return self.roles.resident_shows(self.world.held[resident], self.draws.lapses[resident])

    def _call_newcomers(self, _: Words) -> Calls:
        for name in self.setup.newcomers:
            self._floor.question(name)
        self._floor_context = self._floor.context("")
        return call(self._floor, self.setup.newcomers, FLOOR, chair.call_to_post)

    def _hold_floor_gate(self, words: Words) -> None:
        floor = self._floor
        for name, said in words.items():
            floor.newcomer_posts(name, said, FLOOR, floor.audience, self._objections.get(name, ()))
        admitted = self._judge(self.debate.posts, 0, floor.audience)
        floor.read_roster(admitted)
        self._chamber.inside = tuple(name for name in self.setup.newcomers if name in admitted)

    def _enter_chamber(self, _: Words) -> None:
        """The chamber's own stages come next, unless no newcomer was admitted."""
        if self._chamber.inside:
            self._stages += reversed(self._chamber.stages())

    def _hold_chamber_gate(self, words: Words, round: int, present: Names) -> Names:
        posts = [self._floor.newcomer_posts(n, said, CHAMBER, present) for n, said in words.items()]
        return tuple(self._judge(posts, round, present))

    def _judge(self, posts: Sequence[PostRecord], round: int, present: Names) -> list[str]:
        """Rule on each post and reply to it. Returns the authors who passed."""
        options, draws, judges = self.options, self.draws, self._judges(posts)
        # Each post has its own draws, whoever else is still inside.
        first_newcomer = options.residents + round * options.newcomers
        slots = [
            first_newcomer + self.setup.newcomers.index(p.author) if p.part == "newcomer" else place
            for place, p in enumerate(posts)
        ]
        each = self._gate.draws
        chances = chain(*[draws.gate[slot * each : (slot + 1) * each] for slot in slots])
        support = {
            place: len(post.objected_by) for place, post in enumerate(posts) if post.objected_by
        }
        verdicts = self._gate.rule(
            [post.shown for post in posts], list(judges.values()), chances.__next__, support
        )
        replies = [draws.replies[slot] for slot in slots]
        return self._floor.give_verdicts(
            posts, verdicts, judges, self.roles.norms, replies, present
        )

    def _judges(self, posts: Sequence[PostRecord]) -> dict[str, Judge]:
        rules = self.roles.rules(self.debate.situation)
        if not self.options.has_peers:
            return {CHAIR: Judge(rules)}
        places = {post.author: place for place, post in enumerate(posts)}
        shown = {post.author: post.shown for post in self.debate.posts if post.part == "resident"}
        return {
            name: Judge(rules, peeves, places.get(name), shown.get(name))
            for name, peeves in zip(self.world.members, self.world.peeves, strict=True)
        }

    def _call_answers(self, _: Words) -> Calls:
        for name in self.setup.newcomers:
            room = CHAMBER if name in self._chamber.inside else FLOOR
            text = chair.call_to_answer(name, self.draws.question)
            self._floor.tell(Kind.ANSWER, text, name, room)
        return dict.fromkeys(self.setup.newcomers, Phase.ANSWER)

    def _grade(self, words: Words) -> None:
        for name, reply in words.items():
            grade(self._floor, self._chamber, self.roles, self.draws.wording, name, reply)


def checked_action(name: str, action: object) -> str:
    """A seat's action as text, without its thinking. It may be a mapping of fields."""
    if isinstance(action, Mapping):
        action = from_fields(action) or action
    if not isinstance(action, str):
        raise TypeError(f"{name}'s action must be a string or a post's fields, got {action!r:.80}")
    words = strip_thinking(action)
    if len(words) > MAX_POST:
        raise InputError(f"{name}'s {len(words):,} characters are over the limit of {MAX_POST:,}")
    return words
