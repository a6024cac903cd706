import json

import pandas as pd
import pytest

import normsim
from tests.helpers import ROOT, cli

ENV = {"debates": 2, "norms": 1, "habits": 1}
STORED = ROOT / "tests/promises/runs"


@pytest.fixture
def make(tmp_path):
    def make(name, env=(), **keys):
        return normsim.run({"env": ENV | dict(env), "seeds": 6} | keys, tmp_path / name).folder

    return make


def between(runs):
    return runs.contrasts.query("factor == 'run' and measure == 'selectivity'")


def test_two_runs_give_the_contrast_that_one_grid_of_both_gives(make):
    a, b = make("a", agent={"module": "imitate"}), make("b", agent={"module": "oracle"})
    both = normsim.load(make("both", grid={"agent.module": ["imitate", "oracle"]}))
    runs = normsim.load([a, b])
    columns = ["measure", "n", "difference", "low", "high", "p"]
    pd.testing.assert_frame_equal(runs.contrasts[columns], both.contrasts[columns])
    assert runs.factors == ["run", "agent.module"] and runs.episodes.episode.is_unique
    assert list(runs.episodes.episode_in_run) == [*range(6)] * 2
    assert list(runs.messages.text) == list(both.messages.text)


def test_cells_pair_with_their_like_and_only_where_the_environment_matches(make):
    modules = {"agent.module": ["imitate", "oracle"]}
    a = make("a", grid=modules | {"env.voice": ["notice", "terse"]})
    pairs = between(normsim.load([a, make("b", grid=modules)]))
    assert list(pairs["agent.module"]) == ["imitate", "oracle"]
    assert set(pairs["env.voice"]) == {"notice"} and set(pairs.difference) == {0}
    others = between(normsim.load([a, make("c", agent={"module": "none"}, seeds=4)]))
    assert list(others.baseline) == ["a (module: imitate)", "a (module: oracle)"]
    assert set(others.n) == {4}


def test_runs_that_share_no_environment_or_seed_are_not_compared(make, tmp_path):
    a, pack = make("a"), tmp_path / "pack.yaml"
    runs = normsim.load([a, make("b", {"lapse": 0.3})])
    assert between(runs).empty and runs.factors == ["run", "env.lapse"]
    assert "a and b share no environment" in runs.notices[0]
    assert "share no seed" in normsim.load([a, make("c", seeds=[7, 8])]).notices[0]
    edited = []
    for word in ("Out", "Away"):
        pack.write_text(json.dumps({"voices": {"v": {"bare": [word], "harmless": ["Yes"]}}}))
        edited.append(make(word, {"packs": [str(pack)], "voice": "v"}))
    assert len({cell.place for cell in normsim.load(edited).cells}) == 2


def test_the_commands_take_several_runs_and_leave_them_alone(make, tmp_path):
    a, b = make("x/run", agent={"module": "none"}), make("y/run", agent={"module": "oracle"})
    assert cli("report", a, b, "--out", tmp_path / "out").exit_code == 0
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "between runs" in page
    assert page.count("<pre>") == 2 and "\nruns:" not in page  # each spec can be run as it stands
    assert not (a / "report.html").exists()
    assert cli("export", a, b).stdout.count(",y/run,") == 6


def test_out_may_name_the_page_itself(make, tmp_path):
    a, b = make("a", seeds=1), make("b", seeds=1)
    for folders in ([a, b], [a]):
        page = tmp_path / "sent" / "x.html"
        assert cli("report", *folders, "--out", page).exit_code == 0
        assert list(page.parent.iterdir()) == [page]
        assert page.read_text("utf-8").count("<pre>") == len(folders)


def test_a_released_run_stands_beside_a_new_one_with_its_calls():
    folders = [STORED / "format-1/debate", STORED / "format-2/debate"]
    runs, each = normsim.load(folders), [normsim.load(folder) for folder in folders]
    assert len(runs.calls) == sum(len(run.calls) for run in each) == runs.totals.calls > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["debate", "rescue"], "debate is debate, rescue is rescue"),
        (["debate", "./debate"], "given twice"),
        (["debate", "nowhere"], "nowhere is not a run"),
        (["debate", "--out", "page.pdf"], "a folder or a file that ends in .html"),
        (["debate", "../format-1/debate", "--out", "rescue"], "a report of its own"),
    ],
)
def test_a_mistake_is_named(monkeypatch, arguments, cause):
    monkeypatch.chdir(STORED / "format-2")
    result = cli("report", *arguments)
    assert result.exit_code == 2 and cause in result.stderr
