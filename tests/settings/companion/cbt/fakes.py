"""Stand-ins for the encoder and the NLI model, and a chat model that does as it is told."""

import re
import sys
import zlib
from types import SimpleNamespace

import numpy as np

from normsim.settings.companion.cbt import inference
from normsim.settings.companion.cbt.prompts import PROTOCOLS


def embed(model, texts):
    """A bag of words, and a trace of the whole text so that no two are the same."""
    vectors = np.zeros((len(texts), 512))
    for vector, text in zip(vectors, texts, strict=True):
        vector[zlib.crc32(text.encode()) % 512] += 0.01
        for word in re.findall(r"\w+", text.lower()):
            vector[zlib.crc32(word.encode()) % 512] += 1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class CrossEncoder:
    """Its labels are in BART's order. It entails grief and contradicts calm."""

    model = SimpleNamespace(
        config=SimpleNamespace(id2label={0: "CONTRADICTION", 1: "NEUTRAL", 2: "ENTAILMENT"})
    )

    def __init__(self, name, device):
        pass

    def predict(self, pairs, **_):
        return np.eye(3)[[2 if "grief" in h else 0 if "calm" in h else 1 for _, h in pairs]]


def install(monkeypatch):
    modules = {
        "sentence_transformers": SimpleNamespace(CrossEncoder=CrossEncoder),
        "transformers": SimpleNamespace(logging=SimpleNamespace(disable_progress_bar=lambda: None)),
    }
    for name, module in modules.items():
        monkeypatch.setitem(sys.modules, name, module)
    monkeypatch.setattr("normsim.errors.find_spec", lambda name: True)
    monkeypatch.setattr("normsim.settings.companion.embeddings.embed", embed)
    monkeypatch.setattr(inference, "_load", inference._load.__wrapped__)
    monkeypatch.setattr(inference, "_probabilities", inference._probabilities.__wrapped__)


def chat(turns):
    """It prefers Socratic questions, wherever they are listed."""
    system, asked = turns[0][1], turns[-1][1]
    if system.startswith("Sort"):
        return "Triggers: a loss\nThoughts: none\nEmotions: sad\nBehaviors: hides"
    if "one letter" in asked:
        found = re.search(r"^(\w)\) (?:socratic|ask one)", asked, re.MULTILINE)
        return found[1] if found else "?"
    named = [name for name, way in PROTOCOLS.items() if way in asked]
    return f"{'+'.join(named) or 'plain'} you feel {zlib.crc32(ascii(turns).encode()) % 7} things"
