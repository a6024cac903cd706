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
_MINUS = re.compile(r"-\{\}(?=\d)")


def escape(text: str) -> str:
    return "".join(map(_character, one_line(text)))


def to_latex(table: Table) -> str:
    headings = [*table.labels, *table.numbers]
    sides = "l" * len(table.labels) + "r" * len(table.numbers)

    def across(text: str, size: str = "") -> str:
        return rf"\multicolumn{{{len(headings)}}}{{@{{}}l@{{}}}}{{{size}{escape(text)}}} \\"

    lines = [
        r"% Needs \usepackage{booktabs}.",
        rf"\begin{{tabular}}{{@{{}}{sides}@{{}}}}",
        *[across(table.title)] * bool(table.title),
        r"\toprule",
        " & ".join(map(escape, headings)) + r" \\",
        r"\midrule",
        *(" & ".join(map(_entry, row, sides)) + r" \\" for row in table.rows),
        r"\bottomrule",
        *(across(note, r"\footnotesize ") for note in table.notes),
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _entry(entry: Entry, side: str) -> str:
    text, detail = escape(entry.text), escape(entry.detail)
    if side == "r":
        text, detail = _MINUS.sub("$-$", text), _MINUS.sub("$-$", detail)
    if entry.strong:
        text = rf"\textbf{{{text}}}"
    if not detail:
        return text
    stack = rf"{text}\\[-3pt]\scriptsize {detail}"
    return rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}{stack}\end{{tabular}}"


def _character(character: str) -> str:
    if character.isascii():
        return _SPECIAL.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{letter}}}"
    # pdfLaTeX stops at a character that its fonts lack.
    return f"{{[}}U+{ord(character):04X}]"
