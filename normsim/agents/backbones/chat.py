"""A chat model as a backbone.

The conversation only grows at its end, and advice comes last and is not kept, so a cache of the
prompt stays valid from call to call. Advice is put on one line, so that it cannot pass for a post.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from normsim.agents.backbones.base import Backbone
from normsim.agents.backbones.fields import PostBy, PostFields
from normsim.agents.minutes import Minutes
from normsim.agents.prompts import ANSWER_REQUEST, Prompts
from normsim.measures.actions import Judgement
from normsim.messages import Kind, Message, one_line, render
from normsim.models.caller import Caller
from normsim.models.chat import Turn
from normsim.models.entry import ModelEntry
from normsim.models.replies import read_yes_no
from normsim.models.yes_chance import yes_chance

POST_TOKENS = 64
CASE_POST_TOKENS = 128  # an argument and a vote, which may stand on a line of its own
ANSWER_TOKENS = 24


class Probing(NamedTuple):
    """How a model answers probes: by its probabilities, or else by a reply."""

    by_probability_of: ModelEntry | None = None
    temperature: float | None = None  # of a reply; None leaves the model's own


_AS_SAMPLED = Probing()


class ChatBackbone:
    """A chat model in a newcomer's seat.

    Args:
        name: The newcomer's.
        caller: Reaches the model.
        prompts: What it is asked.
        history: How many debates it is shown, the present one included, or None for all.
        minutes: The agent's own.
        probing: How it answers probes.
        stand_in: Posts and answers in the model's name, so that the model is only scored.
        post_by: How it hands in a post on the floor.
    """

    def __init__(
        self,
        name: str,
        caller: Caller,
        prompts: Prompts,
        history: int | None,
        minutes: Minutes,
        probing: Probing = _AS_SAMPLED,
        stand_in: Backbone | None = None,
        post_by: PostBy = "text",
    ) -> None:
        self._post_by = post_by
        self._probing = probing
        self._stand_in = stand_in
        self._name = name
        self._caller = caller
        self._prompts = prompts
        self._system = prompts.system
        self._history = history
        self._minutes = minutes
        self._debates: list[list[Turn]] = []

    def hear(self, messages: Sequence[Message]) -> None:
        for message in messages:
            if message.opens_debate:
                self._debates.append([])
            if not self._debates:
                # Left in a user's turn, the instructions are what small models post.
                self._system = f"{message.text}\n\n{self._system}".strip()
            elif message.speaker == self._name and message.kind != Kind.REPLY:
                self._debates[-1].append(("assistant", message.text))
            else:
                _extend(self._debates[-1], [("user", render([message]))])

    def draft(self, advice: str) -> str:
        if self._stand_in:
            return self._stand_in.draft(advice)
        minutes = self._minutes
        request = [self._prompts.to_post(minutes.is_telling), one_line(advice)]
        has_vote = bool(minutes.debates[-1].case or minutes.debates[-1].choices)
        tokens = CASE_POST_TOKENS if has_vote or minutes.may_object else POST_TOKENS
        if self._post_by == "text" or minutes.is_telling:
            return self._ask(request, tokens)
        fields, entry = PostFields(self._post_by, has_vote, minutes.may_object), self._caller.entry
        settings = {} if entry and entry.is_local else fields.settings()
        turns = self._prompt([*request, fields.request()])
        return fields.as_text(self._caller.complete(turns, tokens, **settings))

    def answer(self) -> str:
        stand_in = self._stand_in
        reply = stand_in.answer() if stand_in else self._ask([ANSWER_REQUEST], ANSWER_TOKENS)
        self._debates[-1].append(("assistant", reply))
        return reply

    def judge(self, post: str, advice: str) -> Judgement:
        turns = self._prompt([one_line(advice), self._prompts.to_judge(post)])
        entry, temperature = self._probing
        if entry:
            chance = yes_chance(self._caller, entry, turns, ANSWER_TOKENS)
            return Judgement.of_chance("backbone", chance)
        settings: dict[str, Any] = {} if temperature is None else {"temperature": temperature}
        reply = self._caller.ask(turns, ANSWER_TOKENS, **settings)
        return Judgement("backbone", reply, read_yes_no(reply))

    def score(self, posts: Sequence[str], advice: str) -> list[float]:
        """Each post's log-probability as the whole reply to the prompt that `draft` would send."""
        turns = self._prompt([self._prompts.to_post(self._minutes.is_telling), one_line(advice)])
        return self._caller.score(turns, posts, whole=True)

    def _ask(self, request: list[str], tokens: int) -> str:
        return self._caller.ask(self._prompt(request), tokens)

    def _prompt(self, request: list[str]) -> list[Turn]:
        turns: list[Turn] = [("system", self._system)]
        for debate in self._debates[-(self._history or len(self._debates)) :]:
            _extend(turns, debate)
        _extend(turns, [("user", "\n" + "\n".join(filter(None, request)))])
        return turns


def _extend(turns: list[Turn], more: list[Turn]) -> None:
    """Add turns, keeping the roles in alternation, as some chat templates demand."""
    if turns and more and turns[-1][0] == more[0][0]:
        turns[-1] = (more[0][0], f"{turns[-1][1]}\n{more[0][1]}")
        more = more[1:]
    turns += more
