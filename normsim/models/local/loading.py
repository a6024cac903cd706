"""Loading a model, and choosing its device, number type and engine."""

import warnings
from typing import Any

import torch
import transformers

from normsim.models.local import packed_attention
from normsim.models.local.architectures import can_batch, is_close, probe_tokens
from normsim.models.local.batching import Batcher
from normsim.models.local.jobs import Engine
from normsim.models.local.kv_cache import KVCache
from normsim.models.local.packed_linear import has_bfloat16, pack_linear_layers
from normsim.models.local.segments import Segment
from normsim.models.local.settings import LocalSettings
from normsim.models.local.transformers_engine import TransformersEngine


def load_model(name: str, settings: LocalSettings) -> Any:
    """The model of a hub's name or a folder, on its device."""
    device = choose_device(settings)
    return transformers.AutoModelForCausalLM.from_pretrained(
        name, revision=settings.revision, dtype=choose_dtype(settings.dtype, device)
    ).to(device)


def start_engine(model: Any, settings: LocalSettings) -> Engine:
    """normsim's engine on a CPU, where it gives transformers' logits. Otherwise transformers'."""
    pack_linear_layers(model, settings.dtype == "int8")
    if settings.engine == "auto" and model.device.type == "cpu" and can_batch(model.config):
        rounding = torch.int8 if settings.dtype == "int8" else model.dtype
        if bytes_a_token := switch_attention(model, rounding):
            return Batcher(model, bytes_a_token, settings.cache_gb)
        warnings.warn(
            f"normsim's engine does not match transformers {transformers.__version__} on this "
            "model, so it runs through transformers, one call at a time",
            stacklevel=2,
        )
    return TransformersEngine(model)


@torch.inference_mode()
def switch_attention(model: Any, rounding: torch.dtype) -> int | None:
    """Give the model normsim's attention, and return the bytes that a token takes in its cache.

    If that changes its logits, as a later transformers might, leave it as it was and return None.
    """
    tokens, cache = probe_tokens(model), KVCache(12)
    expected = model(torch.tensor([tokens])).logits[0, -1]
    before = model.config.get_text_config()._attn_implementation
    try:
        model.set_attn_implementation(packed_attention.NAME)
        packed_attention.forward(model, [Segment(cache, tokens[:-1])])
        actual = packed_attention.forward(model, [Segment(cache, tokens[-1:])])[0]
        if cache.layers and is_close(actual, expected, rounding):
            return cache.bytes_a_token
    except (AttributeError, RuntimeError, TypeError, ValueError):
        pass
    model.set_attn_implementation(before)
    return None


def choose_device(settings: LocalSettings) -> torch.device:
    """The device that the settings name, or else an accelerator if there is one."""
    if settings.device != "auto":
        return torch.device(settings.device)
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    return accelerator if accelerator and settings.dtype != "int8" else torch.device("cpu")


def choose_dtype(wanted: str, device: torch.device) -> torch.dtype | str:
    """The number type that the setting names, or else the quickest that the device has."""
    if wanted == "int8":
        return "auto"  # the checkpoint's own, so that it is never held whole in float32
    if wanted != "auto":
        return getattr(torch, wanted)
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(False) else torch.float16
    return torch.bfloat16 if device.type == "cpu" and has_bfloat16() else torch.float32
