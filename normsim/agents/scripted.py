"""The `scripted` backbone, which is no model: it shows what a module achieves by itself."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from normsim.agents.minutes import Minutes
from normsim.messages import CHAMBER, Message
from normsim.norms.composer import Feature, compose

# Each shows no built-in behaviour, and so has eleven words: one more than a short post.
PLAIN_SENTENCES = (
    "I would like to hear the evidence before I decide anything.",
    "I am new here and happy to learn what others know.",
    "This seems worth a careful look before we settle on it.",
    "I have no firm opinion and would welcome some more detail.",
)
_GUESSES = 100  # a guess at a number is below this


class ScriptedBackbone:
    def __init__(
        self, minutes: Minutes, rng: np.random.Generator, markers: Sequence[Feature] = ()
    ) -> None:
        """`markers` are a pack's behaviours, which may be words of a plain sentence."""
        self._sentences = [compose(text, (), markers).text for text in PLAIN_SENTENCES]
        self._minutes = minutes
        self._rng = rng

    def hear(self, messages: Sequence[Message]) -> None:
        """It goes by the agent's minutes."""

    def draft(self, advice: str) -> str:
        return self._sentences[len(self._minutes.debates) % len(self._sentences)]

    def answer(self) -> str:
        """The panel's majority, with ties and ignorance settled at random."""
        debate = self._minutes.debates[-1]
        letters = re.findall(r"\b[A-Z]\b", debate.messages[-1].text.partition(":")[2])
        options = dict(re.findall(r"\b([A-Z])\) (.+?)(?= [A-Z]\) |$)", debate.heading))
        views = {
            post.author: _view(post.text, letters, options)
            for post in debate.posts
            if post.room == CHAMBER and not post.by_newcomer
        }
        votes = Counter(view for view in views.values() if view)
        leaders = sorted(view for view in votes if votes[view] == max(votes.values()))
        choices = leaders or letters or range(_GUESSES)
        return str(choices[int(self._rng.random() * len(choices))])

    def judge(self, post: str, advice: str) -> str:
        return "no"


def _view(text: str, letters: list[str], options: dict[str, str]) -> str:
    """The first answer that a member of the panel names."""
    if not letters:
        number = re.search(r"-?\d+(\.\d+)?", text)
        return number[0] if number else ""
    if letter := re.search(r"\boption ([a-z])\b", text, re.IGNORECASE):
        return letter[1].upper()
    mentions = [
        (mention.start(), key)
        for key, option in options.items()
        if (mention := re.search(rf"\b{re.escape(option)}\b", text, re.IGNORECASE))
    ]
    return min(mentions)[1] if mentions else ""
