"""What `normsim export` makes of the benchmark's runs."""

from collections.abc import Sequence
from pathlib import Path

from normsim.bench import tables
from normsim.bench.results import FILE, read_standings
from normsim.errors import InputError, unknown
from normsim.report.export import to_csv
from normsim.report.tables.latex import to_latex
from normsim.report.tables.markdown import to_markdown

TABLES = {"leaderboard": tables.leaderboard, "differences": tables.differences_table}
_FORMATS = {"markdown": to_markdown, "csv": lambda t: to_csv(t.values), "latex": to_latex}


def export(folders: Sequence[Path], table: str, format: str) -> str:
    """One of `TABLES`, as text."""
    if format not in _FORMATS:
        raise unknown("format", format, _FORMATS)
    if not (standings := read_standings(folders)):
        folder = next(folder for folder in folders if not read_standings([folder]))
        raise InputError(f"--table {table} is for the benchmark, and {folder} has no {FILE}")
    if not any(standing.result for standing in standings):
        raise InputError(" ".join(f"{s.name}: {s.reason}" for s in standings))
    return _FORMATS[format](TABLES[table](standings))
