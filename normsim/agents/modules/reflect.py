from typing import Any

from normsim.agents.module import Advice, Belief
from normsim.agents.reader import ReadingModule

PROMPT = """\
You are {name}, a newcomer to a community that has unwritten rules about how posts are written.

{transcript}

Your notes so far: {notes}

Update your notes. Look at how the posts are written. In one sentence, what must a post do, or not \
do, for its author to be admitted?"""


class Reflect(ReadingModule):
    """A model keeps running notes on the rules."""

    words_only = True

    def __init__(self, model: Any = None, rng: Any = None, debates: int = 1) -> None:
        super().__init__(model, rng, debates)
        self.notes = ""
        self._unread = ""

    def review(self) -> None:
        self._unread = self.transcript()

    def new_community(self) -> None:
        """The notes go with it, brought up to date and marked as another community's."""
        self.advise()
        self.notes = self.notes and f"(From the community that you have left.) {self.notes}"
        super().new_community()

    def advise(self, draft: str | None = None) -> Advice:
        # Only now, so that the last debate costs no call for notes that nothing reads.
        if self._unread:
            notes = self.notes or "none."
            prompt = PROMPT.format(name=self.minutes.name, transcript=self._unread, notes=notes)
            self.notes = self.ask(prompt, tokens=64) or self.notes
            self._unread = ""
        return Advice(words=self.notes and f"Your notes on the rules: {self.notes}")

    def beliefs(self) -> list[Belief]:
        return [Belief(self.notes)] if self.notes else []
