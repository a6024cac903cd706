"""The report's view of the setting `rescue`."""

from collections.abc import Iterator

import pandas as pd

from normsim.report import words
from normsim.report.analysis.cells import short_names
from normsim.report.results import Results
from normsim.report.tables.table import Entry, Table
from normsim.settings.rescue.labels import TASKS
from normsim.settings.rescue.report.pooled import episodes_by_cell, pool, pooled, pools, source
from normsim.settings.rescue.report.transcript import print_episode as print_episode
from normsim.settings.rescue.report.transcript import transcript as transcript

FIGURES = "normsim.settings.rescue.report.figures"
PRIMARY = {
    "er": "a client's emotion and its intensity, from 1 to 5",
    "vp": "who holds what view of whom, from 1 to 5",
    "rpp_accuracy": "the pattern of the relationship",
    "itp_f1": "whether the therapist should speak next",
    "stp_recall_at_1": "whom the therapist supports",
    "ssp_recall_at_1": "the strategy by which the therapist supports them",
}
TABULATED = PRIMARY | {
    "er_intensity": "the intensity of the emotion alone, from 1 to 5",
    "er_bertscore": "BERTScore between the predicted emotion and the annotated one",
    "vp_bertscore": "BERTScore between the predicted views and the annotated ones",
    "itp_precision": "the share of its calls for the therapist that were right",
    "itp_recall": "the share of the therapist's turns that it called for",
    "stp_mrr": "the mean reciprocal rank of the right target",
    "ssp_mrr": "the mean reciprocal rank of the right strategy",
    "invalid": "the share of predictions that could not be read",
    "unjudged": "the share of the judge's grades that could not be read",
}

_CELLS_TOLD = 12


def findings(run: Results) -> list[str]:
    if not (cells := episodes_by_cell(run)):
        return []
    named = zip(short_names(list(cells))[:_CELLS_TOLD], cells.values(), strict=False)
    sentences = [
        f"{source(cells)} A seed is one dialogue. The means above and the tests count each "
        "dialogue once. The benchmark pools the rows of all dialogues, as the figure and the "
        "table of pooled scores do.",
        *(f"{name}: {_coverage(episodes)}" for name, episodes in named),
    ]
    sentences[-1] += words.shows(_CELLS_TOLD, len(cells))
    return sentences


def summary(run: Results) -> Table:
    """A run ends with the scores that compare with the paper's."""
    return _pooled_table(run, run.headline)


def tables(run: Results) -> Iterator[Table]:
    if (table := _pooled_table(run, list(TABULATED))).rows:
        yield table


def _pooled_table(run: Results, measures: list[str]) -> Table:
    cells = episodes_by_cell(run)
    estimates, values = pools(cells, measures), pooled(run).assign(caveat=source(cells))
    labels = {"cell": list(map(Entry, short_names(list(cells)))) if cells else []}
    numbers = {name: [Entry.of(*one[:3]) for one in own] for name, own in estimates.items()}
    note = (
        "Pooled over the rows of all dialogues, as the benchmark does, with 95% intervals over "
        "dialogues. Claims and the table summary count each dialogue once."
    )
    notes = [note, source(cells)]
    values = values[values.measure.isin(estimates)]
    return Table(
        labels,
        numbers,
        notes,
        "Pooled scores",
        "pooled",
        values,
        takes_caveats=False,
        meanings=TABULATED,
    )


def _coverage(episodes: pd.DataFrame) -> str:
    def total(count: str) -> int:
        return int(sum(episodes[f"{task}_{count}"].sum() for task in TASKS))

    text = (
        f"From {episodes.dialogue.count():,} of {words.count(episodes.dialogues.max(), 'dialogue')}"
        f": {words.count(total('rows'), 'prediction')}, of which {total('invalid'):,} unreadable "
        f"and so wrong, and {total('skipped'):,} not asked for want of a label."
    )
    if asked := int(episodes.unjudged_weight.astype(float).sum()):
        missing = round(pool(episodes, "unjudged").mean * asked)
        text += f" Of the judge's {asked:,} scores, {missing:,} unreadable and so left out."
    if idle := int(episodes.dialogue.isna().sum()):
        text += f" {words.count(idle, 'seed')} past the last dialogue scored nothing."
    return text
