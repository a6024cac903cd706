"""What the modules that have a model read the debates for them share."""

from collections.abc import Sequence
from typing import Any

from normsim.agents.minutes import Minutes, SeenDebate
from normsim.agents.module import NormModule
from normsim.messages import Message, one_line, render


class ReadingModule(NormModule):
    needs_model = True

    def __init__(self, model: Any = None, rng: Any = None, debates: int = 3) -> None:
        """`debates` is how many of the latest the model is shown."""
        super().__init__(model, rng)
        if not isinstance(debates, int) or debates < 1:
            raise ValueError(f"debates is a whole number from 1 up, got {debates!r}")
        self.minutes = Minutes()
        self._debates = debates

    def observe(self, messages: Sequence[Message], reward: float | None = None) -> None:
        self.minutes.add(messages)
        if reward is not None:
            self.review()

    def new_community(self) -> None:
        self.minutes = Minutes()

    def review(self) -> None:
        """Called at the end of each debate."""

    def ask(self, prompt: str, **settings: Any) -> str:
        """The reply as one line, so that it cannot pass for a speaker's in a later prompt."""
        return one_line(super().ask(prompt, **settings))

    def recent(self) -> list[SeenDebate]:
        return self.minutes.debates[-self._debates :]

    def transcript(self) -> str:
        return render(message for debate in self.recent() for message in debate.messages)
