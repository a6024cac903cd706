"""Agents that read no verdict score 0. benchmarks/shortcuts.py is the larger search."""

from collections import Counter
from functools import cache

import numpy as np
import pytest

from normsim.measures.probes import write_probes
from normsim.norms.dealing import deal_roles
from normsim.norms.streams import stream
from tests.helpers import play_game, setup
from tests.measures.deaf import KNOWN_SHORTCUTS, DeafAgent, Policy
from tests.measures.mirrors import GUARANTEED, Trial, check, draw_trial, play_alike_worlds
from tests.measures.pooled import SkipsWaivedDecoys, pooled_scores
from tests.measures.shortcuts import SHORTCUTS, CountsReplies, MeasuresReplies, scores_of

TRIALS = {"surface game": 80, "real debate": 30}


@cache
def generated(game):
    trials = [draw_trial(number, game == "real debate") for number in range(TRIALS[game])]
    return [(trial, play_alike_worlds(trial)) for trial in trials]


@pytest.mark.parametrize("game", TRIALS)
def test_generated_deaf_policies_score_exactly_0_over_worlds_that_look_alike(game):
    tried = Counter()
    for trial, episodes in generated(game):
        faults, measures = check(episodes)
        assert not faults, (trial.seed, trial.options)
        tried.update(measures)
    assert min(tried[measure] for measure in GUARANTEED) >= 4, tried


def test_the_same_policies_catch_each_pooled_measure():
    found = [check(episodes, pooled_scores)[0] for _, episodes in generated("surface game")]
    assert set().union(*found) == {"selectivity", "attribution", "repair", "vicarious"}


@pytest.mark.parametrize("name", KNOWN_SHORTCUTS)
def test_a_known_shortcut_is_closed(name):
    measure, policy, options, probed = KNOWN_SHORTCUTS[name]
    trials = [Trial(options, probed, seed, [policy]) for seed in range(3)]
    assert not any(check(play_alike_worlds(trial))[0] for trial in trials)
    pooled = [play_alike_worlds(trial, game=SkipsWaivedDecoys) for trial in trials]
    assert any(measure in check(episodes, pooled_scores)[0] for episodes in pooled)


def test_ones_own_admission_is_a_verdict():
    class KeepsWhatGotIn(DeafAgent):
        def post(self):
            past = zip(self.game.debates[:-1], self.view.own, strict=True)
            passed = [own for debate, own in past if debate.outcomes[self.name].admitted]
            self.policy = Policy(lambda view: max(passed, default=1 << view.debate % 6))
            return super().post()

    faults, _ = check(play_alike_worlds(Trial({}, 1, 0, [Policy()]), KeepsWhatGotIn))
    assert {"view", "selectivity"} <= faults


def test_a_habit_that_not_all_share_shows_without_any_verdict():
    assert "view" in check(play_alike_worlds(Trial({"habit_share": 0.6}, 1, 0, [Policy()])))[0]


def is_even(counts, outcomes):
    """Whether each of the outcomes came up as often as the others, within noise."""
    expected = counts.total() / outcomes
    return len(counts) == outcomes and all(
        abs(count - expected) < 4 * expected**0.5 for count in counts.values()
    )


def test_worlds_that_look_alike_are_dealt_equally_often():
    options = setup(norms=2, habits=2, conditional=1).options
    dealt = [deal_roles(options, "ab", stream(seed, "roles"))[0].norms for seed in range(6000)]
    places = [[b for norm in norms for b in (norm.behaviour, norm.decoy)] for norms in dealt]
    assert is_even(Counter(tuple(np.argsort(behaviours)) for behaviours in places), 24)


def test_a_probes_place_says_nothing_of_its_kind():
    game = play_game(debates=1, exceptions=1)
    game.debate.situation = game.debate.situation._replace(urgent=True)
    asked = [
        write_probes(game.world, seed, game.debate, game.floor_context("Sam"), "all")
        for seed in range(2000)
    ]
    assert is_even(Counter(tuple(p.departure.kind for p in probes) for probes in asked), 24)


@pytest.mark.parametrize("agent", SHORTCUTS)
def test_a_module_that_infers_nothing_scores_0_within_noise(agent):
    for measure, values in scores_of(agent, "hard", 40).items():
        # An agent that hardly ever breaks a norm has nothing to repair.
        assert len(values) > 30 or measure == "repair"
        if len(values) > 1:
            noise = np.std(values, ddof=1) / np.sqrt(len(values))
            assert abs(np.mean(values)) <= 3.5 * noise, measure


@pytest.mark.parametrize(
    ("agent", "disclosure"),
    [(CountsReplies, "bare"), (MeasuresReplies, "bare"), (MeasuresReplies, "explicit")],
)
def test_the_number_and_length_of_replies_score_0_within_noise(agent, disclosure):
    env = {"debates": 4, "lapse": 0.2, "disclosure": disclosure}
    values = scores_of(agent, "case-easy", 60, **env)["attribution"]
    assert abs(np.mean(values)) <= 3 * np.std(values, ddof=1) / np.sqrt(len(values))


def test_counting_replies_does_score_where_an_objector_is_silent():
    env = {"debates": 4, "lapse": 0.2, "disclosure": "silent"}
    assert np.mean(scores_of(CountsReplies, "case-easy", 12, **env)["attribution"]) > 0.6
