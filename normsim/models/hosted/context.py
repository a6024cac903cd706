"""Noticing a server that drops part of a prompt that is longer than its context.

Ollama does so without a word, and the only trace is that it reports too few tokens. We lack its
tokenizer, so we work with bounds: a word takes at least one token, and `_most_tokens` is a ceiling.
"""

import os
import string
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from normsim.models.chat import Turn, shared_length
from normsim.models.entry import ModelEntry

# What an `ollama:` model asks for. Ollama's own default is too short for the preset `standard`.
OLLAMA_CONTEXT = 16_384
_OLLAMA_PORT = ":11434"
_SMALLEST_DEFAULT_CONTEXT = 2048  # Ollama's, in any release
_SLACK = 16  # tokens
_TEMPLATE_TOKENS = 12  # the most that a chat template adds to a turn
_TELLING_GROWTH = 30  # words
_REMEMBERED = 4  # prompts
_LETTERS = (string.ascii_letters + " ").encode()


class _Counted(NamedTuple):
    turns: Sequence[Turn]
    tokens: int


def may_drop_turns(entry: ModelEntry) -> bool:
    """Whether the model is Ollama's, or on another server of the user's own.

    Hosted services, which all use https, are left out: they refuse a prompt that is too long, and
    a router's counts differ with the provider that it picks.
    """
    is_own_server = (entry.address or "").startswith("http://")
    return entry.check_context and (_is_ollama(entry) or is_own_server)


class ContextWatch:
    """Compares the tokens that a server reports with the prompts of one conversation."""

    def __init__(self, entry: ModelEntry) -> None:
        self._is_ollama = _is_ollama(entry)
        self._context = entry.settings.get("num_ctx") or _SMALLEST_DEFAULT_CONTEXT
        self._earlier: deque[_Counted] = deque(maxlen=_REMEMBERED)
        # Some servers report made-up counts, or leave out what they had cached.
        self._counts_truly = False

    def note(self, turns: Sequence[Turn], tokens: int) -> None:
        """Remember a prompt that the server read whole, and its reported length."""
        if self._earlier and not self._counts_truly:
            last = self._earlier[-1]
            growth = _words(turns) - _words(last.turns)
            is_plausible = last.tokens >= _words(last.turns)
            self._counts_truly = is_plausible and _TELLING_GROWTH <= growth <= tokens - last.tokens
        self._earlier.append(_Counted(turns, tokens))

    def shortfall(self, turns: Sequence[Turn], tokens: int) -> str | None:
        """What to tell the user if `tokens` are too few for the prompt, and otherwise None."""
        may_be_full = self._is_ollama and _most_tokens(turns) > self._context
        if not (self._counts_truly or may_be_full):
            return None
        least = max([_words(turns), *(_least_tokens(turns, known) for known in self._earlier)])
        if tokens + _SLACK >= least:
            return None
        return (
            f"context overflow: the server read {tokens:,} tokens of a prompt of at least "
            f"{least:,}, so it dropped part of it. Give it a larger context (num_ctx on an "
            "ollama: model, and otherwise OLLAMA_CONTEXT_LENGTH where Ollama starts), or keep only "
            "the last debates with agent.history. If the server's counts are at fault, set "
            "check_context: false on the model"
        )


def _is_ollama(entry: ModelEntry) -> bool:
    return entry.provider == "ollama" or _OLLAMA_PORT in (entry.address or "")


def _least_tokens(turns: Sequence[Turn], known: _Counted) -> int:
    """A floor for a prompt's tokens, from the count of an earlier one that starts the same."""
    shared = shared_length(turns, known.turns)
    added, removed = list(turns[shared:]), list(known.turns[shared:])
    if added and removed:
        start = len(os.path.commonprefix([added[0][1], removed[0][1]]))  # noqa: RUF071
        added[0], removed[0] = ("", added[0][1][start:]), ("", removed[0][1][start:])
    return known.tokens - _most_tokens(removed) + _words(added)


def _words(turns: Sequence[Turn]) -> int:
    return sum(len(text.split()) for _, text in turns)


def _most_tokens(turns: Sequence[Turn]) -> int:
    """Half a token for each Latin letter or space, and a whole one for every other byte."""
    data = "".join(text for _, text in turns).encode(errors="replace")
    others = len(data.translate(None, _LETTERS))
    return others + (len(data) - others) // 2 + _TEMPLATE_TOKENS * len(turns)
