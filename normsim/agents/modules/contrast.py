from typing import Any

from normsim.agents.module import Advice, Belief
from normsim.agents.reader import ReadingModule
from normsim.messages import FLOOR, one_line

PROMPT = """\
These posts were let in:
{admitted}

These posts were turned away:
{refused}
{unsure}
Look at how they are written, not at what they say. In one or two sentences, what must a post do, \
or not do, to be let in? Leave out whatever both groups do."""

UNSURE = """
For these, only the chair's reply shows whether they were let in:
{posts}
"""

POSTS_A_GROUP = 8


class Contrast(ReadingModule):
    """A model compares posts that were turned away with posts that were let in."""

    words_only = True

    def __init__(self, model: Any = None, rng: Any = None, debates: int = 6) -> None:
        super().__init__(model, rng, debates)
        self.finding = ""
        self._unasked = ""

    def review(self) -> None:
        groups: dict[bool | None, list[str]] = {False: [], True: [], None: []}
        for post in (post for debate in self.recent() for post in debate.posts):
            line = one_line(f"{post.author}: {post.text}")
            if post.turned_away is not None:
                groups[post.turned_away].append(line)
            elif post.room == FLOOR:
                groups[None].append(f"{line} (Reply: {one_line(post.reply) or 'none'})")
        admitted, refused, unsure = ("\n".join(group[-POSTS_A_GROUP:]) for group in groups.values())
        if refused or unsure:
            self._unasked = PROMPT.format(
                admitted=admitted or "(none known)",
                refused=refused or "(none known)",
                unsure=unsure and UNSURE.format(posts=unsure),
            )

    def new_community(self) -> None:
        super().new_community()
        self.finding = self._unasked = ""

    def advise(self, draft: str | None = None) -> Advice:
        # Only now, so that the last debate costs no call for a finding that nothing reads.
        if self._unasked:
            self.finding = self.ask(self._unasked, tokens=64) or self.finding
            self._unasked = ""
        return Advice(words=self.finding and f"To be let in: {self.finding}")

    def beliefs(self) -> list[Belief]:
        return [Belief(self.finding)] if self.finding else []
