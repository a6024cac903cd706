"""The LangChain chat model that a module is given."""

from collections.abc import Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import get_config_list, patch_config
from langchain_core.utils.function_calling import convert_to_openai_tool

from normsim.models.caller import Caller, Completion
from normsim.models.chat import Turn
from normsim.models.tools import TOOL, TOOL_CALLS, tool_turn
from normsim.models.yes_chance import yes_probability

_ANSWER_TOKENS = 8
_ROLES = {"system": "system", "ai": "assistant"}


class ModuleModel(BaseChatModel):
    """A chat model whose calls go through the run's retries, budget and record."""

    caller: Caller
    cache: bool = False

    @property
    def _llm_type(self) -> str:
        return "normsim"

    def bind_tools(
        self,
        tools: Sequence[Any],
        *,
        tool_choice: Any = None,
        strict: bool | None = None,
        **settings: Any,
    ) -> Runnable[Any, AIMessage]:
        """The model with tools that it may call. `with_structured_output` builds on this."""
        settings.pop("ls_structured_output_format", None)  # meant for LangChain's tracing
        if tool_choice:
            settings["tool_choice"] = tool_choice
        schemas = [convert_to_openai_tool(tool, strict=strict) for tool in tools]
        return self.bind(tools=schemas, **settings)

    def yes_probability(self, prompt: str) -> float | None:
        """The probability that the model answers yes, or None if no answer can be read.

        A model that gives no probabilities is asked for a reply, which counts as 1 or 0.
        """
        return yes_probability(self.caller, [("user", prompt)], _ANSWER_TOKENS)

    def batch(self, inputs: list[Any], config: Any = None, **options: Any) -> list[Any]:
        """One call after another, so that equal prompts get their replies back in one order."""
        return super().batch(inputs, _one_at_a_time(config, len(inputs)), **options)

    async def abatch(self, inputs: list[Any], config: Any = None, **options: Any) -> list[Any]:
        """As `batch`."""
        return await super().abatch(inputs, _one_at_a_time(config, len(inputs)), **options)

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        **settings: Any,
    ) -> ChatResult:
        if stop:
            settings["stop"] = stop
        completion = self.caller.complete([_turn(message) for message in messages], **settings)
        return ChatResult(generations=[ChatGeneration(message=_message(completion))])


def _one_at_a_time(config: Any, count: int) -> list[RunnableConfig]:
    return [patch_config(each, max_concurrency=1) for each in get_config_list(config, count)]


def _turn(message: BaseMessage) -> Turn:
    text = str(message.text)
    if isinstance(message, ToolMessage):
        fields = message.model_dump(include={"tool_call_id", "name", "status"})
        return tool_turn(TOOL, content=text, **fields)
    if isinstance(message, AIMessage) and (message.tool_calls or message.invalid_tool_calls):
        fields = message.model_dump(include={"tool_calls", "invalid_tool_calls"})
        native = message.response_metadata.get("native")
        return tool_turn(TOOL_CALLS, content=text, native=native, **fields)
    return _ROLES.get(message.type, "user"), text


def _message(completion: Completion) -> AIMessage:
    about = {**completion.details, "finish_reason": completion.finish_reason}
    reasoning = {"reasoning_content": completion.reasoning} if completion.reasoning else {}
    return AIMessage(
        completion.text,
        tool_calls=about.pop("tool_calls", []),
        invalid_tool_calls=about.pop("invalid_tool_calls", []),
        additional_kwargs=reasoning,
        response_metadata=about,
    )
