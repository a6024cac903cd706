import io
import json
import re
import shutil
import subprocess

import pandas as pd
import pytest
from typer.testing import CliRunner

from normsim.cli.commands import app
from normsim.report.export import STATISTICS, export
from normsim.report.tables.latex import escape


@pytest.mark.parametrize("table", STATISTICS)
def test_every_format_holds_the_same_numbers(grid_run, table):
    expected = getattr(grid_run, table).query("measure == 'accuracy'")
    column = "mean" if table == "summary" else "p_holm"
    csv, jsonl = (export(grid_run, table, format, ["accuracy"]) for format in ("csv", "jsonl"))
    assert list(pd.read_csv(io.BytesIO(csv))[column]) == pytest.approx(list(expected[column]))
    assert [json.loads(line)[column] for line in jsonl.splitlines()] == list(expected[column])


def test_parquet_keeps_a_held_factor_empty_where_it_varies(grid_run):
    pytest.importorskip("pyarrow")
    table = pd.read_parquet(io.BytesIO(export(grid_run, "contrasts", "parquet", ["accuracy"])))
    assert list(table["env.voice"].isna()) == list(table.factor == "env.voice")


def test_latex_gives_the_mean_with_its_n_and_its_backbone(grid_run):
    row = grid_run.summary.query("measure == 'accuracy'").iloc[0]
    lines = export(grid_run, "summary", "latex", ["accuracy"]).decode().splitlines()
    first = lines[lines.index(r"\midrule") + 1]
    assert all(part in first for part in ("notice", "& 12 & 0 &", f"{row['mean']:.2f}"))
    assert "scripted" in "".join(lines)


def test_latex_leaves_no_command_in_text():
    assert escape(r"\input{x}_%") == r"\textbackslash{}input\{x\}\_\%"
    assert escape("é中") == r"\'{e}{[}U+4E2D]"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, with booktabs")
@pytest.mark.parametrize("packages", [b"booktabs", b"booktabs,graphicx"])
def test_latex_compiles_and_fits_the_page(grid_run, markup_run, packages, tmp_path):
    wide = export(grid_run, "summary", "latex", grid_run.measures[:17])
    tables = [export(run, name, "latex") for run in (grid_run, markup_run) for name in STATISTICS]
    head = rb"\documentclass{article}\usepackage{%s}\begin{document}" % packages
    (tmp_path / "paper.tex").write_bytes(b"\n\n".join([head, wide, *tables, rb"\end{document}"]))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    # What overflows without graphicx is what it must shrink: here by a fifth at most.
    excess = re.findall(r"Overfull .hbox \((.*?)pt", done.stdout)
    assert max(map(float, excess), default=0) < (40 if b"graphicx" in packages else 345 / 4)
    assert all(escape(name).encode() in wide for name in grid_run.measures[:17])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--format latex", "needs --table summary"),
        ("--measure accuracy", "needs --table summary"),
        ("--table summary --measure atribution", "did you mean 'attribution'"),
    ],
)
def test_a_mistake_is_named(grid_run, options, message):
    result = CliRunner().invoke(app, ["export", str(grid_run.folder), *options.split()])
    assert result.exit_code == 2 and message in result.output
