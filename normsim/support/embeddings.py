"""Sentence embeddings from a local model that all threads of a process share."""

import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from normsim.errors import InputError, require_extra

_lock = threading.Lock()


def embed(model: str, texts: Sequence[str]) -> np.ndarray:
    """A row of length 1 for each text. `model` is a name on Hugging Face, or a folder."""
    with _lock:
        return np.array([_embed_one(model, text) for text in texts])


# One at a time, so that no text's rounding depends on what it was batched with.
@lru_cache(maxsize=20_000)
def _embed_one(model: str, text: str) -> np.ndarray:
    # A tokenizer refuses lone surrogates.
    text = text.encode(errors="replace").decode()
    return _load(model).encode(text, normalize_embeddings=True, show_progress_bar=False)


@cache
def _load(model: str) -> Any:
    require_extra("support", "a sentence encoder", "sentence_transformers")
    import transformers
    from sentence_transformers import SentenceTransformer

    transformers.logging.disable_progress_bar()
    try:
        return SentenceTransformer(model, device="cpu")
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load {model}: {str(error).splitlines()[0]}") from None
