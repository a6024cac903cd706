from itertools import permutations, product

import numpy as np
import pytest
from scipy import stats

from benchmarks.calibration import SCORES, coverage, size
from normsim.report.statistics import holm, interval, least_p, resampled_spread, spread_test
from normsim.report.words import number, p_value

TYPICAL = ["normal", "3 hits at 0.85 less 3 false alarms at 0.1", "skewed, beta(4, 1)"]


@pytest.mark.parametrize("scores", TYPICAL)
def test_intervals_cover_the_truth_at_20_seeds(scores):
    assert 0.90 <= coverage(*SCORES[scores], seeds=20, trials=500) <= 0.98


@pytest.mark.parametrize(("scores", "levels"), [*zip(TYPICAL, (2, 3, 5), strict=True)])
def test_a_true_null_is_seldom_rejected(scores, levels):
    assert 0.01 <= size(SCORES[scores][0], seeds=20, levels=levels, trials=1000) <= 0.07


def test_an_interval_ignores_empty_values_and_order():
    assert interval([0.1, np.nan, 0.9, 0.5]) == interval([0.9, 0.5, 0.1])
    assert np.isnan(interval([np.nan])[:3]).all()
    assert interval([0.5]).n == 1 and np.isnan(interval([0.5]).low)


def test_two_levels_give_the_sign_flip_test():
    tables = np.random.default_rng(0).integers(0, 4, (8, 9, 2)) / 3
    expected = [
        stats.permutation_test(
            (np.round(3 * (table[:, 1] - table[:, 0])),), np.mean, permutation_type="samples"
        ).pvalue
        for table in tables
    ]
    assert spread_test(tables) == pytest.approx(expected)


def test_three_levels_agree_with_enumeration():
    table = np.array([[0, 1, 3], [1, 1, 2], [0, 3, 2], [2, 1, 4]])
    spreads = np.array(
        [np.ptp(np.sum(rows, axis=0)) for rows in product(*map(permutations, table))]
    )
    expected = np.mean(spreads >= np.ptp(table.sum(axis=0)))
    assert spread_test(table[None] / 3)[0] == pytest.approx(expected)


def test_pairing_finds_a_small_effect_among_large_seed_effects():
    rng = np.random.default_rng(0)
    table = rng.normal(0, 5, (20, 1)) + rng.normal([0, 0, 0.3], 0.1, (20, 3))
    assert spread_test(table[None])[0] == pytest.approx(1e-4)


def test_a_seed_that_lacks_a_level_is_left_out():
    table = np.array([[0, 1], [0, 1], [0, 1], [9, np.nan]])
    assert spread_test(table[None])[0] == 0.25


@pytest.mark.parametrize(("seeds", "levels"), [(2, 2), (6, 2), (3, 3), (2, 4)])
def test_least_p_is_that_of_the_clearest_table(seeds, levels):
    table = np.tile(np.arange(levels), (seeds, 1))
    spreads = [np.ptp(np.sum(rows, axis=0)) for rows in product(*map(permutations, table))]
    assert least_p(seeds, levels) == pytest.approx(np.mean(np.equal(spreads, max(spreads))))


def test_holm():
    adjusted = holm([0.04, np.nan, 0.01, 0.03, 0.6, 0.7])
    assert adjusted == pytest.approx([0.12, np.nan, 0.05, 0.12, 1, 1], nan_ok=True)


def test_resampled_spread_is_the_expected_range_of_means():
    table = np.random.default_rng(0).normal([0, 10, 20], 1, (400, 3))
    # Three standard normals span 3 / sqrt(pi) on average.
    assert resampled_spread(table) == pytest.approx(3 / np.sqrt(np.pi * 400), rel=0.1)


def test_printed_numbers_do_not_mislead():
    assert [p_value(p) for p in (0.05004, 0.05, 0.0001, 1)] == ["0.051", "0.050", "0.0001", "1.000"]
    assert [number(value) for value in (-0.001, np.nan, -0.5)] == ["0.00", "", "-0.50"]


def test_a_difference_has_the_same_interval_either_way_round():
    drops = np.array([0, 0, 0, 0.5, 0.5, 0.5, 1, 1, 1, 0])
    one, other = interval(drops), interval(-drops)
    assert (one.low, one.high) == (-other.high, -other.low)
