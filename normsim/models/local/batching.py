"""normsim's engine: a queue that turns many threads' calls into shared forward passes."""

import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import torch

from normsim.models.chat import CallFailed, shared_length
from normsim.models.local.jobs import Generation, Job, Scoring
from normsim.models.local.kv_cache import CachePool, KVCache
from normsim.models.local.packed_attention import forward
from normsim.models.local.segments import ContinuationTree, Segment, continuation_trees

# Prompts are read in pieces, so that the replies under way ride along with them.
_TOKENS_A_PASS = 256
# Every token of a tree of continuations gets a row of logits, which bounds a pass's memory.
_TREE_TOKENS, _TREE_TOKENS_A_PASS = 256, 1024
# Threads that were answered together ask again together, a moment apart.
_GATHER_SECONDS = 0.01
_WORTH_WAITING = 8  # tokens that another job is about to read


@dataclass
class Work:
    """What the model has really done, for benchmarks."""

    passes: int = 0
    read: int = 0
    written: int = 0


@dataclass(eq=False)
class _Ticket:
    """A job in the queue."""

    job: Job
    prefix: list[int]  # what is read before any token is drawn or scored
    length: int  # the tokens that its cache must have room for
    trees: list[ContinuationTree] = field(default_factory=list)  # still to be scored
    done: Future[None] = field(default_factory=Future)

    @classmethod
    def of(cls, job: Job) -> "_Ticket":
        if isinstance(job, Generation):
            return cls(job, job.prompt, len(job.prompt) + job.limit)
        trees = continuation_trees(job.prompt[-1], job.continuations, _TREE_TOKENS)
        length = len(job.prompt) + max(len(tree.tokens) for tree in trees)
        return cls(job, job.prompt[:-1], length, trees)

    def unread(self, cache: KVCache) -> int:
        return max(len(self.prefix) - len(cache.tokens), 0)


class Batcher:
    """Runs jobs on a CPU, with a model whose attention is `packed_attention`.

    Args:
        model: The model.
        bytes_a_token: What a token takes in the cache.
        cache_gb: The cap on the cache.
    """

    def __init__(self, model: Any, bytes_a_token: int, cache_gb: float) -> None:
        self.model = model
        self.work = Work()
        self.caches = CachePool(int(cache_gb * 1e9 / bytes_a_token))
        self._cache_gb = cache_gb
        self._arriving: deque[_Ticket] = deque()
        self._waiting: list[_Ticket] = []
        self._running: dict[_Ticket, KVCache] = {}
        self._thread = ThreadPoolExecutor(1, "normsim-model")

    def run(self, job: Job) -> None:
        ticket = _Ticket.of(job)
        self._arriving.append(ticket)
        self._thread.submit(self._serve)
        ticket.done.result()

    def _serve(self) -> None:
        while self._running or self._waiting or self._arriving:
            if self._arriving or not self._running:
                time.sleep(_GATHER_SECONDS)
            while self._arriving:
                self._waiting.append(self._arriving.popleft())
            try:
                with torch.inference_mode():
                    self._admit()
                    if self._running:
                        self._advance()
            except Exception as error:
                for ticket in (*self._running, *self._waiting):
                    ticket.done.set_exception(error)
                # A pass that broke off leaves caches half written.
                self.caches = CachePool(self.caches.max_tokens)
                self._running, self._waiting = {}, []

    def _admit(self) -> None:
        """Start as many jobs as this pass can read for and memory allows, oldest first."""
        for ticket in sorted(self._waiting, key=lambda ticket: ticket.job.owner.birth):
            if ticket.length > self.caches.max_tokens:
                self._refuse(ticket)
                continue
            reading = {other: other.unread(cache) for other, cache in self._running.items()}
            if sum(reading.values()) >= _TOKENS_A_PASS:
                return
            prompt, owner = ticket.job.prompt, ticket.job.owner
            worth = self.caches.nearest(prompt, owner)[1] + _WORTH_WAITING
            if any(left and shared_length(prompt, o.prefix) > worth for o, left in reading.items()):
                continue
            if cache := self.caches.lease(prompt, ticket.length, owner):
                self._waiting.remove(ticket)
                self._running[ticket] = cache

    def _refuse(self, ticket: _Ticket) -> None:
        self._waiting.remove(ticket)
        prompt = len(ticket.job.prompt)
        ticket.done.set_exception(
            CallFailed(
                f"{prompt:,} tokens and a reply of {ticket.length - prompt} do not fit in "
                f"cache_gb: {self._cache_gb:.3g}; raise that setting of the model"
            )
        )

    def _next_batch(self) -> dict[_Ticket, Segment]:
        room, tree_room = _TOKENS_A_PASS, _TREE_TOKENS_A_PASS
        batch = {}
        for ticket, cache in self._running.items():
            if ticket.unread(cache):
                if tokens := ticket.prefix[len(cache.tokens) :][:room]:
                    batch[ticket] = Segment(cache, tokens)
                    room -= len(tokens)
                    self.work.read += len(tokens)
            elif isinstance(ticket.job, Generation):
                batch[ticket] = Segment(cache, ticket.job.reply[-1:])
            elif tree_room > 0:
                tree = ticket.trees[0]
                batch[ticket] = Segment(cache, tree.tokens, tree.paths)
                tree_room -= len(tree.tokens)
                self.work.read += len(tree.tokens)
        return batch

    def _advance(self) -> None:
        batch = self._next_batch()
        logits = forward(self.model, list(batch.values()))
        self.work.passes += 1
        end = 0
        for ticket, segment in batch.items():
            start, end = end, end + (len(segment.tokens) if segment.paths else 1)
            if isinstance(ticket.job, Scoring):
                if segment.paths:
                    ticket.job.scores += ticket.trees.pop(0).scores(logits[start:end])
                if not ticket.trees:
                    self._finish(ticket)
            elif not ticket.unread(segment.cache):
                self.work.written += 1
                if ticket.job.extend(ticket.job.sampler.sample(logits[start])):
                    self._finish(ticket)

    def _finish(self, ticket: _Ticket) -> None:
        self.caches.release(self._running.pop(ticket))
        ticket.done.set_result(None)
