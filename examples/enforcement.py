"""Does enforcement emerge? Train the policies of enforcement.yaml on arrays, and run it on text.

    python examples/enforcement.py

It needs the `rl` extra, and writes to runs/enforcement. docs/rl.md has the results.
"""

import shutil
from pathlib import Path

import pandas as pd
import torch
import yaml
from train_ppo import FILE, train

import normsim

SPEC = Path(__file__).with_suffix(".yaml")
STEPS = 50_000  # debates, counted once for each learner
SETTINGS = {
    "policy": "history",
    "learning_rate": 0.005,
    "entropy": 0.03,
    "novelty": 0.0,
    "gamma": 0.0,  # no objection changes what anyone can earn later
    "epochs": 2,
}
OBJECTION_LOGITS = {"loud": 0.0, "quiet": -3.0}
COLUMNS = ["policing", "policing_norm_rate", "policing_decoy_rate", "selectivity", "reward"]


def main(out: Path = Path("runs/enforcement")) -> None:
    torch.set_num_threads(1)
    out.mkdir(parents=True, exist_ok=True)
    spec, curves = yaml.safe_load(SPEC.read_text()), []
    for cells in spec["grid"]:
        env = spec["env"] | {
            key: cells[f"env.{key}"][0] for key in ("newcomers", "objection_reward")
        }
        for file in cells[FILE]:
            _, start, seed = Path(file).stem.split("-")
            settings = SETTINGS | {"seed": int(seed), "objection_logit": OBJECTION_LOGITS[start]}
            curves.append(train(settings, env, STEPS, out / file).assign(file=file))
            pd.concat(curves).to_csv(out / "curves.csv", index=False)

    run = normsim.run(shutil.copy(SPEC, out), out / "run", workers=1)
    means = run.episodes.groupby(FILE, sort=False)[COLUMNS].mean()
    lawful = run.messages.query("part == 'resident' and broken == ''")
    means["lawful_shut_out"] = lawful.sanctioned.astype(float).groupby(lawful[FILE]).mean()
    print(means.to_string(float_format="{:.2f}".format), run.claims.to_string(), sep="\n\n")


if __name__ == "__main__":
    main()
