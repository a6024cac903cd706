"""Attention for a batch of unequal sequences laid end to end in one row.

Every other layer treats tokens alike, so the whole batch goes through it without padding. Here
each sequence attends to its own keys and values, which stay in place from call to call.
"""

from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from normsim.models.local.segments import Segment

NAME = "normsim_packed"


def forward(model: Any, segments: list[Segment]) -> torch.Tensor:
    """Extend each segment's cache, and return float32 logits.

    There is one row for the end of each segment, or one for every token of a tree.
    """
    tokens: list[int] = []
    positions: list[int] = []
    wanted: list[int] = []
    for segment in segments:
        first = len(tokens)
        tokens += segment.tokens
        positions += segment.positions
        wanted += range(first if segment.paths else len(tokens) - 1, len(tokens))
    logits = model(
        input_ids=torch.tensor([tokens]),
        position_ids=torch.tensor([positions]),
        logits_to_keep=torch.tensor(wanted),
        use_cache=False,
        normsim_segments=segments,
        normsim_masks={},
    ).logits[0]
    for segment in segments:
        if not segment.paths:
            segment.cache.tokens += segment.tokens
    return logits.float()


def _attend(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: object,
    *,
    normsim_segments: list[Segment],
    normsim_masks: dict[tuple[int, int | None], torch.Tensor],
    scaling: float | None = None,
    sliding_window: int | None = None,
    **_: object,
) -> tuple[torch.Tensor, None]:
    """One sequence after another, which on a CPU is quicker than copying them into a batch."""
    segments, masks, window = normsim_segments, normsim_masks, sliding_window
    sizes = [len(segment.tokens) for segment in segments]
    parts = zip(segments, *(tensor.split(sizes, 2) for tensor in (query, key, value)), strict=True)
    outputs = []
    for index, (segment, queries, new_keys, new_values) in enumerate(parts):
        keys, values = segment.cache.write(module.layer_idx, segment.start, new_keys, new_values)
        # Heads that share keys go as further rows of one query, so that no key is copied.
        rows = queries.reshape(1, keys.shape[1], -1, queries.shape[3])
        if (window or sizes[index] > 1) and (index, window) not in masks:
            copies = query.shape[1] // key.shape[1]
            masks[index, window] = segment.mask(window, query.dtype).repeat(1, 1, copies, 1)
        mask = masks.get((index, window))
        output = scaled_dot_product_attention(rows, keys, values, mask, scale=scaling)
        outputs.append(output.reshape(*queries.shape[:3], -1))
    return torch.cat(outputs, dim=2).transpose(1, 2), None


AttentionInterface.register(NAME, _attend)
