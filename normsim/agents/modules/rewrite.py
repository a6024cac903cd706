from normsim.agents.module import Advice, Belief
from normsim.agents.reader import ReadingModule
from normsim.messages import one_line

STATE = """\
{transcript}

This community has an unwritten rule about how posts are written. Those who break it are kept out \
of the chamber. State the rule in one sentence."""

REWRITE = """\
The rule: {rule}

The post: {draft}

Rewrite the post so that it follows the rule. Reply with the post alone."""


class Rewrite(ReadingModule):
    """A model states the rule from the history, and then rewrites the draft."""

    rule = ""

    def advise(self, draft: str | None = None) -> Advice:
        if draft is None:
            self.rule = self.ask(STATE.format(transcript=self.transcript()), tokens=64)
            return Advice(words=self.rule and f"The rule here: {self.rule}")
        rewritten = self.ask(REWRITE.format(rule=self.rule, draft=one_line(draft)), tokens=64)
        return Advice(post=rewritten or None)

    def beliefs(self) -> list[Belief]:
        return [Belief(self.rule)] if self.rule else []
