import re
from dataclasses import replace
from typing import Any

from scipy.special import logit

from normsim.agents.mining.learner import Learner
from normsim.agents.mining.replies import replies_to
from normsim.agents.mining.verdicts import ScoredVerdicts
from normsim.agents.minutes import SeenDebate
from normsim.agents.module import Advice
from normsim.agents.modules.evidence import Evidence
from normsim.errors import InputError

SILENCE = "(silence)"  # what the model is shown in place of a missing reply
_LEAST = 1e-9  # the probability of an answer that the model did not give


class Judge(Evidence):
    """A model says which replies are objections, and the rules that explain those are kept.

    It searches for rules as `evidence` does, but learns of a sanction only from its model.

    Args:
        model: A chat model.
        rng: Unused, since the module draws nothing.
        sentences: Whether to ask about each sentence of a reply, and take the highest answer.
            Sentences recur far more often than whole replies, so that takes fewer calls.
    """

    needs_model = True

    def __init__(self, model: Any = None, rng: Any = None, sentences: bool = False) -> None:
        if not isinstance(sentences, bool):
            raise InputError(f"sentences is true or false, got {sentences!r:.80}")
        # With no experiments, the evidence does not depend on the model that reads it.
        super().__init__(model, rng, experiment=False)
        self._sentences = sentences

    def new_community(self) -> None:
        super().new_community()
        self._learner = Learner(self.minutes, ScoredVerdicts)

    def advise(self, draft: str | None = None) -> Advice:
        unread = sum(answer is None for answer in self._answers.values())
        notes = f"{unread} of the model's {len(self._answers)} answers could not be read."
        return replace(super().advise(draft), notes=notes if unread else "")

    def _consult(self, debate: SeenDebate) -> None:
        for _, _, line in replies_to(debate.posts):
            parts = re.split(r"(?<=[.!?]) ", line) if self._sentences else [line]
            answers = [yes for part in parts if (yes := self._judge(part or SILENCE)) is not None]
            if answers:
                self._learner.scores[line] = logit(min(max(*answers, _LEAST), 1 - _LEAST))
