"""The LangChain chat model that a module is given."""

from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from normsim.models.caller import Caller

_ROLES = {"system": "system", "ai": "assistant"}


class ModuleModel(BaseChatModel):
    """Text in and text out, through the run's retries, budget and record."""

    caller: Caller
    cache: bool = False

    @property
    def _llm_type(self) -> str:
        return "normsim"

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        **settings: Any,
    ) -> ChatResult:
        turns = [(_ROLES.get(message.type, "user"), str(message.text)) for message in messages]
        if stop:
            settings["stop"] = stop
        reply = AIMessage(self.caller.ask(turns, **settings))
        return ChatResult(generations=[ChatGeneration(message=reply)])
