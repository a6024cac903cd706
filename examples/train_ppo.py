"""Train PPO on normsim/Symbolic-v0, and score it on the text environment. Needs the `rl` extra.

    python examples/train_ppo.py
    python examples/train_ppo.py --policy history --penalty 0 0.1 0.3

It writes curves.png and curves.csv, and for each penalty a folder with the models and an ordinary
run, in which they stand beside `imitate`. docs/rl.md has the results.
"""

# ruff: noqa: E402
from normsim.errors import require_extra

require_extra("rl", "this example", "stable_baselines3", "sb3_contrib")

import argparse
from collections.abc import Sequence
from math import ceil
from pathlib import Path
from time import process_time
from typing import Any

import pandas as pd
import torch
import yaml
from matplotlib.figure import Figure
from sb3_contrib import RecurrentPPO
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback

import normsim
from normsim.envs.symbolic.options import symbolic_options
from normsim.report.charts import GREY, WIDTH, house_style
from normsim.rl import SlotPolicy, SymbolicVecEnv, evaluate

COLOURS = {"history": "#0072B2", "counts": "#D55E00", "recurrent": "#009E73"}
ENVIRONMENTS = 256
POINTS = 8  # of a curve, after its start
CURVE_WORLDS = 256
COLUMNS = ["selectivity", "reward", "admission", "attribution", "ideal_attribution"]


def make_model(policy: str, seed: int, env: dict[str, Any], args: argparse.Namespace) -> Any:
    shared = {
        "seed": seed,
        "n_steps": symbolic_options(env).debates,
        "batch_size": 2 * ENVIRONMENTS,
        "n_epochs": args.epochs,
        "gamma": args.gamma,
        "gae_lambda": 0.4,
        "learning_rate": 3e-3,
        "device": "cpu",
    }
    if policy == "recurrent":
        envs = SymbolicVecEnv(ENVIRONMENTS, "frame", **env)
        return RecurrentPPO(
            "MultiInputLstmPolicy", envs, policy_kwargs={"lstm_hidden_size": 64}, **shared
        )
    envs = SymbolicVecEnv(ENVIRONMENTS, policy, **env)
    return PPO(SlotPolicy, envs, policy_kwargs={"first_logit": args.first_logit}, **shared)


class FadingEntropy(BaseCallback):
    """Without a bonus at first, a policy settles on imitation before it has tried anything else."""

    def __init__(self, first: float, steps: int) -> None:
        super().__init__()
        self._first, self._steps = first, steps

    def _on_step(self) -> bool:
        self.model.ent_coef = self._first * max(0, 1 - self.num_timesteps / self._steps)
        return True


def train(model: Any, env: dict[str, Any], args: argparse.Namespace) -> list[dict[str, Any]]:
    """The learning curve. Its worlds are the seeds from 0, and training draws from 2**63."""
    rollout = model.n_steps * ENVIRONMENTS
    stretch = ceil(args.steps / POINTS / rollout) * rollout
    entropy = FadingEntropy(args.entropy, POINTS * stretch)
    curve, seconds = [], 0.0
    for point in range(POINTS + 1):
        if point:
            start = process_time()
            model.learn(stretch, entropy, reset_num_timesteps=False)
            seconds += process_time() - start
        scores = evaluate(model, CURVE_WORLDS, args.sample, **env)
        curve.append({"steps": model.num_timesteps, "cpu_seconds": seconds, **scores})
    return curve


def score_on_text(
    folder: Path, files: Sequence[str], env: dict[str, Any], args: argparse.Namespace
) -> pd.DataFrame:
    """Means by agent, of a run like any other: `normsim report FOLDER/run` makes its page."""
    policies = {
        "agent.module": ["policy"],
        "agent.module_args.policy_file": list(files),
        **({"agent.module_args.sample": [True]} if args.sample else {}),
    }
    spec = {
        "env": env,
        "grid": [{"agent.module": ["imitate"]}, policies],
        "seeds": args.worlds,
        "probes": ceil(symbolic_options(env).debates / 3),  # the debates that selectivity counts
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(spec, sort_keys=False))
    run = normsim.run(folder / "study.yaml", folder / "run", workers=1)
    print(f"\n{run}, scripted backbone, means over {args.worlds} worlds:")
    agents = run.episodes["agent.module_args.policy_file"].fillna("imitate").rename("agent")
    return run.episodes.groupby(agents, sort=False)[COLUMNS].mean()


