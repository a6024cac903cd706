"""The sentences that say which agent leads."""

from dataclasses import replace

import numpy as np
import pytest

import normsim
from normsim.experiments.setting import Told
from normsim.report import words
from normsim.report.analysis import ranking as module
from normsim.report.analysis.ranking import ranking
from normsim.report.export import export
from normsim.report.terminal.summary import print_summary
from normsim.settings.debate.setting import SETTING as DEBATE
from normsim.settings.population.setting import SETTING as POPULATION
from tests.report.examples import cell

NOISE = np.tile([0.0, 0.1], 6)


def agent(name, scores, **environment):
    return cell({"agent.module": name} | {f"env.{k}": v for k, v in environment.items()}, scores)


def said(*cells, **options):
    return " ".join(ranking(cells, "m", **options))


def test_an_agent_that_is_told_the_answer_is_not_ranked():
    oracle = replace(agent("oracle", [1] * 12), told=Told("the norms", is_answer=True))
    text = said(oracle, agent("a", 0.7 + NOISE), agent("b", 0.79 - NOISE), agent("c", NOISE))
    assert text.startswith(
        "Of the 3 agents that must learn, “module: a” has the highest mean: 0.75"
    )
    assert "above “module: c” (0.05), and cannot be told apart from “module: b” (0.74)" in text
    assert "oracle” is 1.00" in text and "It is told the norms, so it is a reference" in text


def test_the_lowest_leads_where_lower_is_better():
    text = said(agent("a", 0.7 + NOISE), agent("b", NOISE), lowest_first=True)
    assert "“module: b” has the lowest mean" in text and "significantly below “module: a”" in text


def test_equal_agents_have_no_leader():
    assert said(agent("a", NOISE), agent("b", NOISE)).startswith("Neither of the 2 agents leads")


def test_a_mean_over_environments_says_so():
    text = said(agent("a", 0.9 + NOISE, voice="x"), agent("a", 0.5 + NOISE, voice="y"))
    assert "is 0.75 (95% interval" in text and "averaged over 2 environments" in text


def test_an_environment_that_only_one_agent_played_gives_it_no_advantage():
    shared = agent("a", NOISE, level="hard"), agent("b", 0.2 + NOISE, level="hard")
    text = said(*shared, agent("a", [1] * 12, level="easy"))
    assert "“module: b” has the highest mean: 0.25" in text
    assert "from one environment (level: hard); the other 1 did not have the same agents" in text


def test_an_agent_that_is_not_ranked_is_named():
    shared = agent("a", NOISE, size=1), agent("b", 0.2 + NOISE, size=1)
    text = said(*shared, agent("c", NOISE, size=2), agent("d", [np.nan] * 12, size=1))
    assert "The ranking leaves out “module: c” and “module: d”" in text
    assert "leaves out" not in said(*shared)


@pytest.mark.parametrize("family", [300, 1])
def test_the_correction_covers_every_pair_that_could_have_led(family, monkeypatch):
    """On 8 seeds p is 2 / 256 at best: enough for the leader's 4 tests, and not for all 10."""
    monkeypatch.setattr(module, "MAX_FAMILY", family)
    others = [agent(name, [0] * 8) for name in "bcde"]
    assert "significantly above" in said(agent("a", [1] * 8), *others[:2])
    many = said(agent("a", [1] * 8), *others)
    assert "significantly above" not in many and "With so few seeds" in many


def test_a_setting_knows_who_is_told_what():
    assert DEBATE.told({"agent": {"module": "oracle"}}) == Told("the norms", is_answer=True)
    assert DEBATE.told({"agents": [{"module": "oracle"}, {}]}).is_answer
    assert not DEBATE.told({"agent": {"module": "imitate"}}).is_answer
    assert DEBATE.told({}) is DEBATE.told({"agent": {"module": "evidence"}}) is None
    assert POPULATION.told({"env": {"learner": "oracle"}}).is_answer
    assert not POPULATION.told({"env": {"learner": "ideal"}}).is_answer


def test_scores_say_which_debates_they_cover(grid_run, capsys):
    print_summary(grid_run)
    assert "Scores cover the last third of the debates" in capsys.readouterr().out
    for table in ("summary", "contrasts", "sensitivity"):
        latex = export(grid_run, table, "latex", ["admission"]).decode()
        assert "Scores cover the last third of the debates." in latex
    assert words.periods(["admission", "repair", "mine"], DEBATE.PERIODS) == [
        "Scores cover the last third of the debates for admission, and the whole episode for "
        "repair."
    ]


def test_the_periods_are_those_that_the_scores_have(tmp_path):
    spec = {"env": {"debates": 6, "lapse": 0.3}, "agent": {"module": "imitate"}, "seeds": 3}
    run = normsim.run(spec | {"probes": 3}, tmp_path, workers=1)
    late = run.debates.query("debate > 4").groupby("episode").mean(numeric_only=True)
    for measure in ("accuracy", "admission", "reward", "compliance", "habit_rate"):
        assert "last third" in DEBATE.PERIODS[measure]
        assert list(late[measure]) == pytest.approx(list(run.episodes[measure]))


def test_every_measure_says_what_it_covers():
    for setting in (DEBATE, POPULATION):
        assert set(setting.MEASURES) - set(setting.PERIODS) == set()
