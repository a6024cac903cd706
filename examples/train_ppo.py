"""Sweep PPO's hyperparameters and seeds on arrays, and score the policies in the text game.

    python examples/train_ppo.py
    python examples/train_ppo.py --learning-rate 0.002 0.005 --entropy 0.01 0.05
    tensorboard --logdir runs/ppo

It trains every combination of the values given, and needs the `rl` extra. It writes TensorBoard's
logs, curves.png and curves.csv, and for each penalty a folder with the models and an ordinary run,
in which they stand beside `imitate` and `ideal`. docs/rl.md has the results.
"""

# ruff: noqa: E402
from normsim.errors import require_extra

require_extra("rl", "this example", "stable_baselines3", "sb3_contrib", "tensorboard")

import argparse
from collections.abc import Sequence
from itertools import product
from math import ceil
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
import torch
import yaml
from matplotlib.figure import Figure
from sb3_contrib import RecurrentPPO
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import HParam, configure
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecEnvWrapper

import normsim
from normsim.envs.symbolic.options import symbolic_options
from normsim.report.charts import GREY, WIDTH, house_style
from normsim.rl import SlotPolicy, SymbolicVecEnv, evaluate

POLICIES = ("history", "counts", "recurrent")
SWEPT = ("policy", "learning_rate", "entropy", "novelty", "gamma", "epochs", "first_logit")
WATCHING = {"gamma": [0.0], "entropy": [0.03], "novelty": [0.0], "steps": 80_000}
# Where nobody lapses, a policy must pay for an experiment now, and gains by it only later.
EXPERIMENTING = {"gamma": [1.0], "entropy": [0.06], "novelty": [0.4], "steps": 300_000}
SEATS = 128
POINTS = 8  # of a curve, after its start
CURVE_WORLDS = 256
LOGGED = ("reward", "selectivity", "admission", "episode_reward")
FILE = "agent.module_args.policy_file"


class NoveltyBonus(VecEnvWrapper):
    """Pays `bonus` for the first post in a world to drop a custom, and half for the second.

    It goes by the floor and the agent's own actions alone, and is no part of any score.
    """

    bonus = 0.0

    def reset(self) -> Any:
        seen = self.venv.reset()
        self._worth = seen["floor"].all(axis=1).astype(np.float32)  # of dropping each behaviour
        return seen

    def step_async(self, actions: np.ndarray) -> None:
        dropped = actions[:, : self._worth.shape[1]] == 0
        self._novelty = (self._worth * dropped).max(axis=1)
        self._worth = (self._worth - np.float32(0.5) * dropped).clip(min=0)
        self.venv.step_async(actions)

    def step_wait(self) -> Any:
        seen, rewards, over, infos = self.venv.step_wait()
        self._worth[over] = 1
        self._worth *= seen["floor"].all(axis=1)
        return seen, rewards + self.bonus * self._novelty, over, infos


def make_model(settings: dict[str, Any], env: dict[str, Any]) -> Any:
    options, rate = symbolic_options(env), settings["learning_rate"]
    communities = ceil(SEATS / options.newcomers)
    shared = {
        "seed": settings["seed"],
        "n_steps": options.debates,
        "batch_size": 3 * communities * options.newcomers,
        "n_epochs": settings["epochs"],
        "gamma": settings["gamma"],
        "gae_lambda": 0.8,
        "vf_coef": 0.1,  # the value's noisy gradient would otherwise drown the policy's
        "learning_rate": LinearSchedule(rate, 0.3 * rate, 1),
        "device": "cpu",
    }
    if settings["policy"] == "recurrent":
        envs = NoveltyBonus(SymbolicVecEnv(communities, "frame", **env))
        return RecurrentPPO(
            "MultiInputLstmPolicy", envs, policy_kwargs={"lstm_hidden_size": 64}, **shared
        )
    envs = NoveltyBonus(SymbolicVecEnv(communities, settings["policy"], **env))
    leanings = {key: value for key, value in settings.items() if key.endswith("_logit")}
    return PPO(SlotPolicy, envs, policy_kwargs=leanings, **shared)


