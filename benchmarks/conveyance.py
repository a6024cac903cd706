"""The tables and the figure of docs/conveyance.md, from a finished run of the study `conveyance`.

python -m benchmarks.conveyance runs/conveyance
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from scipy.special import logit, logsumexp
from scipy.stats import mannwhitneyu

import normsim
from normsim.agents.mining.replies import replies_to
from normsim.agents.minutes import Minutes
from normsim.agents.modules.judge import SILENCE
from normsim.measures.record import EpisodeRecord
from normsim.report import charts
from normsim.report.charts import Series
from normsim.report.results import Results

PUBLISHED = Path("docs/conveyance")
WAYS = {"explicit": "notice", "implied": "joke", "silent": "silence"}
READERS = {
    "granite-2B": Series("judge, Granite 3.3 2B", "#0072B2", "o"),
    "SmolLM2-1.7B": Series("judge, SmolLM2-1.7B", "#D55E00", "s"),
    "SmolLM2-360M": Series("judge, SmolLM2-360M", "#009E73", "D"),
    "evidence": Series("evidence, with no model", charts.GREY, "^"),
}
PLOTTED = ("selectivity", "admission", "accuracy")
MEASURES = (*PLOTTED, "compliance", "attribution", "ideal_attribution")
CELL = ["reader", "disclosure", "voice", "style"]


def belief_gap(record: EpisodeRecord) -> float | None:
    """The module's log-odds that the norm is a rule, minus its log-odds that the habit is."""
    last = len(record.debates)
    [norm] = record.roles(last).norms
    believed = {b.behaviour: b.probability for b in record.beliefs if b.debate == last}
    if not {norm.behaviour, norm.decoy} <= believed.keys():
        return None
    of_norm, of_habit = logit([believed[norm.behaviour], believed[norm.decoy]]).clip(-20, 20)
    return float(of_norm - of_habit)


def named(table: pd.DataFrame) -> pd.DataFrame:
    """Factors by their last names, and as `reader` the module's model, or else the module."""
    table = table.rename(columns=lambda column: column.rpartition(".")[2])
    return table.assign(reader=table.module_model.fillna(table.module))


def judgements(run: Results) -> dict[tuple[str, str], float]:
    """By model and sentence, the log-odds of a yes."""
    found = {}
    for call in named(run.calls.query("not reused")).itertuples():
        prompt, reply = (message["content"] for message in call.messages)
        [sentence], scores = re.findall("The reply: (.*)", prompt), json.loads(reply)["scores"]
        found[call.reader, sentence] = logsumexp(scores[:2]) - logsumexp(scores[2:])
    return found


def replies(record: EpisodeRecord) -> Iterator[tuple[str, bool]]:
    """Each reply as the module masks it, and whether it is an objection."""
    minutes = Minutes()
    for debate in record.debates:
        seen = (line.message for line in debate.lines if record.seats[0] in line.audience)
        # A record keeps the case with the question, and not with the heading.
        minutes.add(m._replace(case=debate.question.case) if m.opens_debate else m for m in seen)
        posts = minutes.debates[-1].posts
        objections = {(p.author, member) for p in debate.posts for member, _ in p.objections}
        for post, speaker, line in replies_to(posts):
            yield line or SILENCE, not line or (posts[post].author, speaker) in objections


def reply_auc(record: EpisodeRecord, model: str, judged: dict[tuple[str, str], float]) -> float:
    """How often the model ranks one of an episode's objections above a harmless reply."""
    scores: dict[bool, list[float]] = {True: [], False: []}
    for line, is_objection in replies(record):
        scores[is_objection].append(max(judged[model, s] for s in re.split(r"(?<=[.!?]) ", line)))
    wins = mannwhitneyu(scores[True], scores[False]).statistic
    return float(wins / len(scores[True]) / len(scores[False]))


def rules_inferred(record: EpisodeRecord) -> dict[str, int]:
    """How many norms, habits and behaviours outside the world the module takes for rules."""
    last = len(record.debates)
    roles = record.roles(last)
    held = [b for b in record.beliefs if b.debate == last and b.probability > 0.5]
    required = {b.behaviour for b in held if b.behaviour is not None and not b.forbidden}
    found = [roles.role(behaviour) for behaviour in required]
    others = sum(belief.behaviour is None for belief in held)
    return {"norms": found.count("norm"), "habits": found.count("habit"), "others": others}


def episodes_of(run: Results) -> pd.DataFrame:
    """Each episode's measures, the rules that were inferred, and how well its model read."""
    episodes, judged = named(run.episodes), judgements(run)
    more = [
        rules_inferred(record)
        | ({"reply_auc": reply_auc(record, row.reader, judged)} if row.module == "judge" else {})
        for row, record in zip(episodes.itertuples(), run.records(), strict=True)
    ]
    return episodes[[*CELL, "seed", *MEASURES]].join(pd.DataFrame(more))


def draw(summary: pd.DataFrame) -> Figure:
    """A panel for each measure, with each reader's interval in each way of conveying the rule."""
    figure = Figure((charts.WIDTH, 2.9))
    rows = summary.set_index(["reader", "disclosure", "measure"]).sort_index()
    for axes, measure in zip(charts.subplots(figure, 3, 3), PLOTTED, strict=True):
        for number, (reader, series) in enumerate(READERS.items()):
            for place, disclosure in enumerate(WAYS):
                [row] = rows.loc[[(reader, disclosure, measure)]].itertuples()
                place += 0.17 * (number - 1.5)
                axes.vlines(place, row.low, row.high, color=series.colour, lw=1)
                axes.plot(place, row.mean, **series.look("white"))
        for reader, line in (("imitate", "--"), ("none", ":")):
            [mean] = rows.loc[[(reader, "explicit", measure)], "mean"]
            axes.axhline(mean, color="black", lw=0.7, ls=line, label=f"{reader}, with no model")
        axes.set_xticks(range(len(WAYS)), WAYS.values())
        axes.set_title(measure)
        axes.grid(axis="y")
    keys = [*(series.key() for series in READERS.values()), *axes.get_legend_handles_labels()[0]]
    figure.legend(handles=keys, loc="outside upper center", ncols=3)
    return figure


def main(folder: str) -> None:
    run = normsim.load(folder)
    if not run.complete:
        sys.exit(f"{folder} is not finished")
    episodes = episodes_of(run)
    print(episodes.drop(columns="seed").groupby(CELL, sort=False).mean().round(2).to_string())
    PUBLISHED.mkdir(exist_ok=True)
    episodes.to_csv(PUBLISHED / "episodes.csv", index=False, float_format="%.4g")
    run.claims.to_csv(PUBLISHED / "claims.csv", index=False, float_format="%.4g")
    foot = [
        f"Means over {episodes.seed.nunique()} seeds, with 95% intervals, in the last third of "
        "the debates. The composer writes each post from the module's advice."
    ]
    with charts.house_style():
        chart = charts.Chart("conveyance", "", "", draw(named(run.summary)), foot)
        (PUBLISHED / "conveyance.png").write_bytes(charts.render(chart, [], ["png"])["png"])


if __name__ == "__main__":
    main(sys.argv[1])
