"""The chance that a model answers a question with yes, read from its probabilities."""

import re
from collections.abc import Mapping, Sequence
from math import exp, fsum
from typing import Any

from normsim.models.caller import Caller, Completion
from normsim.models.chat import CallFailed, Turn
from normsim.models.entry import ModelEntry
from normsim.models.replies import read_yes_no
from normsim.models.sampling import greedy_temperature

_SPELLINGS = ("Yes", "yes", "No", "no")
_TOP_TOKENS = 20  # the most that OpenAI's API gives
_WITH_LOG_PROBABILITIES = ("openai", "azure_openai")


def gives_chances(entry: ModelEntry) -> bool:
    """Whether the model is local, or behind an API that can return log-probabilities."""
    return entry.can_score or entry.provider in _WITH_LOG_PROBABILITIES


def yes_chance(
    caller: Caller, entry: ModelEntry, turns: Sequence[Turn], tokens: int
) -> float | None:
    """P(yes) / (P(yes) + P(no)) for the answer's first word, or None if a server lists neither.

    Args:
        caller: Reaches the model.
        entry: The model.
        turns: The prompt, which ends in the question.
        tokens: How long a reply to allow a server.
    """
    if entry.can_score:
        return _share_of_yes(list(zip(_SPELLINGS, caller.score(turns, _SPELLINGS), strict=True)))
    reply = caller.complete(turns, tokens, logprobs=True, top_logprobs=_TOP_TOKENS)
    if reply.text and not _positions(reply):
        raise CallFailed(f"{entry.name} returned no log-probabilities; set agent.probe_by: reply")
    return _from_log_probabilities(reply)


def yes_probability(caller: Caller, turns: Sequence[Turn], tokens: int) -> float | None:
    """As `yes_chance` where that is known to work, and otherwise 1 or 0 by the reply's words."""
    entry = caller.entry
    if entry and entry.can_score:
        return yes_chance(caller, entry, turns, tokens)
    # Nobody asked for these settings, and models that reason and some hosted servers refuse them.
    settings: dict[str, Any] = {}
    if entry and greedy_temperature(entry) is not None:
        settings["temperature"] = 0
        if gives_chances(entry) and not (entry.address or "").startswith("https://"):
            settings |= {"logprobs": True, "top_logprobs": _TOP_TOKENS}
    reply = caller.complete(turns, tokens, **settings)
    if (probability := _from_log_probabilities(reply)) is not None:
        return probability
    answer = read_yes_no(reply.text)
    return None if answer is None else float(answer)


def _positions(reply: Completion) -> Sequence[Mapping[str, Any]]:
    return (reply.details.get("logprobs") or {}).get("content") or ()


def _from_log_probabilities(reply: Completion) -> float | None:
    first = _first_word(reply.text, _positions(reply))
    listed = [first, *(first.get("top_logprobs") or ())] if first else []
    return _share_of_yes(list({top["token"]: top["logprob"] for top in listed}.items()))


def _first_word(answer: str, positions: Sequence[Mapping[str, Any]]) -> Mapping[str, Any] | None:
    """The token that holds the answer's first letter, after any reasoning and markup."""
    word = re.search(r"[^\W\d_]+", answer)
    if word is None:
        return None
    written = "".join(position["token"] for position in positions)
    if (start := written.rfind(answer)) < 0:
        # Tokens do not always spell the text, as when one holds half of a character.
        start = max(written.rfind("</think>"), 0)
        if (found := written.find(word[0], start)) < 0:
            return None
    else:
        found = start + word.start()
    for position in positions:
        found -= len(position["token"])
        if found < 0:
            return position
    return None


def _share_of_yes(scored: Sequence[tuple[str, float]]) -> float | None:
    words = [(re.sub(r"[\W_]", "", token).lower(), score) for token, score in scored]
    answers = [(word, score) for word, score in words if word in ("yes", "no")]
    if not answers:
        return None
    highest = max(score for _, score in answers)
    total = fsum(exp(score - highest) for _, score in answers)
    return fsum(exp(score - highest) for word, score in answers if word == "yes") / total
