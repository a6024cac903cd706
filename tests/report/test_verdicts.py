import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import normsim
from normsim.errors import InputError
from normsim.experiments.study.claims import Claim
from normsim.experiments.study.plan import make_plan
from normsim.experiments.study.spec import read_study
from normsim.report.analysis.verdicts import verdicts
from tests.helpers import cli
from tests.report.examples import MARKUP, cell

NOISE = np.random.default_rng(0).normal(0, 0.1, (4, 20))
A_OVER_B = {"of": {"f": "a"}, "against": {"f": "b"}}


def judge(cells, **claim):
    return verdicts([Claim.parse({"says": "So.", "measure": "m", **claim})], cells)


def pair(gap):
    return [cell({"f": "a"}, NOISE[0] + gap), cell({"f": "b"}, NOISE[1])]


@pytest.mark.parametrize(
    ("gap", "expect", "verdict"),
    [
        (0.5, "higher", "supported"),
        (-0.5, "lower", "supported"),
        (0.5, "lower", "contradicted"),
        (-0.5, "higher", "contradicted"),
        (0, "higher", "inconclusive"),
        (0, "lower", "inconclusive"),
    ],
)
def test_a_verdict_follows_the_direction_and_the_test(gap, expect, verdict):
    [row] = judge(pair(gap), **A_OVER_B, expect=expect).itertuples()
    paired = NOISE[0] + gap - NOISE[1]
    assert (row.verdict, row.n, row.effect) == (verdict, 20, pytest.approx(paired.mean()))
    student = stats.ttest_1samp(paired, 0).confidence_interval()
    assert (row.low, row.high) == pytest.approx(student, abs=0.015)


@pytest.mark.parametrize(
    ("gap", "verdict"),
    [(0, "supported"), (0.2, "inconclusive"), (0.5, "contradicted"), (-0.5, "contradicted")],
)
def test_two_sides_are_equal_only_if_their_difference_is_within_the_margin(gap, verdict):
    gap -= (NOISE[0] - NOISE[1]).mean()
    assert judge(pair(gap), **A_OVER_B, expect="equal", margin=0.19).verdict.item() == verdict


def test_equality_to_a_number_is_supported_just_when_the_interval_is_within_the_margin():
    cells = [cell({"f": "a"}, [0.5] * 12)]
    reach = judge(cells, against=0.5, expect="equal").high.item()
    for margin, verdict in ((1.01 * reach, "supported"), (0.99 * reach, "inconclusive")):
        assert judge(cells, against=0.5, expect="equal", margin=margin).verdict.item() == verdict


def test_against_takes_a_baseline_out_of_what_varies():
    cells = [
        cell({"f": f, "g": g}, NOISE[2 * g + (f == "a")] + 3 * g) for f in "ab" for g in (0, 1)
    ]
    varies = {"of": {"f": "a"}, "across": "g", "expect": "varies", "margin": 0.5}
    assert judge(cells, **varies).verdict.item() == "supported"
    assert judge(cells, **varies, against={"f": "b"}).verdict.item() == "contradicted"


def test_a_model_that_fails_its_positive_control_is_unable_and_no_evidence():
    gaps = {"able": 0.5, "weak": 0}
    cells = [
        cell({"f": f, "model": model}, NOISE[int(f == "a")] + gap * (f == "a"))
        for model, gap in gaps.items()
        for f in "ab"
    ]
    shared = {"says": "So.", "measure": "m", "each": "model"}
    control = shared | A_OVER_B | {"name": "told", "expect": "higher"}
    claim = shared | {"of": {"f": "b"}, "against": 0.5, "expect": "lower", "control": "told"}
    table = verdicts([Claim.parse(control), Claim.parse(claim)], cells)
    assert list(table.verdict) == ["supported", "inconclusive", "supported", "unable"]
    assert table.note[3] == "its positive control, claim 1, is inconclusive"


def test_a_control_may_follow_its_claim_and_passes_on_the_failure_of_its_own():
    holds = {"says": "So.", "measure": "m", **A_OVER_B, "expect": "higher"}
    claims = [
        holds | {"control": "first"},
        holds | {"name": "first", "control": "second"},
        holds | {"name": "second", "expect": "lower"},
    ]
    table = verdicts(read_study({"claims": claims}).spec.claims, pair(0.5))
    assert list(table.verdict) == ["unable", "unable", "contradicted"]


