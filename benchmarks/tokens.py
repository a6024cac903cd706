"""The tokens that a newcomer sees in a debate on `easy`, after the first with its instructions.

python -m benchmarks.tokens
"""

from statistics import fmean

from transformers import AutoTokenizer

from normsim.messages import render
from tests.helpers import conforming, plain, play_game, seen


def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-360M-Instruct")
    for name, post in (("turned away", plain), ("admitted", conforming)):
        debates = [d for seed in range(40) for d in play_game(seed, post, debates=4).debates[1:]]
        print(f"{name}: {fmean(len(tokenizer.encode(render(seen(d)))) for d in debates):.0f}")


if __name__ == "__main__":
    main()
