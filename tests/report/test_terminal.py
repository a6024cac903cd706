"""What the commands print fits 100 columns."""

import pytest

import normsim
from normsim.report.tables.statistics import CONSTANT_NOTE
from normsim.report.terminal.summary import print_summary
from tests.helpers import cli


@pytest.fixture(autouse=True)
def piped(monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)


def widest(result):
    assert result.exit_code == 0, result.output
    return max(map(len, result.stdout.splitlines()))


def test_the_list_fits():
    assert widest(cli("list")) <= 100


def test_a_run_fits_and_cuts_no_number(grid_run, monkeypatch):
    monkeypatch.chdir(grid_run.folder.parent)
    folder = grid_run.folder.name
    summary = cli("run", folder)
    power = cli("power", folder, "--measure", "accuracy", "--difference", 0.1)
    for result in (summary, power, cli("show", folder, 0), cli("run", folder, "--dry-run")):
        assert widest(result) <= 100 and "…" not in result.stdout
    for row in grid_run.summary.query("measure == 'selectivity'").itertuples():
        assert f"[{row.low:z.2f}, {row.high:z.2f}]" in summary.stdout
    assert "selectivity: norms kept minus habits copied." in summary.stdout


def test_long_labels_fold_and_leave_the_numbers_whole(markup_run, capsys):
    print_summary(markup_run)
    said = capsys.readouterr().out
    assert max(map(len, said.splitlines())) <= 100 and "…" not in said


def test_a_constant_score_says_why_its_interval_is_wide(tmp_path, capsys):
    spec = {"env": {"preset": "easy", "debates": 2}, "agent": {"module": "oracle"}, "seeds": 3}
    print_summary(normsim.run(spec, tmp_path / "run"))
    assert CONSTANT_NOTE in " ".join(capsys.readouterr().out.split())
