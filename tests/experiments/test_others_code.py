"""Opening a run loads none of its code, and running a spec says what it uses."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

import normsim
from normsim.experiments.setting import loaded_settings
from normsim.plugins import files
from tests.helpers import ROOT, cli, write_spec

TINY = Path(__file__).with_name("tiny.py").read_text()
EXTRAS = """
class Tiny(Tiny):
    LIMITS = {"total": (0, 10)}

    class VIEW:
        def print_episode(record, out):
            out.print("drawn by hand")

    def told(self, keys):
        if keys["players"][0]["calls"] == "seed":
            return __import__("normsim").experiments.setting.Told("the seed", True)
"""
SPEC = {"setting": "tiny.py:Tiny", "grid": {"players.0.calls": ["one", "seed"]}, "seeds": 3}
SPEC |= {"players": [{}]}


@pytest.fixture
def loads(tmp_path, monkeypatch):
    """Call it to be as a new process. Its result then lists the files that are loaded."""
    monkeypatch.chdir(tmp_path)
    Path("tiny.py").write_text(TINY + EXTRAS)

    def watch():
        found, load = [], files._load
        loaded_settings.clear()
        for name in [name for name in sys.modules if name.startswith("normsim_plugin_")]:
            monkeypatch.delitem(sys.modules, name)
        monkeypatch.setattr(files, "_load", lambda path: found.append(path) or load(path))
        return found

    return watch


def change(sql, *parameters):
    with closing(sqlite3.connect("run/run.sqlite")) as db, db:
        db.execute(sql, parameters)


def test_a_setting_opens_whole_without_its_code(loads):
    played = normsim.run(SPEC, "run", debug=True)
    tables = {name: getattr(played, name) for name in played.tables}
    told, contrasts = [cell.told for cell in played.cells], played.contrasts
    loaded, run = loads(), normsim.load("run")
    assert run.tables == list(tables) and len(run.numbers) == len(run.messages) == 6
    assert all(getattr(run, name).equals(table) for name, table in tables.items())
    assert [cell.told for cell in run.cells] == told == [None, ("the seed", True)]
    assert run.contrasts.equals(contrasts) and run.cells[0].limits == {"total": (0, 10)}
    shown = cli("show", "run", 0)
    assert "Ada: greeting 0" in shown.stdout and "total: 1.00" in shown.stdout
    assert "--trust-code" in shown.stderr
    assert cli("export", "run", "--table", "numbers").stdout.count("\n") == 7
    assert cli("power", "run", "--measure", "total", "--difference", 1).exit_code == 0
    assert cli("report", "run").exit_code == 0
    assert "the sum of the calls" in Path("run/report.html").read_text()
    assert loaded == []


def test_trusted_code_is_run_from_its_file_or_else_from_the_runs_copy(loads):
    normsim.run(SPEC, "run", debug=True)
    for place in (Path.cwd(), Path.cwd() / "run/inputs"):
        loaded = loads()
        assert "drawn by hand" in cli("show", "run", 0, "--trust-code").stdout
        assert loaded[0].is_relative_to(place) and loaded[0].exists()
        Path("tiny.py").unlink(missing_ok=True)


def test_runs_open_together_when_only_one_ones_code_is_loaded(loads):
    shutil.copy("tiny.py", "other.py")
    normsim.run(SPEC, "run", debug=True)
    loads()
    normsim.run(SPEC | {"setting": "other.py:Tiny"}, "other", debug=True)
    for folders in (["run", "other"], ["other", "run"]):
        assert len(normsim.load(folders).numbers) == 12


def test_a_stored_outline_cannot_name_a_module_to_import(loads):
    normsim.run(SPEC, "run", debug=True)
    with normsim.load("run").open() as stored:
        outline = stored.meta["outline"] | {"VIEW": "no_such_module", "RECORD": "1 / 0"}
    change("UPDATE meta SET value = ? WHERE key = 'outline'", json.dumps(outline))
    loads()
    assert cli("show", "run", 0).exit_code == 0


def test_rows_that_were_not_stored_ask_for_trust(loads):
    normsim.run(SPEC, "run", debug=True)
    change("UPDATE results SET tables = NULL WHERE episode LIKE '%-1'")
    loads()
    with pytest.raises(normsim.InputError, match="messages needs the setting's code"):
        _ = normsim.load("run").messages
    assert len(normsim.load("run", trust_code=True).messages) == 6


def test_a_table_that_fails_costs_no_episode(loads):
    Path("tiny.py").write_text(TINY.replace('{"number": n}', '{"number": 1 / n}'))
    assert normsim.run(SPEC, "run", debug=True).complete
    loads()
    assert "ZeroDivisionError" in cli("export", "run", "--table", "numbers").stderr


def test_running_again_stores_the_scores_of_a_corrected_setting(loads):
    revised = TINY.replace("OPTIONS = Keys", "OPTIONS = Keys\n    REVISIONS = {'game': 1}")
    for text in (revised, revised.replace('"total": sum', '"total": 5 * sum')):
        Path("tiny.py").write_text(text)
        normsim.run(SPEC, "run", debug=True)
    loads()
    run = normsim.load("run")
    assert (list(run.episodes.total), run.unplanned) == ([5, 5, 5, 0, 5, 10], 0)


def test_a_debate_is_scored_again_without_its_kind_task_module_or_measure(loads):
    shutil.copy(ROOT / "examples/tally_module.py", ".")
    for name in ("debate.py", "measures.py"):
        shutil.copy(ROOT / "examples/plugin_package/normsim_example" / name, ".")
    kinds = ["debate.py:Proverb", "hashtag", "opens_with", "numeral"]
    spec = {
        "env": {"debates": 2, "task": "debate.py:Weather", "kinds": kinds},
        "agent": {"module": "tally_module.py:Tally"},
        "measures": ["measures.py:post_length"],
        "seeds": 2,
    }
    episodes = normsim.run(spec, "run", debug=True).episodes
    change("UPDATE results SET scores_version = 0")
    loaded, run = loads(), normsim.load("run")
    tables = {name: getattr(run, name) for name in run.tables}
    assert tables["episodes"].equals(episodes) and cli("show", "run", 0).exit_code == 0
    assert loaded == []


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_a_run_lists_its_addresses_keys_files_and_code(tmp_path, server, monkeypatch, flags):
    monkeypatch.setenv("MY_KEY", "not-a-real-key")
    shutil.copy(ROOT / "examples/tally_module.py", tmp_path)
    (tmp_path / "diary.txt").write_text("Dear diary")
    (tmp_path / "prompt.txt").symlink_to(tmp_path / "diary.txt")
    spec = server.spec({"api_key_env": "MY_KEY"}, seeds=1, budget={"tokens": 0})
    spec["agent"] |= {"prompt": "prompt.txt", "module": "tally_module.py:Tally"}
    result = cli("run", write_spec(tmp_path, spec), "--out", tmp_path / "run", *flags)
    assert not server.requests
    assert [line for line in result.output.splitlines() if line.startswith("The study")] == [
        f"The study calls openai:mock at {server.url} (base_url), and sends $MY_KEY",
        f"The study reads {tmp_path}/diary.txt",
        f"The study runs {tmp_path}/tally_module.py:Tally",
    ]