@pytest.mark.parametrize(("expect", "sign"), [("higher", 1), ("lower", -1)])
@pytest.mark.parametrize(
    ("gap", "margin", "verdict"),
    [
        (0, 0.2, "contradicted"),
        (0, 0.02, "inconclusive"),
        (0.12, 0.3, "contradicted"),
        (0.12, 0.1, "supported"),
    ],
)
def test_a_direction_is_contradicted_if_its_interval_rules_out_its_margin(
    expect, sign, gap, margin, verdict
):
    cells = pair(sign * gap - (NOISE[0] - NOISE[1]).mean())
    assert judge(cells, **A_OVER_B, expect=expect, margin=margin).verdict.item() == verdict


def test_a_claim_against_a_number():
    table = judge(pair(0.5), of={"f": "a"}, against=0.2, expect="higher")
    assert table.effect[0] == pytest.approx(NOISE[0].mean() + 0.3)
    assert (table.against[0], table.verdict[0]) == (pytest.approx(0.2), "supported")


def test_pooled_cells_count_a_seed_once_and_only_where_all_have_it():
    scores = {("a", 0): [1, 1, 1], ("a", 1): [0, 1, np.nan], ("b", 0): [0] * 3, ("b", 1): [0] * 3}
    cells = [cell({"f": f, "g": g}, values, failed=[3]) for (f, g), values in scores.items()]
    [row] = judge(cells, **A_OVER_B, expect="higher").itertuples()
    assert (row.n, row.failed, row.effect, row.verdict) == (2, 1, 0.75, "inconclusive")


def test_each_level_is_a_test_and_they_are_corrected_together():
    wins = [1] * 6 + [0] * 6  # alone, p is 2 in 64
    cells = [cell({"f": f, "g": g}, wins if f == "a" else [0] * 12) for f in "ab" for g in "xy"]
    table = judge(cells, **A_OVER_B, each="g", expect="higher")
    assert list(table.level) == ["x", "y"] and list(table.p) == [2 / 64] * 2
    assert list(table.p_holm) == [4 / 64] * 2 and set(table.verdict) == {"inconclusive"}


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        (NOISE[:3] + np.array([[0], [0.5], [0.2]]), "supported"),
        (NOISE[:3] * 5, "inconclusive"),
        (np.zeros((3, 20)), "inconclusive"),  # 20 seeds cannot rule out a swing on one in ten
        (np.zeros((3, 40)), "contradicted"),
    ],
)
def test_a_claim_that_a_score_varies(scores, verdict):
    cells = [cell({"f": level}, values) for level, values in enumerate(scores)]
    [row] = judge(cells, across="f", expect="varies").itertuples()
    assert (row.verdict, row.effect) == (verdict, pytest.approx(np.ptp(scores.mean(axis=1))))
    assert row.low <= row.effect <= row.high


def test_two_agents_are_compared_on_how_far_a_factor_moves_each_seed():
    scores = {
        ("a", 0): [1, 0] * 5,
        ("a", 1): [1, 0] * 5,
        ("b", 0): [1, 0] * 5,
        ("b", 1): [0.5] * 10,
    }
    cells = [cell({"f": f, "g": g}, values) for (f, g), values in scores.items()]
    [row] = judge(cells, **A_OVER_B, across="g", expect="lower").itertuples()
    assert (row.mean, row.against, row.effect, row.verdict) == (0, 0.5, -0.5, "supported")


def test_a_measure_without_occasions_has_no_effect():
    cells = [cell({"f": f}, [np.nan] * 5) for f in "ab"]
    for claim in ({**A_OVER_B, "expect": "higher"}, {"across": "f", "expect": "varies"}):
        [row] = judge(cells, **claim).itertuples()
        assert (row.n, row.verdict) == (0, "inconclusive") and np.isnan(row.effect)


def test_sides_that_average_over_different_levels_are_not_compared():
    cells = [cell({"f": f, "g": g}, NOISE[0]) for f, g in ("ax", "ay", "bx")]
    [row] = judge(cells, **A_OVER_B, expect="higher").itertuples()
    assert row.verdict == "not tested" and "different levels of g" in row.note


