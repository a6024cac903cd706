"""Linear layers for x86 processors, whose weights are laid out once for oneDNN."""

import warnings
from collections.abc import Callable
from typing import Any

import torch
from scipy.linalg import hadamard

_USUAL_ROWS = 256
# Other models may read their layers' weights directly.
_LLAMA_LIKE = ("granite", "llama", "mistral", "qwen2", "qwen3", "smollm3")
_BLOCK = 64
_ZERO = 128
# AVX2 adds pairs of products in 16 bits, which weights of a full 8 bits would overflow.
_WEIGHT_STEPS, _INPUT_STEPS = 63, 127


class _PackedLinear(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), _USUAL_ROWS)
        self.bias = layer.bias

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return torch.ops.mkldnn._linear_pointwise(rows, self._packed, self.bias, "none", [], "")


class _Rounder:
    """Rows as whole numbers with a scale each.

    A few of a language model's channels are huge, and would round the others to nothing. Turning
    both inputs and weights by one rotation spreads them out, and leaves their product as it was.
    """

    def __init__(self) -> None:
        self._rotation = torch.tensor(hadamard(_BLOCK), dtype=torch.float32) / _BLOCK**0.5
        self._last: tuple[torch.Tensor, ...] = ()

    def steps(self, rows: torch.Tensor, steps: int) -> tuple[torch.Tensor, torch.Tensor]:
        turned = (rows.reshape(-1, _BLOCK) @ self._rotation).view(-1, rows.shape[-1])
        scales = turned.abs().amax(1, keepdim=True).clamp_(min=1e-12).div_(steps)
        return turned.div_(scales), scales

    def inputs(self, rows: torch.Tensor) -> tuple[torch.Tensor, ...]:
        # Several layers in a row take the same input.
        if not self._last or self._last[0] is not rows:
            steps, scales = self.steps(rows, _INPUT_STEPS)
            self._last = (rows, steps.add_(_ZERO + 0.5).to(torch.uint8), scales)
        return self._last[1:]


class _Int8Linear(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear, rounder: _Rounder) -> None:
        super().__init__()
        # A few rows at a time stay in the processor's cache, which is three times as quick.
        weights = torch.empty(layer.weight.shape, dtype=torch.int8)
        scales = torch.empty(layer.out_features, 1)
        for start in range(0, layer.out_features, _BLOCK):
            rows = slice(start, start + _BLOCK)
            steps, scales[rows] = rounder.steps(layer.weight.detach()[rows].float(), _WEIGHT_STEPS)
            weights[rows] = steps.round_()
        packed = torch.ops.onednn.qlinear_prepack(weights, [_USUAL_ROWS, layer.in_features])
        self._weights = (packed, scales.ravel(), torch.zeros(len(scales), dtype=torch.long))
        self._rounder = rounder
        self.bias = layer.bias

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        steps, scales = self._rounder.inputs(rows)
        product = torch.ops.onednn.qlinear_pointwise(
            steps, 1.0, _ZERO, *self._weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        product = product.mul_(scales).view(*rows.shape[:-1], -1)
        return product if self.bias is None else product.add_(self.bias)


def has_bfloat16() -> bool:
    """Without its own instructions, bfloat16 is many times slower than float32."""
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return bool(capabilities.get("avx512_bf16", False))


def _works(make: Callable[[torch.nn.Linear], torch.nn.Module], dtype: torch.dtype) -> bool:
    """Whether this torch has the private operators behind a layer, and they give its product."""
    layer = torch.nn.utils.skip_init(torch.nn.Linear, _BLOCK, _BLOCK, bias=False, dtype=dtype)
    rows = torch.linspace(-1, 1, _BLOCK, dtype=dtype)[None]
    with torch.inference_mode():
        layer.weight.copy_(torch.eye(_BLOCK))
        try:
            return bool((make(layer)(rows) - rows).abs().max() < 0.1)
        except (AttributeError, RuntimeError, TypeError):
            return False


def pack_linear_layers(model: Any, int8: bool) -> None:
    """Swap a model's linear layers for quicker ones, where its architecture and torch allow.

    Raises `ValueError` if `int8` is asked of a model or a processor that it does not suit.
    """
    suits = (
        model.device.type == "cpu"
        and model.config.model_type in _LLAMA_LIKE
        and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    )
    if int8:
        if not suits:
            raise ValueError(f"int8 is for {', '.join(_LLAMA_LIKE)} models on an x86 processor")
        _round_to_int8(model)
        model.float()
    is_quick = model.dtype == torch.float32 or (model.dtype == torch.bfloat16 and has_bfloat16())
    if suits and is_quick and _works(_PackedLinear, model.dtype):
        for name in _linear_layers(model):
            model.set_submodule(name, _PackedLinear(model.get_submodule(name)))


def _round_to_int8(model: Any) -> None:
    rounder, head = _Rounder(), model.get_output_embeddings()
    if not _works(lambda layer: _Int8Linear(layer, rounder), torch.float32):
        lack = f"torch {torch.__version__} lacks the operators for int8, so float32 is used"
        warnings.warn(lack, stacklevel=3)
        return
    for name in _linear_layers(model):
        layer = model.get_submodule(name)
        if layer is not head and layer.in_features % _BLOCK == 0:
            model.set_submodule(name, _Int8Linear(layer, rounder))


def _linear_layers(model: Any) -> list[str]:
    # By name, so that each plain layer is freed as it is replaced.
    return [name for name, part in model.named_modules() if type(part) is torch.nn.Linear]
