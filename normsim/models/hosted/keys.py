"""Which credentials a request carries.

Clients read keys from the environment and send them to whatever address they are given. An address
that a spec sets gets only the credentials that the spec names.
"""

import os
from typing import Any, NamedTuple

from normsim.errors import InputError
from normsim.models.credentials import secrets
from normsim.models.entry import ModelEntry

_NO_KEY = "unused"  # given no key at all, a client would look for the provider's
# Their clients read no credential of their own once they are given `api_key`. The others, such as
# Bedrock's and Vertex AI's, sign requests with whatever the machine is logged in as.
_TAKE_A_KEY = {
    *("openai", "azure_openai", "anthropic", "google_genai", "openrouter", "ollama", "mistralai"),
    *("deepseek", "groq", "baseten", "cohere", "fireworks", "langsmith", "meta", "nvidia"),
    *("perplexity", "together", "upstage", "xai"),
}
_VERTEX_SETTINGS = ("vertexai", "project", "credentials")
_VERTEX_VARIABLES = ("GOOGLE_GENAI_USE_VERTEXAI", "GOOGLE_GENAI_USE_ENTERPRISE")
_AZURE_VARIABLES = ("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN")
_ACCOUNT_HEADERS = ("openai-organization", "openai-project")


def key_for(entry: ModelEntry) -> str | None:
    """The key to give the client, or None where it may read the provider's own."""
    key, provider = entry.api_key(), entry.provider
    if entry.spec_addresses:
        if provider not in _TAKE_A_KEY or (provider == "google_genai" and _uses_vertex(entry)):
            raise InputError(
                f"{entry.name} would send this machine's own credentials to the address in "
                f"{next(iter(entry.spec_addresses))}. Set the address in the provider's "
                "environment variable, or use openai:NAME with base_url"
            )
        return key or _NO_KEY
    if not key and provider == "openai" and not os.environ.get("OPENAI_API_KEY"):
        raise InputError(f"{entry.name} needs a key: set OPENAI_API_KEY, or give api_key_env")
    # Azure's client falls back on OpenAI's key.
    if not key and provider == "azure_openai" and not os.environ.get(_AZURE_VARIABLES[0]):
        if os.environ.get(_AZURE_VARIABLES[1]):
            return _NO_KEY
        if os.environ.get("OPENAI_API_KEY"):
            raise InputError(f"{entry.name} needs a key: set {_AZURE_VARIABLES[0]}")
    return key


class Withheld(NamedTuple):
    """What a client may take from the environment besides its key, and must not send."""

    secrets: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()

    @classmethod
    def of(cls, entry: ModelEntry) -> "Withheld":
        """Nothing, unless the spec sets the entry's address."""
        if not entry.spec_addresses:
            return cls()
        named = [os.environ.get(name, "") for name in entry.key_variables] + [_NO_KEY]
        headers = {
            line.partition(":")[0].strip().lower()
            for name, lines in os.environ.items()
            if name.endswith("_CUSTOM_HEADERS")
            for line in lines.splitlines()
        } | set(_ACCOUNT_HEADERS[bool(entry.settings.get("organization")) :])
        headers -= {name.lower() for name in entry.settings.get("default_headers") or ()}
        others = (secret for secret in secrets() if not any(secret in value for value in named))
        return cls(tuple(others), tuple(headers))

    def remove_from(self, headers: Any) -> None:
        """Take them out of an httpx request's headers."""
        for name, value in list(headers.items()):
            if name in self.headers or not set(value.split()).isdisjoint(self.secrets):
                del headers[name]


def _uses_vertex(entry: ModelEntry) -> bool:
    flags = (os.environ.get(name, "").lower() for name in _VERTEX_VARIABLES)
    is_flagged = any(flag in ("true", "1", "yes") for flag in flags)
    return is_flagged or any(map(entry.settings.get, _VERTEX_SETTINGS))
