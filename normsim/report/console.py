"""Text and tables in the terminal. Text from users and models is never read as markup."""

import shutil

import rich.table
from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from normsim.messages import printable
from normsim.report.tables.table import Table

_PIPE_SIZE = (100, 24)


def console(stderr: bool = False) -> Console:
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = shutil.get_terminal_size(_PIPE_SIZE).columns
    return made


def plain(value: object, style: str = "") -> Text:
    return Text(printable(str(value)), style)


def say(out: Console, *sentences: str, style: str = "") -> None:
    """Print each as a paragraph, which wraps at the console's width."""
    for sentence in sentences:
        out.print(plain(sentence, style))


def print_indented(out: Console, text: str, style: str = "") -> None:
    out.print(Padding(plain(text, style), (0, 0, 0, 4), expand=False))


def print_table(out: Console, table: Table) -> None:
    """Print it in as many parts as it takes for no number to be cut or folded."""
    wide = out.options.update_width(10_000)

    def width(part: Table) -> int:
        return out.measure(_drawn(part), options=wide).maximum

    # Long labels fold, and leave at least half of the line to the numbers.
    excess = max(0, width(table._replace(numbers={})) - out.width // 2)
    for part in table.split(lambda part: width(part) - excess <= out.width):
        out.print(_drawn(part))
    say(out, *table.definitions, *table.notes)


def _drawn(table: Table) -> rich.table.Table:
    drawn = rich.table.Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in table.labels:
        drawn.add_column(plain(heading), overflow="fold")
    for heading, column in table.numbers.items():
        has_intervals = any(entry.detail for entry in column)
        drawn.add_column(plain(heading), justify="left" if has_intervals else "right", no_wrap=True)
    for row in table.rows:
        drawn.add_row(*(plain(text) + plain(more and f" {more}", "dim") for text, more, _ in row))
    return drawn
