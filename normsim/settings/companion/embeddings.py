"""Sentence embeddings from a local model that all threads of a process share."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from normsim.errors import InputError, require_extra

_KEPT = 20_000  # embeddings

_lock = threading.Lock()
_known: dict[tuple[object, str], np.ndarray] = {}


def embed(model: str, texts: Sequence[str], layers: int | None = None) -> np.ndarray:
    """A row of length 1 for each text.

    Args:
        model: A name on Hugging Face, or a folder.
        texts: What to embed.
        layers: Run only so many of the model's layers.
    """
    key = model, layers
    with _lock:
        if len(_known) > _KEPT:
            _known.clear()
        if new := [text for text in dict.fromkeys(texts) if (key, text) not in _known]:
            # A tokenizer refuses lone surrogates.
            clean = [text.encode(errors="replace").decode() for text in new]
            rows = _load(*key).encode(clean, normalize_embeddings=True, show_progress_bar=False)
            _known.update({(key, text): row for text, row in zip(new, rows, strict=True)})
        return np.array([_known[key, text] for text in texts])


@cache
def _load(model: str, layers: int | None) -> Any:
    require_extra("support", "a sentence encoder", "sentence_transformers")
    import transformers
    from sentence_transformers import SentenceTransformer

    transformers.logging.disable_progress_bar()
    config = {"num_hidden_layers": layers} if layers else None
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # or it lists each weight of the unused layers
    try:
        return SentenceTransformer(model, device="cpu", config_kwargs=config)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load {model}: {str(error).splitlines()[0]}") from None
    finally:
        transformers.logging.set_verbosity(verbosity)
