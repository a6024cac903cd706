"""Going on after a crash, a damaged record or a report that fails."""

import signal
import sqlite3
import zlib
from contextlib import closing

import psutil
import pytest

import normsim
from normsim.experiments.store.database import FILE
from normsim.report.page import write as page
from tests.helpers import cli, start_cli, wait_until, write_spec

KILLER = """
import os, signal, normsim
class Killer(normsim.NormModule):
    def advise(self, draft=None):
        {}
"""
SPEC = {"env": {"debates": 1}, "grid": {"agent.module": ["mine.py:Killer", "oracle"]}, "seeds": 2}


def statuses(folder):
    episodes = normsim.load(folder).episodes
    return list(episodes.status), set(episodes.error.dropna())


@pytest.mark.parametrize(
    ("workers", "line", "how"),
    [(None, "os._exit(3)", "EXIT(3)"), (2, "os.kill(os.getpid(), signal.SIGKILL)", "SIGKILL(-9)")],
)
def test_a_module_that_kills_its_process_fails_only_its_own_episodes(tmp_path, workers, line, how):
    (tmp_path / "mine.py").write_text(KILLER.format(line))
    with pytest.warns(UserWarning, match="2 episodes failed and 0 missing"):
        normsim.run(write_spec(tmp_path, SPEC), tmp_path / "run", workers=workers)
    assert statuses(tmp_path / "run") == (
        ["failed", "failed", "ok", "ok"],
        {f"its process died ({how}) while it ran mine.py:Killer"},
    )


@pytest.mark.parametrize(("workers", "how"), [(1, signal.SIGINT), (2, signal.SIGINT), (2, 9)])
def test_an_interrupted_or_killed_run_leaves_no_process_behind(tmp_path, workers, how):
    hang = f"open({str(tmp_path / 'begun')!r}, 'w'); signal.pause()"
    (tmp_path / "mine.py").write_text(KILLER.format(hang))
    process = start_cli(
        *("run", write_spec(tmp_path, SPEC), "--out", tmp_path / "run", "--workers", workers),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until((tmp_path / "begun").exists)
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(how)
    # Children share the pipes, so this returns only when each of them has ended.
    _, errors = process.communicate(timeout=120)
    assert children and process.returncode == (1 if how == signal.SIGINT else -9)
    assert "Traceback" not in errors


def test_a_module_that_kills_a_run_with_a_model_is_kept_apart_from_then_on(tmp_path, server):
    (tmp_path / "mine.py").write_text(KILLER.format("os._exit(3)"))
    (tmp_path / "good.py").write_text(KILLER.format("return normsim.Advice()"))
    grid = {"agent.module": ["mine.py:Killer", "good.py:Killer"]}
    spec = write_spec(tmp_path, server.spec() | SPEC | {"grid": grid, "seeds": 1})
    process = start_cli("run", spec, "--out", tmp_path / "run")
    process.communicate()
    assert process.returncode == 3
    # As if the harmless module too had been under way, so that its calls come from a child.
    with normsim.load(tmp_path / "run").open() as stored:
        (tmp_path / "run/.begun").write_text("\n".join(e.id for e in stored.planned))
    for is_named in (True, False):
        result = cli("run", spec, "--out", tmp_path / "run")
        assert ("the last run died while it ran mine.py:Killer" in result.stderr) == is_named
        assert statuses(tmp_path / "run")[0] == ["failed", "ok"]
    stored_calls = len(normsim.load(tmp_path / "run").calls)
    assert 0 < stored_calls <= len(server.requests) <= stored_calls + 1  # and one in flight


@pytest.mark.parametrize(
    ("column", "value", "is_read_first"),
    [
        ("record", b"garbage", False),
        ("record", None, True),
        ("record", zlib.compress(b"{}"), True),
        ("debates", b"", False),
        ("measures", '{"accur', True),
    ],
)
def test_a_damaged_record_is_named_and_played_again_from_its_calls(
    tmp_path, server, column, value, is_read_first
):
    spec, folder = write_spec(tmp_path, server.spec(seeds=2, env={"debates": 1})), tmp_path / "run"
    whole = normsim.run(spec, folder)
    episodes, messages, requests = whole.episodes, whole.messages, len(server.requests)
    with closing(sqlite3.connect(folder / FILE)) as db, db:
        db.execute(f"UPDATE results SET {column} = ? WHERE episode LIKE '%-1'", [value])
    if is_read_first:
        result = cli("export", folder, "--table", "messages" if column == "record" else "episodes")
        assert result.exit_code == 2 and "the record of episode 1 in" in result.stderr
    result = cli("run", spec, "--out", folder)
    assert result.exit_code == 0 and "damaged record of episode 1" in result.stderr
    mended = normsim.load(folder)
    assert mended.episodes.equals(episodes) and mended.messages.equals(messages)
    assert len(server.requests) == requests


def test_a_failed_report_leaves_the_last_one_whole(tmp_path, monkeypatch):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    def fail(*_):
        raise OSError("No space left on device")

    normsim.run({"env": {"debates": 1}, "seeds": 1}, tmp_path)
    assert cli("report", tmp_path).exit_code == 0
    normsim.run({"env": {"debates": 2}, "seeds": 1}, tmp_path)
    before = files()
    monkeypatch.setattr(page, "sample_episodes", fail)
    assert cli("report", tmp_path).exit_code == 1
    assert files() == before and any(path.suffix == ".pdf" for path in before)
