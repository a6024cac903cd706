"""Runs as a release stored them, each with its spec and the tables that it then exported."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import normsim
from normsim.experiments.setting import SETTINGS
from normsim.experiments.store.database import FILE, FORMAT
from normsim.models.endpoint import Endpoint
from normsim.report.results import TABLES
from tests.helpers import cli

RUNS = Path(__file__).with_name("runs")
STORED = sorted(RUNS.glob("format-*/*"))

# Results that were wrong as stored: by run and table, the rows' right values, by their place.
_HALF_A_YES = [{"hit_rate": 0.5, "attribution": -0.5}, {"hit_rate": 0.5, "attribution": 0.5}]
CORRECTED = {
    "format-1/debate": {
        "episodes": {
            # A decoy that a post dropped is an occasion for repair, sanctioned or not.
            **{place: {"repair_decoy_rate": 0.0} for place in (1, 2, 3)},
            # A probe whose answer could not be read is half a yes.
            **dict(zip((4, 5), _HALF_A_YES, strict=True)),
        },
        "debates": dict(zip((9, 11), _HALF_A_YES, strict=True)),
    },
}


@pytest.fixture(params=STORED, ids=lambda path: f"{path.parent.name}/{path.name}")
def stored(request, tmp_path):
    shutil.copy(request.param / FILE, tmp_path)
    return request.param


def exported(folder, table):
    result = cli("export", folder, "--table", table, "--format", "jsonl")
    assert result.exit_code == 0
    return [json.loads(line) for line in result.stdout.splitlines()]


def kept(folder, table):
    """The table as the release exported it, with its wrong results corrected."""
    lines = (folder / f"{table}.jsonl").read_text().splitlines()
    corrected = CORRECTED.get(folder.relative_to(RUNS).as_posix(), {}).get(table, {})
    return [json.loads(line) | corrected.get(place, {}) for place, line in enumerate(lines)]


def test_each_setting_has_a_run_in_the_present_format():
    assert set(SETTINGS) <= {path.name for path in (RUNS / f"format-{FORMAT}").iterdir()}


def test_it_opens_whole_and_exports(stored, tmp_path):
    tables = {table: exported(tmp_path, table) for table in TABLES}
    for table in ("episodes", "debates", "messages", "calls"):
        for old, new in zip(kept(stored, table), tables[table], strict=True):
            assert {column: new[column] for column in old} == old
    assert tables["episodes"] and tables["summary"]


def test_its_records_give_its_measures(stored, tmp_path):
    with normsim.load(tmp_path).open() as run:
        scores = [run.setting.score(run.record(episode))[0] for episode in run.planned]
    for old, new in zip(kept(stored, "episodes"), scores, strict=True):
        measures = [name for name in run.setting.MEASURES if name in old]
        assert [new[name] for name in measures] == pytest.approx([old[name] for name in measures])


def test_it_is_reported_and_shown(stored, tmp_path):
    assert cli("report", tmp_path).exit_code == cli("show", tmp_path, 0).exit_code == 0
    assert "None failed." in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(Endpoint, "__init__", lambda *_: pytest.fail("a model was opened"))


def test_resuming_it_calls_nothing_and_changes_no_byte(stored, tmp_path, no_model):
    before = normsim.load(tmp_path).episodes
    for source in ([stored / "study.yaml", "--out", tmp_path], [tmp_path]):
        assert cli("run", *source).exit_code == cli("run", *source, "--dry-run").exit_code == 0
    pd.testing.assert_frame_equal(normsim.load(tmp_path).episodes, before)
    if stored.parent.name != f"format-{FORMAT}":
        assert (tmp_path / FILE).read_bytes() == (stored / FILE).read_bytes()


@pytest.mark.parametrize("run", ["format-1/debate", "format-2/case", "format-2/population"])
@pytest.mark.parametrize("lacks", ["an episode", "a seed"])
def test_an_older_run_is_never_continued(run, lacks, tmp_path, no_model):
    shutil.copy(RUNS / run / FILE, tmp_path)
    if lacks == "an episode":
        with closing(sqlite3.connect(tmp_path / FILE, isolation_level=None)) as db:
            db.execute("DELETE FROM results WHERE rowid = 1")
    before, more = (tmp_path / FILE).read_bytes(), ["--set", "seeds=9"] * (lacks == "a seed")
    result = cli("run", tmp_path, *more)
    assert result.exit_code == 2 and "with normsim 0.1.0" in result.stderr
    assert (tmp_path / FILE).read_bytes() == before


def test_an_older_run_takes_a_new_measure(tmp_path, no_model):
    shutil.copy(RUNS / "format-1/debate" / FILE, tmp_path)
    before = normsim.load(tmp_path)
    episodes, messages = before.episodes, before.messages
    (tmp_path / "m.py").write_text("def size(record): return len(record.debates)")
    assert cli("run", tmp_path, "--set", f"measures+={tmp_path}/m.py:size").exit_code == 0
    assert cli("run", tmp_path).exit_code == 0
    after = normsim.load(tmp_path)
    assert list(after.episodes["size"]) == [2] * 6
    pd.testing.assert_frame_equal(after.episodes.drop(columns="size"), episodes)
    pd.testing.assert_frame_equal(after.messages, messages)


def test_a_record_has_the_options_that_it_was_played_with(stored, tmp_path):
    with normsim.load(tmp_path).open() as run:
        options = getattr(run.record(run.planned[0]), "options", None)
    if options:  # a missing one would be filled in with today's default
        assert options.model_fields_set == set(type(options).model_fields)
    if stored.name == "debate" and stored.parent.name in ("format-1", "format-2"):
        played = options.imitation_penalty, options.penalty_feedback, options.penalise_controls
        assert played == (0, "lump", True) and not hasattr(options, "assessed")
