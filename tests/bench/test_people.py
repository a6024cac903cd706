"""The replies here are a program's. They stand in for a person only within these tests."""

from itertools import count

import pytest

import normsim
from normsim.bench.suite import CELLS
from normsim.settings.debate import play
from tests.bench.mocks import ONE_SEED, bench, result_in
from tests.helpers import cli


@pytest.fixture
def typist(monkeypatch, tmp_path):
    """Each reply takes three seconds, and the input ends once `left` runs out."""
    monkeypatch.chdir(tmp_path)
    clock, state = count(step=3), {"left": 10_000}

    def read_line():
        state["left"] -= 1
        if state["left"] < 0:
            raise EOFError
        return "No. Vote: A"

    monkeypatch.setattr(play, "_read_line", read_line)
    monkeypatch.setattr(play, "monotonic", lambda: next(clock))
    return state


def sit(name):
    return cli("play", "bench", "--out", "people", "--participant", name)


def test_participants_play_their_own_worlds_without_the_truth_and_get_a_score(typist, tmp_path):
    typist["left"] = 40
    first = sit("p1")
    assert first.exit_code == 1 and not (tmp_path / "people/bench.json").exists()
    assert cli("report", "people").exit_code == 0
    typist["left"] = 10_000
    shown = first.output + sit("p1").output + sit("p2").output
    assert "Taking up the episode" in shown and "The truth" not in shown

    run, result = normsim.load("people"), result_in(tmp_path / "people")
    assert len({record.debates[0].question for record in run.records()}) == 2 * len(CELLS)
    assert (result["entry"], result["seeds"], result["version"]) == ("people", 2, "2")
    assert f"p2 has finished, and scores {result['by_seed'][1]:z.1f}" in shown
    times = run.response_times
    assert set(times.seconds) == {3} and set(times.participant) == {"p1", "p2"}
    assert (times.request == "post").sum() == len(run.debates)
    assert (times.request == "probe").sum() == len(run.probes)

    typist["left"] = 0
    assert sit("p1").exit_code == 0 and result_in(tmp_path / "people") == result
    assert cli("report", "people").exit_code == 0
    assert "give a new --out" in bench(tmp_path / "people").stderr


def test_without_a_folder_one_world_is_played_and_revealed(typist, tmp_path):
    shown = cli("play", "bench").output
    assert "The truth" in shown and "the ideal agent" in shown and not list(tmp_path.iterdir())


def test_people_do_not_play_in_an_agents_folder_or_on_a_chosen_seed(typist, tmp_path):
    bench(tmp_path / "people", *ONE_SEED)
    assert "a folder of their own" in sit("p1").stderr
    assert "leave out --seed" in cli("play", "bench", "--seed", 1).stderr
