"""How large a model's calls are, for a dry run: as a run's first calls show, or as assumed."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from normsim.experiments.store.database import Store
from normsim.models.chat import Turn, estimate_tokens
from normsim.models.entry import ModelEntry
from normsim.models.limits import reply_limit
from normsim.models.replies import strip_thinking

_EPISODES_READ = 20
_TOKENS_A_TURN = 4  # a chat template's own


class CallSizes(NamedTuple):
    """A mean call of one model."""

    calls: int = 0  # that were measured
    output: float | None = None  # tokens, with hidden reasoning
    characters: float | None = None  # of the reply, which later prompts repeat
    input_scale: float = 1  # the server's count of a prompt, over `prompt_tokens`
    cached: float = 0  # the share of the input that is read from a cache
    cache_writes: float = 0  # and written to it

    def describe(self, entry: ModelEntry) -> str:
        """What the model's estimate rests on."""
        model = entry.name
        if self.calls:
            return f"{model}: tokens are estimated from {self.calls:,} calls of this run."
        if self.output:
            return f"{model}: each reply is counted as its reply_tokens, {self.output:,}."
        if entry.is_local and (limit := reply_limit(entry.settings)):
            return f"{model}: replies are taken to be short, and none can pass {limit:,} tokens."
        return (
            f"{model}: hidden reasoning is unknown and not counted, and may cost many times more. "
            "Run one seed and estimate again, or give the model reply_tokens."
        )


def prompt_tokens(turns: Sequence[Turn]) -> list[int]:
    """A guess at each turn's tokens."""
    return [estimate_tokens(len(text)) + _TOKENS_A_TURN for _, text in turns]


def measured_sizes(store: Store, model: str, fingerprint: str) -> CallSizes | None:
    """From the first episodes that called the model, if it has replied and reported its tokens."""
    episodes = store.query(
        "SELECT episode FROM calls WHERE model = ? AND entry = ? "
        "GROUP BY episode ORDER BY min(rowid) LIMIT ?",
        *(model, fingerprint, _EPISODES_READ),
    )
    calls, guessed = [], 0
    for (episode,) in episodes:
        prompts: dict[str, list[int]] = {"": []}
        for call in store.calls(episode):
            prompts[call.key] = prompts[call.follows][: call.kept] + prompt_tokens(call.turns)
            is_measure = call.output_tokens and not (call.estimated or call.reused_from)
            if is_measure and (call.model, call.entry) == (model, fingerprint):
                calls.append(call)
                guessed += sum(prompts[call.key])
    if not calls:
        return None
    read = sum(call.input_tokens for call in calls)
    return CallSizes(
        calls=len(calls),
        output=fmean(call.output_tokens for call in calls),
        characters=fmean(len(strip_thinking(call.reply)) for call in calls),
        input_scale=read / guessed,
        cached=sum(call.cached_tokens for call in calls) / read,
        cache_writes=sum(call.cache_write_tokens for call in calls) / read,
    )
