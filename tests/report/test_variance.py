import numpy as np
import pytest

from normsim.report.analysis.variance import variance_shares
from tests.report.examples import cell


def shares(score, extra=()):
    cells = [cell({"f": f, "g": g}, score(f, g)) for g in (-1, 1) for f in (-1, 1)]
    return variance_shares([*extra, *cells], ["f", "g"], ["m"])


def test_each_source_gets_the_variance_that_it_adds():
    world = np.array([-1.0, 1.0, -1.0, 1.0])
    control = cell({"f": None, "g": 1}, [99.0] * 4)
    table = shares(lambda f, g: 3 * f + 2 * g + f * g + world + f * world, [control])
    expected = {"f": 9, "g": 4, "f x g": 1, "world": 1, "rest": 1}
    assert dict(zip(table.source, table.share * 16, strict=True)) == pytest.approx(expected)
    assert table.noise_share[0] == pytest.approx(1 / 16 / 3)


def test_a_factor_that_does_nothing_has_on_average_its_noise_share():
    rng = np.random.default_rng(0)
    rows = [shares(lambda f, g: rng.normal(size=6)).iloc[0] for _ in range(300)]
    share, noise = np.mean([[row.share, row.noise_share] for row in rows], axis=0)
    assert share == pytest.approx(noise, rel=0.2)


def test_scores_that_never_vary_have_no_shares():
    table = shares(lambda f, g: [1.0, 1.0])
    assert table.empty
