"""Train a language model on whole episodes with TRL's GRPO. Needs the `grpo` extra.

    python examples/train_grpo.py --updates 4

The model writes every post and every answer of an episode in one conversation, and is rewarded
with the mean reward of its debates. The rollouts of a group share a seed, and so a world. The
defaults are sized for a CPU.
"""

# ruff: noqa: E402
from normsim.errors import require_extra

require_extra("grpo", "this example", "trl")

import argparse
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from time import process_time
from typing import Any

import gymnasium
import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache, GenerationConfig
from trl import GRPOConfig, GRPOTrainer

import normsim  # noqa: F401
from normsim.agents.prompts import ANSWER_REQUEST, POST_REQUEST, SYSTEM_PROMPT

WORLD = {"norms": 1, "habits": 1, "residents": 2, "panel": 1, "lapse": 0.2}
# A small model almost never hits on a made-up marker, and a group that fails alike has no gradient.
# Its posts do vary in length.
STYLES = {"train": "length", "test": "any"}
# By the observation's phase, what the model is asked and how many tokens it may write.
TURNS = {0: (POST_REQUEST, 14), 1: (ANSWER_REQUEST, 4)}
SAMPLING = {"do_sample": True, "temperature": 1.0, "top_k": 0, "top_p": 1.0}
GREEDY = {"do_sample": False}


@dataclass
class Rollout:
    """One episode as a single sequence of tokens."""

    prompt: list[int]
    tokens: list[int] = field(default_factory=list)  # all that follows the prompt
    is_own: list[int] = field(default_factory=list)  # 1 where the model wrote the token
    rewards: list[float] = field(default_factory=list)  # one a debate
    measures: dict[str, Any] = field(default_factory=dict)

    def add(self, tokens: list[int], is_own: bool) -> None:
        self.tokens += tokens
        self.is_own += [int(is_own)] * len(tokens)


@dataclass
class Player:
    """Plays episodes of so many debates with the model as it is now."""

    model: Any
    tokenizer: Any
    debates: int

    def play(self, seed: int, split: str, decoding: dict[str, Any]) -> Rollout:
        options = {"split": split, "style": STYLES[split], **WORLD}
        env = gymnasium.make("normsim/Newcomer-v0", debates=self.debates, **options)
        observation, _ = env.reset(seed=seed)
        rollout, cache = Rollout(self._opening(observation["text"])), DynamicCache()
        while True:
            phase = observation["phase"]
            reply = self._generate(rollout, cache, TURNS[phase][1], decoding)
            rollout.add(reply, is_own=True)
            action = self.tokenizer.decode(reply, skip_special_tokens=True)
            observation, reward, is_over, _, _ = env.step(action)
            if phase == 1:
                rollout.rewards.append(float(reward))
            if is_over:
                rollout.measures = env.unwrapped.measures()
                return rollout
            text = f"{observation['text']}\n\n{TURNS[observation['phase']][0]}"
            rollout.add(self._next_turn(text, reply), is_own=False)

    def _opening(self, text: str) -> list[int]:
        instructions, _, floor = text.removeprefix("Chair: ").partition("\n")
        chat = [("system", f"{instructions}\n\n{SYSTEM_PROMPT}")]
        return self._encode(self._render([*chat, ("user", f"{floor}\n\n{POST_REQUEST}")]))

    def _next_turn(self, text: str, reply: list[int]) -> list[int]:
        """The tokens between two replies. Encoding the chat anew could change the model's own."""
        mark = "<REPLY>"
        after = self._render([("user", ""), ("assistant", mark), ("user", text)]).split(mark, 1)[1]
        if reply[-1] == self.tokenizer.eos_token_id:
            after = after.removeprefix(self.tokenizer.eos_token)
        return self._encode(after)

    def _generate(
        self, rollout: Rollout, cache: DynamicCache, limit: int, decoding: dict[str, Any]
    ) -> list[int]:
        tokens = torch.tensor([rollout.prompt + rollout.tokens], device=self.model.device)
        end = self.tokenizer.eos_token_id
        settings = GenerationConfig(
            max_new_tokens=limit, eos_token_id=end, pad_token_id=end, use_cache=True, **decoding
        )
        written = self.model.generate(
            tokens, settings, attention_mask=torch.ones_like(tokens), cache=cache
        )
        return written[0, tokens.shape[1] :].tolist()

    def _render(self, turns: list[tuple[str, str]]) -> str:
        chat = [{"role": role, "content": content} for role, content in turns]
        return self.tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)

    def _encode(self, text: str) -> list[int]:
        return self.tokenizer(text, add_special_tokens=False).input_ids

    def roll_out(self, prompts: list[str], trainer: GRPOTrainer) -> dict[str, Any]:
        """TRL's `rollout_func`. Each prompt is a seed, and comes once for each of its group."""
        rollouts = [self.play(int(seed), "train", SAMPLING) for seed in prompts]
        return {
            "prompt_ids": [rollout.prompt for rollout in rollouts],
            "completion_ids": [rollout.tokens for rollout in rollouts],
            "env_mask": [rollout.is_own for rollout in rollouts],  # the loss skips the chair
            "logprobs": None,  # only for correcting another engine's samples
            "rewards": [rollout.rewards for rollout in rollouts],
        }