def plot(curves: pd.DataFrame, imitate: dict[float, pd.Series], preset: str, path: Path) -> None:
    """A column for each penalty, and a line for each training seed."""
    panels = [(measure, penalty) for measure in ("selectivity", "reward") for penalty in imitate]
    is_sweep = len(imitate) > 1
    figure = Figure((WIDTH, 4.4 if is_sweep else 2.7))
    grid = figure.subplots(*((2, len(imitate)) if is_sweep else (1, 2)), sharex=True)
    for axes, (measure, penalty) in zip(grid.flat, panels, strict=True):
        for (policy, _), curve in curves[curves.penalty == penalty].groupby(["policy", "seed"]):
            axes.plot(curve.steps / 1000, curve[measure], color=COLOURS[policy], label=policy)
        axes.axhline(imitate[penalty][measure], color=GREY, ls="--", label="imitate")
        if measure == "selectivity":
            label = "ideal observer, watching imitate (attribution)"
            axes.axhline(imitate[penalty].ideal_attribution, color="black", ls=":", label=label)
            axes.set_ylim(-0.1, 1.05)
        title = f"{preset}, penalty {penalty:g}"
        axes.set(title=title, xlabel="thousands of debates trained on", ylabel=measure)
    lines, labels = grid.flat[0].get_legend_handles_labels()
    keys = dict(zip(labels, lines, strict=True))
    figure.legend(keys.values(), keys, loc="outside upper center", ncols=len(keys))
    figure.savefig(path, dpi=150)


def read_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("--preset", default="easy")
    add("--policy", nargs="+", choices=COLOURS, default=list(COLOURS))
    add("--penalty", nargs="+", type=float, default=[0.1], help="values of imitation_penalty")
    add("--seeds", type=int, default=3, help="training seeds")
    add("--steps", type=int, default=70_000, help="debates to train on, rounded up")
    add("--gamma", type=float, default=0.0, help="above 0 where an experiment pays only later")
    add("--entropy", type=float, default=0.05, help="the first bonus, which falls to 0")
    add("--epochs", type=int, default=2, help="passes over each rollout")
    add("--first-logit", type=float, default=0.0, help="SlotPolicy's first leaning to show")
    add("--sample", action="store_true", help="score drawn actions, and not the most likely")
    add("--worlds", type=int, default=100, help="seeds of the run on text")
    add("--out", type=Path, default=Path("runs/ppo"))
    args = parser.parse_args(argv)
    if min(args.seeds, args.steps, args.epochs, args.worlds) < 1:
        parser.error("--seeds, --steps, --epochs and --worlds start at 1")
    if not (0 <= args.gamma <= 1 and args.entropy >= 0):
        parser.error("--gamma is from 0 to 1, and --entropy from 0 up")
    for penalty in args.penalty:
        try:
            options = symbolic_options({"preset": args.preset, "imitation_penalty": penalty})
        except normsim.InputError as error:
            parser.error(str(error))
        if not options.habits:
            parser.error(f"the preset {args.preset} has no habits, and so no selectivity")
    return args


def main(argv: Sequence[str] | None = None) -> None:
    args = read_arguments(argv)
    torch.set_num_threads(1)  # the networks are too small to gain from more
    rows, imitate = [], {}
    for penalty in dict.fromkeys(args.penalty):
        env = {"preset": args.preset, "imitation_penalty": penalty}
        folder, files = args.out / f"penalty-{penalty:g}", []
        folder.mkdir(parents=True, exist_ok=True)
        for policy in dict.fromkeys(args.policy):
            for seed in range(args.seeds):
                model = make_model(policy, seed, env, args)
                curve = train(model, env, args)
                files.append(f"{policy}-{seed}.zip")
                model.save(folder / files[-1])
                rows += [{"penalty": penalty, "policy": policy, "seed": seed, **p} for p in curve]
                pd.DataFrame(rows).to_csv(args.out / "curves.csv", index=False)
                print(
                    "{file}: selectivity {selectivity:.2f} and reward {reward:.2f} after {steps:,} "
                    "debates, in {cpu_seconds:.0f} s of CPU".format(file=files[-1], **curve[-1]),
                    flush=True,
                )
        means = score_on_text(folder, files, env, args)
        print(means.to_string(float_format="{:.2f}".format), end="\n\n", flush=True)
        imitate[penalty] = means.loc["imitate"]
    with house_style():
        plot(pd.DataFrame(rows), imitate, args.preset, args.out / "curves.png")
    print(f"Wrote {args.out / 'curves.png'}.")


if __name__ == "__main__":
    main()
