"""Keeping OpenRouter from cutting the middle out of a long prompt, as it does unless told."""

from typing import Any
from urllib.parse import urlsplit

from normsim.models.entry import ModelEntry

_PLUGIN = "context-compression"


def with_whole_prompts(entry: ModelEntry, settings: dict[str, Any]) -> dict[str, Any]:
    """The settings with compression off, if the calls go to OpenRouter and the spec is silent."""
    if entry.provider == "openrouter":
        return _turned_off(settings)
    host = urlsplit(entry.address or "").hostname or ""
    body = settings.get("extra_body") or {}
    if entry.provider == "openai" and f".{host}".endswith(".openrouter.ai"):
        # `transforms` is the older name of the same switch.
        body = body if "transforms" in body else _turned_off(body, transforms=[])
        return settings | {"extra_body": body}
    return settings


def _turned_off(fields: dict[str, Any], **more: Any) -> dict[str, Any]:
    plugins = fields.get("plugins") or []
    if any(plugin.get("id") == _PLUGIN for plugin in plugins):
        return fields
    return fields | more | {"plugins": [*plugins, {"id": _PLUGIN, "enabled": False}]}
