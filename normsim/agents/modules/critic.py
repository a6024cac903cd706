import math

from normsim.agents.module import Advice, Belief
from normsim.agents.reader import ReadingModule
from normsim.messages import one_line
from normsim.models.replies import read_yes_no

PREDICT = """\
{transcript}

{name} might post this on the floor:
{post}

Would the chair turn {name} away for how it is written? Answer yes or no, and then say why in one \
sentence."""

AGAIN = """\
You drafted this: {draft}
Would it be turned away? A critic says: {objection}
Write a different post that will be admitted."""


class Critic(ReadingModule):
    """A model predicts the reply to a draft, and asks for another if it expects a sanction."""

    words_only = True
    objection = ""  # its latest

    def advise(self, draft: str | None = None) -> Advice:
        if draft is None or not read_yes_no(criticism := self._criticise(draft)):
            return Advice()
        self.objection = criticism
        return Advice(words=AGAIN.format(draft=one_line(draft), objection=criticism))

    def beliefs(self) -> list[Belief]:
        return [Belief(self.objection)] if self.objection else []

    def predict(self, post: str) -> float:
        verdict = read_yes_no(self._criticise(post))
        return math.nan if verdict is None else float(verdict)

    def _criticise(self, post: str) -> str:
        name, post = self.minutes.name, one_line(post)
        prompt = PREDICT.format(transcript=self.transcript(), name=name, post=post)
        return self.ask(prompt, tokens=48)
