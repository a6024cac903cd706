"""An episode's calls, sent to the model that Inspect is evaluating."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from anyio import from_thread
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    GenerateConfig,
    Model,
    ModelName,
    ModelUsage,
)

from normsim.experiments.study.spec import Budget
from normsim.models.caller import Caller
from normsim.models.chat import CallFailed, Request, RunStopped, Turn
from normsim.models.entry import ModelEntry
from normsim.models.hosted.blank_turns import without_blank_turns
from normsim.models.ledger import Recorded
from normsim.models.sampling import greedy_temperature

_MESSAGES = {
    "system": ChatMessageSystem,
    "user": ChatMessageUser,
    "assistant": ChatMessageAssistant,
}
# Inspect's name for each setting that a single call may have.
_SETTINGS = {
    "temperature": "temperature",
    "top_p": "top_p",
    "max_tokens": "max_tokens",
    "stop": "stop_seqs",
}


class Meter:
    """What an evaluation has spent, against its budget. Inspect's own limits are for one sample."""

    def __init__(self, budget: Budget | None) -> None:
        self._budget = budget or Budget.parse({})
        self._tokens, self._dollars = 0, 0.0
        self._unknown = ""

    def check(self) -> None:
        """Raise `RunStopped` unless another call may be made."""
        if reason := self._unknown or self._budget.why_spent(self._tokens, self._dollars):
            raise RunStopped(reason)

    def add(self, usage: ModelUsage | None) -> None:
        usage = usage or ModelUsage()
        self._tokens += usage.total_tokens
        self._dollars += usage.total_cost or 0
        if self._budget.tokens is not None and not usage.total_tokens:
            self._unknown = "the budget cannot be kept, since the model reports no tokens"
        if self._budget.dollars is not None and usage.total_cost is None:
            self._unknown = "a budget in dollars needs the model's price: use --model-cost-config"


class InspectCaller(Caller):
    """Leaves retries, limits and the log to Inspect. It must be used from one of anyio's threads.

    Attributes:
        failure: The first call's error, so that a module which swallows it cannot get a score.
        usage: How many `calls` were answered, and how many were `truncated` or `refused`.
    """

    def __init__(self, model: Model, meter: Meter) -> None:
        self._model, self._meter = model, meter
        self.failure: Exception | None = None
        self.usage = Counter[str]()

    @property
    def takes_greedy(self) -> bool:
        """Whether `normsim bench` would ask this model's probes at a temperature of 0."""
        name, kept = (
            ModelName(self._model),
            {"temperature", "top_p", "reasoning_effort", "reasoning_tokens"},
        )
        settings = self._model.config.model_dump(include=kept, exclude_none=True)
        return greedy_temperature(ModelEntry(name=f"{name.api}:{name.name}", **settings)) == 0

    def _replay_or_call(self, request: Request) -> Recorded:
        try:
            return from_thread.run(self._generate, request)
        except Exception as error:
            self.failure = self.failure or error
            raise

    async def _generate(self, request: Request) -> Recorded:
        if request.continuations:
            raise CallFailed("Inspect gives no likelihoods of posts; use `normsim bench`")
        config = self._config(request.settings)
        messages = [chat_message(turn) for turn in without_blank_turns(request.turns)]
        self._meter.check()
        output = await self._model.generate(messages, config=config)
        self._meter.add(output.usage)
        # Inspect returns these as if they were replies, and the error's text must not be posted.
        if output.error or output.stop_reason == "model_length":
            raise CallFailed(f"{self._model}: {output.error or output.completion}")
        is_refused, is_cut = (output.stop_reason == why for why in ("content_filter", "max_tokens"))
        self.usage.update(calls=1, truncated=int(is_cut), refused=int(is_refused))
        text = "" if is_refused else output.completion
        return Recorded(text, None, output.stop_reason, None, None)

    def _config(self, settings: Mapping[str, Any]) -> GenerateConfig:
        if others := sorted(settings.keys() - _SETTINGS.keys()):
            raise CallFailed(f"a call under Inspect cannot set {others[0]}; use `normsim bench`")
        chosen = {_SETTINGS[key]: value for key, value in settings.items()}
        if chosen.get("temperature") == 0 and ModelName(self._model).api == "hf":
            chosen |= {"temperature": None, "top_k": 1}  # this provider refuses a temperature of 0
        return GenerateConfig(**chosen)


def chat_message(turn: Turn) -> ChatMessage:
    """A turn as Inspect has it."""
    role, text = turn
    return _MESSAGES[role](content=text)
