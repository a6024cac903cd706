"""A store across changes to the package: its format, its defaults and its revisions."""

import shutil
import sqlite3
from contextlib import closing

import pytest

import normsim
from normsim.experiments.store import database as store
from normsim.experiments.store.migrations import schema
from normsim.norms.options import DebateOptions
from normsim.norms.presets import PRESETS
from normsim.settings.debate.cell import DebateCell
from tests.helpers import ROOT

RELEASED = ROOT / "tests/promises/runs/format-1/debate"


@pytest.fixture
def released(tmp_path):
    shutil.copy(RELEASED / store.FILE, tmp_path)
    return tmp_path


def query(folder, sql):
    with closing(sqlite3.connect(folder / store.FILE, isolation_level=None)) as db:
        return db.execute(sql).fetchall()


def test_reading_changes_no_byte(released):
    run = normsim.load(released)
    assert len(run.calls) == run.totals.calls > 0 and run.calls.reasoning.isna().all()
    assert (released / store.FILE).read_bytes() == (RELEASED / store.FILE).read_bytes()


def test_an_upgrade_that_fails_leaves_format_1(released, monkeypatch):
    monkeypatch.setitem(schema._STEPS, 3, schema._STEPS[3] + "SELECT * FROM missing;")
    with pytest.raises(store.StoreError):
        store.Store(released, write=True)
    assert (released / store.FILE).read_bytes() == (RELEASED / store.FILE).read_bytes()


SPEC = {"env": {"preset": "short"}, "agent": {"module": "imitate"}, "seeds": 2}


@pytest.fixture(params=["a default", "a revision"])
def played_before_a_change(request, tmp_path, monkeypatch):
    before = normsim.run(SPEC, tmp_path).episodes
    if request.param == "a default":
        monkeypatch.setitem(PRESETS["short"], "imitation_penalty", 0.3)
    else:
        monkeypatch.setattr(DebateCell, "REVISIONS", {"game": 99})
    monkeypatch.setattr(DebateCell, "play", lambda *_: pytest.fail("an episode was played"))
    return before


def test_a_finished_run_is_kept_after_a_change(played_before_a_change, tmp_path):
    with pytest.warns(UserWarning, match="is kept as it is"):
        assert normsim.run(SPEC, tmp_path).episodes.equals(played_before_a_change)


def test_old_episodes_are_never_mixed_with_new_ones(played_before_a_change, tmp_path):
    for more in ({"seeds": 3}, {"grid": {"agent.module": ["imitate", "oracle"]}}):
        with pytest.raises(normsim.InputError, match="cannot be mixed"):
            normsim.run(SPEC | more, tmp_path)


def test_an_identity_has_the_options_that_are_at_their_defaults():
    assert set(DebateCell({}).identity()["env"]) == set(DebateOptions.model_fields) - {"preset"}


def test_stored_options_are_not_held_to_todays_limits():
    stored = {"preset": "gone", "norms": 99, "removed": 1, "behaviours": [{"kind": "a", "old": 1}]}
    options = DebateOptions.restore(stored)
    assert (options.preset, options.norms, options.behaviours[0].kind) == ("gone", 99, "a")
