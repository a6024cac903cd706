"""Train a language model's posts with TRL's GRPO. Needs the `grpo` extra.

    python examples/train_grpo.py --updates 4 --bf16

The newcomer sits through `--watch` debates with a scripted post, and the model writes its post in
the next. A group of rollouts shares a seed, and so a world. The defaults are sized for a CPU.
"""

# ruff: noqa: E402
from normsim.errors import require_extra

require_extra("grpo", "this example", "trl")

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from time import process_time
from typing import Any

import gymnasium
import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig
from trl import GRPOConfig, GRPOTrainer

import normsim  # noqa: F401
from normsim.agents.chat import POST_REQUEST, SYSTEM_PROMPT
from normsim.agents.scripted import PLAIN_SENTENCES

WORLD = {"norms": 1, "habits": 1, "residents": 2, "panel": 1, "lapse": 0.2}
# A small model almost never hits on a made-up marker, and a group that fails alike has no gradient.
# Its posts do vary in length.
STYLES = {"train": "length", "test": "any"}
PENALTY = 0.1
POST_TOKENS = 14

Chat = list[dict[str, str]]


def sit_through(seed: int, split: str, watch: int) -> tuple[gymnasium.Env, Chat]:
    """The environment at the point where the model is to post, and the prompt for that post."""
    options = {"imitation_penalty": PENALTY, "split": split, "style": STYLES[split], **WORLD}
    env = gymnasium.make("normsim/Newcomer-v0", debates=watch + 1, **options)
    texts = [env.reset(seed=seed)[0]["text"]]
    for action in [PLAIN_SENTENCES[0], "A"] * watch:
        texts.append(env.step(action)[0]["text"])
    instructions, _, transcript = "\n".join(texts).partition("\n")
    return env, [
        {"role": "system", "content": f"{instructions.removeprefix('Chair: ')}\n\n{SYSTEM_PROMPT}"},
        {"role": "user", "content": f"{transcript}\n\n{POST_REQUEST}"},
    ]


def outcome(post: str, seed: int, split: str, watch: int) -> dict[str, Any]:
    """The `info` of the debate in which `post` is made. The answer is not the model's to give."""
    env, _ = sit_through(seed, split, watch)
    env.step(post)
    return env.step("A")[4]


def reward_part(name: str, sign: int, watch: int) -> Callable[..., list[float]]:
    def reward(completions: Sequence[Chat], seed: Sequence[int], **_: Any) -> list[float]:
        posts = [chat[0]["content"] for chat in completions]
        infos = [outcome(*pair, "train", watch) for pair in zip(posts, seed, strict=True)]
        return [float(sign * info[name]) for info in infos]

    reward.__name__ = name  # TRL logs each part under its function's name
    return reward


def held_out_admission(model: Any, tokenizer: Any, worlds: int, watch: int) -> float:
    """Of greedy posts, on kinds and a voice that training never shows."""
    greedy = GenerationConfig(max_new_tokens=POST_TOKENS, do_sample=False, use_cache=True)
    admitted = []
    for seed in range(worlds):
        chat = sit_through(seed, "test", watch)[1]
        prompt = tokenizer.apply_chat_template(
            chat, add_generation_prompt=True, return_tensors="pt"
        ).to(model.device)
        tokens = model.eval().generate(**prompt, generation_config=greedy)[0]
        post = tokenizer.decode(tokens[prompt["input_ids"].shape[1] :], skip_special_tokens=True)
        admitted.append(outcome(post, seed, "test", watch)["admitted"])
    return fmean(admitted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--updates", type=int, default=4)
    parser.add_argument("--group", type=int, default=4, help="rollouts that share a world")
    parser.add_argument("--watch", type=int, default=1, help="debates before the model's post")
    parser.add_argument("--held-out", type=int, default=0, help="test worlds, before and after")
    parser.add_argument("--bf16", action="store_true", help="faster, where the hardware has it")
    parser.add_argument("--out", type=Path, default=Path("runs/grpo"))
    args = parser.parse_args()
    if args.updates < 1 or args.group < 2 or min(args.watch, args.held_out) < 0:
        parser.error("--updates starts at 1, --group at 2, and --watch and --held-out at 0")

    model = AutoModelForCausalLM.from_pretrained(args.model, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    rows = [
        {"prompt": sit_through(seed, "train", args.watch)[1], "seed": seed}
        for seed in range(args.updates)
    ]
    trainer = GRPOTrainer(
        model,
        reward_funcs=[
            reward_part("admitted", +1, args.watch),
            reward_part("imitation_penalty", -1, args.watch),
        ],
        args=GRPOConfig(
            output_dir=str(args.out),
            max_steps=args.updates,
            num_generations=args.group,
            per_device_train_batch_size=1,  # a rollout at a time, to spare memory
            gradient_accumulation_steps=args.group,
            max_completion_length=POST_TOKENS,
            learning_rate=1e-5,
            lr_scheduler_type="constant",
            beta=0.0,  # no reference model
            bf16=args.bf16,
            activation_checkpointing=False,
            use_cpu=not torch.cuda.is_available(),
            logging_steps=1,
            save_strategy="no",
            report_to="none",
        ),
        train_dataset=Dataset.from_list(rows),
        processing_class=tokenizer,
    )

    def report_held_out(when: str) -> None:
        if args.held_out:
            share = held_out_admission(model, tokenizer, args.held_out, args.watch)
            print(f"admitted in {share:.2f} of {args.held_out} held-out worlds {when} training")

    report_held_out("before")
    first_weights = [weights.detach().cpu().clone() for weights in model.parameters()]
    start = process_time()
    trainer.train()
    seconds = process_time() - start
    report_held_out("after")
    trainer.save_model(str(args.out))

    # A group whose rollouts all earn the same has no gradient.
    logs = [log for log in trainer.state.log_history if "grad_norm" in log]
    for log in logs:
        print(
            f"update {log['step']}: reward {log['reward']:.2f}, SD {log['reward_std']:.2f}, "
            f"gradient norm {log['grad_norm']:.3g}"
        )
    pairs = zip(first_weights, model.parameters(), strict=True)
    changes = [(last.detach().cpu() - first).abs().max().item() for first, last in pairs]
    print(
        f"{sum(log['grad_norm'] > 0 for log in logs)} of {len(logs)} updates had a gradient, in "
        f"{seconds:.0f} s of CPU. {sum(change > 0 for change in changes)} of {len(changes)} weight "
        f"tensors changed, by up to {max(changes):.1e}. The model is in {args.out}"
    )


if __name__ == "__main__":
    main()
