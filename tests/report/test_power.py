import numpy as np
import pandas as pd
import pytest

import normsim
from normsim.errors import InputError
from normsim.report.analysis.pilot import USAGE, power_table
from tests.helpers import ROOT, cli
from tests.report.examples import cell

NOISE = np.random.default_rng(0).normal(0.5, 0.1, (3, 20))


def advice(cells, difference=0.05):
    episodes = pd.DataFrame([{"episode": 0, "status": "ok", **dict.fromkeys(USAGE, 0)}])
    return power_table(cells, ["f"], episodes, "m", difference)


@pytest.fixture(scope="module")
def pilot(tmp_path_factory):
    """Each call of its model reads 100 tokens and writes 10, which costs $0.002."""
    model = {"name": f"{ROOT}/tests/instant_chat.py:Instant", "price": {"input": 10, "output": 100}}
    spec = {
        "models": {"instant": model},
        "env": {"debates": 1, "norms": 1, "habits": 1},
        "grid": {"agent.model": ["scripted", "instant"]},
        "seeds": 3,
    }
    return normsim.run(spec, tmp_path_factory.mktemp("pilot"), workers=1)


def test_each_contrast_gets_the_seeds_that_its_own_noise_needs():
    scores = {"a": NOISE[0], "b": NOISE[1], "c": NOISE[0] + 0.2 * NOISE[2]}
    table = advice([cell({"f": f}, values) for f, values in scores.items()])
    noisy, alike, _ = table.itertuples()
    assert (noisy.baseline, noisy.level, noisy.n) == ("a", "b", 20)
    assert noisy.sd == pytest.approx((NOISE[1] - NOISE[0]).std(ddof=1))
    formula = (1.96 + 0.8416) ** 2 * noisy.sd**2 / 0.05**2
    assert formula < noisy.seeds < 1.2 * formula < noisy.seeds_holm
    assert noisy.more_episodes == 2 * (noisy.seeds - 20)
    assert alike.seeds < 10 and alike.more_episodes == 0


def test_seeds_without_an_occasion_raise_the_advice():
    whole = advice([cell({"f": f}, NOISE[f]) for f in (0, 1)])
    half = advice([cell({"f": f}, [*NOISE[f], *[np.nan] * 20]) for f in (0, 1)])
    assert half.seeds[0] == 2 * whole.seeds[0]


def test_a_contrast_with_one_seed_gets_no_advice():
    [row] = advice([cell({"f": f}, [0.5]) for f in "ab"]).itertuples()
    assert row.n == 1 and pd.isna(row.seeds) and pd.isna(row.dollars)


def test_the_cost_is_that_of_the_episodes_still_to_play(pilot):
    [row] = pilot.power("accuracy", -0.3).itertuples()
    calls = pilot.episodes.calls.sum() / 3 * (row.seeds - 3)
    assert calls > 0
    assert (row.calls, row.input_tokens, row.dollars) == pytest.approx(
        (calls, 100 * calls, 0.002 * calls)
    )
    said = cli("power", pilot.folder, "--measure", "accuracy", "--difference", "0.3").stdout
    assert f"--set seeds={row.seeds}: {row.more_episodes} more episodes" in said
    assert "instant against scripted" in said and f"${row.dollars:.2f}"[:-1] in said


@pytest.mark.parametrize(
    ("measure", "difference", "cause"),
    [
        ("acuracy", 0.1, "did you mean 'accuracy'"),
        ("accuracy", 0, "other than 0"),
        ("accuracy", float("nan"), "other than 0"),
        ("selectivity", 10, "runs from -1 to 1"),
    ],
)
def test_a_mistake_is_named(pilot, measure, difference, cause):
    with pytest.raises(InputError, match=cause):
        pilot.power(measure, difference)
    result = cli("power", pilot.folder, "--measure", measure, "--difference", difference)
    assert result.exit_code == 2 and cause in result.output


def test_a_difference_that_looks_like_a_percentage_is_questioned(pilot):
    result = cli("power", pilot.folder, "--measure", "accuracy", "--difference", "10")
    assert "Was 10 a percentage?" in result.stdout


def test_a_run_of_one_cell_has_nothing_to_compare(tmp_path):
    run = normsim.run({"env": {"debates": 1}, "seeds": 2}, tmp_path, workers=1)
    assert list(run.power("accuracy", 0.1).seeds) == []
    result = cli("power", tmp_path, "--measure", "accuracy", "--difference", "0.1")
    assert result.exit_code == 2 and "no two cells" in result.output
