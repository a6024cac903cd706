"""The queue that turns many threads' calls to a local model into shared forward passes."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import torch

from normsim.models.caller import shared_length
from normsim.models.packed_attention import KVCache, Segment, forward

# Prompts are read in pieces, so that the replies under way ride along with them.
_PROMPT_TOKENS_A_PASS = 256
# Threads that were answered together ask again together, a moment apart.
_GATHER_SECONDS = 0.01


@dataclass
class Job:
    cache: KVCache
    prompt: list[int]
    sample: Callable[[torch.Tensor], int]
    is_finished: Callable[[list[int]], bool]
    unread: list[int] = field(default_factory=list)
    reply: list[int] = field(default_factory=list)
    done: Future[list[int]] = field(default_factory=Future)


class Batcher:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._waiting: deque[Job] = deque()
        self._thread = ThreadPoolExecutor(1, "normsim-model")

    def generate(self, job: Job) -> list[int]:
        # The last token is always read anew, since its logits are not kept.
        reused = min(shared_length(job.prompt, job.cache.tokens), len(job.prompt) - 1)
        del job.cache.tokens[reused:]
        job.unread = job.prompt[reused:]
        self._waiting.append(job)
        self._thread.submit(self._serve)
        return job.done.result()

    def _serve(self) -> None:
        jobs: list[Job] = []
        while jobs or self._waiting:
            if self._waiting:
                time.sleep(_GATHER_SECONDS)
            while self._waiting:
                jobs.append(self._waiting.popleft())
            try:
                self._advance(jobs)
            except Exception as error:
                for job in jobs:
                    if not job.done.done():
                        job.done.set_exception(error)
            jobs = [job for job in jobs if not job.done.done()]

    def _advance(self, jobs: list[Job]) -> None:
        room = _PROMPT_TOKENS_A_PASS
        batch = []
        for job in jobs:
            count = 1 if job.reply else min(room, len(job.unread))
            if count:
                batch.append((job, Segment(job.cache, job.unread[:count])))
                job.unread = job.unread[count:]
                room -= 0 if job.reply else count
        with torch.inference_mode():
            logits = forward(self._model, [segment for _, segment in batch])
        for (job, _), next_logits in zip(batch, logits, strict=True):
            if not job.unread:
                job.unread = [job.sample(next_logits)]
                job.reply += job.unread
                if job.is_finished(job.reply):
                    job.done.set_result(job.reply)
