"""Playing a study in parts, and merging them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import normsim
from tests.helpers import cli, write_spec

SCRIPTED = {"env": {"debates": 1}, "grid": {"agent.module": ["oracle", "imitate"]}, "seeds": 2}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(*folders):
    return {p: p.read_bytes() for f in folders for p in Path(f).rglob("*") if p.is_file()}


def check_equal(merged, unbroken):
    merged, unbroken = normsim.load(merged), normsim.load(unbroken)
    for table in ("episodes", "debates", "messages", "calls", "summary"):
        assert getattr(merged, table).equals(getattr(unbroken, table)), table
    assert (merged.totals, merged.spec) == (unbroken.totals, unbroken.spec)
    kept = (contents(run.folder / "inputs").values() for run in (merged, unbroken))
    assert sorted(next(kept)) == sorted(next(kept))


def test_merged_shards_equal_an_unbroken_run_and_resume_without_a_call(tmp_path, server):
    Path("prompt.txt").write_text("Be brief.")
    Path("mine.py").write_text("def debates(record): return len(record.debates)")
    grid = {"agent.prompt": ["prompt.txt"], "agent.history": [1, 2], "probes": [0, 1]}
    spec = write_spec(tmp_path, server.spec(grid=grid, seeds=[7, 2], measures="mine.py:debates"))
    normsim.run(spec, "unbroken", workers=1)
    needed, shards = len(server.requests), [f"runs/study-{k}-of-3" for k in (1, 2, 3)]
    for k in (1, 2, 3):
        assert cli("run", spec, "--shard", f"{k}/3", "--workers", 1).exit_code == 0
    played = [normsim.load(shard).ok for shard in shards]
    assert sum(played) == 8 and max(played) == 4
    assert normsim.run(shards[1]).ok == played[1]  # its folder resumes only its own part
    before = contents(*shards)
    assert cli("merge", *reversed(shards), "--out", "merged").exit_code == 0
    assert contents(*shards) == before
    check_equal("merged", "unbroken")
    shutil.rmtree("runs")
    Path("prompt.txt").unlink()
    assert normsim.run("merged").ok == 8 and len(server.requests) == 2 * needed


def test_runs_of_other_seeds_merge_into_one():
    for folder, seeds in (("a", 3), ("b", {"start": 3, "count": 3}), ("unbroken", 6)):
        normsim.run(SCRIPTED | {"seeds": seeds}, folder)
    assert cli("merge", "b", "a", "--out", "merged").exit_code == 0
    check_equal("merged", "unbroken")


def test_a_missing_shard_is_counted_and_can_be_played_afterwards(tmp_path):
    cli("run", write_spec(tmp_path, SCRIPTED), "--shard", "1/2", "--out", "a")
    result = cli("merge", "a", "--out", "merged")
    assert result.exit_code == 1 and "2 are missing" in result.stderr
    assert normsim.run("merged").ok == 4


def test_a_shard_has_its_share_of_the_budget(tmp_path, server):
    spec = write_spec(tmp_path, server.spec(budget={"tokens": 440}))
    result = cli("run", spec, "--shard", "2/2")
    assert "220 tokens is spent" in result.stderr and len(server.requests) == 2


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "1/0"])
def test_a_shard_that_does_not_exist_is_refused(tmp_path, shard):
    result = cli("run", write_spec(tmp_path, SCRIPTED), "--shard", shard)
    assert result.exit_code == 2 and "K from 1 to N" in result.stderr


@pytest.mark.parametrize(
    ("keys", "meta", "cause"),
    [
        ({"env": {"debates": 2}}, {}, "differ in the spec's env"),
        ({"seeds": [1, 2]}, {}, "both played an episode of seed 1"),
        ({}, {"versions": {"normsim": "9.0"}}, "differ in the version of normsim"),
        ({}, {"revisions": {"game": 99}}, "differ in the revisions"),
        ({}, {"digests": ["a", "b"]}, "differ in their files, code"),
    ],
)
def test_runs_that_are_not_parts_of_one_are_refused(keys, meta, cause):
    normsim.run(SCRIPTED, "a")
    normsim.run(SCRIPTED | {"seeds": [5]} | keys, "b")
    with closing(sqlite3.connect("b/run.sqlite")) as db, db:
        for key, value in meta.items():
            db.execute("UPDATE meta SET value = ? WHERE key = ?", (json.dumps(value), key))
    result = cli("merge", "a", "b", "--out", "merged")
    assert result.exit_code == 2 and cause in result.stderr and not Path("merged").exists()
    assert "give a new --out" in cli("merge", "a", "--out", "b").stderr


def test_agents_on_one_seed_meet_the_same_members_in_any_shard(tmp_path, server):
    Path("quiz.jsonl").write_text('{"question": "Two and two?", "answer": "#### 4"}')
    env = {"preset": "live", "questions": "quiz.jsonl", "debates": 1, "repeats": 1}
    keys = SCRIPTED | {"env": env, "agent": {}, "residents_model": "mock"}
    spec = write_spec(tmp_path, server.spec(**keys))
    for k in (1, 2):
        assert cli("run", spec, "--shard", f"{k}/2", "--out", k).exit_code == 0
    assert len(server.requests) == 2 * 3  # seeds and members


def test_shards_of_a_grid_that_has_grown_still_merge(tmp_path):
    spec = write_spec(tmp_path, SCRIPTED | {"seeds": 3})
    for more in ((), ("--set", "grid.agent.module=[none, oracle, imitate]")):
        for k in (1, 2):
            cli("run", spec, "--shard", f"{k}/2", "--out", k, *more)
    assert cli("merge", 1, 2, "--out", "merged").exit_code == 0
    assert normsim.load("merged").ok == 9


def test_a_shard_may_have_nothing_to_play(tmp_path):
    spec = write_spec(tmp_path, {"env": {"debates": 1}, "seeds": 1})
    assert [cli("run", spec, "--shard", f"{k}/2", "--out", k).exit_code for k in (1, 2)] == [0, 0]
    assert cli("merge", 1, 2, "--out", "merged").exit_code == 0
