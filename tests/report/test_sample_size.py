import numpy as np
import pytest

from benchmarks.calibration import KINDS, power
from normsim.stats.power import seeds_for_difference, seeds_for_sd
from normsim.stats.variation import variation


def test_a_large_pilot_gives_the_published_figure():
    """Miller 2024 (arXiv 2411.00640) gets 969, by the normal approximation."""
    pilot = np.random.default_rng(0).normal(size=5000)
    assert 969 <= seeds_for_difference(pilot / pilot.std(ddof=1) / 3, 0.03) <= 975


@pytest.mark.parametrize(
    ("name", "means"), [("all or nothing", (0.05, 0.35)), ("unbounded, normal", (5, 8))]
)
def test_studies_of_the_advised_size_find_the_difference(name, means):
    assert 0.74 <= power(KINDS[name], means, studies=300)[1] <= 0.9


def test_a_pilot_on_the_floor_does_not_advise_a_handful_of_seeds():
    assert 80 <= seeds_for_difference(np.zeros(20), 0.1, width=1) <= 105


def test_a_pilot_that_tells_nothing_of_the_noise_gives_no_advice():
    assert seeds_for_difference(np.array([0.5]), 0.1, width=1) is None
    assert seeds_for_difference(np.zeros(20), 0.1) is None


def test_studies_of_the_advised_size_find_an_sd():
    means = np.array([0, 0.4, 0.8, 1.2])
    seeds = seeds_for_sd(1, means.std(ddof=1), len(means))
    tables = np.random.default_rng(0).normal(means, 1, (300, seeds, len(means)))
    assert 0.74 <= np.mean(variation(tables).p <= 0.05) <= 0.9
