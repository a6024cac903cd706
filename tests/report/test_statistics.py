from itertools import permutations, product
from math import inf

import numpy as np
import pytest
from scipy import stats

from benchmarks import calibration
from benchmarks.calibration import KINDS, coverage, one_way_coverage, size, width_beside_students
from normsim.report.words import number, p_value
from normsim.stats.intervals import Samples, interval
from normsim.stats.paired import differences_from, holm, paired_difference, paired_differences
from normsim.stats.permutations import least_p, permutation_test

SHARES = [name for name, kind in KINDS.items() if kind.means is calibration.SHARES]
SHARES_OF = [KINDS[name] for name in SHARES]


@pytest.mark.parametrize("name", SHARES)
def test_intervals_cover_a_share_from_floor_to_ceiling(name):
    for share in (0.03, 0.05, 0.1, 0.17, 0.5, 0.9, 0.97):
        assert coverage(KINDS[name], share, trials=2000) >= 0.92
        assert one_way_coverage(KINDS[name], share, trials=2000) >= 0.92


@pytest.mark.parametrize("name", SHARES)
def test_in_the_middle_an_interval_is_no_wider_than_students(name):
    assert width_beside_students(KINDS[name], 0.5, trials=200) <= 1.02


@pytest.mark.parametrize(
    ("name", "mean", "levels"),
    [("all or nothing", 0.9, 1), ("unbounded, normal", 5, 2), ("share of 4 debates", 0.5, 3)],
)
def test_a_true_null_is_seldom_rejected(name, mean, levels):
    assert size(KINDS[name], mean, levels, trials=600) <= 0.065


@pytest.mark.parametrize(("hits", "seeds"), [(0, 20), (1, 20), (7, 20), (20, 20), (1, 2)])
def test_all_or_nothing_scores_get_the_exact_binomial_interval(hits, seeds):
    scores = np.arange(seeds) < hits
    exact = stats.binomtest(hits, seeds).proportion_ci()
    assert interval(scores)[1:3] == pytest.approx(exact)
    assert interval(1 + 4 * scores, (1, 5))[1:3] == pytest.approx(1 + 4 * np.array(exact))


@pytest.mark.parametrize(
    ("score", "limits"), [(0, (-1, 1)), (0.5, None), (1, (1, 5)), (0, (0, inf)), (250, None)]
)
@pytest.mark.parametrize("seeds", [2, 20])
def test_seeds_that_agree_leave_room_for_one_that_would_not(score, limits, seeds):
    mean, low, high, _ = interval([score] * seeds, limits)
    least, greatest = limits or (-inf, inf)
    assert mean == score < high <= greatest
    assert least <= low < score or low == score == least


@pytest.mark.parametrize("limits", [(0, 1), (-1, 1), (0, inf), (-inf, inf)])
@pytest.mark.parametrize("seeds", [2, 5, 20, 40, 200])
def test_adding_to_every_score_never_lowers_an_end(limits, seeds):
    rng = np.random.default_rng(seeds)
    shapes = [kind.draw(rng, mean, (seeds,)) for kind in SHARES_OF for mean in (0.05, 0.5, 0.95)]
    for shape, size_of in product([np.zeros(seeds), *shapes], (0.01, 0.08, 0.5)):
        scores = size_of * shape.round(4)
        raised = scores + np.linspace(-scores.min(), 1 - scores.max(), 400)[:, None]
        assert np.diff(Samples(raised, *limits).bounds()).min() >= -1e-12


def test_scores_near_the_ceiling_get_as_narrow_an_interval_as_lower_ones():
    good, better = (interval(np.linspace(low, low + 8, 40), (-100, 100)) for low in (85, 91))
    assert better[1:3] == pytest.approx((good.low + 6, good.high + 6))
    assert better[1:3] == pytest.approx((94.2, 95.8), abs=0.05)


def test_an_unbounded_measure_has_the_same_interval_in_any_unit():
    scores = np.random.default_rng(0).exponential(30, 12)
    assert interval(1000 * scores)[:3] == pytest.approx(1000 * np.array(interval(scores)[:3]))
    table = np.stack([scores, scores[::-1] + 20], axis=1)[None]
    assert (
        permutation_test(table * 1e-9) == permutation_test(table) == permutation_test(table * 1e9)
    )


