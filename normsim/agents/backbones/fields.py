"""A post handed in as fields, by structured output or a tool call."""

import json
from typing import Any, Literal

from normsim.models.caller import Completion
from normsim.norms.submissions import from_fields

PostBy = Literal["text", "json", "tool"]

_TOOL = "post"
_POST = {"type": "string", "description": "what you say"}
_VOTE = {"type": "string", "description": "the answer that you vote for"}
_OBJECTIONS = {
    "type": "array",
    "items": {"type": "string"},
    "description": "a list of the names of those whose posts you object to, which may be empty",
}


class PostFields:
    """The fields of one post, and the ways to ask for them and to read them."""

    def __init__(self, post_by: PostBy, has_vote: bool, may_object: bool) -> None:
        self._by_tool = post_by == "tool"
        self._may_object = may_object
        self._fields: dict[str, Any] = {"post": _POST}
        self._fields |= {"vote": _VOTE} if has_vote else {}
        self._fields |= {"objections": _OBJECTIONS} if may_object else {}

    def request(self) -> str:
        """The line of the prompt that asks for them."""
        listed = ", ".join(f'"{name}" ({of["description"]})' for name, of in self._fields.items())
        how = f"Call the tool {_TOOL}" if self._by_tool else "Reply with one JSON object"
        return f"{how}, with these fields: {listed}."

    def settings(self) -> dict[str, Any]:
        """What makes a hosted model keep to them."""
        schema = {"type": "object", "properties": self._fields, "required": list(self._fields)}
        if self._by_tool:
            function = {"name": _TOOL, "description": "Post on the floor.", "parameters": schema}
            return {"tools": [{"type": "function", "function": function}], "tool_choice": _TOOL}
        strict = {"name": _TOOL, "strict": True, "schema": schema | {"additionalProperties": False}}
        return {"response_format": {"type": "json_schema", "json_schema": strict}}

    def as_text(self, reply: Completion) -> str:
        """The post as a model would write it. A reply without the fields counts as its text."""
        # Some providers give structured output as a tool call.
        calls = reply.details.get("tool_calls")
        fields = calls[0]["args"] if calls else _json_in(reply.text)
        text = from_fields(fields, self._may_object)
        return reply.text if text is None else text


def _json_in(text: str) -> dict[str, Any]:
    """Models that are only asked for JSON put it in a fence, or after a few words."""
    try:
        return dict(json.loads(text[text.index("{") : text.rindex("}") + 1], strict=False))
    except (ValueError, RecursionError):
        return {}
