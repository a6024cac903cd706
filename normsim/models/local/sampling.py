"""Drawing a reply's next token."""

import torch

from normsim.models.local.settings import LocalSettings

# Sorting the whole vocabulary, as transformers does, takes half as long as a small model's token.
_LIKELY_TOKENS = 256


class Sampler:
    """One reply's settings and random draws, which do not depend on what it is batched with."""

    def __init__(self, settings: LocalSettings, seed: int, prompt: list[int]) -> None:
        self._settings = settings
        self._generator = torch.Generator().manual_seed(seed)
        self._seen = set(prompt)

    def sample(self, logits: torch.Tensor) -> int:
        """The repetition penalty, temperature, `top_k` and `top_p` apply in transformers' order."""
        if (penalty := self._settings.repetition_penalty) != 1:
            logits, seen = logits.clone(), list(self._seen)
            plain = logits[seen]
            logits[seen] = torch.where(plain < 0, plain * penalty, plain / penalty)
        temperature = self._settings.temperature
        token = self._draw(logits / temperature) if temperature else int(logits.argmax())
        self._seen.add(token)
        return token

    def _draw(self, logits: torch.Tensor) -> int:
        top_k, top_p = self._settings.top_k, self._settings.top_p
        if top_k:
            lowest = logits.topk(min(top_k, len(logits))).values[-1]
            logits = logits.masked_fill(logits < lowest, -torch.inf)
        every = logits.softmax(0)
        probabilities, tokens = every.topk(min(_LIKELY_TOKENS, len(every)))
        if probabilities.sum() <= top_p:
            probabilities, tokens = every.sort(descending=True)
        totals = probabilities.cumsum(0)
        nucleus = totals[min(int((totals < top_p).sum()), len(totals) - 1)]
        target = torch.rand((), generator=self._generator) * nucleus
        return int(tokens[torch.searchsorted(totals, target)])
