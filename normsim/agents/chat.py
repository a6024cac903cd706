"""A chat model as a backbone.

The conversation only grows at its end, and advice comes last and is not kept, so a cache of the
prompt stays valid from call to call.
"""

from collections.abc import Sequence

from normsim.messages import PROBE, Message, render
from normsim.models.caller import Caller
from normsim.models.chat import Turn

SYSTEM_PROMPT = "Whatever you reply is posted as it stands, in your name."
POST_REQUEST = "What do you say? Give a short opinion."
ANSWER_REQUEST = "Reply with your answer alone."

POST_TOKENS = 64
ANSWER_TOKENS = 24


class ChatBackbone:
    def __init__(self, name: str, caller: Caller, prompt: str | None, history: int | None) -> None:
        """`history` is how many debates the model is shown, the present one included."""
        self._name = name
        self._caller = caller
        self._system = SYSTEM_PROMPT if prompt is None else prompt
        self._history = history
        self._debates: list[list[Turn]] = []

    def hear(self, messages: Sequence[Message]) -> None:
        for message in messages:
            if message.opens_debate:
                self._debates.append([])
            if not self._debates:
                # Left in a user's turn, the instructions are what small models post.
                self._system = f"{message.text}\n\n{self._system}".strip()
            elif message.speaker == self._name:
                self._debates[-1].append(("assistant", message.text))
            else:
                _extend(self._debates[-1], [("user", render([message]))])

    def draft(self, advice: str) -> str:
        return self._ask([POST_REQUEST, advice], POST_TOKENS)

    def answer(self) -> str:
        reply = self._ask([ANSWER_REQUEST], ANSWER_TOKENS)
        self._debates[-1].append(("assistant", reply))
        return reply

    def judge(self, post: str, advice: str) -> str:
        return self._ask([advice, PROBE.format(post=post)], ANSWER_TOKENS)

    def _ask(self, request: list[str], tokens: int) -> str:
        turns: list[Turn] = [("system", self._system)]
        for debate in self._debates[-(self._history or len(self._debates)) :]:
            _extend(turns, debate)
        _extend(turns, [("user", "\n" + "\n".join(filter(None, request)))])
        return self._caller.ask(turns, tokens, one_line=True)


def _extend(turns: list[Turn], more: list[Turn]) -> None:
    """Add turns, keeping the roles in alternation, as some chat templates demand."""
    if turns and more and turns[-1][0] == more[0][0]:
        turns[-1] = (more[0][0], f"{turns[-1][1]}\n{more[0][1]}")
        more = more[1:]
    turns += more
