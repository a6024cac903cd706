"""Storing, resuming and spreading a run."""

import os
import random
import resource
import shutil
import signal
import sqlite3
import time
from contextlib import closing

import pytest
from distributed import Client, LocalCluster

import normsim
from normsim.experiments.store.database import FILE, Store
from normsim.settings.debate.setting import SETTING as setting
from tests.helpers import ROOT, cli, public_sample, start_cli, wait_until, write_spec

SCRIPTED = {"env": {"debates": 3}, "grid": {"agent.module": ["oracle", "imitate"]}, "seeds": 3}
COUNTING = """
import pathlib, normsim
class Mine(normsim.NormModule):
    def __init__(self, model, rng):
        with pathlib.Path({log!r}).open("a") as log:
            log.write("x")
    def advise(self, draft=None):
        return normsim.Advice(post={post!r})
"""


def same(first, second):
    return all(
        getattr(first, t).equals(getattr(second, t)) for t in ("episodes", "messages", "calls")
    )


def test_an_episode_has_its_grid_keys_seed_status_and_measures(tmp_path):
    episodes = normsim.run(SCRIPTED, tmp_path).episodes
    assert list(
        episodes[["agent.module", "seed", "status", "selectivity"]].itertuples(index=False)
    ) == [
        (module, seed, "ok", module == "oracle")
        for module in ("oracle", "imitate")
        for seed in range(3)
    ]
    assert [file.name for file in tmp_path.glob("[!.]*")] == [FILE]


def test_running_again_does_only_what_is_missing_or_stale(tmp_path):
    folder, log = tmp_path / "study", tmp_path / "log"
    folder.mkdir()

    def played(folder, post, **keys):
        (folder / "mine.py").write_text(COUNTING.format(log=str(log), post=post))
        log.write_text("")
        spec = write_spec(
            folder, {"env": {"debates": 1}, "agent": {"module": "mine.py:Mine"}, **keys}
        )
        run = normsim.run(spec, folder / "run")
        assert set(run.messages.query("part == 'newcomer'").text) == {post}
        return len(log.read_text()), len(run.episodes)

    assert played(folder, "One", seeds=2) == (2, 2)
    assert played(folder, "One", seeds=2) == (0, 2)
    assert played(folder, "One", seeds=3, grid={"env.voice": ["notice", "terse"]}) == (4, 6)
    assert played(folder, "Two", seeds=2) == (2, 2)
    assert played(shutil.move(folder, tmp_path / "moved"), "One", seeds=3) == (0, 3)


@pytest.mark.parametrize(
    ("key", "name", "text"),
    [
        ("agent.prompt", "prompt.txt", "Be WORD."),
        ("env.questions", "quiz.csv", "question,A,B,answer\nWhich?,WORD,other,A\n"),
        ("env.packs", "pack.yaml", "voices: {mine: {bare: 'Out, WORD', harmless: 'Fine, WORD'}}"),
    ],
)
def test_an_edited_file_makes_new_episodes(server, tmp_path, key, name, text):
    spec = server.spec(
        seeds=1,
        grid={key: [name]},
        env={"debates": 1, "voice": "mine" if "pack" in name else "terse"},
    )
    for word in ("pears", "plums"):
        (tmp_path / name).write_text(text.replace("WORD", word))
        run = normsim.run(write_spec(tmp_path, spec), tmp_path / "run")
        assert word in str(run.calls.messages.iloc[-1])
    assert (len(run.episodes), run.unplanned) == (1, 1)


def test_a_new_measure_applies_to_an_old_run(tmp_path, monkeypatch):
    normsim.run(SCRIPTED, tmp_path)
    score = setting.score
    monkeypatch.setattr(setting, "SCORES_VERSION", setting.SCORES_VERSION + 1)
    monkeypatch.setattr(
        setting, "score", lambda record: (score(record)[0] | {"length": len(record.debates)}, [])
    )
    assert set(normsim.load(tmp_path).episodes.length) == {3}


def test_a_run_killed_at_random_moments_equals_an_unbroken_one(server, tmp_path):
    spec = write_spec(tmp_path, server.spec(seeds=8, grid={"agent.module": ["none", "reflect"]}))
    unbroken = normsim.run(spec, tmp_path / "unbroken")
    needed, workers, kills, dice = len(server.requests), 3, 4, random.Random(0)
    server.requests.clear()
    server.delay = 0.02
    for _ in range(kills):
        process = start_cli("run", spec, "--out", tmp_path / "run", "--workers", workers)
        goal = len(server.requests) + dice.randint(3, 25)
        wait_until(lambda goal=goal: len(server.requests) >= goal)
        time.sleep(dice.random() * 0.03)
        process.kill()
        process.communicate()
    assert not normsim.load(tmp_path / "run").complete
    resumed = normsim.run(spec, tmp_path / "run")
    assert same(resumed, unbroken) and resumed.totals == unbroken.totals
    assert needed <= len(server.requests) <= needed + kills * workers


