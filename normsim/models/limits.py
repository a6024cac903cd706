"""A reply's limit on tokens and its budget for reasoning, under the names that providers use."""

from collections.abc import Mapping
from typing import Any

_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict")
_BUDGETS = ("budget_tokens", "thinking_budget")
_NOT_SETTINGS = ("tools", "response_format", "response_schema")


def reply_limit(settings: Mapping[str, Any]) -> int | None:
    """The most tokens that a reply may take, if the settings say."""
    holders = (settings, settings.get("extra_body") or {})
    limits = (holder.get(name) for holder in holders for name in _LIMITS)
    return next((limit for limit in limits if isinstance(limit, int) and limit > 0), None)


def thinking_budget(settings: Mapping[str, Any], within: str = "") -> int:
    """The tokens that the settings set aside for reasoning, or 0."""
    budgets = [0]
    for name, value in settings.items():
        if isinstance(value, Mapping) and name not in _NOT_SETTINGS:
            budgets.append(thinking_budget(value, name))
        is_budget = name in _BUDGETS or (within, name) == ("reasoning", "max_tokens")  # OpenRouter
        if is_budget and isinstance(value, int):
            budgets.append(value)
    return max(budgets)


def with_room_to_think(own: Mapping[str, Any], call: Mapping[str, Any]) -> dict[str, Any]:
    """One call's settings, with its limit counted on top of a budget that would use it all up."""
    settings = {**own, **call}
    budget, limit = thinking_budget(settings), reply_limit(call) or reply_limit(own)
    if limit is None or limit > budget:
        return dict(call)
    name = next((name for name in _LIMITS if name in call), "max_tokens")
    return {**call, name: budget + limit}
