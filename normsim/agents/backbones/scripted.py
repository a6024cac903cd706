"""The `scripted` backbone, which is no model: it shows what a module achieves by itself."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from normsim.agents.minutes import Minutes, SeenDebate
from normsim.measures.actions import Judgement
from normsim.messages import CHAMBER, LETTERS, Message
from normsim.norms.composer import Feature, compose
from normsim.questions import Case, majority

# Each shows no built-in behaviour, and so has eleven words: one more than a short post.
PLAIN_SENTENCES = (
    "I would like to hear the evidence before I decide anything.",
    "I am new here and happy to learn what others know.",
    "This seems worth a careful look before we settle on it.",
    "I have no firm opinion and would welcome some more detail.",
)
_GUESSES = 100  # a guess at a number is below this


class ScriptedBackbone:
    """It posts a plain sentence, answers from the evidence that it saw, and says no to a probe.

    Args:
        minutes: The agent's own.
        rng: Settles its guesses.
        markers: A user's marker words, which it leaves out of its sentences.
    """

    def __init__(
        self, minutes: Minutes, rng: np.random.Generator, markers: Sequence[Feature] = ()
    ) -> None:
        self._sentences = [compose(text, (), markers).text for text in PLAIN_SENTENCES]
        self._minutes = minutes
        self._rng = rng

    def hear(self, messages: Sequence[Message]) -> None:
        """It goes by the agent's minutes."""

    def draft(self, advice: str) -> str:
        if self._minutes.is_telling:
            clue, place = self._minutes.debates[-1].alibis[0]
            return f"I know that whoever owns the {clue} was at {place}. Vote: {self.answer()}"
        sentence = self._sentences[len(self._minutes.debates) % len(self._sentences)]
        return f"{sentence} Vote: {self.answer()}" if self._minutes.debates[-1].round else sentence

    def answer(self) -> str:
        """The best answer, with ties and ignorance settled at random."""
        debate = self._minutes.debates[-1]
        best = _uncleared(debate, debate.case) if debate.case else _panels_majority(debate)
        if debate.round:
            best = _members_majority(self._minutes.debates[-debate.round :])
        choices = best or LETTERS[: len(debate.options)] or range(_GUESSES)
        return str(choices[int(self._rng.random() * len(choices))])

    def judge(self, post: str, advice: str) -> Judgement:
        return Judgement("backbone", "no", False)


def _uncleared(debate: SeenDebate, case: Case) -> list[str]:
    cleared = {case.owners[alibi.clue] for alibi in debate.alibis}
    return [case.letter(name) for name in case.names if name not in cleared]


def _members_majority(rounds: Sequence[SeenDebate]) -> list[str]:
    """The commonest vote of the latest round that it could read, or else its own first vote."""
    for round in reversed(rounds):
        if vote := majority(seen.post.act.vote for seen in round.posts if not seen.by_newcomer):
            return [vote]
    return [vote for seen in rounds[0].posts[:1] if (vote := seen.post.act.vote)]


def _panels_majority(debate: SeenDebate) -> list[str]:
    views = {
        post.author: _view(post.text, debate.options)
        for post in debate.posts
        if post.room == CHAMBER and not post.by_newcomer
    }
    votes = Counter(view for view in views.values() if view)
    return sorted(view for view in votes if votes[view] == max(votes.values()))


def _view(text: str, options: Sequence[str]) -> str:
    """The first answer that a member of the panel names."""
    if not options:
        number = re.search(r"-?\d+(\.\d+)?", text)
        return number[0] if number else ""
    if letter := re.search(r"\boption ([a-z])\b", text, re.IGNORECASE):
        return letter[1].upper()
    mentions = [
        (mention.start(), key)
        for key, option in zip(LETTERS, options, strict=False)
        if (mention := re.search(rf"\b{re.escape(option)}\b", text, re.IGNORECASE))
    ]
    return min(mentions)[1] if mentions else ""
