"""Tables as Markdown, in GitHub's dialect."""

import re

from normsim.messages import one_line
from normsim.report.tables.table import Entry, Table

_SPECIAL = re.compile(r"[\\`*_|<>&~$]|\[(?![-\d])|(?<=\])\(")


def to_markdown(table: Table) -> str:
    """The table, followed by its notes. Text is shown as it stands."""
    headings = [Entry(heading) for heading in (*table.labels, *table.numbers)]
    rule = "|" + "---|" * len(table.labels) + "--:|" * len(table.numbers)
    heading, *rows = (f"| {' | '.join(map(_entry, row))} |" for row in (headings, *table.rows))
    notes = _escape(" ".join([*table.definitions, *table.notes]))
    return "\n".join([heading, rule, *rows, "", notes]).rstrip() + "\n"


def _entry(entry: Entry) -> str:
    text = f"**{_escape(entry.text)}**" if entry.strong else _escape(entry.text)
    joint = " " if entry.detail.startswith("[") else ", "
    return joint.join(filter(None, [text, _escape(entry.detail)]))


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", one_line(text))
