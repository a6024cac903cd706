"""A setting from outside normsim, with its own keys, files, objects and revisions."""

import json
import shutil
from collections import ChainMap
from pathlib import Path
from types import MappingProxyType

import pytest
from distributed import LocalCluster

import normsim
from normsim.experiments.study.spec import read_study
from tests.helpers import cli, write_spec

TINY = Path(__file__).with_name("tiny.py")
SPEC = {"setting": "tiny.py:Tiny", "seeds": 3}


@pytest.fixture
def home(tmp_path, monkeypatch):
    shutil.copy(TINY, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def defined(source, name):
    """As a notebook's cell defines it, with no file to read its source from."""
    names = {"__name__": "__main__"}
    exec(source, names)
    return names[name]


def revise(home, number):
    tables = f"REVISIONS = {{'prompt:greeting': {number}}}"
    text = TINY.read_text().replace("OPTIONS = Keys", f"OPTIONS = Keys\n    {tables}")
    (home / "tiny.py").write_text(text)


def test_it_runs_shows_exports_and_reports(home):
    grid = {"players": [[{"calls": "one"}], [{"calls": "one"}, {"calls": "seed"}]]}
    result = cli("run", write_spec(home, SPEC | {"grid": grid}), "--out", "run", "--debug")
    assert result.exit_code == 0 and "calls=one; calls=seed" in result.stdout
    run = normsim.load("run")
    assert list(run.episodes.total) == [1, 1, 1, 1, 2, 3]
    assert list(run.numbers.number) == [1, 1, 1, 1, 0, 1, 1, 1, 2]
    assert cli("export", "run", "--table", "numbers").stdout.startswith("episode,players,seed,n")
    assert {"Ada: greeting 0", "total: 1.00"} <= set(cli("show", "run", 0).stdout.splitlines())
    assert cli("report", "run").exit_code == 0
    page = (home / "run/report.html").read_text()
    assert "the sum of the calls" in page and "greeting 0" in page


def test_its_keys_are_the_specs_and_other_settings_keys_are_not(home):
    with pytest.raises(normsim.InputError, match="unknown key 'player'; did you mean 'players'"):
        read_study(SPEC | {"player": []})
    for setting in (SPEC["setting"], "companion", "rescue"):
        with pytest.raises(normsim.InputError, match="unknown key 'probes'"):
            read_study({"setting": setting, "probes": 1})


def test_set_and_the_grid_reach_into_a_list(home):
    (home / "study").mkdir()
    spec = {"setting": "../tiny.py:Tiny", "players": [{"calls": "a.py:f"}, {"calls": "one"}]}
    path = write_spec(home / "study", spec)

    def calls(override):
        cells = read_study(path, [override]).cells()
        return [[player["calls"] for player in keys["players"]] for _, keys in cells]

    first, typed = f"{home}/study/a.py:f", f"{home}/b.py:g"
    assert calls("grid.players.1.calls=[seed, b.py:g]") == [[first, "seed"], [first, typed]]
    assert calls("players=[{calls: b.py:g}]") == [[typed]]
    assert calls("grid.players=[[{calls: b.py:g}], []]") == [[typed], []]
    with pytest.raises(normsim.InputError, match="players is a list of 2, numbered from 0"):
        calls("players.2.calls=one")


def test_a_file_that_a_file_names_counts_in_the_identity(home):
    (home / "words.txt").write_text("mine.py:f")
    for number in (5, 6):
        (home / "mine.py").write_text(f"def f(seed): return {number}")
        run = normsim.run(SPEC | {"env": {"words": "words.txt"}}, "run", debug=True)
        assert set(run.episodes.total) == {1 + number}


def test_objects_and_named_files_give_the_same_episodes_in_every_kind_of_worker(home):
    (home / "packs").mkdir()
    (home / "packs/words.txt").write_text("../mine.py:f")
    (home / "mine.py").write_text("def f(seed): return 100")
    inverse = defined("SCALE = 6\ndef inverse(seed):\n    return SCALE // seed", "inverse")
    player = MappingProxyType({"calls": inverse})
    spec = ChainMap(SPEC, {"env": {"words": "packs/words.txt"}, "grid": {"players": [(player,)]}})
    options = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=1, host="127.0.0.1", **options) as cluster:
        for index, how in enumerate([{}, {"workers": 2}, {"scheduler": cluster.scheduler_address}]):
            with pytest.warns(UserWarning, match="1 episodes failed"):
                episodes = normsim.run(spec, f"run{index}", **how).episodes
            assert list(episodes.total[1:]) == [106, 103]
            assert set(episodes.players) == {"calls=inverse"}
            assert episodes.error[0].endswith("line 3, in inverse)")