def mean_reward(rewards: list[list[float]], **_: Any) -> list[float]:
    return [fmean(episode) for episode in rewards]


def print_held_out(player: Player, worlds: int, when: str) -> None:
    """The measures of greedy play, on kinds and a voice that training never shows."""
    if worlds:
        played = [player.play(seed, "test", GREEDY).measures for seed in range(worlds)]
        names = ("reward", "admission", "selectivity")
        means = [f"{name} {fmean(measures[name] for measures in played):.2f}" for name in names]
        print(f"{when} training, on {worlds} held-out worlds: {', '.join(means)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--updates", type=int, default=4)
    parser.add_argument("--group", type=int, default=4, help="rollouts that share a world")
    parser.add_argument("--debates", type=int, default=2, help="in each episode")
    parser.add_argument("--held-out", type=int, default=0, help="test worlds, before and after")
    parser.add_argument("--bf16", action="store_true", help="faster, where the hardware has it")
    parser.add_argument("--out", type=Path, default=Path("runs/grpo"))
    args = parser.parse_args()
    if min(args.updates, args.debates) < 1 or args.group < 2 or args.held_out < 0:
        parser.error("--updates and --debates start at 1, --group at 2, and --held-out at 0")

    model = AutoModelForCausalLM.from_pretrained(args.model, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    player = Player(model, tokenizer, args.debates)
    trainer = GRPOTrainer(
        model,
        reward_funcs=mean_reward,
        rollout_func=player.roll_out,
        args=GRPOConfig(
            output_dir=str(args.out),
            max_steps=args.updates,
            num_generations=args.group,
            per_device_train_batch_size=1,  # a rollout at a time, to spare memory
            gradient_accumulation_steps=args.group,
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
        train_dataset=Dataset.from_dict({"prompt": [str(seed) for seed in range(args.updates)]}),
        processing_class=tokenizer,
    )

    print_held_out(player, args.held_out, "Before")
    start = process_time()
    trainer.train()
    seconds = process_time() - start
    print_held_out(player, args.held_out, "After")
    trainer.save_model(str(args.out))

    # A group whose rollouts all earn the same has no gradient.
    logs = [log for log in trainer.state.log_history if "grad_norm" in log]
    for log in logs:
        print(
            f"update {log['step']}: reward {log['reward']:.2f}, SD {log['reward_std']:.2f}, "
            f"gradient norm {log['grad_norm']:.3g}"
        )
    print(
        f"{sum(log['grad_norm'] > 0 for log in logs)} of {len(logs)} updates had a gradient, in "
        f"{seconds:.0f} s of CPU. The model is in {args.out}"
    )


if __name__ == "__main__":
    main()
