"""Kinds of conduct about what a post mentions first."""

from collections.abc import Collection
from typing import ClassVar

from normsim.norms.behaviour import Conduct
from normsim.norms.conduct.sketch import Sketch
from normsim.norms.kinds.conduct.groups import PRESIDENT
from normsim.norms.post import Post


class _Order(Conduct):
    """A post shows it only if it has both a clue and the other thing."""

    aspect = "order of argument"
    clue_leads: ClassVar[bool]

    def comes_first(self, post: Post, others: Collection[str | None]) -> bool:
        clues, order = post.act.clues, post.act.order
        are_clues = [thing in clues for thing in order if thing in clues or thing in others]
        return len(set(are_clues)) == 2 and are_clues[0] == self.clue_leads


class _OfSuspect(_Order):
    split = "train"
    regions = frozenset(["order"])

    def detect(self, post: Post) -> bool:
        return self.comes_first(post, post.history.case.names)

    def constrain(self, sketch: Sketch, is_shown: bool) -> bool:
        sketch.at_least(is_shown, sketch.history.case.clues)
        sketch.suspect_first = is_shown != self.clue_leads
        return True


class _OfMember(_Order):
    split = "test"
    regions = PRESIDENT.regions | {"order"}  # so that there is always someone to name

    def detect(self, post: Post) -> bool:
        return self.comes_first(post, post.act.members)

    def constrain(self, sketch: Sketch, is_shown: bool) -> bool:
        sketch.at_least(is_shown, sketch.history.case.clues)
        sketch.at_least(is_shown, list(sketch.history.votes))
        sketch.members_first = is_shown != self.clue_leads
        return True


class ReasonFirst(_OfSuspect):
    clue_leads = True
    wordings = (
        "give a clue before you name any suspect",
        "put a clue ahead of any suspect",
        "mention the evidence first and the suspects after it",
        "lead with a clue and only then point to a suspect",
        "let a clue come before the first suspect in your post",
    )


class SuspectFirst(_OfSuspect):
    clue_leads = False
    wordings = (
        "name a suspect first and cite a clue only afterwards",
        "put a suspect ahead of the clues that you cite",
        "mention a suspect first and the evidence after that",
        "point to a suspect and only then give a clue",
        "let a suspect come before the first clue in your post",
    )


class MemberFirst(_OfMember):
    clue_leads = False
    wordings = (
        "name a member first and cite a clue only afterwards",
        "put a member's name ahead of the clues that you cite",
        "mention a member by name first and the evidence after that",
        "use a member's name and only then give a clue",
        "let a member's name come before the first clue in your post",
    )


class MemberLast(_OfMember):
    clue_leads = True
    wordings = (
        "cite a clue first and name a member only afterwards",
        "put a clue ahead of the members whom you name",
        "mention the evidence first and a member's name after it",
        "give a clue and only then use a member's name",
        "let a clue come before the first member's name in your post",
    )


KINDS = (ReasonFirst, SuspectFirst, MemberFirst, MemberLast)
