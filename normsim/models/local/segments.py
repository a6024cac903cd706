"""What each sequence adds in a forward pass, and which tokens each new token may see."""

from dataclasses import dataclass

import torch
from torch.nn.utils.rnn import pad_sequence

from normsim.models.local.kv_cache import KVCache


@dataclass
class Segment:
    """The tokens that one sequence adds in a forward pass.

    With `paths` they form a tree of alternatives, which the cache does not keep. A token's path
    lists its ancestors and then itself, by their places in `tokens`.
    """

    cache: KVCache
    tokens: list[int]
    paths: list[list[int]] | None = None

    @property
    def start(self) -> int:
        return len(self.cache.tokens)

    @property
    def positions(self) -> list[int]:
        if self.paths is None:
            return list(range(self.start, self.start + len(self.tokens)))
        return [self.start + len(path) - 1 for path in self.paths]

    def mask(self, window: int | None, dtype: torch.dtype) -> torch.Tensor:
        """An additive mask, shaped [queries, keys]. `window` is how far back a token sees."""
        added = torch.tensor(self.positions)
        queries, keys = added[:, None], torch.cat([torch.arange(self.start), added])
        hidden = keys > queries
        if window:
            hidden |= keys <= queries - window
        if self.paths:
            hidden[:, self.start :] |= _unrelated(self.paths)
        return torch.zeros(hidden.shape, dtype=dtype).masked_fill_(hidden, -torch.inf)


def _unrelated(paths: list[list[int]]) -> torch.Tensor:
    # Padding with 0 names the root, which is on every path.
    index = pad_sequence([torch.tensor(path) for path in paths], batch_first=True)
    return torch.ones(len(paths), len(paths), dtype=torch.bool).scatter_(1, index, False)


class ContinuationTree:
    """Continuations of one prompt as a tree, so that a start which they share is read once.

    The root is the prompt's last token. No continuation's last token needs to be read.
    """

    def __init__(self, root: int) -> None:
        self.tokens = [root]
        self.paths = [[0]]
        self._children: dict[tuple[int, int], int] = {}
        self._continuations: list[list[int]] = []
        self._nodes: list[int] = []  # whose logits predict each token of each continuation

    def add(self, continuation: list[int]) -> None:
        node = 0
        for token in continuation[:-1]:
            if (node, token) not in self._children:
                self._children[node, token] = len(self.tokens)
                self.paths.append([*self.paths[node], len(self.tokens)])
                self.tokens.append(token)
            node = self._children[node, token]
        self._continuations.append(continuation)
        self._nodes += self.paths[node]

    def scores(self, logits: torch.Tensor) -> list[float]:
        """Each continuation's log-probability, given the logits that follow each token."""
        targets = [token for continuation in self._continuations for token in continuation]
        terms = logits.log_softmax(1)[self._nodes, targets].double()
        return [float(part.sum()) for part in terms.split(list(map(len, self._continuations)))]


def continuation_trees(
    root: int, continuations: list[list[int]], size: int
) -> list[ContinuationTree]:
    """The continuations in order, in trees of at most `size` tokens unless one alone is longer."""
    trees: list[ContinuationTree] = []
    for continuation in continuations:
        if not trees or len(trees[-1].tokens) + len(continuation) - 1 > size:
            trees.append(ContinuationTree(root))
        trees[-1].add(continuation)
    return trees
