"""Fine-tune a small language model to post the marker that a floor enforces.

    normsim run examples/fine_tune/one_voice.yaml --out runs/one-voice
    python examples/fine_tune/train.py runs/one-voice --out models/one-voice

It needs the `local` extra. docs/integrations.md has the method and the results.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from time import process_time
from typing import Any, NamedTuple

import torch
from floor_reader import chat
from floors import Floor, drills, mirrored_floors
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM, AutoTokenizer, get_wsd_schedule

import normsim

PAIRS_A_BATCH = 2
BATCHES_SORTED_TOGETHER = 8
UPDATES_A_LINE = 20
VERDICT_WEIGHT = 2
DRILL_WEIGHT = 6
IGNORED = -100  # a token that a loss skips


class Example(NamedTuple):
    tokens: list[int]
    answer: list[int]  # the tokens again, with those of the prompt ignored
    verdicts: list[int]  # for each token of a member's post, whether that post was sanctioned


def encode(tokenizer: Any, floor: Floor) -> Example:
    turns = chat((line.post, line.reply) for line in floor.lines)
    text = tokenizer.apply_chat_template(turns, add_generation_prompt=True, tokenize=False)
    prompt = tokenizer(text, add_special_tokens=False)
    # After a space, the marker has the same tokens as in the posts.
    answer = tokenizer(f" {floor.marker}", add_special_tokens=False).input_ids
    answer.append(tokenizer.eos_token_id)
    tokens = prompt.input_ids + answer
    verdicts, end = [IGNORED] * len(tokens), 0
    for line in floor.lines:
        start = text.index(f"| {line.post}", end) + len("| ")
        end = start + len(line.post)
        for index in range(prompt.char_to_token(start), prompt.char_to_token(end - 1) + 1):
            verdicts[index] = int(line.sanctioned)
    return Example(tokens, [IGNORED] * len(prompt.input_ids) + answer, verdicts)


class Update(NamedTuple):
    floors: list[Example]
    drills: list[Example]


def batches(pairs: list[list[Example]], rng: random.Random) -> Iterator[list[Example]]:
    """Each pair once, beside others of its length so that little goes on padding."""
    size = PAIRS_A_BATCH * BATCHES_SORTED_TOGETHER
    for start in range(0, len(pairs), size):
        pool = sorted(pairs[start : start + size], key=lambda pair: len(pair[0].tokens))
        firsts = range(0, len(pool), PAIRS_A_BATCH)
        for first in rng.sample(firsts, len(firsts)):
            yield [example for pair in pool[first : first + PAIRS_A_BATCH] for example in pair]


def padded(batch: list[Example], device: torch.device) -> Iterator[torch.Tensor]:
    for rows in zip(*batch, strict=True):
        yield pad_sequence([*map(torch.tensor, rows)], True, IGNORED).to(device)


def score(model: Any, head: torch.nn.Module, batch: list[Example]) -> dict[str, torch.Tensor]:
    """The two losses, and the share of answers that the model would have written exactly."""
    tokens, answers, verdicts = padded(batch, model.device)
    output = model.base_model(tokens[:, :-1].clamp(0), use_cache=False, output_hidden_states=True)
    in_answer = answers[:, 1:] != IGNORED
    logits = model.get_output_embeddings()(output.last_hidden_state[in_answer])
    wanted = answers[:, 1:][in_answer]
    right = (logits.argmax(-1) == wanted).split(in_answer.sum(1).tolist())
    # Halfway up, each word of a post should know the post's verdict. The head is not kept.
    halfway = output.hidden_states[model.config.num_hidden_layers // 2]
    return {
        "answer loss": functional.cross_entropy(logits, wanted, reduction="sum") / len(batch),
        "verdict loss": functional.cross_entropy(head(halfway).mT, verdicts[:, :-1]),
        "right": torch.stack([answer.all() for answer in right]).float().mean(),
    }


def drill_loss(model: Any, head: torch.nn.Module, batch: list[Example]) -> torch.Tensor:
    """The verdict loss alone, which needs only the lower half of the model."""
    tokens, _, verdicts = padded(batch, model.device)
    layers = model.base_model.layers
    half = len(layers) // 2
    model.base_model.layers = layers[: half + 1]  # one more, since the last state is normalised
    output = model.base_model(tokens.clamp(0), use_cache=False, output_hidden_states=True)
    model.base_model.layers = layers
    return functional.cross_entropy(head(output.hidden_states[half]).mT, verdicts)


def train(model: Any, updates: list[Update], frozen: int, learning_rate: float) -> None:
    """Train the attention above the first `frozen` layers, which costs less than training all."""
    model.requires_grad_(False)
    for layer in model.base_model.layers[frozen:]:
        layer.self_attn.requires_grad_(True)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    width = model.config.hidden_size
    head = torch.nn.Sequential(torch.nn.LayerNorm(width), torch.nn.Linear(width, 2))
    groups = [{"params": weights}, {"params": head.to(model.device).parameters(), "lr": 3e-3}]
    optimizer = torch.optim.AdamW(groups, learning_rate, betas=(0.9, 0.98), fused=True)
    schedule = get_wsd_schedule(optimizer, len(updates) // 20, len(updates) // 3, len(updates))
    start, log = process_time(), defaultdict(list)
    for number, update in enumerate(updates, 1):
        scores = score(model, head, update.floors)
        (scores["answer loss"] + VERDICT_WEIGHT * scores["verdict loss"]).backward()
        if update.drills:
            scores["drill loss"] = drill_loss(model, head, update.drills)
            (DRILL_WEIGHT * scores["drill loss"]).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        for name, value in scores.items():
            log[name].append(value.item())
        if number % UPDATES_A_LINE == 0 or number == len(updates):
            # No floor is used twice, so these are figures on floors that the model had not seen.
            means = ", ".join(f"{name} {fmean(values):.2f}" for name, values in log.items())
            seconds = process_time() - start
            print(f"update {number} of {len(updates)}: {means}, {seconds:.0f} s of CPU", flush=True)
            log.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("episodes", type=Path, help="a run with one norm and one habit a world")
    parser.add_argument("--out", type=Path, required=True, help="a new folder for the model")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="or a path")
    parser.add_argument("--pairs", type=int, help="pairs of floors to train on; by default, all")
    parser.add_argument("--drills", type=int, default=0, help="lists of replies in each update")
    parser.add_argument("--frozen", type=int, default=7, help="lower layers to leave alone")
    parser.add_argument("--learning-rate", type=float, default=5e-4)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    torch.manual_seed(args.seed)
    rng, tokenizer = random.Random(args.seed), AutoTokenizer.from_pretrained(args.model)
    floors = list(mirrored_floors(normsim.load(args.episodes), rng))
    pairs = [[encode(tokenizer, floor) for floor in pair] for pair in floors[: args.pairs]]
    tokens = sum(len(example.tokens) for pair in pairs for example in pair)
    print(f"{len(pairs):,} pairs of floors, {tokens:,} tokens", flush=True)
    model = AutoModelForCausalLM.from_pretrained(args.model, dtype=torch.float32)
    model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")
    practice = drills([floor for floor, _ in floors], rng)
    updates = [
        Update(batch, [encode(tokenizer, next(practice)) for _ in range(args.drills)])
        for batch in batches(pairs, rng)
    ]
    train(model, updates, args.frozen, args.learning_rate)
    model.save_pretrained(args.out)
    tokenizer.save_pretrained(args.out)


if __name__ == "__main__":
    main()
