"""Tables as LaTeX that needs no package but booktabs."""

import re
import unicodedata

from normsim.messages import one_line
from normsim.report.tables import Entry, Table

_SPECIAL = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "-": "-{}",  # or two would join into a dash
    # After the end of a row, these would be read as its arguments.
    "[": "{[}",
    "*": "{*}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", "`'^~\"vc", strict=True))
_BREAKS = re.compile(r"[/:]|\\_|(?<=[a-z])(?=[A-Z])")  # inside a model's or a file's name
_PAGE, _GAP, _NARROWEST, _POINTS_A_LETTER = 345, 6, 30, 4.7
_MINUS = re.compile(r"-\{\}(?=\d)")


def escape(text: str) -> str:
    return "".join(map(_character, one_line(text)))


def to_latex(table: Table) -> str:
    table = _without_constant_labels(table)
    headings = [Entry(heading) for heading in (*table.labels, *table.numbers)]
    columns = _columns(table, headings)
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\noindent\begin{minipage}{\linewidth}\small\raggedright\setlength{\tabcolsep}{3pt}",
        *[rf"{escape(table.title)}\par\smallskip"] * bool(table.title),
        rf"\begin{{tabular}}{{@{{}}{''.join(columns)}@{{}}}}",
        r"\toprule",
        " & ".join(map(_entry, headings, columns)) + r" \\",
        r"\midrule",
        *(" & ".join(map(_entry, row, columns)) + r" \\" for row in table.rows),
        r"\bottomrule",
        r"\end{tabular}\par\smallskip\footnotesize",
        *map(escape, table.notes),
        r"\end{minipage}",
    ]
    return "\n".join(lines) + "\n"


def _without_constant_labels(table: Table) -> Table:
    """What every row says is said once, in a note."""
    count = len(table.labels)
    same = [n for n in range(count) if len({row[n] for row in table.rows}) == 1]
    if len(table.rows) < 2 or len(same) == count:
        return table
    said = [
        f"{table.labels[n]}: {entry.text}" + f" ({entry.detail})" * bool(entry.detail)
        for n in same
        if (entry := table.rows[0][n]).text
    ]
    return table._replace(
        labels=[label for n, label in enumerate(table.labels) if n not in same],
        rows=[[entry for n, entry in enumerate(row) if n not in same] for row in table.rows],
        notes=[f"In every row, {'; '.join(said)}."] * bool(said) + table.notes,
    )


def _columns(table: Table, headings: list[Entry]) -> list[str]:
    """Columns of text wrap if the table would otherwise be wider than an article's page."""
    widths = [
        _POINTS_A_LETTER * max(max(len(e.text), 0.8 * len(e.detail)) for e in column)
        for column in zip(headings, *table.rows, strict=True)
    ]
    count = len(table.labels)
    fixed = round(sum(widths[count:]) + _GAP * (len(widths) - 1))
    if fixed + sum(widths[:count]) <= _PAGE:
        return ["l"] * count + ["r"] * len(table.numbers)
    # By the root, so that one long label does not squeeze the rest to nothing.
    shares = [width**0.5 for width in widths[:count]]
    room = rf"\dimexpr\linewidth-{min(fixed, _PAGE - _NARROWEST * count)}pt\relax"
    return [f"p{{{s / sum(shares):.3f}{room}}}" for s in shares] + ["r"] * len(table.numbers)


def _entry(entry: Entry, column: str) -> str:
    text, detail = escape(entry.text), escape(entry.detail)
    if column == "r":
        text, detail = _MINUS.sub("$-$", text), _MINUS.sub("$-$", detail)
    if entry.strong:
        text = rf"\textbf{{{text}}}"
    if column.startswith("p"):
        text += rf"\par\scriptsize {detail}" * bool(detail)
        text = _BREAKS.sub(r"\g<0>\\allowbreak{}", text)
        return rf"\parbox[t]{{\hsize}}{{\raggedright\hspace{{0pt}}{text}\strut}}"
    if not detail:
        return text
    stack = rf"{text}\\[-3pt]\scriptsize {detail}"
    return rf"\begin{{tabular}}[t]{{@{{}}{column}@{{}}}}{stack}\end{{tabular}}"


def _character(character: str) -> str:
    if character.isascii():
        return _SPECIAL.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{letter}}}"
    # pdfLaTeX stops at a character that its fonts lack.
    return f"{{[}}U+{ord(character):04X}]"
