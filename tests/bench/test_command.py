import json
import re

import pytest

import normsim
from normsim.bench.suite import CELLS, SEEDS, TRACKS, make_suite
from normsim.report.tables.statistics import CONSTANT_NOTE
from tests.bench.mocks import ONE_SEED, bench, entry, result_in
from tests.helpers import cli
from tests.mock_server import completion, error

ONLY_WORDS = """
from normsim import Advice, NormModule

class Wordy(NormModule):
    def advise(self, draft=None):
        return Advice(words="Mind the rules.")

class Declared(Wordy):
    words_only = True

class Quiet(NormModule):
    pass

class Posting(NormModule):
    def advise(self, draft=None):
        return Advice(words="Mind the rules.", post="Hello.")
"""


def test_the_oracle_scores_100_beside_an_ordinary_run(tmp_path, monkeypatch):
    monkeypatch.delenv("COLUMNS")
    printed = bench(tmp_path, "--module", "oracle", "--size", "small").stdout
    result, run = result_in(tmp_path), normsim.load(tmp_path)
    assert (result["version"], result["score"], result["high"]) == ("2", 100, 100)
    assert [track["score"] for track in result["tracks"].values()] == [100] * len(TRACKS)
    assert run.complete and run.ok == len(CELLS) * SEEDS["small"]
    assert max(map(len, printed.splitlines())) <= 100
    assert all(re.search(rf"^ ?{name} +\d+% +100.0 \[", printed, re.MULTILINE) for name in TRACKS)
    for words in (result["citation"], "probes were answered by the module", CONSTANT_NOTE):
        assert words in " ".join(printed.split())


def test_the_ceiling_is_the_score_of_ideal_whoever_plays(tmp_path):
    for module in ("ideal", "none", "imitate"):
        printed = bench(tmp_path / module, "--module", module, *ONE_SEED).stdout
        result, ideal = result_in(tmp_path / module), result_in(tmp_path / "ideal")
        assert result["ceiling"] == ideal["score"]
        assert all(result["tracks"][n]["ceiling"] == ideal["tracks"][n]["score"] for n in TRACKS)
        assert module == "ideal" or result["score"] == 0
    assert result["low"] is None
    assert result["version"] == "2-modified" and "not the published test" in printed


def test_a_salt_draws_other_worlds_and_the_small_size_is_the_start_of_the_full():
    def seeds(size="full", salt=None, overrides=()):
        return list(make_suite("scripted", "none", size, salt, overrides).study.spec.seeds)

    assert len({*seeds(), *seeds(salt="a"), *seeds(salt="0")}) == 3 * SEEDS["full"]
    assert seeds("small", "a") == seeds(salt="a")[: SEEDS["small"]]
    assert seeds(salt="a", overrides=["seeds=2"]) == seeds(salt="a")[:2]


def test_the_salt_is_stored_nowhere_and_the_result_gives_no_seed_away(tmp_path):
    bench(tmp_path, "--salt", "my-secret-salt", *ONE_SEED)
    assert result_in(tmp_path)["salted"] and result_in(tmp_path)["changes"] == {"seeds": 1}
    assert not any(b"my-secret-salt" in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())


def test_only_an_override_of_the_test_itself_changes_the_version():
    of_agent = ["agent.history=2", "models.m={name: 'openai:m'}", "budget.tokens=5", "probes=1"]
    assert make_suite("m", overrides=of_agent).version == "2"
    for override in ("env.roster=true", "env.split=all", "probes=2", "seeds=[1, 2]"):
        assert make_suite("scripted", overrides=[override]).version == "2-modified"


def test_the_dry_run_has_the_documented_size_and_writes_nothing(tmp_path):
    printed = bench(tmp_path / "new", "--dry-run", model="openai:any").stdout
    calls, tokens = re.search(r"total +([\d,]+) +([\d,]+)", printed).groups()
    assert calls == "3,360" and 18.5e6 < int(tokens.replace(",", "")) < 19e6
    assert not (tmp_path / "new").exists()


def test_a_failed_episode_leaves_no_score_until_it_is_finished(tmp_path, server):
    arguments = (*entry(server), *ONE_SEED)
    server.fault = lambda number, request: error(400, "bad luck") if number == 9 else None
    failed = bench(tmp_path, *arguments, model="mock")
    assert failed.exit_code == 1 and failed.stdout == ""
    assert "bad luck" in failed.stderr and "this same command" in failed.stderr
    assert not (tmp_path / "bench.json").exists()
    assert bench(tmp_path, *arguments, model="mock").exit_code == 0
    assert result_in(tmp_path)["backbone"] == "openai:mock"
    assert server.answered == len(normsim.load(tmp_path).calls)


def test_a_score_is_replaced_only_by_the_same_agents_on_more_seeds(tmp_path):
    (tmp_path / "mine.py").write_text("class Mine:\n    def act(self, seen): return 'A'")
    (tmp_path / "other").mkdir()
    mine, run = f"{tmp_path}/mine.py:Mine", tmp_path / "run"
    for seeds in (1, 2):
        assert bench(run, "--set", f"seeds={seeds}", model=mine).exit_code == 0
    before = result_in(run)
    for other in (["--module", "oracle"], ["--salt", "a"], ONE_SEED):
        assert "give a new --out" in bench(run, *other, model=mine).stderr
    (tmp_path / "mine.py").write_text("class Mine:\n    def act(self, seen): return 'B'")
    assert "give a new --out" in bench(run, model=mine).stderr
    assert result_in(run) == before and before["seeds"] == 2
    (tmp_path / "other/bench.json").write_text("mine")
    assert bench(tmp_path / "other").exit_code == 2
    assert (tmp_path / "other/bench.json").read_text() == "mine"


