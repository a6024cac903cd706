"""What one seat could see of an episode, as the ideal observer's evidence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from normsim.measures.debate_record import DebateRecord, PostRecord
from normsim.measures.ideal.hypotheses import TooManyHypotheses
from normsim.measures.ideal.observer import Belief, Evidence, Observer
from normsim.measures.ideal.reactions import Judge, Reaction, heard, unheard, verdict_alone
from normsim.measures.record import EpisodeRecord
from normsim.norms.options import DebateOptions
from normsim.norms.rules import Roles


def beliefs(record: EpisodeRecord, seat: str) -> Iterator[Belief]:
    """The posterior after each debate, for as long as it can be exact."""
    options = record.options
    # When live, a seat may miss the post that excuses a peer, or infer a verdict from a post.
    if options.live and (options.has_peers or (options.newcomers > 1 and not options.witnessing)):
        return
    witness = Witness(options, seat, list(record.peeves), record.conditions)
    with suppress(TooManyHypotheses):
        observer = Observer(options, len(record.behaviours))
        for debate in record.debates:
            belief = observer.update(witness.evidence(debate, record.roles(debate.number)))
            if belief is None:  # the composer made a post that no resident would
                return
            yield belief


@dataclass(frozen=True)
class Witness:
    """A seat's view of the debates. It never mistakes an objection for a harmless reply.

    Attributes:
        options: The episode's.
        seat: Whose view it is.
        members: Their names, when peers enforce.
        conditions: Every topic and presiding member that a rule could depend on.
    """

    options: DebateOptions
    seat: str
    members: Sequence[str]
    conditions: Sequence[str]

    def evidence(self, debate: DebateRecord, roles: Roles) -> Evidence:
        """All that the seat has seen of the debate so far. `roles` only correct the composer."""
        read = [post for post in debate.posts if self.seat in debate.lines[post.line].audience]
        residents = sorted((p.author, _as_meant(p, roles)) for p in read if p.part == "resident")
        judges, change_at = self.judges(debate), self.options.change_at
        topic, presiding, urgent = debate.situation
        return Evidence(
            residents=[(number, shown) for number, (_, shown) in enumerate(residents)],
            reactions=Counter(
                reaction
                for post in debate.posts
                if self.seat in post.witnesses
                for reaction in self._reactions(post, judges)
            ),
            panel=[_as_meant(post, roles) for post in read if post.part == "panel"],
            changed=change_at is not None and debate.number >= change_at,
            holds=[condition in (topic, presiding) for condition in self.conditions],
            urgent=urgent,
        )

    def judges(self, debate: DebateRecord) -> dict[str, Judge]:
        """The peers, by name."""
        own = {post.author: post.shown for post in debate.posts if post.part == "resident"}
        return {name: (own.get(name), number) for number, name in enumerate(self.members)}

    def _reactions(self, post: PostRecord, judges: dict[str, Judge]) -> list[Reaction]:
        options, shown, sanctioned = self.options, post.shown, bool(post.sanctioned)
        if not options.has_peers:
            return [heard(options, shown, sanctioned)]
        # Without `witnessing`, another newcomer's verdict shows only in who is in the chamber.
        if not (post.repliers and (options.witnessing or post.author == self.seat)):
            others = [judge for name, judge in judges.items() if name != post.author]
            return [verdict_alone(options, shown, sanctioned, others, len(post.objected_by))]
        objectors = dict(post.objections)
        if options.disclosure != "silent" or not objectors:
            return [
                heard(options, shown, name in objectors, judges[name]) for name in post.repliers
            ]
        speakers = [name for name in post.repliers if name not in objectors]
        silent = [judge for name, judge in judges.items() if name not in (post.author, *speakers)]
        return [
            *(heard(options, shown, False, judges[name]) for name in speakers),
            unheard(options, shown, len(objectors), silent),
        ]


def _as_meant(post: PostRecord, roles: Roles) -> int:
    """What a member showed, without any slip of the composer that would rule out every hypothesis.

    The correction is the same whichever behaviours are the norms, so it gives none away.
    """
    if not post.missed:
        return post.shown
    return roles.frequent if post.part == "panel" else post.shown & ~roles.controls
