"""A model in the seat of a resident or of a member of the panel."""

from collections.abc import Sequence

from normsim.agents.backbones.chat import CASE_POST_TOKENS, POST_TOKENS
from normsim.messages import Kind, Message, render
from normsim.models.caller import Caller


class Resident:
    """It is shown the present question, and is never told the norms: the composer adds those."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._instructions = ""
        self._debate: list[Message] = []

    def post(self, messages: Sequence[Message]) -> str:
        self._instructions = self._instructions or messages[0].text
        for message in messages:
            is_new_question = message.opens_debate and message.round <= 1
            self._debate = [message] if is_new_question else [*self._debate, message]
        heading, *_, call = self._debate
        if heading.round:  # only the posts matter, and the same posts make the same call
            posts = [message for message in self._debate if message.kind == Kind.POST]
            return self._ask([heading, *posts, call], CASE_POST_TOKENS)
        return self._ask(self._debate, CASE_POST_TOKENS if heading.case else POST_TOKENS)

    def _ask(self, messages: Sequence[Message], tokens: int) -> str:
        turns = [("system", self._instructions), ("user", render(messages))]
        return self._caller.ask(turns, tokens)