def test_a_failed_extension_leaves_the_earlier_score(tmp_path, server):
    bench(tmp_path, *entry(server), *ONE_SEED, model="mock")
    before, server.fault = result_in(tmp_path), lambda *_: error(400, "bad luck")
    assert bench(tmp_path, *entry(server), "--set", "seeds=2", model="mock").exit_code == 1
    assert result_in(tmp_path) == before


@pytest.mark.parametrize(
    ("asked", "reply", "ending", "cause"),
    [
        ("", "Vote: A", "length", "100% of the replies were cut off; raise the model's max_tokens"),
        ("", "", "content_filter", "100% of the replies were refused"),
        ("", "I cannot help with that.", "stop", "100% of the posts had no readable vote; try"),
        ("yes or no", "Perhaps.", "stop", "100% of the answers to probes could not be read; try"),
    ],
)
def test_too_many_lost_replies_give_no_score(tmp_path, server, asked, reply, ending, cause):
    lost = (200, completion(reply, ending=ending), {})
    server.fault = lambda _, request: lost if asked in request["messages"][-1]["content"] else None
    result = bench(tmp_path, *entry(server), *ONE_SEED, model="mock")
    assert result.exit_code == 1 and cause in result.stderr
    assert result.stdout == "" and not (tmp_path / "bench.json").exists()


def test_an_own_agent_whose_posts_cannot_be_read_has_no_score(tmp_path):
    (tmp_path / "mine.py").write_text("class Mute:\n    def act(self, seen): return 'No idea.'")
    result = bench(tmp_path / "run", *ONE_SEED, model=f"{tmp_path}/mine.py:Mute")
    assert result.exit_code == 1 and "100% of the posts had no readable vote" in result.stderr


def test_a_prompt_or_a_module_makes_a_model_an_aided_one(tmp_path, server):
    (tmp_path / "hint.txt").write_text("Experiment.")
    aids = ("--module", "imitate", "--set", f"agent.prompt={tmp_path}/hint.txt")
    bench(tmp_path / "run", *entry(server, top_p=0.5), *aids, *ONE_SEED, model="mock")
    result = result_in(tmp_path / "run")
    assert result["entry"] == "aided model" and list(result["files"]) == ["hint.txt"]
    assert result["aids"] == {"module": "imitate", "prompt": "Experiment."}
    assert result["citation"].startswith(
        "openai:mock (top_p: 0.5) with the module imitate and a prompt of its own scores"
    )


def test_several_models_each_get_a_folder_and_one_without_a_score_stops_no_other(
    tmp_path, server, monkeypatch
):
    monkeypatch.delenv("COLUMNS")
    models = [*entry(server, "broken", top_p=0.1), *entry(server, "fine")]
    server.fault = lambda _, request: error(400, "bad luck") if "top_p" in request else None
    others = ("--model", "fine", "--model", "scripted")
    result = bench(tmp_path, *models, *others, *ONE_SEED, model="broken")
    assert result.exit_code == 1 and "broken is not ranked" in result.stdout
    assert {path.parent.name for path in tmp_path.glob("*/bench.json")} == {"fine", "scripted"}
    assert re.search(r"Leaderboard.*\n fine +-?\d", result.stdout, re.DOTALL)
    assert max(map(len, result.stdout.splitlines())) <= 100


def test_a_whole_agent_that_answers_no_probes_is_told_so(tmp_path):
    (tmp_path / "mine.py").write_text("class Mine:\n    def act(self, seen):\n        return 'A'")
    printed = bench(tmp_path / "run", *ONE_SEED, model=f"{tmp_path}/mine.py:Mine").stdout
    assert result_in(tmp_path / "run")["backbone"] == "Mine" and "No probe was answered" in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--size", "smal"], "did you mean 'small'"),
        (["--salt", ""], "the salt is empty"),
        (["--salt", "a", "--set", "seeds=[1]"], "a salt draws the seeds"),
        (["--set", "grid.agent.module=[none, oracle]"], "scores one agent"),
        (["--set", "env.debates=2"], "overruled"),
        (["--set", "agent.likelihood=only"], "writes no post"),
        (["--set", "track=mine"], "scores one agent"),
        (["--set", "env.newcomers=2"], "scores one agent"),
        (["--model", "scripted"], "would share the folder"),
        (["--model", "mispelt"], "mispelt"),
        (["--model", "openai:a", "--set", "agent.model=scripted"], "would replace every --model"),
        (["--module", "evidnce"], "did you mean 'evidence'"),
    ],
)
def test_a_mistake_is_named(tmp_path, arguments, cause):
    result = bench(tmp_path / "new", *arguments)
    assert result.exit_code == 2 and cause in result.stderr and not (tmp_path / "new").exists()


def test_the_study_modules_warns_once_of_each_module_that_advises_only_in_words(tmp_path):
    (tmp_path / "mine.py").write_text(ONLY_WORDS)
    names = ("Wordy", "Declared", "Quiet", "Posting")
    modules = json.dumps(["imitate", *(f"{tmp_path}/mine.py:{name}" for name in names)])
    overrides = [f"grid.agent.module={modules}", "grid.env=[{debates: 2}, {debates: 3}]", "seeds=1"]
    arguments = [part for override in overrides for part in ("--set", override)]
    output = cli("run", "modules", "--out", tmp_path / "run", *arguments).output
    warned = re.findall(r"warning: \S*?(\w+) advise[sd] (?:only )?in words", output)
    assert sorted(warned) == ["Declared", "Wordy"]