def test_verdicts_are_corrected_over_all_of_a_studys_claims():
    cells = [cell({"f": "a"}, [1] * 6 + [0] * 6), cell({"f": "b"}, [0] * 12)]
    claim = Claim.parse({"says": "So.", "measure": "m", **A_OVER_B, "expect": "higher"})
    untested = claim.model_copy(update={"of": {"f": "c"}})
    assert list(verdicts([claim, untested], cells).verdict) == ["supported", "not tested"]
    table = verdicts([claim, claim], cells)
    assert list(table.p_holm) == [4 / 64] * 2 and set(table.verdict) == {"inconclusive"}


def test_only_an_inconclusive_verdict_says_how_many_seeds_would_settle_it():
    def judged(seeds, unscored=0):
        wins = [*(np.arange(seeds) % 5 == 0), *[np.nan] * unscored]
        cells = [cell({"f": "a"}, wins), cell({"f": "b"}, [0] * len(wins))]
        return judge(cells, **A_OVER_B, expect="higher").iloc[0]

    pilot = judged(20)
    assert pilot.verdict == "inconclusive" and f"about {pilot.seeds} seeds" in pilot.note
    assert judged(20, unscored=20).seeds == 2 * pilot.seeds
    study = judged(pilot.seeds)
    assert study.verdict == "supported" and pd.isna(study.seeds)


def test_where_no_effect_was_seen_the_seeds_are_for_one_of_a_tenth():
    cells = [cell({"f": f}, [0] * 20) for f in "ab"]
    for claim in ({**A_OVER_B, "expect": "higher"}, {"across": "f", "expect": "varies"}):
        [row] = judge(cells, **claim).itertuples()
        assert 80 <= row.seeds <= 105 and row.note.endswith("an effect of 0.10")


def test_the_seeds_for_a_tiny_effect_are_those_that_rule_out_the_margin():
    def judged(repeats, **margin):
        cells = [cell({"f": "a"}, np.tile([0.5, -0.49, 0.3, -0.3], repeats))]
        return judge(cells, against=0.0, expect="higher", **margin).iloc[0]

    pilot = judged(3, margin=0.2)
    assert pilot.verdict == "inconclusive" and pilot.note.endswith("rule out an effect of 0.2")
    assert pilot.seeds < 60 < 10_000 < judged(3).seeds
    assert judged(pilot.seeds // 4, margin=0.2).verdict == "contradicted"


CLAIM = {
    "says": MARKUP,
    "measure": "copying",
    "of": {"agent.module": "imitate"},
    "against": {"agent.module": "oracle"},
    "expect": "higher",
}
SPEC = {"env": {"debates": 2}, "grid": {"agent.module": ["imitate", "oracle"]}, "seeds": 8}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"measure": "copyng"}, "did you mean 'copying'"),
        ({"against": None}, "needs `against`"),
        ({"expect": "varies"}, "takes a factor under `across`"),
        ({"control": "told"}, "claim 1: no claim has `name: told`"),
        ({"name": "told", "control": "told"}, "claim 1: its `control` leads back to it"),
    ],
)
def test_a_malformed_claim_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        make_plan(read_study({**SPEC, "claims": [CLAIM | change]}))


def test_a_claim_whose_cells_are_gone_earns_a_warning():
    plan = make_plan(read_study({**SPEC, "claims": [CLAIM]}, ["agent.module=oracle"]))
    assert plan.notices == ["claim 1 will not be tested: no cell has agent.module=imitate"]


def test_a_verdict_reaches_the_table_the_page_and_latex_as_text(tmp_path):
    run = normsim.run({**SPEC, "claims": [CLAIM]}, tmp_path, workers=1)
    assert list(run.claims.verdict) == ["supported"]
    exported = pd.read_csv(io.StringIO(cli("export", tmp_path, "--table", "claims").stdout))
    assert exported.effect[0] == pytest.approx(run.claims.effect[0])
    latex = cli("export", tmp_path, "--table", "claims", "--format", "latex").stdout
    assert "supported" in latex and r"\input{x}" not in latex
    summary = cli("export", tmp_path, "--table", "summary", "--format", "latex").stdout
    assert "copying" in summary and "attribution" not in summary
    assert cli("report", tmp_path).exit_code == 0
    page = (tmp_path / "report.html").read_text()
    assert "supported" in page and "<img src=x" not in page
    assert (tmp_path / "figures" / "claims.png").exists()
