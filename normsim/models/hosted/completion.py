"""Reading a hosted model's reply: its words apart from its reasoning, its ending and its cost."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from normsim.models.chat import Reply

# The reasons for an ending that providers give, in lower case. Any other means a whole reply.
_CUT = {
    *("length", "max_tokens", "max_output_tokens", "incomplete", "pause_turn"),
    *("model_length", "model_context_window_exceeded", "context_length_exceeded"),
}
_FILTERED = {
    *("content_filter", "content_filtered", "refusal", "guardrail_intervened", "sensitive"),
    *("safety", "recitation", "blocklist", "prohibited_content", "spii", "language", "other"),
}
_BROKEN = {
    *("error", "abort", "aborted", "failed", "cancelled", "network_error"),
    *("insufficient_system_resource", "schema_enforcement_failed"),
    *("malformed_function_call", "malformed_response", "unexpected_tool_call"),
}
REASONING_FIELDS = ("reasoning_content", "reasoning")
_TEXT_PARTS = ("text", "output_text", None)
_MOST_TOKENS = 10**9


class Usage(NamedTuple):
    """A call's tokens. The last two are parts of the input."""

    read: int | None
    written: int | None
    cached: int
    cache_writes: int


def make_reply(
    content: Any,
    fields: Mapping[str, Any],
    finish_reason: object,
    usage: Usage,
    details: Mapping[str, Any],
) -> Reply:
    """A reply from the parts that every provider's message has.

    Args:
        content: a string, a list of parts, or None.
        fields: the message's other fields, where reasoning or a refusal may stand.
        finish_reason: the reason that the server gave for the reply's end.
        usage: as `count_tokens` gives it.
        details: tool calls and log-probabilities. Empty ones are left out.
    """
    said, thought = [], []
    reason = None if finish_reason is None else str(finish_reason)
    parts: list[Any] = content if isinstance(content, list) else [content or ""]
    for part in parts:
        if isinstance(part, str):
            said.append(part)
        elif part.get("type") == "refusal":
            reason = "refusal"
        elif _is_said(part):
            said.append(part.get("text") or "")
        else:
            thought.append(_reasoning_in(part))
    if fields.get("refusal"):
        reason = "refusal"
    in_fields = (_reasoning_in(fields.get(name)) for name in REASONING_FIELDS)
    reasoning = "\n".join(filter(None, thought)) or next(filter(None, in_fields), None)
    return Reply(
        "".join(said),
        usage.read,
        usage.written,
        truncated=str(reason).lower() in _CUT,
        refused=str(reason).lower() in _FILTERED,
        finish_reason=reason,
        reasoning=reasoning,
        details={name: value for name, value in details.items() if value},
        cached_tokens=usage.cached,
        cache_write_tokens=usage.cache_writes,
    )


def is_broken(reply: Reply) -> bool:
    """Whether the server failed while it wrote the reply, so that another try may do better."""
    return str(reply.finish_reason).lower() in _BROKEN


def count_tokens(*counts: object) -> Usage:
    """The tokens that a call read and wrote. A count that is missing or impossible is None.

    `counts` are the server's for input, output, both, reasoning, cache reads and cache writes.
    Most providers count reasoning as part of what was written. xAI, and Gemini behind its
    OpenAI-compatible address, bill it too but show it only in the total or in a field of its own.
    """
    prompt, reply, both, thought, cached, cache_writes = map(_count, counts)
    if thought > reply:
        reply += thought
    if prompt:
        reply = max(reply, both - prompt)
    return Usage(prompt or None, reply or None, cached, cache_writes)


def chat_usage(usage: Mapping[str, Any]) -> Usage:
    """The tokens in the `usage` of a chat completion."""
    of_input = usage.get("prompt_tokens_details") or {}
    return count_tokens(
        *map(usage.get, ("prompt_tokens", "completion_tokens", "total_tokens")),
        (usage.get("completion_tokens_details") or usage).get("reasoning_tokens"),
        of_input.get("cached_tokens") or usage.get("prompt_cache_hit_tokens"),  # DeepSeek's name
        of_input.get("cache_write_tokens"),
    )


def _count(value: Any) -> int:
    try:
        return int(value) if 0 < float(value) < _MOST_TOKENS else 0
    except (TypeError, ValueError):
        return 0


def _is_said(part: Mapping[str, Any]) -> bool:
    is_reasoning = part.get("thought") or part.get("phase") == "commentary"
    return part.get("type") in _TEXT_PARTS and not is_reasoning


def _reasoning_in(part: object) -> str:
    """The text of a part, however its provider nests it."""
    if isinstance(part, list):
        return "\n".join(filter(None, map(_reasoning_in, part)))
    if isinstance(part, Mapping):
        names = ("text", "thinking", "summary", "content", *REASONING_FIELDS)
        return _reasoning_in([part.get(name) for name in names])
    return part if isinstance(part, str) else ""
