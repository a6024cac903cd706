"""The one sampling setting that normsim chooses by itself: a temperature of 0, where it is safe."""

import re

from normsim.models.entry import ModelEntry

# Newer models of OpenAI and Anthropic refuse a temperature, and Google advises against one.
_TAKES_TEMPERATURE = re.compile(
    r"gpt-(3\.5|4)(?!.*search)|gemini-[12]\b"
    r"|claude-(3|(haiku|sonnet|opus)-4([-.][0-6](?!\d)|-\d{8}|$))"
    r"|llama|qwen|gemma|granite|smollm|olmo|\bphi-?\d|m(i[sx]|inis)tral|deepseek-(chat|v3)",
    re.IGNORECASE,
)
# A model that reasons may refuse a temperature, or loop at 0.
_REASONING = re.compile(r"reason|think|effort|\br1\b|qwq", re.IGNORECASE)


def greedy_temperature(entry: ModelEntry) -> float | None:
    """0 if the model is known to take that, and otherwise None, which leaves the model's own."""
    name = entry.name.partition(":")[2]
    settings = entry.settings | (entry.settings.get("extra_body") or {})
    given = [key for key, value in settings.items() if value not in (None, False)]
    if any(map(_REASONING.search, [name, *given])):
        return None
    if settings.get("temperature") not in (None, 1):  # some models take 1 and nothing else
        return 0
    if "claude" in name.lower() and "top_p" in given:  # it takes one of the two
        return None
    return 0 if entry.provider in ("local", "ollama") or _TAKES_TEMPERATURE.search(name) else None
