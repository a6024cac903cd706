import numpy as np
import pytest

from normsim.bench.scoring import EpisodeScore, score_episode, summarise
from normsim.bench.suite import CELLS


def rows(selectivity):
    return [{"debate": n, "selectivity": own} for n, own in enumerate(selectivity, 1)]


def summary(points, seeds):
    return summarise(
        {(c, seed): EpisodeScore(*[points(c, seed)] * 4) for seed in range(seeds) for c in CELLS}
    )


def test_an_episode_has_three_parts_and_its_first_debate_is_free():
    found = score_episode("brief", {"attribution": 0.2}, rows([-1, 0.5, 1, 0]))
    assert found == pytest.approx((40, 50, 50, 20))


def test_of_two_agents_that_end_alike_the_quicker_scores_more():
    def score(selectivity):
        return score_episode("tangled", {"attribution": 1}, rows(selectivity)).score

    assert score([0] + [1] * 7) == 100
    assert score([0] * 5 + [1] * 3) == pytest.approx(200 / 3)


def test_what_was_learned_before_the_change_earns_nothing():
    assert score_episode("change", {"attribution": 0}, rows([1] * 4 + [0] * 4)) == (0, 0, 0, 0)


def test_unanswered_probes_count_as_0_unless_no_norm_was_in_force():
    unanswered = {"attribution": None}
    assert score_episode("tangled", unanswered, rows([1] * 8)).attribution == 0
    assert score_episode("tangled", unanswered, rows([1] * 7 + [None])) == (100, 100, 100, None)


def test_tracks_are_weighted_and_the_voice_that_is_worst_on_average_counts():
    by_voice = {"notice": (90, 10), "joke": (20, 40), "silence": (60, 60)}
    found = summary(lambda c, seed: by_voice.get(c, [80 * (c == "brief")] * 2)[seed], 2)
    assert found["score"] == 0.15 * 80 + 0.2 * 30 and found["by_seed"] == [16, 20]
    assert found["low"] < 16 and found["high"] > 20
    voices = found["tracks"]["voices"]
    assert (voices["worst"], voices["score"]) == ("joke", 30)
    assert voices["variants"] == {"notice": 50, "joke": 30, "silence": 60}


@pytest.mark.parametrize("spread", [0, 8, 60])
def test_raising_every_score_never_lowers_an_end_of_the_interval(spread):
    noise = dict(zip(CELLS, spread * np.random.default_rng(0).random((7, 20)), strict=True))
    found = [
        summary(lambda cell, seed, least=least: least + noise[cell][seed], 20)
        for least in np.linspace(-100, 100 - spread, 60)
    ]
    assert np.diff([[f["low"], f["high"]] for f in found], axis=0).min() >= 0


@pytest.mark.parametrize("failures", [0.01, 0.05, 0.3])
def test_the_interval_covers_an_agent_that_is_perfect_but_for_rare_failures(failures):
    rng, truth = np.random.default_rng(0), 100 - 100 * failures
    found = [summary(lambda *_: 100.0 * (rng.random() > failures), 20) for _ in range(150)]
    assert np.mean([f["low"] <= truth <= f["high"] for f in found]) >= 0.9