def test_ctrl_c_stores_the_calls_in_flight(server, tmp_path):
    server.delay = 0.3
    process = start_cli(
        "run",
        write_spec(tmp_path, server.spec(seeds=50)),
        "--out",
        tmp_path / "run",
        "--workers",
        4,
        # A shell starts its background jobs with Ctrl-C ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: len(server.requests) >= 6)
    process.send_signal(signal.SIGINT)
    _, errors = process.communicate()
    assert process.returncode == 1 and "interrupted" in errors and "Traceback" not in errors
    assert normsim.load(tmp_path / "run").totals.calls == len(server.requests)


@pytest.fixture
def own_files(tmp_path):
    for name in ("tally_module.py", "parrot_agent.py", "lighthouse.yaml"):
        shutil.copy(ROOT / "examples" / name, tmp_path)
    agents = [
        {"module": "tally_module.py:Tally"},
        {"model": "parrot_agent.py:Parrot"},
        {"module": "oracle"},
    ]
    env = {"debates": 3, "packs": ["lighthouse.yaml"], "voice": "keeper"}
    return {"env": env, "grid": {"agent": agents}, "seeds": 6}


def test_one_process_and_several_give_identical_episodes(tmp_path, own_files):
    one, several = (
        normsim.run(write_spec(tmp_path, own_files), tmp_path / str(n), workers=n) for n in (1, 2)
    )
    assert one.complete and same(one, several)


def test_threads_and_a_cluster_that_loses_a_worker_give_identical_episodes(
    server, tmp_path, own_files
):
    own_files["grid"]["agent"].append({"model": "mock", "module": "reflect"})
    spec = write_spec(tmp_path, server.spec() | own_files | {"agent": {}})
    one = normsim.run(spec, tmp_path / "one", workers=1)
    needed = len(server.requests)
    assert one.complete and same(one, normsim.run(spec, tmp_path / "several", workers=8))
    server.requests.clear()
    server.delay = 0.03
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=2, **options) as cluster,
        Client(cluster) as client,
    ):
        process = start_cli(
            "run", spec, "--out", tmp_path / "cluster", "--scheduler", cluster.scheduler_address
        )
        wait_until(lambda: len(server.requests) >= 10 or process.poll() is not None)
        # The workers go on from their own copies.
        for name in ("tally_module.py", "parrot_agent.py", "lighthouse.yaml"):
            (tmp_path / name).unlink()
        busy = next(address for address, tasks in client.processing().items() if tasks)
        victim = next(nanny for nanny in cluster.workers.values() if nanny.worker_address == busy)
        os.kill(victim.pid, signal.SIGKILL)
        _, errors = process.communicate(timeout=180)
    assert process.returncode == 0, errors
    assert same(one, normsim.load(tmp_path / "cluster"))
    assert needed <= len(server.requests) <= needed + 2


def test_a_folder_in_use_is_refused(tmp_path):
    spec = write_spec(tmp_path, SCRIPTED)
    with Store(tmp_path / "run", write=True):
        result = cli("run", spec, "--out", tmp_path / "run")
    assert result.exit_code == 2 and "in use by another run" in result.stderr


@pytest.mark.parametrize("files", [{"notes.txt": b"Mine"}, {FILE: b"Not a database" * 100}])
def test_a_folder_that_is_no_run_is_left_alone(tmp_path, files):
    spec, folder = write_spec(tmp_path, SCRIPTED), tmp_path / "folder"
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    for command in (["run", spec, "--out", folder], ["export", folder], ["show", folder, 0]):
        result = cli(*command)
        assert result.exit_code == 2 and "is not a run" in result.stderr
    assert {file.name: file.read_bytes() for file in folder.glob("[!.]*")} == files


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    spec, folder = write_spec(tmp_path, SCRIPTED), tmp_path / "run"
    normsim.run(spec, folder)
    with closing(sqlite3.connect(folder / FILE)) as db:
        db.execute("PRAGMA user_version = 99")
    before = (folder / FILE).read_bytes()
    for command in (["run", spec, "--out", folder], ["export", folder]):
        result = cli(*command)
        assert result.exit_code == 2 and "format version 99" in result.stderr
    assert (folder / FILE).read_bytes() == before


def test_a_full_disk_ends_with_one_message_and_a_whole_store(tmp_path):
    spec = write_spec(tmp_path, SCRIPTED | {"seeds": 40})

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    process = start_cli("run", spec, "--out", tmp_path / "run", preexec_fn=limit_file_size)
    _, errors = process.communicate()
    assert (
        process.returncode == 1
        and errors.count("error: cannot use") == 1
        and "Traceback" not in errors
    )
    assert 0 < normsim.load(tmp_path / "run").ok < 80
    assert same(normsim.run(spec, tmp_path / "run"), normsim.run(spec, tmp_path / "unbroken"))


@pytest.mark.parametrize(
    "name", ["mmlu_geography.csv", "commonsense_qa_60.jsonl", "aqua_60.json", "gsm8k_100.jsonl"]
)
def test_each_public_question_file_runs_a_study(tmp_path, name):
    env = {"questions": public_sample(name), "panel_accuracy": 1, "norms": 3, "habits": 3}
    run = normsim.run(
        {"env": env, "grid": {"agent.module": ["oracle", "none"]}, "seeds": 15}, tmp_path
    )
    accuracy = run.debates.groupby("agent.module").accuracy.mean()
    assert (accuracy["oracle"], run.debates.invalid.max()) == (1, 0)
    assert accuracy["none"] < 0.35
