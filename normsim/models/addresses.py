"""Where a model's calls go, besides the provider's own address."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

# How a provider's environment variables start, where that is not its name in capitals.
_PREFIXES = {
    "google_genai": ("GOOGLE_GEMINI", "GOOGLE_VERTEX"),
    "mistralai": ("MISTRAL",),
    "azure_ai": ("AZURE_AI", "AZURE_INFERENCE"),
    "cohere": ("CO",),
    "huggingface": ("HF_INFERENCE",),
    "ibm": ("WATSONX",),
    "meta": ("LLAMA", "META"),
}
_ENDINGS = ("API_BASE", "API_URL", "BASE_URL", "ENDPOINT", "HOST", "URL")
_OF_BEDROCK = ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ENDPOINT_URL")
_GATEWAY = "LANGSMITH_GATEWAY"  # an address, or only "true"

# Every client has names of its own for an address or a proxy.
_ADDRESS_NAME = re.compile(
    r"(^|[-_])(urls?|uri|endpoint|base$|host|server|proxy|proxies|mounts|client_options)($|_)",
    re.IGNORECASE,
)
_PART_OF_A_HOST = re.compile("location|region")
_SENT_AS_TEXT = {"stop", "stop_sequences", "response_format", "response_schema", "tools", "app_url"}


def in_environment(provider: str) -> dict[str, str]:
    """The environment variables that move the provider's calls, with their values."""
    prefixes = _PREFIXES.get(provider, (provider.upper(),))
    names = [f"{prefix}_{ending}" for prefix in prefixes for ending in _ENDINGS]
    if "bedrock" in provider:
        names += _OF_BEDROCK
    if "://" in os.environ.get(_GATEWAY, ""):
        names.append(_GATEWAY)
    return {name: value for name in names if (value := os.environ.get(name))}


def in_settings(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Each setting that may be an address or a proxy, by its dotted name, with its value."""
    if isinstance(value, Mapping):
        for key in sorted(value.keys() - _SENT_AS_TEXT, key=str):
            yield from in_settings(value[key], (*path, str(key)))
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from in_settings(inner, path)
    elif isinstance(value, str) and value and _is_address(path, value):
        yield ".".join(path), value


def _is_address(path: tuple[str, ...], text: str) -> bool:
    if len(path) > 1 and path[-2].endswith("headers"):
        return path[-1].lower().endswith("host")
    if _PART_OF_A_HOST.search(path[-1]):
        return not re.fullmatch(r"[\w-]+", text)
    return "://" in text or any(map(_ADDRESS_NAME.search, path))
