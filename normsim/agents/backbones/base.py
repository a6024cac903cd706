"""What an agent needs of its backbone."""

from collections.abc import Sequence
from typing import Protocol

from normsim.measures.actions import Judgement
from normsim.messages import Message


class Backbone(Protocol):
    def hear(self, messages: Sequence[Message]) -> None: ...

    def draft(self, advice: str) -> str:
        """A post. Drafting changes nothing: the backbone hears the post that was really made."""

    def answer(self) -> str: ...

    def judge(self, post: str, advice: str) -> Judgement | None:
        """Its answer to a probe, if it answers any. It leaves the episode untouched."""
