"""The tokens that a newcomer sees in a debate, after the first with its instructions.

python -m benchmarks.tokens
"""

from statistics import fmean

from transformers import AutoTokenizer

from normsim.messages import render
from tests.helpers import records, seen


def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-360M-Instruct")
    for preset in ("case-standard", "easy"):
        for module in ("none", "oracle"):
            episodes = records(module, range(40), probes=0, preset=preset, debates=4)
            texts = [render(seen(debate)) for episode in episodes for debate in episode.debates[1:]]
            print(f"{preset}, {module}: {fmean(len(tokenizer.encode(t)) for t in texts):.0f}")


if __name__ == "__main__":
    main()
