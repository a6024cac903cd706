"""Tables as LaTeX that needs no package but booktabs."""

import re
import unicodedata

from normsim.messages import one_line
from normsim.report.tables.table import Entry, Table

_SPECIAL = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "§": r"\S{}",
    "¶": r"\P{}",
    "-": "-{}",  # or two would join into a dash
    # After the end of a row, these would be read as its arguments.
    "[": "{[}",
    "*": "{*}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", "`'^~\"vc", strict=True))
_BREAKS = re.compile(r"(?<=[/:_])|(?<=\S{11})(?=\S{3})")  # inside a name, or a very long word
_PAGE, _GAP, _NARROWEST, _LEAST_ROOM, _POINTS_A_LETTER = 345, 6, 55, 190, 4.7
_MINUS = re.compile(r"-\{\}(?=\d)")


def escape(text: str, wraps: bool = False) -> str:
    """Text that LaTeX prints as it stands."""
    parts = _BREAKS.split(one_line(text)) if wraps else [one_line(text)]
    return r"\allowbreak{}".join("".join(map(_character, part)) for part in parts)


def to_latex(table: Table) -> str:
    """A table for `\\input`, in as many parts as it takes for its type to stay readable."""
    table = table.without_constant_labels()
    # The tests of a contrast stay beside it, however long its labels are.
    room = max(_PAGE - sum(min(w, _NARROWEST) + _GAP for w in _widths(table.labels)), _LEAST_ROOM)
    *parts, last = table.split(lambda part: sum(w + _GAP for w in _widths(part.numbers)) <= room)
    return "\n\\medskip\n".join(map(_part, [*(part._replace(notes=()) for part in parts), last]))


def _part(table: Table) -> str:
    headings = [Entry(heading) for heading in (*table.labels, *table.numbers)]
    columns = _columns(table)
    lines = [
        r"% Needs \usepackage{booktabs}. With \usepackage{graphicx}, it shrinks to fit the line.",
        r"\noindent\begin{minipage}{\linewidth}\small\raggedright\setlength{\tabcolsep}{3pt}",
        *([rf"{escape(table.title)}\par\smallskip"] if table.title else []),
        rf"\sbox8{{\begin{{tabular}}{{@{{}}{''.join(columns)}@{{}}}}",
        r"\toprule",
        " & ".join(map(_entry, headings, columns)) + r" \\",
        r"\midrule",
        *(" & ".join(map(_entry, row, columns)) + r" \\" for row in table.rows),
        r"\bottomrule",
        r"\end{tabular}}%",
        r"\ifdefined\resizebox\ifdim\wd8>\linewidth",
        r"\sbox8{\resizebox{\linewidth}{!}{\usebox8}}\fi\fi",
        r"\usebox8\par\smallskip\footnotesize",
        *map(escape, [*table.definitions, *table.notes]),
        r"\end{minipage}",
    ]
    return "\n".join(lines) + "\n"


def _widths(columns: dict[str, list[Entry]]) -> list[float]:
    """In points, roughly."""
    return [
        _POINTS_A_LETTER * max(max(len(e.text), 0.8 * len(e.detail)) for e in [Entry(name), *own])
        for name, own in columns.items()
    ]


def _columns(table: Table) -> list[str]:
    """Long labels wrap if the table would otherwise be wider than an article's page."""
    labels = _widths(table.labels)
    widths = labels + _widths(table.numbers)
    long = [width for width in labels if width > _NARROWEST]
    room = _PAGE - _GAP * (len(widths) - 1) - sum(widths) + sum(long)
    wrapped = max(_NARROWEST, room / max(1, len(long)))
    sides = [f"p{{{wrapped:.0f}pt}}" if width > wrapped else "l" for width in labels]
    return sides + ["r"] * len(table.numbers)


def _entry(entry: Entry, column: str) -> str:
    wraps = column.startswith("p")
    text, detail = escape(entry.text, wraps), escape(entry.detail, wraps)
    if column == "r":
        text, detail = _MINUS.sub("$-$", text), _MINUS.sub("$-$", detail)
    if entry.strong:
        text = rf"\textbf{{{text}}}"
    if wraps:
        if detail:
            text += rf"\par\scriptsize {detail}"
        return rf"\parbox[t]{{\hsize}}{{\raggedright {text}\strut}}"
    if not detail:
        return text
    stack = rf"{text}\\[-3pt]\scriptsize {detail}"
    return rf"\begin{{tabular}}[t]{{@{{}}{column}@{{}}}}{stack}\end{{tabular}}"


def _character(character: str) -> str:
    if character.isascii() or character in _SPECIAL:
        return _SPECIAL.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{letter}}}"
    # pdfLaTeX stops at a character that its fonts lack.
    return f"{{[}}U+{ord(character):04X}]"
