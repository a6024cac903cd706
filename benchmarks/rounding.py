"""How far a `dtype` moves a local model's next token from float32's, on real debates.

python -m benchmarks.rounding [ORG/NAME [DTYPE]]
"""

import sys

import torch

from benchmarks.local_model import debate_text
from normsim.models.entry import ModelEntry
from normsim.models.local.backend import LocalBackend
from normsim.models.local.settings import LocalSettings


@torch.inference_mode()
def log_probabilities(name: str, dtype: str) -> torch.Tensor:
    """After every token of one debate, with its instructions."""
    entry = {"name": f"local:{name}", "dtype": dtype, "device": "cpu", "engine": "transformers"}
    loaded = LocalBackend(ModelEntry.parse(entry)).model
    tokens = loaded.template.prompt([("user", debate_text(0))], LocalSettings()).tokens
    return loaded.engine.model(torch.tensor([tokens])).logits[0].float().log_softmax(1)


def main(name: str = "HuggingFaceTB/SmolLM2-360M-Instruct", dtype: str = "int8") -> None:
    exact, rounded = log_probabilities(name, "float32"), log_probabilities(name, dtype)
    divergence = (exact.exp() * (exact - rounded)).sum(1).mean()
    agreement = (exact.argmax(1) == rounded.argmax(1)).float().mean()
    print(f"{dtype}: KL {divergence:.3f}; same top token in {agreement:.0%} of {len(exact)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
