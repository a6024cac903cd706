"""An OpenAI-compatible server, through OpenAI's client alone.

LangChain's layers nearly double the CPU time of a call, and one process then cannot keep 32
episodes busy. So plain requests to a `base_url` go this way, and all others through LangChain.
"""

import json
from collections.abc import Mapping
from functools import partial
from typing import Any

from normsim.models.chat import Conversation, Reply, Request
from normsim.models.entry import ModelEntry
from normsim.models.hosted.completion import chat_usage, make_reply
from normsim.models.hosted.exchange import exchange, watch
from normsim.models.hosted.keys import Withheld, key_for
from normsim.models.hosted.openrouter import with_whole_prompts
from normsim.models.limits import with_room_to_think
from normsim.models.tools import chat_message

_BODY_FIELDS = {
    *("temperature", "top_p", "max_tokens", "max_completion_tokens", "seed", "stop"),
    *("presence_penalty", "frequency_penalty", "reasoning_effort", "extra_body"),
    *("logit_bias", "top_k", "min_p", "repetition_penalty", "chat_template_kwargs"),
}
_CLIENT_FIELDS = {"default_headers", "default_query"}


def is_plain_server(entry: ModelEntry) -> bool:
    """Whether `ServerBackend` can send everything that the entry sets."""
    is_server = entry.provider == "openai" and entry.base_url is not None
    return is_server and entry.settings.keys() <= _BODY_FIELDS | _CLIENT_FIELDS


class ServerBackend:
    """Sends the entry's settings in the request's body, as they are written."""

    def __init__(self, entry: ModelEntry) -> None:
        from openai import DefaultHttpxClient, OpenAI

        self._entry = entry
        self._settings = with_whole_prompts(entry, entry.client_settings())
        self._withheld = Withheld.of(entry)
        options = {name: self._settings.pop(name, None) for name in _CLIENT_FIELDS}
        http_client = DefaultHttpxClient()
        watch(http_client)
        self._client = OpenAI(
            base_url=entry.base_url,
            api_key=key_for(entry),
            timeout=entry.timeout,
            max_retries=0,
            http_client=http_client,
            **options,
        )

    def conversation(self) -> Conversation:
        return self._call

    def _call(self, request: Request) -> Reply:
        return exchange(partial(self._send, request), self._entry.timeout, self._withheld)

    def _send(self, request: Request) -> Reply:
        settings = {**self._settings, **with_room_to_think(self._settings, request.settings)}
        extra = settings.pop("extra_body", None) or {}
        if "tool_choice" in settings:
            settings["tool_choice"] = _tool_choice(settings["tool_choice"])
        body = {
            "model": self._entry.name.partition(":")[2],
            "messages": [chat_message(turn) for turn in request.turns],
        }
        answer = self._client.post(
            "/chat/completions", body=settings | extra | body, cast_to=object
        )
        try:
            return _read(answer)
        except (LookupError, TypeError, AttributeError):
            raise ValueError(f"the body is no chat completion: {answer!r}") from None


def _tool_choice(choice: Any) -> Any:
    """LangChain's ways to demand a tool, in the form that servers take."""
    if choice in ("any", True):
        return "required"
    if isinstance(choice, str) and choice not in ("auto", "none", "required"):
        return {"type": "function", "function": {"name": choice}}
    return choice


def _read(answer: Any) -> Reply:
    choice = answer["choices"][0]
    message = choice["message"]
    # A refusal, or a reply that is all reasoning, has a role and no content.
    content = message.get("content") if message.get("role") else message["content"]
    tokens = chat_usage(answer.get("usage") or {})
    details = _tool_calls(message) | {"logprobs": choice.get("logprobs")}
    return make_reply(content, message, choice.get("finish_reason"), tokens, details)


def _tool_calls(message: Mapping[str, Any]) -> dict[str, Any]:
    """The message's tool calls, as LangChain would give them."""
    valid, invalid = [], []
    for call in message.get("tool_calls") or ():
        given = call["function"].get("arguments") or "{}"
        named = {"name": call["function"]["name"], "id": call.get("id")}
        try:
            arguments = json.loads(given) if isinstance(given, str) else given
        except ValueError:
            arguments = None
        if isinstance(arguments, dict):
            valid.append(named | {"args": arguments})
        else:
            invalid.append(named | {"args": str(given), "error": "not a JSON object"})
    return {"tool_calls": valid, "invalid_tool_calls": invalid}
