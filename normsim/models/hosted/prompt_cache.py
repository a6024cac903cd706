"""Where Anthropic's models should cache a prompt, which they do only when asked."""

from collections.abc import Sequence

from normsim.models.chat import Turn, shared_length
from normsim.models.entry import ModelEntry


def needs_breakpoints(entry: ModelEntry) -> bool:
    """Whether the model is Claude, and the spec has not set up its cache in another way."""
    is_claude = entry.provider == "anthropic" or entry.name.startswith("openrouter:anthropic/")
    return is_claude and "cache_control" not in (entry.settings.get("model_kwargs") or {})


class Breakpoints:
    """Chooses the turns to cache in one conversation.

    Writing to the cache costs a quarter more than plain input. So only turns that two prompts in a
    row have shared are cached, and never the last, which holds a request that is not kept.
    """

    def __init__(self) -> None:
        self._last: Sequence[Turn] = ()
        self._cached = 0
        self._ceiling: int | None = None

    def turns_to_cache(self, turns: Sequence[Turn]) -> int:
        """How many leading turns of this prompt to cache."""
        shared = shared_length(turns[:-1], self._last)
        if shared < self._cached:  # old turns are being dropped, as with `agent.history`
            self._ceiling = max(shared, 1)
        self._last, self._cached = turns, min(shared, self._ceiling or shared)
        return self._cached
