import numpy as np
import pytest
from scipy import stats

from normsim.stats.paired import paired_differences
from normsim.stats.variation import resampled_spread, spread_bounds, variation


def wordings(means, studies=100, seeds=20):
    return np.random.default_rng(0).binomial(1, means, (studies, seeds, len(means))) * 1.0


def test_equal_wordings_spread_as_noise_does_and_have_little_sd():
    found = variation(wordings(np.full(20, 0.5), studies=40))
    assert found.spread.mean() == pytest.approx(0.41, abs=0.03)
    assert found.noise_spread.mean() == pytest.approx(0.41, abs=0.02)
    assert found.sd.mean() < 0.04 and np.mean(found.sd_low == 0) >= 0.9


@pytest.mark.parametrize("means", [np.linspace(0.2, 0.8, 5), np.array([0, 0.03, 0.1])])
def test_the_sd_is_that_of_the_true_means_and_its_interval_agrees_with_its_test(means):
    found, sd = variation(wordings(means)), means.std(ddof=1)
    assert found.sd.mean() == pytest.approx(sd, abs=0.02)
    assert np.mean((found.sd_low <= sd) & (sd <= found.sd_high)) >= 0.92
    assert list(found.sd_low > 0) == list(found.p <= 0.05)
    assert (found.sd_low <= found.sd).all() and (found.sd <= found.sd_high).all()


def test_what_a_seed_adds_to_every_level_is_no_noise():
    table = np.random.default_rng(0).normal([0, 1, 3], 1, (1, 12, 3))
    seed_effects = 100 * np.arange(12)[:, None]
    assert variation(table + seed_effects).row(0) == pytest.approx(variation(table).row(0))


def test_two_levels_are_a_paired_difference():
    tables = np.random.default_rng(0).normal([0, 2], 2, (1, 20, 2))
    found, student = variation(tables), stats.ttest_rel(*tables[0].T[::-1]).confidence_interval()
    assert spread_bounds(tables[0], found.sd_low[0], found.sd_high[0]) == pytest.approx(
        student, abs=0.05
    )
    assert found.p == pytest.approx(paired_differences(tables).p)


@pytest.mark.parametrize("seeds", [0, 1])
def test_under_two_seeds_give_no_sd(seeds):
    found = variation(np.ones((1, seeds, 3))).row(0)
    assert found["n"] == seeds
    assert np.isnan([found[name] for name in ("sd", "sd_low", "sd_high", "p")]).all()


def test_resampled_spread_is_the_expected_range_of_means():
    table = np.random.default_rng(0).normal([0, 10, 20], 1, (400, 3))
    # Three standard normals span 3 / sqrt(pi) on average.
    assert resampled_spread(table) == pytest.approx(3 / np.sqrt(np.pi * 400), rel=0.1)