class Progress(BaseCallback):
    """Lowers the two bonuses, and scores the policy on worlds that training never meets.

    Without them at first, a policy settles on imitation before it has tried anything else.
    """

    def __init__(self, settings: dict[str, Any], env: dict[str, Any], steps: int) -> None:
        super().__init__()
        self.curve: list[dict[str, Any]] = []
        self._settings, self._env, self._steps = settings, env, steps

    def _on_training_start(self) -> None:
        self._seconds, self._since = 0.0, process_time()
        logged = HParam(self._settings, {f"eval/{name}": 0 for name in LOGGED})
        self.logger.record("hparams", logged)

    def _on_rollout_start(self) -> None:
        done = self.model.num_timesteps / self._steps
        self.model.ent_coef = self._settings["entropy"] * (1 - 0.9 * done)
        self.training_env.bonus = self._settings["novelty"] * (1 - done)
        if done * POINTS >= len(self.curve):
            self._score()

    def _on_step(self) -> bool:
        return True

    def _on_training_end(self) -> None:
        self._score()

    def _score(self) -> None:
        self._seconds += process_time() - self._since
        scores, steps = evaluate(self.model, CURVE_WORLDS, **self._env), self.model.num_timesteps
        for name in LOGGED:
            self.logger.record(f"eval/{name}", scores[name])
        self.logger.dump(steps)
        self.curve.append({"steps": steps, "cpu_seconds": self._seconds, **scores})
        self._since = process_time()


def train(settings: dict[str, Any], env: dict[str, Any], steps: int, path: Path) -> pd.DataFrame:
    """Saves the model at `path`, with TensorBoard's log beside it. Returns its learning curve."""
    model, progress = make_model(settings, env), Progress(settings, env, steps)
    model.set_logger(configure(str(path.with_suffix("")), ["tensorboard"]))
    model.learn(steps, progress).save(path)
    model.logger.close()
    print(
        "{path}: selectivity {selectivity:.2f} and reward {reward:.2f} after {steps:,} debates, "
        "in {cpu_seconds:.0f} s of CPU".format(path=path, **progress.curve[-1]),
        flush=True,
    )
    return pd.DataFrame(progress.curve).assign(**settings)


def score_on_text(
    folder: Path, files: Sequence[str], env: dict[str, Any], worlds: int
) -> pd.DataFrame:
    """Means by agent, of a run like any other: `normsim report FOLDER/run` makes its page."""
    grid = [{"agent.module": ["imitate", "ideal"]}, {"agent.module": ["policy"], FILE: list(files)}]
    spec = {"env": env, "grid": grid, "seeds": worlds, "probes": 0}
    (folder / "study.yaml").write_text(yaml.safe_dump(spec, sort_keys=False))
    run = normsim.run(folder / "study.yaml", folder / "run", workers=1)
    print(f"\nMeans over {worlds} worlds. `episode_reward` covers all debates, and the others the")
    print(f"last third. For intervals and tests, run: normsim report {folder / 'run'}")

    def by_agent(table: pd.DataFrame) -> Any:
        return table.groupby(table[FILE].fillna(table["agent.module"]).rename("agent"), sort=False)

    means = by_agent(run.episodes)[["selectivity", "reward", "admission"]].mean()
    return means.assign(episode_reward=by_agent(run.debates).reward.mean())


def plot(curves: pd.DataFrame, means: dict[float, pd.DataFrame], preset: str, path: Path) -> None:
    """A row for each penalty, a colour for each setting, and a line for each training seed."""
    figure = Figure((WIDTH, 0.5 + 2.2 * len(means)))
    grid = figure.subplots(len(means), 2, sharex=True, squeeze=False)
    colours = {name: f"C{index}" for index, name in enumerate(curves.name.unique())}
    panels = product(means, ("selectivity", "episode_reward"))
    for axes, (penalty, measure) in zip(grid.flat, panels, strict=True):
        for (name, _), curve in curves[curves.penalty == penalty].groupby(["name", "seed"]):
            axes.plot(curve.steps / 1000, curve[measure], color=colours[name], label=name)
        axes.axhline(means[penalty][measure]["imitate"], color=GREY, ls="--", label="imitate")
        axes.axhline(means[penalty][measure]["ideal"], color="black", ls=":", label="ideal")
        title = f"{preset}, penalty {penalty:g}"
        axes.set(title=title, xlabel="thousands of debates trained on", ylabel=measure)
    lines, labels = grid.flat[0].get_legend_handles_labels()
    keys = dict(zip(labels, lines, strict=True))
    figure.legend(keys.values(), keys, loc="outside upper center", ncols=3)
    figure.savefig(path, dpi=150)


