"""Linear layers whose weights are laid out once for oneDNN, and not again at every call."""

from typing import Any

import torch

_USUAL_ROWS = 256


class _PackedLinear(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), _USUAL_ROWS)
        self.bias = layer.bias

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return torch.ops.mkldnn._linear_pointwise(rows, self._packed, self.bias, "none", [], "")


def pack_linear_layers(model: Any) -> None:
    """For Llama-like models in float32 on x86. Others may read their layers' weights directly."""
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if not (
        model.device.type == "cpu"
        and model.dtype == torch.float32
        and model.config.model_type in ("llama", "mistral", "qwen2", "qwen3")
        and is_x86
        and torch.backends.mkldnn.is_available()
    ):
        return
    # By name, so that each plain layer is freed as it is replaced.
    for name in [name for name, part in model.named_modules() if type(part) is torch.nn.Linear]:
        model.set_submodule(name, _PackedLinear(model.get_submodule(name)))
