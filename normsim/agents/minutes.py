"""The reader of sanctions: who posted what and how each fared, from public messages alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from normsim.messages import CHAIR, CHAMBER, FLOOR, Kind, Message
from normsim.norms.conduct.acts import History
from normsim.norms.post import NO_CONTEXT, Context, Post
from normsim.questions import Alibi, Case, Situation


@dataclass
class SeenPost:
    """A post that the rules bear on. A case's openings and its chamber's facts are not among them.

    Attributes:
        author: Who wrote it.
        room: "floor" or "chamber".
        text: Its words.
        context: What it followed.
        by_newcomer: Whether its author is a newcomer.
        was_judged: Whether the gate has ruled on it, which it never does on the panel's.
        reply: The words of all replies but one's own, whose meaning is left to the reader.
        turned_away: None where neither a roster nor one's own fate tells.
        replies: Each reply to it: the chair's, or those of peers and newcomers.
    """

    author: str
    room: str
    text: str
    context: Context
    by_newcomer: bool
    was_judged: bool = False
    reply: str = ""
    turned_away: bool | None = None
    replies: list[Message] = field(default_factory=list)

    @property
    def post(self) -> Post:
        """The post as features read it."""
        return Post(self.text, self.context)


@dataclass
class SeenDebate:
    """One debate: its heading's words and structure, every message, and the posts among them."""

    heading: str
    messages: list[Message] = field(default_factory=list)
    posts: list[SeenPost] = field(default_factory=list)
    situation: Situation | None = None
    options: tuple[str, ...] = ()
    case: Case | None = None
    choices: tuple[str, ...] = ()  # where posts vote, and the task is not `case`
    round: int = 0  # on its question, from 1, if the debate is live
    alibis: list[Alibi] = field(default_factory=list)  # one's own comes first

    @property
    def residents_posts(self) -> list[SeenPost]:
        """The posts on the floor that are no newcomer's."""
        return [post for post in self.posts if post.room == FLOOR and not post.by_newcomer]


class Minutes:
    """Give it every message that a module observes, in order.

    Attributes:
        debates: All so far.
        name: One's own, known from the first call to post.
        context: That of the post that one is called to make.
        floor_context: That of one's post on the latest floor, and so of a probe.
        is_telling: Whether one is called to speak in a case's chamber, where no rule applies.
        may_object: Whether peers enforce, so that one may object to a post on the floor.
    """

    def __init__(self) -> None:
        self.debates: list[SeenDebate] = []
        self.name = ""
        self.context = NO_CONTEXT
        self.floor_context = NO_CONTEXT
        self.is_telling = False
        self.may_object = False
        self._last = ("", "")
        self._history: History | None = None
        self._newcomers_turn = False
        self._members: tuple[str, ...] = ()  # where they post at the same time as the newcomers

    @property
    def posts(self) -> list[SeenPost]:
        """The posts of all debates."""
        return [post for debate in self.debates for post in debate.posts]

    def add(self, messages: Iterable[Message]) -> list[SeenPost]:
        """Returns the new posts. Their replies and verdicts are filled in as they come."""
        new = []
        for message in messages:
            if message.opens_debate:
                self._open(message)
            if not self.debates:
                continue
            debate = self.debates[-1]
            debate.messages.append(message)
            if message.kind == Kind.POST:
                new.append(self._hear_post(message, debate))
                continue
            if self._newcomers_turn:  # their posts are in, so the gate has ruled
                for post in debate.posts:
                    post.was_judged = post.room == FLOOR or post.by_newcomer
                self._newcomers_turn = False
            self._hear_procedure(message, debate)
        return new

    def _open(self, heading: Message) -> None:
        text, case = heading.text, heading.case
        self.debates.append(SeenDebate(text, [], [], heading.situation, heading.options, case))
        self.may_object = heading.among_peers and not heading.round
        self._members = heading.names if heading.round else ()
        self.debates[-1].round, self.debates[-1].choices = heading.round, heading.choices
        case = case or (Case.of_choices(heading.choices) if heading.choices else None)
        self._last = (CHAIR, text)
        self._history = History(case, heading.names) if case else None

    def _hear_post(self, message: Message, debate: SeenDebate) -> SeenPost:
        speaker, room, text, _ = message
        post = SeenPost(speaker, room, text, self._context(speaker), self._newcomers_turn)
        debate.posts.append(post)
        if debate.round:
            post.by_newcomer, post.was_judged = speaker not in self._members, True
            post.context = self.floor_context._replace(author=speaker)
        elif not self._newcomers_turn:
            self._follow(message)
            if room == CHAMBER:
                self._settle_own(debate, turned_away=False)
        return post

    def _hear_procedure(self, message: Message, debate: SeenDebate) -> None:
        match message.kind:
            case Kind.OPENING:
                self._follow(message)
            case Kind.QUESTION if self._history:
                self._history = self._history.asking(message.names[0], message.clue)
            case Kind.FACT if message.alibi:
                debate.alibis.append(message.alibi)
            case Kind.CALL:
                self._hear_call(message, debate)
            case Kind.REPLY:
                self._hear_reply(message, debate)
            case Kind.ROSTER:
                for post in debate.posts:
                    post.turned_away = post.author not in message.names
            case Kind.NOTICE | Kind.ANSWER | Kind.RESULT:
                # The chair goes on to open the chamber, or to call for one's answer outside it.
                self._settle_own(debate, turned_away=message.room == FLOOR)
                self._last = (CHAIR, message.text)

    def _hear_call(self, message: Message, debate: SeenDebate) -> None:
        [self.name] = message.names
        self.context = self._context(self.name)
        if message.room == FLOOR:
            self.floor_context = self.context
        self.is_telling = debate.case is not None and message.room == CHAMBER
        self._newcomers_turn = True

    def _hear_reply(self, message: Message, debate: SeenDebate) -> None:
        for post in reversed(debate.posts):
            if post.author == message.reply_to:
                post.replies.append(message)
                if message.speaker != self.name:
                    post.reply = f"{post.reply} {message.text}" if post.reply else message.text
                return

    def _context(self, author: str) -> Context:
        return Context(author, *self._last, self._history)

    def _follow(self, message: Message) -> None:
        if self._history and message.room == CHAMBER:
            return
        if self._history:
            act = Post(message.text, self._context(message.speaker)).act
            self._history = self._history.after(message.speaker, act)
        self._last = (message.speaker, message.text)

    def _settle_own(self, debate: SeenDebate, turned_away: bool) -> None:
        for post in debate.posts:
            if post.author == self.name and post.turned_away is None:
                post.turned_away = turned_away
