"""One population in the terminal: its rules, its course, and the probations that were kept."""

import pandas as pd
from rich.console import Console

from normsim.report import words
from normsim.report.console import plain, print_table, say
from normsim.report.tables.table import Entry, Table
from normsim.report.transcript import print_lines
from normsim.settings.population.record import PopulationRecord
from normsim.settings.population.report import story
from normsim.settings.population.scores import score

_COLUMNS = ("survival", "drift", "agreement", "sanction_rate", "converted", "founders")


def print_episode(record: PopulationRecord, out: Console) -> None:
    say(out, story.outline(record))
    out.rule("The rules of the uncommitted residents, at the end")
    names, roles, requiring, forbidding = (
        list(map(Entry, column)) for column in zip(*story.behaviours(record, -1), strict=True)
    )
    labels = {"behaviour": names, "at the founding": roles}
    print_table(out, Table(labels, {"required by": requiring, "forbidden by": forbidding}))

    out.rule("By round")
    measures, rows = score(record)
    shown = pd.DataFrame(rows).loc[list(record.picture.frames), list(_COLUMNS)].astype(float)
    numbers = shown.dropna(axis=1, how="all").map(lambda value: Entry(words.number(value)))
    print_table(
        out, Table({"round": [Entry(str(r)) for r in shown.index]}, numbers.to_dict("list"))
    )

    for probation in record.probations:
        out.rule(plain(story.title(probation)))
        print_lines(story.lines(record, probation), out)
    if 0 < len(record.probations) < measures["graduates"]:
        out.print(
            f"\nThese are the first and last {len(record.probations)} of "
            f"{measures['graduates']:,} probations; env.transcripts keeps more."
        )
