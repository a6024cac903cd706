"""Checking concepts against a seeker's words, by natural-language inference."""

import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from normsim.errors import InputError

ENTAILED, NEUTRAL, DROPPED = VERDICTS = ("entailed", "neutral", "dropped")
_LABELS = ("entailment", "neutral", "contradiction")
_LEAST_NEUTRAL = 0.5  # the authors' threshold
_lock = threading.Lock()  # episodes run in threads, and a tokenizer is not safe to share


def check(model: str, words: str, terms: Sequence[str]) -> dict[str, list[str]]:
    """The terms under each verdict."""
    hypotheses = tuple(f"This person has {term.lower()}." for term in terms)
    with _lock:
        verdicts = (
            [verdict(*row) for row in _probabilities(model, words, hypotheses)] if terms else []
        )
    return {v: [t for t, own in zip(terms, verdicts, strict=True) if own == v] for v in VERDICTS}


def verdict(entailment: float, neutral: float, contradiction: float) -> str:
    """A concept's fate, from the model's probability of each label."""
    if entailment >= max(neutral, contradiction):
        return ENTAILED
    return NEUTRAL if neutral >= _LEAST_NEUTRAL else DROPPED


def require(model: str) -> None:
    """Load the model, or raise `InputError`."""
    with _lock:
        _load(model)


@lru_cache(maxsize=4096)
def _probabilities(model: str, premise: str, hypotheses: tuple[str, ...]) -> list[list[float]]:
    encoder, columns = _load(model)
    premise = premise.encode(errors="replace").decode()  # a tokenizer refuses lone surrogates
    pairs = [(premise, hypothesis) for hypothesis in hypotheses]
    return encoder.predict(pairs, apply_softmax=True, show_progress_bar=False)[:, columns].tolist()


@cache
def _load(model: str) -> tuple[Any, list[int]]:
    """The model, and where it puts each label: models differ in their order."""
    import transformers
    from sentence_transformers import CrossEncoder

    transformers.logging.disable_progress_bar()
    try:
        encoder = CrossEncoder(model, device="cpu")
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load {model}: {str(error).splitlines()[0]}") from None
    columns = {label.lower(): n for n, label in encoder.model.config.id2label.items()}
    if columns.keys() != set(_LABELS):
        raise InputError(f"nli: {model} does not give the labels {', '.join(_LABELS)}")
    return encoder, [columns[label] for label in _LABELS]