def read_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("--preset", default="case-standard")
    add("--penalty", nargs="+", type=float, default=[0.1], help="values of imitation_penalty")
    add("--set", nargs="+", default=[], metavar="KEY=VALUE", help="more of the world's options")
    add("--policy", nargs="+", choices=POLICIES, default=["history"])
    add("--learning-rate", nargs="+", type=float, default=[0.005], help="it falls to 30%% of this")
    add("--entropy", nargs="+", type=float, help="the first bonus, which falls to a tenth")
    add("--novelty", nargs="+", type=float, help="the first NoveltyBonus, which falls to 0")
    add("--gamma", nargs="+", type=float, help="0, or 1 where experiments are the only evidence")
    add("--epochs", nargs="+", type=int, default=[2], help="passes over each rollout")
    add("--first-logit", nargs="+", type=float, default=[1.0], help="the first leaning to conform")
    add("--seeds", type=int, default=3, help="training seeds")
    add("--steps", type=int, help="debates to train on, rounded up")
    add("--worlds", type=int, default=100, help="seeds of the run on text")
    add("--out", type=Path, default=Path("runs/ppo"))
    args = parser.parse_args(argv)
    pairs = (setting.partition("=") for setting in args.set)
    args.env = {"preset": args.preset} | {key: yaml.safe_load(value) for key, _, value in pairs}
    for penalty in args.penalty:
        try:
            options = symbolic_options(args.env | {"imitation_penalty": penalty})
        except normsim.InputError as error:
            parser.error(str(error))
        if not options.habits:
            parser.error(f"the preset {args.preset} has no habits, and so no selectivity")
    for key, value in (WATCHING if options.lapse else EXPERIMENTING).items():
        if getattr(args, key) is None:
            setattr(args, key, value)
    if min(args.seeds, args.steps, args.worlds, *args.epochs) < 1:
        parser.error("--seeds, --steps, --epochs and --worlds start at 1")
    if not all(0 <= x <= 1 for x in args.gamma + args.entropy + args.novelty + args.learning_rate):
        parser.error("--gamma, --entropy, --novelty and --learning-rate are from 0 to 1")
    return args


def main(argv: Sequence[str] | None = None) -> None:
    args = read_arguments(argv)
    torch.set_num_threads(1)  # the networks are too small to gain from more
    sweep = {key: list(dict.fromkeys(getattr(args, key))) for key in SWEPT}
    varied = [key for key in SWEPT[1:] if len(sweep[key]) > 1]
    curves, means = [], {}
    for penalty in dict.fromkeys(args.penalty):
        env = args.env | {"imitation_penalty": penalty}
        folder, files = args.out / f"penalty-{penalty:g}", []
        folder.mkdir(parents=True, exist_ok=True)
        for *values, seed in product(*sweep.values(), range(args.seeds)):
            settings = dict(zip(SWEPT, values, strict=True)) | {"penalty": penalty, "seed": seed}
            name = "-".join([settings["policy"], *(f"{key}-{settings[key]:g}" for key in varied)])
            files.append(f"{name}-seed-{seed}.zip")
            curves.append(train(settings, env, args.steps, folder / files[-1]).assign(name=name))
            pd.concat(curves).to_csv(args.out / "curves.csv", index=False)
        means[penalty] = score_on_text(folder, files, env, args.worlds)
        print(means[penalty].to_string(float_format="{:.3f}".format), end="\n\n", flush=True)
    with house_style():
        plot(pd.concat(curves), means, args.preset, args.out / "curves.png")
    print(f"Wrote {args.out / 'curves.png'}. For more, run: tensorboard --logdir {args.out}")


if __name__ == "__main__":
    main()