@pytest.mark.parametrize("seeds", [2, 5, 6, 9, 20])
def test_an_interval_excludes_zero_just_when_its_test_rejects(seeds):
    rng = np.random.default_rng(seeds)
    shares = rng.choice([0, 0.05, 0.3, 0.5, 0.9, 1], (300, 1, 2))
    trials = rng.choice([1, 4, 1000], (300, 1, 1))
    tables = rng.binomial(trials, shares, (300, seeds, 2)) / trials
    for found in (
        paired_differences(tables),
        paired_differences(tables * 50),
        *(differences_from(null, tables[:, :, 0]) for null in (0, 0.5, 1, 2)),
    ):
        assert list((found.low > 0) | (found.high < 0)) == list(found.p <= 0.05)
        assert (found.low <= found.effect).all() and (found.effect <= found.high).all()


def test_four_wins_in_twenty_do_not_exclude_zero():
    wins = np.arange(20) < 4
    found = paired_differences(np.stack([0 * wins, wins], axis=1)[None] * 1.0).row(0)
    assert found["p"] == pytest.approx(0.125, abs=0.01) and found["low"] <= 0
    assert paired_difference(wins, 0 * wins) == (0.2, found["low"], found["high"], 20)


@pytest.mark.parametrize("limits", [(0, 1), (-1, 1), (-inf, inf)])
def test_a_full_point_on_every_seed_is_as_clear_as_the_sign_flip_test_finds_it(limits):
    found = paired_differences(np.tile([0.0, 1.0], (1, 8, 1)), limits)
    assert found.p[0] == 2 / 2**8 and 0 < found.low[0] < 1


def test_twenty_successes_do_not_show_a_share_above_nine_tenths():
    assert differences_from(0.9, np.ones((1, 20))).p[0] == pytest.approx(2 * 0.9**20)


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
    assert permutation_test(tables) == pytest.approx(expected)


def squares_when_permuted(table):
    return np.square(np.sum(list(product(*map(permutations, table))), axis=1)).sum(axis=1)


def test_three_levels_agree_with_enumeration():
    table = np.array([[0, 1, 3], [1, 1, 2], [0, 3, 2], [2, 1, 4]])
    expected = np.mean(squares_when_permuted(table) >= np.square(table.sum(axis=0)).sum())
    assert permutation_test(table[None] / 3)[0] == pytest.approx(expected)


def test_pairing_finds_a_small_effect_among_large_seed_effects():
    rng = np.random.default_rng(0)
    table = rng.normal(0, 5, (20, 1)) + rng.normal([0, 0, 0.3], 0.1, (20, 3))
    assert permutation_test(table[None])[0] == pytest.approx(1e-4)


def test_a_seed_that_lacks_a_level_is_left_out():
    table = np.array([[0, 1], [0, 1], [0, 1], [9, np.nan]])
    assert permutation_test(table[None])[0] == 0.25


@pytest.mark.parametrize(("seeds", "levels"), [(2, 2), (6, 2), (3, 3), (2, 4)])
def test_least_p_is_that_of_the_clearest_table(seeds, levels):
    table = np.tile(np.arange(levels), (seeds, 1))
    squares = squares_when_permuted(table)
    assert least_p(seeds, levels) == pytest.approx(np.mean(squares == squares.max()))


def test_holm():
    adjusted = holm([0.04, np.nan, 0.01, 0.03, 0.6, 0.7])
    assert adjusted == pytest.approx([0.12, np.nan, 0.05, 0.12, 1, 1], nan_ok=True)


def test_printed_numbers_do_not_mislead():
    assert [p_value(p) for p in (0.05004, 0.05, 0.0001, 1)] == ["0.051", "0.050", "0.0001", "1.000"]
    assert [number(value) for value in (-0.001, np.nan, -0.5)] == ["0.00", "", "-0.50"]


def test_a_difference_has_the_same_interval_either_way_round():
    drops = np.array([0, 0, 0, 0.5, 0.5, 0.5, 1, 1, 1, 0])
    one, other = paired_difference(drops, 0 * drops), paired_difference(0 * drops, drops)
    assert (one.low, one.high) == pytest.approx((-other.high, -other.low))


def test_a_rounding_error_is_no_difference_that_goes_the_other_way():
    baseline = np.array([0.75] * 19 + [1 - 2 / 3])
    exact, rounded = (
        paired_difference(np.array([1.0] * 3 + [0.75] * 16 + [last]), baseline, (-1, 1))
        for last in (1 - 2 / 3, 2 / 3 - 1 / 3)
    )
    assert rounded == pytest.approx(exact)
