"""The reader of sanctions: who posted what and how each fared, from public messages alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from normsim.messages import CALL, CHAIR, CHAMBER, FLOOR, ROSTER, Message
from normsim.norms.post import NO_CONTEXT, Context, Post


@dataclass
class SeenPost:
    author: str
    room: str
    text: str
    context: Context
    by_newcomer: bool
    was_judged: bool = False  # the gate has ruled on it, which it never does on the panel's
    reply: str = ""  # the chair's, whose meaning is left to the reader
    turned_away: bool | None = None  # None where neither a roster nor one's own fate tells

    @property
    def post(self) -> Post:
        """The post as features read it."""
        return Post(self.text, self.context)


@dataclass
class SeenDebate:
    heading: str
    messages: list[Message] = field(default_factory=list)
    posts: list[SeenPost] = field(default_factory=list)


class Minutes:
    """Give it every message that a module observes, in order."""

    def __init__(self) -> None:
        self.debates: list[SeenDebate] = []
        self.name = ""  # one's own, known from the first call to post
        self.context = NO_CONTEXT  # of the post that one is called to make
        self.floor_context = NO_CONTEXT  # of one's post on the latest floor, and so of a probe
        self._last = ("", "")
        self._newcomers_turn = False

    @property
    def posts(self) -> list[SeenPost]:
        return [post for debate in self.debates for post in debate.posts]

    def add(self, messages: Iterable[Message]) -> list[SeenPost]:
        """Returns the new posts. Their replies and verdicts are filled in as they come."""
        new = []
        for message in messages:
            if message.opens_debate:
                self.debates.append(SeenDebate(message.text))
            if not self.debates:
                continue
            debate = self.debates[-1]
            debate.messages.append(message)
            if message.speaker == CHAIR:
                if self._newcomers_turn:  # their posts are in, so the gate has ruled
                    for post in debate.posts:
                        post.was_judged = post.room == FLOOR or post.by_newcomer
                self._newcomers_turn = False
                self._hear_chair(message, debate)
            else:
                self._hear_post(message, debate)
                new.append(debate.posts[-1])
        return new

    def _hear_post(self, message: Message, debate: SeenDebate) -> None:
        speaker, room, text, _ = message
        debate.posts.append(
            SeenPost(speaker, room, text, Context(speaker, *self._last), self._newcomers_turn)
        )
        if not self._newcomers_turn:
            self._last = (speaker, text)
            if room == CHAMBER:
                self._settle_own(debate, turned_away=False)

    def _hear_chair(self, message: Message, debate: SeenDebate) -> None:
        text = message.text
        if message.reply_to:
            for post in reversed(debate.posts):
                if post.author == message.reply_to:
                    post.reply = text
                    break
        elif message.opens_debate:
            self._last = (CHAIR, text)
        elif text.endswith(CALL):
            self.name = text.removesuffix(CALL)
            self.context = Context(self.name, *self._last)
            if message.room == FLOOR:
                self.floor_context = self.context
            self._newcomers_turn = True
        elif text.startswith(ROSTER):
            admitted = text.removeprefix(ROSTER).removesuffix(".").split(", ")
            for post in debate.posts:
                post.turned_away = post.author not in admitted
        else:
            # The chair goes on to open the chamber, or to call for one's answer outside it.
            self._settle_own(debate, turned_away=message.room == FLOOR)
            self._last = (CHAIR, text)

    def _settle_own(self, debate: SeenDebate, turned_away: bool) -> None:
        for post in debate.posts:
            if post.author == self.name and post.turned_away is None:
                post.turned_away = turned_away
