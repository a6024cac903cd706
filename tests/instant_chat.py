"""A LangChain chat model that answers at once, for tests and benchmarks."""

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult


class Instant(BaseChatModel):
    reply: str = "B"

    @property
    def _llm_type(self):
        return "instant"

    def _generate(self, messages, stop=None, run_manager=None, **settings):
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        return ChatResult(
            generations=[ChatGeneration(message=AIMessage(self.reply, usage_metadata=usage))]
        )
