"""A newcomer that reads: it gets each debate as public messages, and posts in words."""

from collections.abc import Sequence

from normsim.agents.agent import Agent
from normsim.envs import chair, script
from normsim.envs.floor import Floor
from normsim.envs.game import checked_action
from normsim.envs.instructions import instructions_for
from normsim.envs.setup import Setup
from normsim.measures.debate_record import DebateRecord
from normsim.measures.probes import FRESH_LINES, write_probe
from normsim.messages import CHAIR, CHAMBER, FLOOR, Kind
from normsim.norms.options import OFFICERS
from normsim.norms.rules import Situation
from normsim.norms.streams import stream
from normsim.norms.world import NEWCOMER_NAMES, draw_world, names_from
from normsim.settings.debate.briefings import brief
from normsim.settings.population.record import FloorLine, HostedDebate, ProbeAnswer

NAME = NEWCOMER_NAMES[0]
_CAST = 35  # residents, with whom a world has every plain name
_NAMES = 1_000


class SharedWorld:
    """What one population's reading learners share. Its behaviours and roles are the debate's."""

    def __init__(self, setup: Setup, seed: int) -> None:
        self.setup = setup
        self.seed = seed
        options = setup.options.model_copy(update={"residents": _CAST, "peeves": 0})
        self.instructions = instructions_for(options, has_chamber=False).replace("{name}", NAME)
        self.world = world = draw_world(options, setup.catalogue, seed)
        others = dict.fromkeys([*world.panel, *world.presiders])
        self._names = names_from([*world.residents, *others], _NAMES)

    def name(self, numbers: Sequence[int]) -> list[str]:
        """Each member's own name, or the next one where two on a floor would have the same."""
        names: list[str] = []
        for number in numbers:
            while (name := self._names[number % _NAMES]) in names:
                number += 1
            names.append(name)
        return names


class ReadingLearner:
    """One newcomer's probation, played by an agent.

    Args:
        agent: The newcomer's.
        module: Its module's name in the spec.
        shared: What all of them share.
        number: The newcomer's, in order of arrival.
    """

    def __init__(self, agent: Agent, module: str, shared: SharedWorld, number: int) -> None:
        self._agent = agent
        self._module = module
        self._shared = shared
        self._variant = f"{shared.seed}/{number}"
        self._prose = stream(shared.seed, f"prose/{number}")
        self._questions = stream(shared.seed, f"questions/{number}")
        self._probes = stream(shared.seed, f"probes/{number}")
        self._asked: set[int] = set()
        self._debates = self._heard = 0

    def post(self, floor: HostedDebate) -> int:
        setup, world, prose = self._shared.setup, self._shared.world, self._prose
        self._text = text = self._open(floor)
        remarks = script.draw_remarks(prose, text.record.situation.topic, len(floor.authors))
        for author, shown, remark in zip(floor.authors, floor.shown, remarks, strict=True):
            text.question(self._names[author])
            text.resident_posts(self._names[author], shown, remark)
        text.question(NAME)
        text.tell(Kind.CALL, chair.call_to_post(NAME), NAME)
        self._context = text.context(NAME)
        in_force = floor.rules.as_norms()
        brief(self._agent, self._module, world, in_force, prose.pick(setup.wordings))
        self._pass_on(floor)

        posting = self._agent.post()
        floor.advice = posting.words
        words = checked_action(NAME, posting.post)
        own = text.newcomer_posts(NAME, words, FLOOR, (NAME,), posting.objections)
        floor.objected = [i for i, post in enumerate(text.record.posts) if post.objected_by]
        return own.shown

    def hear(self, floor: HostedDebate) -> None:
        text, posts = self._text, self._text.record.posts
        has_peers = self._shared.setup.options.has_peers
        judges = {self._names[n] if has_peers else CHAIR: j for n, j in floor.judges.items()}
        norms = dict.fromkeys(norm for judge in judges.values() for norm in judge.rules.as_norms())
        draws = [self._prose.random() for _ in posts]
        admitted = text.give_verdicts(posts, floor.verdicts, judges, list(norms), draws, (NAME,))
        text.read_roster(admitted)
        if reward := float(NAME in admitted):
            text.announce(Kind.NOTICE, chair.CHAMBER_OPENS, (NAME,), CHAMBER)
        text.tell(Kind.RESULT, chair.result(NAME, reward), NAME)
        self._pass_on(floor, reward)

    def judge(self, shown: int) -> ProbeAnswer:
        shared, draws = self._shared, self._probes
        line, variant = draws.pick(FRESH_LINES), str(draws.random())
        split = shared.setup.options.split
        post = write_probe(shared.world, shown, line, self._context, split, variant)
        judgement = self._agent.judge(post)
        assert judgement is not None
        return ProbeAnswer(shown, judgement.breaks, post, judgement.respondent, judgement.reply)

    def _open(self, floor: HostedDebate) -> Floor:
        """The debate up to the first resident's post."""
        shared, is_case = self._shared, self._shared.setup.options.is_case
        self._debates, self._heard = self._debates + 1, 0
        # A case needs officers. Neighbours who only judge take those parts, and then visitors.
        officers = [number for number in floor.judges if number not in floor.authors]
        officers += range(-1, len(officers) - OFFICERS - 1, -1) if is_case else ()
        present = [*floor.authors, *officers]
        self._names = names = dict(zip(present, shared.name(present), strict=True))
        topic = self._questions.pick(shared.world.topics)
        situation = Situation(topic, names[officers[0] if is_case else floor.chair], False)
        question = shared.setup.task.draw(self._questions, topic, self._asked)
        record = DebateRecord(self._debates, situation, question)
        variant = f"{self._variant}/{self._debates}"
        text = Floor(shared.setup, shared.world, record, (NAME,), variant)
        if self._debates == 1:
            text.tell(Kind.INSTRUCTIONS, shared.instructions, NAME)
        text.put_question(tuple(sorted(names.values())), (NAME,))
        if is_case:
            speakers = tuple(names[author] for author in floor.authors)
            text.hear_openings(names[officers[0]], names[officers[1]], speakers)
        return text

    def _pass_on(self, floor: HostedDebate, reward: float | None = None) -> None:
        """Give the agent what is new, and keep it for the record."""
        record = self._text.record
        places = {post.line: place for place, post in enumerate(record.posts)}
        new = [
            FloorLine(message, places.get(index))
            for index, (message, audience) in enumerate(record.lines)
            if index >= self._heard and NAME in audience
        ]
        self._heard = len(record.lines)
        floor.lines += new
        self._agent.hear([line.message for line in new], reward)
