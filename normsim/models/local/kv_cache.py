"""Keys and values that are kept from call to call, and shared, within a cap on their memory."""

import mmap
from dataclasses import dataclass, field
from itertools import count
from math import prod
from weakref import WeakKeyDictionary

import torch

from normsim.models.chat import shared_length

_GROWTH = 256  # tokens to spare in a buffer, so that most calls do not move it
# A longer tail than a request and its reply may be worth keeping for another episode.
_DISPOSABLE_TAIL = 128


@dataclass(eq=False)
class KVCache:
    """Some tokens, and each layer's keys and values for them."""

    capacity: int
    tokens: list[int] = field(default_factory=list)
    layers: dict[int, torch.Tensor] = field(default_factory=dict)

    def write(
        self, layer: int, start: int, keys: torch.Tensor, values: torch.Tensor
    ) -> torch.Tensor:
        """Put in keys and values from position `start`, and return all up to their end."""
        _, heads, added, width = keys.shape
        if layer not in self.layers:
            self.layers[layer] = _allocate(keys, (2, 1, heads, self.capacity, width))
        buffer, end = self.layers[layer], start + added
        buffer[0, :, :, start:end] = keys
        buffer[1, :, :, start:end] = values
        return buffer[:, :, :, :end]

    def start_from(self, source: "KVCache", length: int) -> None:
        """Become a copy of the source's first tokens."""
        self.tokens = source.tokens[:length]
        for layer, buffer in list(source.layers.items()):
            self.layers.pop(layer, None)
            self.write(layer, 0, buffer[0, :, :, :length], buffer[1, :, :, :length])

    def grow(self, capacity: int) -> None:
        """Make room for `capacity` tokens, keeping those that it holds."""
        self.capacity = capacity
        if self.tokens:
            self.start_from(self, len(self.tokens))
        else:
            self.layers.clear()

    @property
    def bytes_a_token(self) -> int:
        return sum(buffer.nbytes for buffer in self.layers.values()) // self.capacity


def _allocate(like: torch.Tensor, shape: tuple[int, ...]) -> torch.Tensor:
    # Straight from the system: malloc keeps freed buffers of odd sizes, far past the cap.
    pages = mmap.mmap(-1, prod(shape) * like.itemsize, access=mmap.ACCESS_COPY)
    return torch.frombuffer(pages, dtype=like.dtype).view(shape)


@dataclass(eq=False)
class Owner:
    """A conversation. While it lives, younger ones wait rather than push its cache out."""

    birth: int = field(default_factory=count().__next__)


class CachePool:
    """The caches of all conversations."""

    def __init__(self, max_tokens: int) -> None:
        self.max_tokens = max_tokens
        self._busy: set[KVCache] = set()
        self._idle: list[KVCache] = []  # the longest unused first
        self._latest: WeakKeyDictionary[Owner, KVCache] = WeakKeyDictionary()

    @property
    def held_tokens(self) -> int:
        return sum(cache.capacity for cache in (*self._busy, *self._idle))

    def nearest(self, prompt: list[int], owner: Owner) -> tuple[KVCache | None, int]:
        """The cache that holds most of the prompt, and how much. Of equals, the owner's own."""
        own = self._latest.get(owner)
        # The last token is always read anew, since its logits are not kept.
        start = prompt[:-1]
        shared = {cache: shared_length(start, cache.tokens) for cache in (*self._busy, *self._idle)}
        best = max(shared, key=lambda cache: (shared[cache], cache is own), default=None)
        return best, shared[best] if best else 0

    def lease(self, prompt: list[int], length: int, owner: Owner) -> KVCache | None:
        """A cache with room for `length` tokens and the prompt's start in it, or None for now."""
        source, shared = self.nearest(prompt, owner)
        others = {cache: other for other, cache in self._latest.items() if other is not owner}
        capacity = min(length + _GROWTH, self.max_tokens)
        reused = None
        if source in self._idle and source not in others:
            assert source is not None
            if len(source.tokens) - shared <= _DISPOSABLE_TAIL:
                reused = source
                capacity = reused.capacity if reused.capacity >= length else capacity
        if not self._make_room(capacity, reused, owner, others):
            return None
        cache = reused or KVCache(capacity)
        if reused:
            self._idle.remove(reused)
            del reused.tokens[shared:]
            if reused.capacity < capacity:
                reused.grow(capacity)
        elif source and shared:
            cache.start_from(source, shared)
        self._busy.add(cache)
        self._latest[owner] = cache
        return cache

    def release(self, cache: KVCache) -> None:
        self._busy.remove(cache)
        self._idle.append(cache)

    def _make_room(
        self, capacity: int, reused: KVCache | None, owner: Owner, others: dict[KVCache, Owner]
    ) -> bool:
        """Drop what nobody is using, and then the youngest conversations' caches."""
        idle = [cache for cache in self._idle if cache is not reused]
        unowned = [cache for cache in idle if cache not in others]
        owned = sorted((c for c in idle if c in others), key=lambda c: -others[c].birth)
        if self._busy:
            owned = [cache for cache in owned if others[cache].birth > owner.birth]
        excess = self.held_tokens + capacity - (reused.capacity if reused else 0) - self.max_tokens
        dropped = []
        for cache in (*unowned, *owned):
            if excess <= 0:
                break
            dropped.append(cache)
            excess -= cache.capacity
        if excess > 0:
            return False
        for cache in dropped:
            self._idle.remove(cache)
            if cache in others:
                del self._latest[others[cache]]
        return True