def test_a_module_from_a_notebook_resumes_until_it_is_edited(tmp_path):
    source = """import normsim
class Mine(normsim.NormModule):
    def advise(self, draft=None): return normsim.Advice(post="WORD")"""
    for word, unplanned in (("Pears", 0), ("Pears", 0), ("Plums", 1)):
        grid = {"agent.module": [defined(source.replace("WORD", word), "Mine")]}
        run = normsim.run({"env": {"debates": 1}, "grid": grid, "seeds": 1}, tmp_path)
        assert set(run.messages.query("part == 'newcomer'").text) == {word}
        assert (run.episodes["agent.module"][0], run.unplanned) == ("Mine", unplanned)


def test_an_object_is_refused_where_it_would_arrive_as_text_or_share_a_label(home):
    one, two = (defined(f"def f(seed): return {n}", "f") for n in (1, 2))
    with pytest.raises(normsim.InputError, match="f is a class or function, and its key takes no"):
        normsim.run(SPEC | {"agent": {"anything": one}})
    with pytest.raises(normsim.InputError, match="different objects called f"):
        normsim.run(SPEC | {"players": [{"calls": one}, {"calls": two}]})


def test_an_edited_setting_without_revisions_plays_again(home):
    normsim.run(SPEC, "run", debug=True)
    (home / "tiny.py").write_text(TINY.read_text().replace("lambda seed: 1", "lambda seed: 2"))
    assert set(normsim.run(SPEC, "run", debug=True).episodes.total) == {2}


@pytest.mark.parametrize("number", [0, 2])
def test_a_run_of_another_revision_opens_and_is_never_continued(home, server, number):
    spec = server.spec() | SPEC | {"env": {}}
    revise(home, 1)
    normsim.run(spec, "run")
    revise(home, number)
    with pytest.warns(UserWarning, match="kept as it is"):
        assert normsim.run(spec, "run").complete
    for flags in ([], ["--dry-run"]):
        result = cli("run", write_spec(home, spec | {"seeds": 4}), "--out", "run", *flags)
        assert result.exit_code == 2 and "a new --out" in result.stderr
    assert len(server.requests) == 3 and normsim.load("run").complete
    normsim.run(spec, "new")
    assert f"greeting {number}" in str(server.requests[-1])


def test_a_model_that_is_given_an_id_keeps_its_episodes_and_may_move(home, server):
    spec = server.spec() | SPEC | {"env": {}}
    model, before = spec["models"]["mock"], normsim.run(spec, "run")
    tables = before.episodes, before.calls
    model["id"] = "first"
    assert "3 done" in cli("run", write_spec(home, spec), "--out", "run", "--dry-run").stdout
    normsim.run(spec, "run")
    address, model["base_url"] = model["base_url"], model["base_url"] + "/moved"
    after = normsim.run(spec, "run")
    assert after.episodes.equals(tables[0]) and after.calls.equals(tables[1])
    assert (len(server.requests), after.unplanned) == (3, 0)
    model |= {"id": "other weights", "base_url": address}
    assert normsim.run(spec, "run").unplanned == 3 and len(server.requests) == 6


def test_episodes_that_two_ids_could_have_played_go_to_neither(home, server):
    spec = server.spec() | SPEC | {"env": {}}
    normsim.run(spec, "run")
    run = normsim.run(spec | {"grid": {"models.mock.id": ["a", "b"]}}, "run")
    assert (run.ok, run.unplanned, len(server.requests)) == (6, 3, 9)


def test_half_of_an_emoji_is_stored(home):
    setting = read_study(SPEC).setting
    record = json.loads(r'{"said": "cut \ud83d"}')
    assert setting.load(setting.dump(record)) == record
