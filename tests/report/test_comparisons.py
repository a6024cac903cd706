import numpy as np
import pandas as pd
import pytest

import normsim
from normsim.report.analysis import comparisons
from normsim.report.analysis.cells import pooled_scores
from normsim.report.analysis.comparisons import contrasts, sensitivity
from normsim.report.page.findings import findings
from tests.report.examples import cell, grid


def said(*cells):
    tests = sensitivity(list(cells), list(cells[0].labels), ["m"])
    return " ".join(findings(cells, "m", tests))


def test_a_contrast_uses_only_the_seeds_that_both_cells_have():
    first = cell({"f": "a"}, {0: 0.0, 1: 0.2, 2: 9.0, 3: np.nan, 4: 0.1})
    second = cell({"f": "b"}, {4: 0.4, 0: 0.1, 1: 0.4, 3: 9.0}, failed=[2])
    [row] = contrasts([first, second], ["f"], ["m"]).to_dict("records")
    assert (row["baseline"], row["level"], row["n"], row["failed"]) == ("a", "b", 3, 1)
    assert [row[k] for k in ("baseline_mean", "mean", "difference")] == pytest.approx(
        [0.1, 0.3, 0.2]
    )
    assert (row["p"], row["enough_seeds"]) == (0.25, False)


def test_cells_without_a_shared_seed_give_an_empty_contrast():
    cells = [cell({"f": 1}, {0: 1}), cell({"f": 2}, {1: 0})]
    row = contrasts(cells, ["f"], ["m"]).iloc[0]
    assert (row.n, row.family_size) == (0, 0)
    assert row[["mean", "difference", "low", "p", "p_holm"]].isna().all()
    assert np.isnan(sensitivity(cells, ["f"], ["m"]).spread[0])


def test_contrasts_agree_with_the_episodes(grid_run):
    scores = grid_run.episodes.set_index(["env.voice", "agent.module", "seed"]).sort_index()
    rows = grid_run.contrasts.query("measure == 'accuracy' and factor == 'agent.module'")
    assert list(rows["env.voice"]) == ["notice", "casual"]
    for row in rows.to_dict("records"):
        pair = scores.accuracy[row["env.voice"]]
        assert row["difference"] == pytest.approx((pair["oracle"] - pair["none"]).mean())
        assert (row["n"], row["family_size"], row["backbone"]) == (12, 4, "scripted")


def test_statistics_do_not_depend_on_which_measures_are_asked_for(grid_run):
    again = normsim.load(grid_run.folder)
    for name in ("contrasts", "sensitivity"):
        alone = getattr(comparisons, name)(again.cells, again.factors, ["accuracy"])
        among = getattr(grid_run, name).query("measure == 'accuracy'").reset_index(drop=True)
        pd.testing.assert_frame_equal(alone, among)


def test_a_measure_without_an_occasion_stays_empty(grid_run):
    for table, column in (("summary", "mean"), ("contrasts", "p"), ("sensitivity", "spread")):
        rows = getattr(grid_run, table).query("measure == 'recovery'")
        assert len(rows) and rows[column].isna().all() and not rows.n.any()


def test_sensitivity_is_the_spread_of_the_means():
    random = np.random.default_rng(0)
    noise, wobble = random.random(12), np.linspace(-0.05, 0.05, 12)
    steps = {"a": 0.1, "b": 0.5, "c": 0}
    cells = [cell({"f": f}, noise + random.permutation(wobble) + step) for f, step in steps.items()]
    row = sensitivity(cells, ["f"], ["m"]).iloc[0]
    assert (row.lowest, row.highest, row.n, row.levels) == ("c", "b", 12, 3)
    assert row.spread == pytest.approx(0.5)
    assert 0 < row.resampled_spread < 0.3 and row.p_holm < 0.001


@pytest.mark.parametrize(
    ("levels", "seeds", "enough"), [(2, 5, False), (2, 6, True), (3, 6, False)]
)
def test_enough_seeds_counts_the_correction(levels, seeds, enough):
    table = contrasts(grid({"f": levels}, [0] * seeds), ["f"], ["m"])
    assert set(table.enough_seeds) == {enough}


@pytest.mark.parametrize(
    ("sizes", "rows", "family"),
    [
        ({"f": 25}, 300, "all pairs of levels"),
        ({"f": 26}, 25, "each level against the first"),
        ({"f": 20, "g": 20}, 38, "first level"),
        ({"f": 302}, 300, "the first 300 only"),
    ],
)
def test_a_large_grid_gets_a_smaller_family_that_is_named(sizes, rows, family):
    table = contrasts(grid(sizes, [0, 0]), list(sizes), ["m"])
    assert len(table) == rows == table.family_size[0]
    assert table.family[0].endswith(family)


def test_a_heat_map_pools_whole_seeds_only():
    scores = pooled_scores([cell({}, {0: 0, 1: 1}), cell({}, {0: 1})], "m")
    assert scores.to_dict() == {0: 0.5}


def test_one_test_answers_for_a_factor():
    """Four seeds can show that five levels differ, and cannot tell any two of them apart."""
    text = said(*(cell({"env.f": f}, [f / 4] * 4) for f in range(5)))
    assert "It is sensitive to f" in text and "too few" not in text


def test_findings_name_the_side_that_is_higher():
    text = said(cell({"env.f": "a"}, [1] * 8), cell({"env.f": "b"}, [0.25] * 8))
    assert "from b up to a, with an sd of 0.53" in text and "It is sensitive to f" in text


def test_findings_claim_nothing_that_no_test_shows():
    few = said(cell({"env.f": "a"}, [0] * 4), cell({"env.f": "b"}, [1] * 4))
    assert "too few to test its sensitivity to f" in few and "sensitive" not in few
    noisy = said(cell({"env.f": "a"}, [0, 1] * 5), cell({"env.f": "b"}, [1, 0.5] * 5))
    assert "No significant sensitivity to f" in noisy and "sensitive" not in noisy


def test_findings_say_which_agents_a_test_of_sensitivity_leaves_out():
    def agent(name, penalty, scores):
        return cell({"agent.module": name, "env.penalty": penalty}, scores)

    crossed = [
        agent(name, penalty, [level, level + 0.1] * 5)
        for name, level in (("a", 0), ("b", 0.9))
        for penalty in (0, 1)
    ]
    assert "leaves out" not in said(*crossed)
    text = said(*crossed, agent("for 0", 0, [0] * 10), agent("for 1", 1, [1] * 10))
    assert "No significant sensitivity to penalty was found." in text
    assert "only one of its levels: “module: for 0” and “module: for 1”." in text
