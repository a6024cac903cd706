"""Results of the benchmark in the terminal."""

from collections.abc import Sequence

from normsim.bench import tables
from normsim.bench.results import Standing
from normsim.bench.suite import TRACKS
from normsim.experiments.cell import Data
from normsim.report.console import console, print_table, say
from normsim.report.tables.table import Entry


def print_result(result: Data, notes: Sequence[str] = ()) -> None:
    """Print the score, a line for each track, and what must be said beside them."""
    out = console()
    say(out, result["citation"], style="bold")
    print_table(out, tables.tracks_table(result))
    say(out, tables.SCALE, *notes)


def print_leaderboard(standings: Sequence[Standing]) -> None:
    """Print the ranking, without what each run's own result has just said."""
    out, table = console(), tables.leaderboard(standings)
    left_out = (*TRACKS, "ceiling", "seeds")
    numbers = {name: column for name, column in table.numbers.items() if name not in left_out}
    labels = {"run": [Entry(entry.text) for entry in table.labels["run"]]}
    say(out, "\nLeaderboard", style="bold")
    if table.rows:
        print_table(out, table._replace(labels=labels, numbers=numbers))
    else:
        say(out, *table.notes)
