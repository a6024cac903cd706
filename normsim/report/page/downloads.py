"""Files that a page carries within itself, so that its downloads work when it is sent alone."""

import base64
import re
from collections.abc import Iterator, Sequence

from normsim.report.export import to_csv
from normsim.report.tables.latex import to_latex
from normsim.report.tables.markdown import to_markdown
from normsim.report.tables.table import Table

_TYPES = {
    "csv": "text/csv",
    "md": "text/markdown",
    "tex": "text/x-tex",
    "pdf": "application/pdf",
    "png": "image/png",
}


def data_address(content: bytes, suffix: str) -> str:
    """An address that holds the file itself."""
    return f"data:{_TYPES[suffix]};base64,{base64.b64encode(content).decode()}"


def downloads(
    table: Table, caveats: Sequence[str], with_markdown: bool = False
) -> Iterator[tuple[str, str, str]]:
    """The label, the file name and the address of the table in each format."""
    files = [("LaTeX", "tex", to_latex(table.with_caveats(caveats)))]
    if (values := table.values) is not None:
        if caveats and table.takes_caveats:
            values = values.assign(caveat=" ".join(caveats))
        files.insert(0, ("CSV", "csv", to_csv(values)))
    if with_markdown:
        files.insert(0, ("Markdown", "md", to_markdown(table.with_caveats(caveats))))
    stem = "-".join(re.findall(r"\w+", table.name))
    for label, suffix, text in files:
        yield label, f"{stem}.{suffix}", data_address(text.encode(errors="replace"), suffix)
