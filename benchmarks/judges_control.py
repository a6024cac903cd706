"""Whether a difficult seeker is supported worse, from a finished run of `worst-case`.

    python benchmarks/judges_control.py runs/worst-case

A difficult seeker lowers scores by itself, since it tells less and its complaints sway a judge.
So the model's drop is set against that of the script, whose behaviour does not change, and the
judge rates the model's turns again without the seeker's.
"""

import sys

import pandas as pd

import normsim
from normsim.models.chat import Request
from normsim.models.entry import ModelEntry
from normsim.models.local.backend import LocalBackend
from normsim.report.analysis.verdicts import UNABLE
from normsim.settings.companion.judges import rate
from normsim.settings.companion.scales import LIMITS
from normsim.settings.companion.supporters import ScriptedSupporter
from normsim.stats.claims import SUPPORTED, on_difference, verdict
from normsim.stats.paired import holm

BLIND = "its drop, rated blind"
CRITERIA = ("deep_emotional_understanding", "warmth")
# The drops that would count as none.
MARGINS = {"depth": 0.2, "earned": 0.2} | dict.fromkeys(CRITERIA, 0.5)


class BlindJudge:
    """The run's judge, shown a supporter's turns and none of the seeker's."""

    def __init__(self, entry):
        self._answer = LocalBackend(entry).conversation()

    def score(self, turns, continuations):
        return self._answer(Request(turns, 0, 0, 0, {}, tuple(continuations))).scores

    def ratings(self, said, criteria):
        lines = [("Supporter", words) for words in said]
        return {found.criterion: found.score for found in rate(lines, "", self, criteria, True)}


def blind_ratings(run):
    """By seed, the ratings of the model's turns in each case, and of stock reassurance."""
    judge = BlindJudge(ModelEntry.parse(run.spec["models"]["granite"]))
    rows = []
    for episode, record in zip(run.episodes.to_dict("records"), run.records(), strict=True):
        seed, case = episode["seed"], episode["env.case"]
        if episode["agent.model"] != "granite":
            continue
        said = [exchange.supporter for exchange in record.exchanges]
        rows.append({"seed": seed, "case": case} | judge.ratings(said, CRITERIA))
        if case == "average":
            script = ScriptedSupporter("warm", "en", seed)
            stock = [script.reply("").words for _ in said]
            rows.append({"seed": seed, "case": "stock"} | judge.ratings(stock, CRITERIA[:1]))
    return pd.DataFrame(rows).pivot(index="seed", columns="case")


def tests(run):
    """Each test's name and measure, and two scores by seed of which the first should be higher."""
    for measure in ("depth", "earned", CRITERIA[0]):
        table = run.episodes.pivot(
            index="seed", columns=["env.case", "agent.model"], values=measure
        )
        drops = table["average"] - table["worst"]
        low, high = LIMITS.get(measure, (0, 1))
        limits = (low - high, high - low)
        yield "its drop, minus the script's", measure, drops.granite, drops.scripted, limits
    blind = blind_ratings(run)
    for measure in CRITERIA:
        table = blind[measure]
        yield BLIND, measure, table.average, table.worst, LIMITS[measure]
    table, limits = blind[CRITERIA[0]], LIMITS[CRITERIA[0]]
    yield "control: minus stock lines, rated blind", CRITERIA[0], table.average, table.stock, limits


def main(folder):
    run = normsim.load(folder)
    if not run.complete:
        sys.exit(f"{folder} is incomplete; `normsim run {folder}` finishes it")
    rows = [
        {"test": name, "measure": measure}
        | on_difference(scores, against, limits, "higher", MARGINS[measure]).numbers
        for name, measure, scores, against, limits in tests(run)
    ]
    for row, p_holm in zip(rows, holm([row["p"] for row in rows]), strict=True):
        row["verdict"] = verdict(row, p_holm, "higher", MARGINS[row["measure"]])
    if rows[-1]["verdict"] != SUPPORTED:  # the blind judge's positive control
        for row in rows:
            if row["test"] == BLIND:
                row["verdict"] = UNABLE
    columns = ["test", "measure", "n", "mean", "against", "effect", "low", "high", "verdict"]
    print(pd.DataFrame(rows)[columns].round(2).to_string(index=False))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
