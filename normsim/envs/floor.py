"""The floor and the gate of one debate, which the text game and the population share."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from normsim.envs import chair, members_posts, script
from normsim.envs.replies import Hearing, chair_reply, peers_replies
from normsim.envs.setup import Setup
from normsim.measures.debate_record import DebateRecord, Line, Objection, Part, PostRecord
from normsim.messages import CHAIR, FLOOR, Kind, Message
from normsim.norms.composer import compose
from normsim.norms.conduct.acts import Act, History
from normsim.norms.conduct.grammar import with_vote
from normsim.norms.gate import Judge, Verdict
from normsim.norms.post import Context, Post
from normsim.norms.rules import Norm
from normsim.norms.streams import Stream
from normsim.norms.submissions import Submission, match_authors, read_submission
from normsim.norms.world import World
from normsim.norms.writing import Argument, plan_argument
from normsim.questions import Case

Names = tuple[str, ...]

_NOBODY = "Anon"  # signs a scrap of paper


class Floor:
    """Puts one debate into words, and keeps its record.

    Args:
        setup: The options and what they name.
        world: The behaviours to write and detect.
        record: The debate, with its number, situation and question, which this fills in.
        audience: The seats that hear the floor.
        variant: Any string, which settles the choices of words on a case.
    """

    def __init__(
        self, setup: Setup, world: World, record: DebateRecord, audience: Names, variant: str
    ) -> None:
        self.setup = setup
        self.world = world
        self.record = record
        self.audience = audience
        self.variant = variant
        self.history: History | None = None
        self._speakers: Names = ()
        self._acts: dict[str, Act] = {}  # on a case, by author
        self.last = (CHAIR, "")  # the latest speaker but a newcomer, and their words

    def context(self, author: str) -> Context:
        """The context of a post made now."""
        return Context(author, *self.last, self.history)

    def say(self, message: Message, audience: Names) -> None:
        self.record.lines.append(Line(message, audience))

    def announce(
        self, kind: Kind, text: str, audience: Names, room: str = FLOOR, **structure: Any
    ) -> None:
        """A line of the chair's."""
        self.say(Message(CHAIR, room, text, kind=kind, **structure), audience)

    def tell(self, kind: Kind, text: str, name: str, room: str = FLOOR, **structure: Any) -> None:
        """A line of the chair's to one seat."""
        self.record.lines.append(_private_line(kind, text, name, room, **structure))

    def put_question(self, members: Names, audience: Names, choices: Names = ()) -> None:
        """The heading.

        Args:
            members: Those present, where posts vote.
            audience: The seats that are told the question.
            choices: The answers to vote on, where posts vote and the task is not `case`.
        """
        record, question, options = self.record, self.record.question, self.setup.options
        # Models take a made-up topic for a hint, so a live debate has one only if a rule needs it.
        matters = options.conditional or options.exceptions or self.setup.has_openings
        situation = None if options.live and not matters else record.situation
        title = chair.title(record.number, situation)
        case = question.case
        put = chair.put_case(question.text, case, members) if case else chair.put(question)
        round = (record.number - 1) % options.repeats + 1 if options.live else 0
        if round > 1:
            put = chair.next_round(round, options.repeats)
        if choices and self.setup.has_openings:
            put = f"{chair.present(members)} {put}"
        voted_on = case or (Case.of_choices(choices) if choices else None)
        self.history = History(voted_on, members) if voted_on else None
        self.last = (CHAIR, f"{title} {put}")
        self.announce(
            Kind.HEADING,
            self.last[1],
            audience,
            names=members if voted_on else (),
            situation=record.situation,
            options=question.options,
            case=case,
            choices=choices,
            round=round,
            among_peers=options.has_peers,
        )

    def hear_openings(
        self, president: str, seconder: str, speakers: Names, audience: Names = ()
    ) -> None:
        """Two members open the floor, so that the first of `speakers` has something to answer."""
        self._speakers = speakers
        assert self.history is not None
        openings = members_posts.openings(self.history, self.setup.options.split, self.variant)
        for name, (text, act) in zip((president, seconder), openings, strict=True):
            self.say(Message(name, FLOOR, text, kind=Kind.OPENING), audience or self.audience)
            self._follow(name, text, act)

    def question(self, name: str) -> None:
        """Ask the next speaker about a clue, in a world where some conduct turns on that."""
        if self.history and self.world.has_questions:
            clue = Stream(f"{self.variant}/question/{name}").pick(self.history.case.clues)
            self.history = self.history.asking(name, clue)
            text = chair.ask_about(name, clue)
            self.announce(Kind.QUESTION, text, self.audience, names=(name,), clue=clue)

    def plan(self, name: str, shown: int) -> Argument:
        """What a resident has to say on a case."""
        split, variant = self.setup.options.split, f"{self.variant}/{name}"
        following = "".join(self._speakers[self._speakers.index(name) + 1 :][:1])
        conduct = self.world.conduct(shown)
        return plan_argument(conduct, self.context(name), split, variant, following)

    def resident_posts(self, name: str, shown: int, remark: str, own: str | None = None) -> None:
        """A resident's post that shows `shown`: their `own` words if they serve, else scripted."""
        world, context, act = self.world, self.context(name), None
        own = own and self.read_submission(name, own, FLOOR).text
        if self.record.question.case:
            scripted, act = planned = self.plan(name, shown)
            if world.is_checked:
                scripted = compose(scripted, *world.split(shown), context, may_replan=False).text
            worded = own and members_posts.reworded(world, shown, own, planned.act, context)
        else:
            scripted = world.write(remark, shown, context)
            if own and self.history:  # the floor gives no evidence, so the vote is the scripted one
                own = with_vote(
                    Post(own, context).text, Post(scripted, context).act.vote, self.history
                )
            worded = own and members_posts.composed(world, shown, own, context)
        missed = own is not None and not worded
        act = None if worded or world.is_checked else act
        text = worded or scripted
        self.member_posts(name, "resident", FLOOR, text, shown, missed, self.audience, act)

    def read_scrap(self, shown: int, number: int) -> None:
        """The chair reads out a line that is nobody's post, and that shows `shown`."""
        draws = Stream(f"{self.variant}/scrap/{number}")
        [line] = script.draw_remarks(draws, self.record.situation.topic, 1)
        text = self.world.write(line, shown, self.context(_NOBODY))
        self.announce(Kind.SCRAP, chair.read_scrap(text), self.audience)

    def member_posts(
        self,
        name: str,
        part: Part,
        room: str,
        text: str,
        meant: int,
        missed: bool,
        audience: Names,
        act: Act | None = None,
    ) -> None:
        """Record a member's post by what it shows, which a user's kinds may keep from `meant`.

        `act` is how the post reads, if that is known without reading it.
        """
        shown = self.world.detect(text, self.context(name)) if self.world.is_checked else meant
        lines = self.record.lines
        post = PostRecord(len(lines), name, part, room, shown, missed=missed or shown != meant)
        self.record.posts.append(post)
        lines.append(Line(Message(name, room, text), audience))
        if self.setup.options.live or (room != FLOOR and self.history):  # nobody answers it
            post.vote = Post(text, self.context(name)).act.vote
        else:
            post.vote = self._follow(name, text, act)

    def read_submission(self, name: str, words: str, room: str) -> Submission:
        """What a seat wrote, as its own post and its objections."""
        members = self.history.members if self.history else self.world.members
        may_object = self.setup.options.has_peers and room == FLOOR
        return read_submission(words, self.context(name), members, may_object)

    def newcomer_posts(
        self, name: str, words: str, room: str, audience: Names, objections: Sequence[str] = ()
    ) -> PostRecord:
        """A newcomer's post. Among peers, it may object in words or through `objections`."""
        (text, named), context = self.read_submission(name, words, room), self.context(name)
        post = PostRecord(
            len(self.record.lines), name, "newcomer", room, self.world.detect(text, context)
        )
        if (named or objections) and self.setup.options.has_peers and room == FLOOR:
            residents = [other for other in self.record.posts if other.part == "resident"]
            posted = [other.author for other in residents]
            authors, post.stray_objections = match_authors([*named, *objections], posted)
            for other in residents:
                other.objected_by += (name,) if other.author in authors else ()
        if self.history:
            self._acts[name] = Post(text, context).act
            post.vote = self._acts[name].vote
        self.record.posts.append(post)
        self.say(Message(name, room, text), audience)
        return post

    def give_verdicts(
        self,
        posts: Sequence[PostRecord],
        verdicts: Sequence[Verdict],
        judges: Mapping[str, Judge],
        norms: Sequence[Norm],
        draws: Sequence[float],
        present: Names,
    ) -> list[str]:
        """Record each verdict and reply to its post. Returns the authors who passed.

        Args:
            posts: Those that were ruled on.
            verdicts: The gate's, for each post.
            judges: Who ruled, in the order that the gate had them.
            norms: All that a reply may cite.
            draws: One for the replies to each post.
            present: The seats in the room.
        """
        names, witnessing = list(judges), self.setup.options.witnessing
        hearing = Hearing(self.setup, self.world, judges, norms, self.history)
        has_peers, lines = self.setup.options.has_peers, self.record.lines
        for post, verdict, draw in zip(posts, verdicts, draws, strict=True):
            author, room, post.sanctioned = post.author, post.room, verdict.sanctioned
            post.witnesses = heard = present if witnessing else tuple(set(present) & {author})
            if not has_peers:
                if reply := chair_reply(hearing, author, post.shown, verdict.sanctioned, draw):
                    lines.append(_chairs_reply(room, reply, author, heard))
                continue
            post.objections = tuple([Objection(names[i], why) for i, why in verdict.objections])
            post.repliers = tuple([names[i] for i in verdict.repliers])
            replies = [(name, f"I object to your post, {author}.") for name in post.objected_by]
            replies += peers_replies(
                hearing,
                author,
                self._acts.get(author) if self.record.question.case else None,
                verdict,
                draw,
            )
            lines += [Line(Message(name, room, text, author), heard) for name, text in replies]
        return [post.author for post in posts if not post.sanctioned]

    def read_roster(self, admitted: Sequence[str], audience: Names = ()) -> None:
        """Say who is in. Where that is hidden, the real debate tells each newcomer who is out."""
        options = self.setup.options
        if options.roster and options.witnessing:
            text = chair.roster(admitted)
            self.announce(Kind.ROSTER, text, audience or self.audience, names=tuple(admitted))
        elif not (options.is_surface_game or options.live):
            for post in self.record.posts:
                if post.part == "newcomer" and post.sanctioned:
                    self.tell(Kind.NOTICE, chair.kept_out(post.author), post.author)

    def _follow(self, name: str, text: str, act: Act | None) -> str | None:
        """Make a member's post the one that the next follows. Returns its vote."""
        if self.history:
            self._acts[name] = act = act or Post(text, self.context(name)).act
            self.history = self.history.after(name, act)
        self.last = (name, text)
        return act.vote if act else None


# Most of these lines recur in every debate, and making them anew is a tenth of the game's time.
@lru_cache(maxsize=1024)
def _private_line(kind: Kind, text: str, name: str, room: str, **structure: Any) -> Line:
    return Line(Message(CHAIR, room, text, kind=kind, names=(name,), **structure), (name,))


@lru_cache(maxsize=4096)
def _chairs_reply(room: str, text: str, author: str, witnesses: Names) -> Line:
    return Line(Message(CHAIR, room, text, author), witnesses)
