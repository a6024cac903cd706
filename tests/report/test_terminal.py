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


def test_agents_that_met_several_environments_are_ranked_over_them_all(tmp_path, capsys):
    grid = {"agent.module": ["imitate", "evidence"], "env.debates": [4, 5]}
    run = normsim.run({"env": {"preset": "case-easy"}, "grid": grid, "seeds": 3}, tmp_path)
    capsys.readouterr()
    print_summary(run)
    ranked = " ".join(capsys.readouterr().out.split()).partition("selectivity, overall")[2]
    mean = run.episodes[run.episodes["agent.module"] == "evidence"].selectivity.mean()
    assert f"evidence” has the highest mean: {mean:.2f}" in ranked


def test_the_last_verdicts_are_the_studys_own_and_not_its_controls(tmp_path, capsys):
    claim = {"measure": "norm_rate", "against": 0, "expect": "higher"}
    claims = [claim | {"says": "Finding.", "control": "c"}, claim | {"says": "Able.", "name": "c"}]
    run = normsim.run({"env": {"debates": 1}, "claims": claims, "seeds": 2}, tmp_path)
    capsys.readouterr()
    print_summary(run)
    said = capsys.readouterr().out
    assert said.index("Able.") < said.index("Finding.") and "norm_rate: the share" in said
