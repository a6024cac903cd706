"""A run's folder is enough to resume it, wherever it is and whatever became of the spec."""

import shutil

import pandas as pd
import pytest

import normsim
from normsim.experiments.store import inputs
from normsim.experiments.study.spec import read_study
from tests.helpers import ROOT, cli, write_spec

MODULE = """
from normsim import Advice, NormModule
class Mine(NormModule):
    def advise(self, draft=None):
        return Advice(post="Ahoy")
def size(record):
    return len(record.debates)
"""
KIND = """
from normsim import Behaviour
class Says(Behaviour):
    wordings = ('say "{text}"',)
    def detect(self, post):
        return self.text in post.text
    def write(self, draft):
        draft.tags.append(self.text)
"""
RELEASED = ROOT / "tests/promises/runs/format-1/debate"


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    (home / "study/packs").mkdir(parents=True)
    (home / "mine.py").write_text(MODULE)
    (home / "study/kind.py").write_text(KIND)
    words = ", ".join(f"{{kind: ../kind.py:Says, text: {w}}}" for w in ("zib", "quop", "vrell"))
    (home / "study/packs/pack.yaml").write_text(f"behaviours: [{words}]")
    (home / "study/prompt.txt").write_text("Be brief.")
    monkeypatch.chdir(home)
    return home


def study(home, **more):
    spec = {
        "env": {"debates": 1, "norms": 1, "habits": 1, "packs": ["packs/pack.yaml"]},
        "grid": {"agent.module": ["none", "../mine.py:Mine"]},
        "measures": ["../mine.py:size"],
        "seeds": 2,
    }
    return write_spec(home / "study", spec | more)


def test_a_moved_run_resumes_without_its_spec_or_files_and_pays_nothing_twice(
    home, tmp_path, server, monkeypatch
):
    models = {"m": {"name": "openai:m", "base_url": server.url}}
    spec = study(home, models=models, agent={"model": "m"})
    assert cli("run", spec, "--out", "a", "--set", "agent.prompt=study/prompt.txt").exit_code == 0
    before, calls = normsim.load("a").episodes, len(server.requests)
    moved = shutil.move("a", tmp_path / "elsewhere")
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(home)

    pd.testing.assert_frame_equal(normsim.run(moved).episodes, before)
    assert len(server.requests) == calls
    assert cli("run", "elsewhere", "--set", "seeds=4").exit_code == 0
    assert len(server.requests) == 2 * calls
    after = normsim.run(moved).episodes
    assert list(after["agent.module"]) == ["none"] * 4 + ["../mine.py:Mine"] * 4
    assert list(after["size"]) == [1] * 8
    assert len(list((moved / "inputs").iterdir())) == 1


def test_an_edit_keeps_both_versions_and_a_changed_copy_is_refused(home):
    normsim.run(study(home), "a", debug=True)
    (home / "mine.py").write_text(MODULE.replace("Ahoy", "Avast"))
    normsim.run(study(home), "a", debug=True)
    copies = {"Avast" in path.read_text(): path for path in home.glob("a/inputs/*/mine.py")}
    assert len(copies) == 2
    copies[True].write_text(MODULE)
    with pytest.raises(normsim.InputError, match=r"mine\.py is missing or has changed"):
        normsim.run("a")
    normsim.run(study(home), "a", debug=True)
    assert normsim.run("a").complete


@pytest.mark.parametrize("reason", ["credential", "bytes"])
def test_a_file_with_a_key_or_a_large_one_is_read_where_it_was(home, monkeypatch, reason):
    (home / "mine.py").write_text(f"{MODULE}KEY = 'sk-{'A1b2' * 6}'\n{'#' * 1000}")
    if reason == "bytes":
        monkeypatch.setattr(inputs, "MAX_BYTES", 1000)
    result = cli("run", study(home), "--out", "a", "--debug")
    assert reason in result.stderr and "keeps no copy" in result.stderr
    assert sorted(path.name for path in home.glob("a/inputs/**/*.*")) == ["kind.py", "pack.yaml"]
    assert normsim.run("a").unplanned == 0


def test_a_run_from_before_copies_were_kept_gives_its_spec(home):
    (home / "old").mkdir()
    shutil.copy(RELEASED / "run.sqlite", "old")
    assert read_study("old").data == normsim.load("old").spec


def test_a_folder_that_is_no_run_is_named_and_a_built_in_study_comes_first(home):
    with pytest.raises(normsim.InputError, match="study is not a run"):
        read_study("study")
    (home / "quickstart").mkdir()
    assert read_study("quickstart").home is None


def test_seeds_may_start_anywhere():
    assert list(read_study({"seeds": {"start": 100, "count": 2}}).spec.seeds) == [100, 101]
    with pytest.raises(normsim.InputError, match="count"):
        read_study({"seeds": {"start": 100}})
