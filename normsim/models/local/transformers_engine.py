"""The engine for a GPU, and for every architecture that normsim's own is not shown to match."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import cached_property
from inspect import signature
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import GenerationConfig, LogitsProcessorList, StoppingCriteriaList

from normsim.models.local.architectures import is_close, probe_tokens, rope_settings
from normsim.models.local.jobs import Generation, Job, Scoring

# Each continuation in a batch has its own copy of the prompt's cache.
_CACHED_TOKENS_A_BATCH = 32_768


class TransformersEngine:
    """Runs one job at a time through transformers' own generation.

    Jobs are not batched: padding changes the logits of some of these models, such as those whose
    rotary embedding depends on the longest sequence.
    """

    def __init__(self, model: Any) -> None:
        self.model = model
        # A checkpoint's own sampling defaults would otherwise apply on top of the user's.
        model.generation_config = GenerationConfig(pad_token_id=0)
        self._thread = ThreadPoolExecutor(1, "normsim-model")

    def run(self, job: Job) -> None:
        work = self._generate if isinstance(job, Generation) else self._score
        self._thread.submit(torch.inference_mode()(work), job).result()

    def _generate(self, job: Generation) -> None:
        def draw(_: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
            """Leave one token possible, so that both engines sample alike from a seed."""
            only = torch.full_like(logits, -torch.inf)
            only[0, job.sampler.sample(logits[0].cpu())] = 0
            return only

        def is_done(tokens: torch.Tensor, *_: object, **__: object) -> torch.Tensor:
            return torch.tensor([job.extend(int(tokens[0, -1]))], device=tokens.device)

        prompt = self._tensor([job.prompt])
        self.model.generate(
            input_ids=prompt,
            attention_mask=torch.ones_like(prompt),
            max_new_tokens=job.limit,
            do_sample=False,
            logits_processor=LogitsProcessorList([draw]),
            stopping_criteria=StoppingCriteriaList([is_done]),
        )

    def _score(self, job: Scoring) -> None:
        longest = len(job.prompt) + max(map(len, job.continuations))
        # Past this length the model turns every position anew, so a cache from before is stale.
        switches = any(
            len(job.prompt) - 1 <= rope["original_max_position_embeddings"] < longest
            for rope in rope_settings(self.model.config)
            if rope.get("rope_type") == "longrope"
        )
        if len(job.prompt) > 1 and not switches and self._can_resume:
            logits = self._from_cache(job.prompt, job.continuations)
        else:
            logits = (self._from_scratch(job.prompt, tokens) for tokens in job.continuations)
        for tokens, rows in zip(job.continuations, logits, strict=True):
            terms = rows.float().log_softmax(1)[range(len(tokens)), tokens]
            job.scores.append(float(terms.cpu().double().sum()))

    def _from_scratch(self, prompt: list[int], tokens: list[int]) -> torch.Tensor:
        """The logits that predict each of the tokens, from one plain forward pass."""
        output = self._forward(prompt + tokens, len(tokens) + 1, use_cache=False)
        return output.logits[0, -len(tokens) - 1 : -1]

    def _from_cache(
        self, prompt: list[int], continuations: list[list[int]]
    ) -> Iterator[torch.Tensor]:
        """The same logits for each continuation in turn, with the prompt read once."""
        cache = self._forward(prompt[:-1], 1, use_cache=True).cache
        size = max(_CACHED_TOKENS_A_BATCH // (len(prompt) + max(map(len, continuations))), 1)
        for first in range(0, len(continuations), size):
            batch = continuations[first : first + size]
            copies = deepcopy(cache)
            copies.reorder_cache(self._tensor([0] * len(batch)))
            # Padding follows a row's tokens, so it cannot change their logits.
            rows = [self._tensor([prompt[-1], *tokens[:-1]]) for tokens in batch]
            inputs = pad_sequence(rows, batch_first=True)
            logits = self._resume(copies, len(prompt) - 1, inputs)
            yield from (row[: len(tokens)] for row, tokens in zip(logits, batch, strict=True))

    def _resume(self, cache: Any, start: int, inputs: torch.Tensor) -> torch.Tensor:
        """The logits after each of the inputs, which follow the cache's `start` tokens."""
        positions = torch.arange(start, start + inputs.shape[1], device=inputs.device)
        # Some recurrent layers forget their state when they are given several tokens at once.
        step = 1 if getattr(self.model, "_is_stateful", True) else inputs.shape[1]
        steps = zip(inputs.split(step, 1), positions.expand_as(inputs).split(step, 1), strict=True)
        outputs = (
            self.model(input_ids=tokens, position_ids=places, cache=cache, use_cache=True)
            for tokens, places in steps
        )
        return torch.cat([output.logits for output in outputs], dim=1)

    @cached_property
    def _can_resume(self) -> bool:
        """Whether copies of this model's cache give the logits of a plain forward pass."""
        tokens = probe_tokens(self.model)
        prompt, endings = tokens[:8], [tokens[:2], tokens[8:]]
        try:
            *_, resumed = self._from_cache(prompt, endings)
        except Exception:  # Whatever the cause, plain forward passes give the scores.
            return False
        return is_close(resumed, self._from_scratch(prompt, endings[-1]), self.model.dtype)

    def _forward(self, tokens: list[int], kept: int, use_cache: bool) -> Any:
        """A forward pass that spares the memory of all but the last `kept` logits, if it can."""
        can_spare = "logits_to_keep" in signature(self.model.forward).parameters
        extra = {"logits_to_keep": kept} if can_spare else {}
        return self.model(input_ids=self._tensor([tokens]), use_cache=use_cache, **extra)

    def _tensor(self, tokens: object) -> torch.Tensor:
        return torch.tensor(tokens, device=self.model.device)
