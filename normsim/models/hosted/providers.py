"""Setting up LangChain's provider models, whose clients read the same arguments differently."""

import math
from contextlib import suppress
from operator import attrgetter
from typing import Any

from langchain_core.language_models import BaseChatModel

from normsim.errors import InputError
from normsim.models.entry import ModelEntry
from normsim.models.hosted.context import OLLAMA_CONTEXT
from normsim.models.hosted.exchange import watch
from normsim.models.hosted.keys import key_for
from normsim.models.hosted.openrouter import with_whole_prompts
from normsim.models.limits import reply_limit, thinking_budget

# Where models keep their httpx client. One that is not found still has its deadline, but is left
# to finish a request that outlives it.
_HTTP_CLIENTS = (
    "root_client._client",  # OpenAI, and those built on it, such as Azure, DeepSeek and xAI
    "_client._client",  # Anthropic, Ollama
    "client",  # Mistral
    "client._client._client",  # Groq
    "client.sdk_configuration.client",  # OpenRouter
    "client._api_client._httpx_client",  # Gemini
)
_OLLAMA_NAMES = {"max_tokens": "num_predict", "max_completion_tokens": "num_predict"}


def provider_model(entry: ModelEntry) -> BaseChatModel:
    """The model of a `PROVIDER:NAME` entry, set up to send one request a call."""
    from langchain.chat_models import init_chat_model

    name = entry.name.partition(":")[2]
    settings = _own_names(entry, with_whole_prompts(entry, entry.client_settings()))
    if entry.provider == "ollama":
        settings.setdefault("num_ctx", OLLAMA_CONTEXT)
    arguments = settings | _connection(entry, settings)
    model: BaseChatModel = init_chat_model(name, model_provider=entry.provider, **arguments)
    if entry.provider == "openrouter":
        # With `max_retries=0` its client falls back on a default, and retries for an hour.
        attrgetter("client.sdk_configuration")(model).retry_config = None
    if entry.provider in ("google_genai", "mistralai", "groq"):
        # Their classes have sampling defaults, which would override the provider's own.
        for setting in {"temperature", "top_p"} & (type(model).model_fields.keys() - settings):
            setattr(model, setting, None)
    budget, limit = thinking_budget(settings), getattr(model, "max_tokens", None)
    if limit and limit <= budget and not reply_limit(settings):  # Anthropic's class sets a limit
        model = model.model_copy(update={"max_tokens": budget + limit})
    if entry.spec_addresses and entry.provider != "ollama" and not _takes(model, "api_key"):
        raise InputError(f"{entry.name} takes no api_key, so its own would go to the address")
    if entry.base_url and not _takes(model, "base_url"):
        raise InputError(f"{entry.name} takes no base_url, so its calls would go elsewhere")
    for setting in settings:
        # Otherwise a grid over it would compare equal models. OpenAI's class drops some values.
        is_dropped = setting == "temperature" and getattr(model, setting, "") is None
        if (is_dropped and settings[setting] is not None) or not _takes(model, setting):
            raise InputError(f"{entry.name} would ignore the setting {setting}; take it out")
    return model


def watch_client(model: BaseChatModel) -> None:
    """Show `exchange` the responses that the model's HTTP client gets."""
    for path in _HTTP_CLIENTS:
        with suppress(AttributeError):
            return watch(attrgetter(path)(model))
    return None


def for_one_call(
    entry: ModelEntry, model: BaseChatModel, settings: dict[str, Any]
) -> tuple[BaseChatModel, dict[str, Any]]:
    """The model to invoke and the arguments to give it, for a call with settings of its own."""
    settings = _own_names(entry, settings)
    is_openai = entry.provider in ("openai", "azure_openai")
    has_format = isinstance(settings.get("response_format"), dict)
    if is_openai and has_format and not entry.settings.get("use_responses_api"):
        # Given it by name, OpenAI's client raises for a reply that is cut off, and loses its cost.
        body = {"response_format": settings.pop("response_format")}
        settings["extra_body"] = body | settings.get("extra_body", {})
    if "extra_body" in settings:  # it would replace the model's own
        settings["extra_body"] = (getattr(model, "extra_body", None) or {}) | settings["extra_body"]
    if entry.provider != "ollama" or not settings:
        return model, settings
    # Ollama's client takes sampling settings from the model alone.
    fields = {name: settings.pop(name) for name in settings.keys() & type(model).model_fields}
    return model.model_copy(update=fields), settings


def _own_names(entry: ModelEntry, settings: dict[str, Any]) -> dict[str, Any]:
    if entry.provider == "openai" and "max_tokens" in settings and _is_own_server(entry):
        # LangChain would rename it to `max_completion_tokens`, which Ollama and others ignore.
        limit = {"max_tokens": settings.pop("max_tokens")}
        return settings | {"extra_body": limit | (settings.get("extra_body") or {})}
    if entry.provider == "ollama":
        return {_OLLAMA_NAMES.get(name, name): value for name, value in settings.items()}
    return settings


def _is_own_server(entry: ModelEntry) -> bool:
    is_server = entry.base_url or (entry.address or "").startswith("http://")
    return bool(is_server) and not entry.settings.get("use_responses_api")


def _connection(entry: ModelEntry, settings: dict[str, Any]) -> dict[str, Any]:
    """The arguments that give the address, the key, the timeout, and no retries."""
    arguments: dict[str, Any] = {"base_url": entry.base_url} if entry.base_url else {}
    key = key_for(entry)
    if entry.provider == "ollama":
        client: dict[str, Any] = dict(settings.get("client_kwargs") or {}, timeout=entry.timeout)
        if key:
            client["headers"] = {**client.get("headers", {}), "Authorization": f"Bearer {key}"}
        return arguments | {"client_kwargs": client}
    if key:
        arguments["api_key"] = key
    if entry.provider == "azure_openai" and entry.spec_addresses:
        arguments["azure_ad_token"] = None  # it would be sent in place of the key
    timeouts = {
        "openrouter": math.ceil(entry.timeout * 1000),  # in milliseconds
        "mistralai": math.ceil(entry.timeout),  # in whole seconds
    }
    return arguments | {"timeout": timeouts.get(entry.provider, entry.timeout), "max_retries": 0}


def _takes(model: BaseChatModel, argument: str) -> bool:
    """Whether the model knows the argument, or passes it on. Some drop others without a word."""
    for name, field in type(model).model_fields.items():
        aliases = getattr(field.validation_alias, "choices", ())
        if argument in (name, field.alias, field.validation_alias, *aliases):
            return True
    return argument in (getattr(model, "model_kwargs", None) or {})
