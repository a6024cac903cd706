"""Sorting a supporter's sentences by what they do: a classifier on their meaning and their form."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from typing import Any

import numpy as np
from scipy.special import softmax

from normsim.settings.companion.embeddings import embed
from normsim.settings.companion.texts import DATA, sentences

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FIT = DATA / "sentence_kinds.json"  # a logistic regression, from benchmarks/labeller_fit.py
SAME = 0.6  # the cosine from which two sentences say the same

# A sentence encoder is trained to ignore form, which is what parts "you feel" from "you should".
# The middle layers of a plain language model keep it.
_FORM_ENCODER, _FORM_LAYERS = "FacebookAI/roberta-base", 7
_VERBATIM = 0.95  # of the characters
_MAX_SENTENCES = 40
_MAX_CHARACTERS = 600  # of a sentence; the encoder reads no further
_OPENING_WORDS = 4
_MARKUP = re.compile(r'["*_#\u201c\u201d]|\[[^\]]{0,40}\]')
_HESITATION = re.compile(r"\b(?:u+[mh]+|erm?|you know(?=,)|i mean(?=,))\b(?!-huh),? ?", re.I)
_STAMMER = re.compile(r"\b([\w']{1,20}(?: [\w']{1,20}){0,2})(?:- ?\1\b)+", re.I)
_LEAD_IN = re.compile(
    r"^(?:(?:okay|ok|yeah|yes|right|all right|alright|well|sure|mm-hmm|hmm|oh), )+(?=\w)", re.I
)
_TOKEN = re.compile(r"[\u3400-\u9fff]|[a-z']+|[?\uff1f]")


def split(text: str) -> list[str]:
    """The text's sentences, without markup, hesitations and stammers."""
    text = _MARKUP.sub("", text).replace("\u2019", "'")
    found = [sentence[:_MAX_CHARACTERS] for sentence in sentences(text)[:_MAX_SENTENCES]]
    fluent = (_STAMMER.sub(r"\1", _HESITATION.sub("", sentence)).strip("-, ") for sentence in found)
    tidy = (_LEAD_IN.sub("", sentence) for sentence in fluent)
    return [s[0].upper() + s[1:] for s in tidy if any(map(str.isalpha, s))]


def repeats(sentence: str, said: Sequence[str]) -> bool:
    """Whether it copies one of `said`. A reflection turns "I" to "you", which a parrot does not."""
    return bool(get_close_matches(sentence.lower(), map(str.lower, said), 1, _VERBATIM))


def cosines(rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
    """How near in meaning each sentence of `rows` is to each of `columns`."""
    if not (rows and columns):
        return np.zeros((len(rows), len(columns)))
    return embed(ENCODER, rows) @ embed(ENCODER, columns).T


def probabilities(texts: Sequence[str]) -> list[dict[str, float]]:
    """For each text, the probability of each kind."""
    fit = _fit()
    rows = features(texts, fit["idf"]) @ fit["weights"].T + fit["intercepts"]
    return [dict(zip(fit["kinds"], row, strict=True)) for row in softmax(rows, axis=1)]


def features(texts: Sequence[str], idf: Mapping[str, float]) -> np.ndarray:
    """Each text's two embeddings, and then its tf-idf over the phrases in `idf`."""
    counts = [Counter(phrases(text)) for text in texts]
    wording = np.array([[own[phrase] * weight for phrase, weight in idf.items()] for own in counts])
    wording /= np.linalg.norm(wording, axis=1, keepdims=True).clip(min=1)
    return np.hstack([embed(ENCODER, texts), embed(_FORM_ENCODER, texts, _FORM_LAYERS), wording])


def tokens(text: str) -> list[str]:
    """Its English words, Chinese characters and question marks."""
    return _TOKEN.findall(text.lower())


def phrases(text: str) -> list[str]:
    """Its words, its pairs of words, and the ways in which it opens."""
    words = tokens(text)
    pairs = [" ".join(words[n : n + 2]) for n in range(len(words) - 1)]
    openings = ["^" + " ".join(words[:n]) for n in range(1, min(_OPENING_WORDS, len(words)) + 1)]
    return [*words, *pairs, *openings]


@cache
def _fit() -> Any:
    fit = json.loads(FIT.read_bytes())
    return fit | {"weights": np.array(fit["weights"])}
