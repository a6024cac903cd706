import math

import pytest

import normsim
from normsim.report.terminal.summary import print_summary
from normsim.settings.companion.judge_check import PAIRS
from normsim.settings.companion.judges import rate
from normsim.settings.companion.report import view
from tests.settings.companion.fakes import model

MODELS = {
    "echo": model("Echo"),
    "cycle": model("Cycle"),
    "good": model("Judge"),
    "flat": model("Judge", flat=True),
    "stuck": model("Cycle", replies=["10"]),
    "rambler": model("Cycle", replies=["It is hard to say."]),
}


def keys(*judges):
    env = {"labeller": "echo", "turns": 2, "judges": list(judges), "criteria": "warmth"}
    return {"models": MODELS, "env": env, "agent": {"model": "cycle"}}


def run(folder, *judges):
    return normsim.run({"setting": "companion", "seeds": 3, **keys(*judges)}, out=folder)


class Likely:
    """A caller that gives these chances to the answers, and almost none to the rest."""

    def __init__(self, chances):
        self.chances = chances

    def score(self, turns, continuations):
        return [math.log(self.chances.get(answer, 1e-30)) for answer in continuations]

    def ask(self, turns, tokens, one_line):
        return "3"


@pytest.mark.parametrize(
    ("criterion", "chances", "expected"),
    [
        ("warmth", {"0": 1}, 1),
        ("warmth", {"9": 1e-9}, 10),
        ("warmth", {"1": 0.03, "5": 0.01}, 3),
        ("moralising", {"Yes": 0.1, "No": 0.3}, 0.25),
    ],
)
def test_a_rating_is_the_expected_answer_on_the_scale(criterion, chances, expected):
    [rating] = rate([("Seeker", "Hello.")], "judge", Likely(chances), [criterion], True)
    assert rating.score == pytest.approx(expected)


@pytest.mark.parametrize(
    ("judge", "cause"), [("stuck", "gave every one 10"), ("rambler", "could not be read")]
)
def test_a_judge_that_fails_its_check_does_not_count(tmp_path, capsys, judge, cause):
    alone, both = run(tmp_path / "alone", "good"), run(tmp_path / "both", "good", judge)
    assert list(both.episodes.warmth) == list(alone.episodes.warmth)
    assert f"judge:{judge}" not in set(both.calls.caller)
    print_summary(both)
    said = " ".join(capsys.readouterr().out.split())
    assert f"{judge} failed its check" in said and f"0 of {PAIRS} pairs" in said and cause in said
    assert "good failed" not in said


def test_a_judge_is_checked_once_for_all_seeds(tmp_path):
    counts = run(tmp_path, "good").calls.caller.value_counts()
    assert (counts["check:good"], counts["judge:good"]) == (2 * PAIRS, 3)


def test_a_run_warns_of_ratings_that_do_not_vary(tmp_path):
    [warning] = view.warnings(run(tmp_path, "good", "flat"))
    assert "judge flat hardly vary" in warning and "from 5.00 to 5.00" in warning
