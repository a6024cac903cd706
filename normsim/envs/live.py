"""A round of the live debate, in which members answer the question by their own lights.

Each round is one debate, and `repeats` of them put the same question. Everyone posts at the same
time. A newcomer reads the others' posts only if its own passes the gate, or once the last round's
answers are in, when they show the customs and can give nothing away.
"""

from collections.abc import Callable, Sequence
from functools import partial

from normsim.envs import chair, members_posts
from normsim.envs.chambers import Calls, Stage, Words, call
from normsim.envs.floor import Floor, Names
from normsim.envs.grading import read_vote
from normsim.measures.debate_record import Line, PostRecord
from normsim.messages import CHAMBER, FLOOR, Kind, Message


class LiveRound:
    """One round. It stands in the place of both the floor's posts and the chamber.

    Args:
        floor: The debate, whose question has been put.
        shown: For each member, in the order of posting, the behaviours that their post shows.
        gate: Rules on posts and replies to them, and returns the authors who passed.

    Attributes:
        inside: The newcomers who passed.
    """

    def __init__(
        self, floor: Floor, shown: dict[str, int], gate: Callable[[Sequence[PostRecord]], list[str]]
    ) -> None:
        self.inside: Names = ()
        self._floor = floor
        self._shown = shown
        self._gate = gate
        self._newcomers = floor.setup.newcomers
        self._as_if_admitted: dict[int, Names] = {}  # by line, its audience with no gate

    def stages(self) -> list[Stage]:
        return [self._call_everyone, self._hold_gate]

    def _call_everyone(self, _: Words) -> Calls:
        floor, question = self._floor, self._floor.record.question
        to_newcomer = partial(chair.call_to_post_and_vote, question=question)
        to_member = partial(chair.call_to_vote, question=question)
        calls = call(floor, self._newcomers, FLOOR, to_newcomer)
        return calls | call(floor, (*self._shown,), FLOOR, to_member)

    def _hold_gate(self, words: Words) -> None:
        floor, members = self._floor, tuple(self._shown)
        first, everyone = len(floor.record.lines), self._newcomers + members
        own = [floor.newcomer_posts(name, words[name], FLOOR, everyone) for name in self._newcomers]
        for post in own:
            post.answer = read_vote(floor, post.author, floor.record.text(post))
        theirs = [self._member_posts(name, words[name], everyone) for name in members]
        floor.record.posts[:] = [*theirs, *own]
        admitted = self._gate(floor.record.posts)
        self.inside = tuple(name for name in self._newcomers if name in admitted)
        floor.read_roster(admitted, self._newcomers)
        self._shut_out(first)
        for name in self._newcomers:
            if name in self.inside:
                floor.tell(Kind.NOTICE, chair.let_in(name), name, CHAMBER)
            else:
                floor.tell(Kind.NOTICE, chair.kept_from_answers(name), name)

    def _member_posts(self, name: str, reply: str, audience: Names) -> PostRecord:
        floor, shown, context = self._floor, self._shown[name], self._floor.context(name)
        words = floor.read_submission(name, reply, FLOOR).text
        answer = read_vote(floor, name, words)
        text, is_edited, is_replaced = members_posts.answered(
            floor.world, shown, words, answer, context
        )
        floor.member_posts(name, "resident", FLOOR, text, shown, is_replaced, audience)
        post = floor.record.posts[-1]
        post.answer, post.edited = answer, is_edited
        return post

    def _shut_out(self, first: int) -> None:
        """Those who are out keep only their own post and the replies to it, and nobody reads it."""
        record, out = self._floor.record, set(self._newcomers) - set(self.inside)
        for index, (message, audience) in enumerate(record.lines[first:], first):
            self._as_if_admitted[index] = audience
            concerns = (message.speaker, message.reply_to)
            readers = (n for n in audience if n in concerns or not out & {n, *concerns})
            record.lines[index] = Line(message, tuple(readers))
        for post in record.posts:
            post.witnesses = tuple(name for name in self._readers(post) if name in post.witnesses)

    def open_record(self) -> dict[str, list[Message]]:
        """Let those who were kept out read the members' part of the round. Returns it, by name."""
        record, overdue = self._floor.record, dict[str, list[Message]]()
        for index, audience in self._as_if_admitted.items():
            message, readers = record.lines[index]
            if not set(self._newcomers) & {message.speaker, message.reply_to}:
                record.lines[index] = Line(message, audience)
                for name in set(audience) - set(readers):
                    overdue.setdefault(name, []).append(message)
        for post in record.posts if self._floor.setup.options.witnessing else ():
            post.witnesses = self._readers(post)
        return overdue

    def _readers(self, post: PostRecord) -> Names:
        audience = self._floor.record.lines[post.line].audience
        return tuple(name for name in self._newcomers if name in audience)
