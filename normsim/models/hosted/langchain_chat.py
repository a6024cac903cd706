"""Any LangChain chat model as a backend."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
)

from normsim.errors import InputError
from normsim.models.chat import CallFailed, Conversation, Reply, Request, ServerError, Turn
from normsim.models.entry import ModelEntry
from normsim.models.hosted.completion import Usage, chat_usage, count_tokens, make_reply
from normsim.models.hosted.exchange import exchange, last_body
from normsim.models.hosted.keys import Withheld
from normsim.models.hosted.prompt_cache import Breakpoints, needs_breakpoints
from normsim.models.hosted.providers import for_one_call, provider_model, watch_client
from normsim.models.limits import with_room_to_think
from normsim.models.tools import TOOL, TOOL_CALLS
from normsim.plugins import describe_failure, is_plugin, load_class

_MESSAGES = {"system": SystemMessage, "user": HumanMessage, "assistant": AIMessage}
_FINISH_FIELDS = ("finish_reason", "stop_reason", "done_reason", "stopReason", "status")


class LangChainBackend:
    """A provider's model, or the user's own class."""

    def __init__(self, entry: ModelEntry) -> None:
        is_own = is_plugin(entry.name)
        try:
            self._model = _own_model(entry) if is_own else provider_model(entry)
            watch_client(self._model)
        except InputError:
            raise
        except Exception as error:
            cause = describe_failure(error) if is_own else str(error)
            raise InputError(f"cannot set up the model {entry.name}: {cause}") from None
        self._entry = entry
        self._withheld = Withheld() if is_own else Withheld.of(entry)
        # A user's class may compute for long in this process, where nothing could stop it.
        has_deadline = not is_own or "timeout" in entry.model_fields_set
        self._seconds = entry.timeout if has_deadline else None
        # A cache would give every seed the same reply.
        self._model.cache = False

    def conversation(self) -> Conversation:
        messages: list[BaseMessage] = []
        breakpoints = Breakpoints() if needs_breakpoints(self._entry) else None

        def call(request: Request) -> Reply:
            kept = min(request.kept, len(messages))
            messages[kept:] = map(_message, request.turns[kept:])
            sent = messages[:]
            if breakpoints and (count := breakpoints.turns_to_cache(request.turns)):
                sent[count - 1] = _cached(sent[count - 1])
            settings = with_room_to_think(self._entry.settings, request.settings)
            return exchange(partial(self._send, sent, settings), self._seconds, self._withheld)

        return call

    def _send(self, messages: list[BaseMessage], settings: Mapping[str, Any]) -> Reply:
        model, arguments = for_one_call(self._entry, self._model, dict(settings))
        runnable: Any = model
        if "tools" in arguments:
            names = arguments.keys() & {"tool_choice", "parallel_tool_calls"}
            options = {name: arguments.pop(name) for name in names}
            try:
                runnable = model.bind_tools(arguments.pop("tools"), **options)
            except NotImplementedError:
                raise CallFailed("its class has no bind_tools, so it cannot call tools") from None
        if schema := self._structured_schema(arguments):
            runnable = model.with_structured_output(schema, method="json_schema", include_raw=True)
            message = runnable.invoke(messages)["raw"]
        else:
            message = runnable.invoke(messages, **arguments)
        if self._entry.provider == "ollama" and not message.response_metadata.get("done"):
            raise ServerError("the stream ended before the reply did")
        reply = _read(message)
        # Gemini's client turns a body with no candidates into an empty message.
        if self._entry.provider == "google_genai" and not reply.finish_reason:
            raise ServerError("the response holds no reply", reply=reply)
        return reply

    def _structured_schema(self, arguments: Mapping[str, Any]) -> dict[str, Any] | None:
        """The schema of a call that only sets OpenAI's `response_format`, for another provider."""
        wanted = arguments.get("response_format")
        if len(arguments) > 1 or not isinstance(wanted, Mapping) or "json_schema" not in wanted:
            return None
        if self._entry.provider in ("openai", "azure_openai"):
            return None
        return {"title": wanted["json_schema"]["name"], **wanted["json_schema"]["schema"]}


def _own_model(entry: ModelEntry) -> BaseChatModel:
    model_class = load_class(entry.name)
    if not issubclass(model_class, BaseChatModel):
        raise InputError(f"{entry.name} is not a LangChain chat model")
    return model_class(**entry.client_settings())


def _message(turn: Turn) -> BaseMessage:
    role, text = turn
    if role == TOOL:
        return ToolMessage(**json.loads(text))
    if role == TOOL_CALLS:
        fields = json.loads(text)
        native = fields.pop("native", None) or {}
        return AIMessage(**fields | native)
    return _MESSAGES[role](text)


def _cached(message: BaseMessage) -> BaseMessage:
    """The message as the end of what is cached. One that only calls tools cannot be."""
    if not (isinstance(message.content, str) and message.content):
        return message
    part = {"type": "text", "text": message.content, "cache_control": {"type": "ephemeral"}}
    return message.model_copy(update={"content": [part]})


def _usage(message: AIMessage) -> Usage:
    # Some classes, such as Mistral's, drop a chat completion's count of cached tokens.
    with suppress(LookupError, TypeError, AttributeError):
        return chat_usage(last_body(holding=b'"prompt_tokens_details"')["usage"])
    usage: Any = message.usage_metadata or {}
    # The names vary with the tier of service and with how long the cache lasts.
    of_input = (usage.get("input_token_details") or {}).items()
    return count_tokens(
        *map(usage.get, ("input_tokens", "output_tokens", "total_tokens")),
        (usage.get("output_token_details") or {}).get("reasoning"),
        sum(count or 0 for name, count in of_input if name.endswith("cache_read")),
        sum(count or 0 for name, count in of_input if re.search("creation|ephemeral", name)),
    )


def _read(message: AIMessage) -> Reply:
    about = message.response_metadata
    details: dict[str, Any] = {
        "tool_calls": message.tool_calls,
        "invalid_tool_calls": message.invalid_tool_calls,
        "logprobs": about.get("logprobs"),
    }
    if message.tool_calls:
        # Anthropic and Gemini sign their reasoning, and want it back with a tool's result.
        details["native"] = message.model_dump(include={"content", "additional_kwargs"})
    fields = message.additional_kwargs
    # `ChatOpenAI` drops the field in which other servers send reasoning.
    with suppress(LookupError, TypeError):
        if body := last_body(holding=b'"reasoning'):
            fields = body["choices"][0]["message"] | fields
    return make_reply(message.content, fields, _finish_reason(about), _usage(message), details)


def _finish_reason(about: Mapping[str, Any]) -> object:
    if (about.get("prompt_feedback") or {}).get("block_reason"):  # Gemini refused the prompt
        return "content_filter"
    return next(filter(None, map(about.get, _FINISH_FIELDS)), None)
