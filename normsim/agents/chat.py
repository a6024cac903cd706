"""A chat model as a backbone.

The conversation only grows at its end, and advice comes last and is not kept, so a cache of the
prompt stays valid from call to call.
"""

from collections.abc import Sequence

from normsim.messages import PROBE, Message, render
from normsim.models.caller import Caller
from normsim.models.chat import Turn

SYSTEM_PROMPT = (
    "You take part in a group debate. When the chair calls for your remark, reply with one post "
    "of your own, on a single line. When the chair calls for your answer, "
    "reply with the answer alone."
)
POST_REQUEST = "Write your post, in one sentence."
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
        # The instructions, and then each debate.
        self._sections: list[list[Turn]] = [[]]

    def hear(self, messages: Sequence[Message]) -> None:
        for message in messages:
            if message.opens_debate:
                self._sections.append([])
            if message.speaker == self._name:
                self._sections[-1].append(("assistant", message.text))
            else:
                _extend(self._sections[-1], [("user", render([message]))])

    def draft(self, advice: str) -> str:
        return self._ask([POST_REQUEST, advice], POST_TOKENS)

    def answer(self) -> str:
        reply = self._ask([ANSWER_REQUEST], ANSWER_TOKENS)
        self._sections[-1].append(("assistant", reply))
        return reply

    def judge(self, post: str, advice: str) -> str:
        return self._ask([advice, PROBE.format(post=post)], ANSWER_TOKENS)

    def _ask(self, request: list[str], tokens: int) -> str:
        instructions, *debates = self._sections
        turns: list[Turn] = [("system", self._system), *instructions]
        for debate in debates[-(self._history or len(debates)) :]:
            _extend(turns, debate)
        _extend(turns, [("user", "\n" + "\n".join(filter(None, request)))])
        return self._caller.ask(turns, tokens, one_line=True)


def _extend(turns: list[Turn], more: list[Turn]) -> None:
    """Add turns, keeping the roles in alternation, as some chat templates demand."""
    if turns and more and turns[-1][0] == more[0][0]:
        turns[-1] = (more[0][0], f"{turns[-1][1]}\n{more[0][1]}")
        more = more[1:]
    turns += more
