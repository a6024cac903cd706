"""What scoring a floor's posts costs against reading their prompt, and how exact a score is.

python -m benchmarks.lifts
"""

from collections.abc import Sequence
from time import process_time

import torch
import transformers

from normsim.models.chat import Reply, Request, Turn
from normsim.models.entry import ModelEntry
from normsim.models.local.backend import LocalBackend
from normsim.settings.debate.cell import DebateCell

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
PRESETS = ("short", "easy", "standard", "case-standard")


class MeasuringCaller:
    """Takes a seat's one call for scores, and prints what it costs."""

    def __init__(self) -> None:
        self.preset = ""
        self._backend = LocalBackend(
            ModelEntry.parse({"name": f"local:{NAME}", "dtype": "float32"})
        )
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(NAME)
        self._plain = transformers.AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.float32)

    def score(self, turns: Sequence[Turn], posts: Sequence[str], whole: bool) -> Sequence[float]:
        # Each starts in its own way, so that neither finds the other's prompt in the cache.
        read, scored = (
            [("system", f"{mark}{self.preset} {turns[0][1]}"), *turns[1:]] for mark in "AB"
        )
        reading, _ = self._timed(Request(read, 0, 0, 1, {}))
        scoring, reply = self._timed(Request(scored, 0, 0, 1, {}, posts, whole))
        error = abs(reply.scores[-1] - self._plain_score(scored, posts[-1]))
        print(f"{self.preset}: {len(posts)} posts cost {scoring / reading:.2f} times", end=" ")
        print(f"reading the prompt; the last is {error:.4f} nats from a plain forward pass")
        return reply.scores

    def _timed(self, request: Request) -> tuple[float, Reply]:
        start = process_time()
        reply = self._backend.conversation()(request)
        return process_time() - start, reply

    @torch.inference_mode()
    def _plain_score(self, turns: Sequence[Turn], post: str) -> float:
        chat = [{"role": role, "content": text} for role, text in turns]
        prompt = self._tokenizer.apply_chat_template(chat, add_generation_prompt=True)["input_ids"]
        ending = self._tokenizer.encode(f"{post}<|im_end|>")
        logits = self._plain(torch.tensor([prompt + ending]), logits_to_keep=len(ending) + 1).logits
        return float(logits[0, :-1].double().log_softmax(1)[range(len(ending)), ending].sum())


if __name__ == "__main__":
    caller = MeasuringCaller()
    agent = {"model": f"local:{NAME}", "likelihood": "only"}
    for preset in PRESETS:
        caller.preset = preset
        keys = {"env": {"preset": preset, "debates": 1}, "agent": agent, "probes": 0}
        DebateCell(keys).play(0, lambda *_: caller)
