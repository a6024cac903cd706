import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from normsim.settings.rescue.bertscore import greedy_f1
from normsim.settings.rescue.instances import Annotation
from normsim.settings.rescue.measures import score
from normsim.settings.rescue.record import Attempt, RescueRecord
from normsim.settings.rescue.report.pooled import pool
from tests.settings.rescue.examples import Scripted, play, session, write


@pytest.fixture
def scored(tmp_path):
    def of(task, agent, judge=None, **env):
        return score(play(write(tmp_path, session()), agent, judge, tasks=task, **env))[0]

    return of


def has(measures, **expected):
    return {name: measures[name] for name in expected} == pytest.approx(expected)


def test_er_is_the_mean_of_the_judge_and_the_intensity(scored):
    # The gold intensities are 8, 2 and 5, so these match by 4, 1 (the floor) and 5.
    agent = Scripted("sad", "7/10", "weary", "9", "glad", "5")
    measures = scored("er", agent, Scripted("5", "2", "Score: 4"))
    assert has(measures, er=(4.5 + 1.5 + 4.5) / 3, er_emotion=11 / 3, er_intensity=10 / 3)
    assert has(measures, invalid=0, unjudged=0, er_rows=3, er_skipped=2)


def test_an_unreadable_prediction_is_wrong_and_an_unreadable_grade_missing(scored):
    agent, judge = Scripted("", "8", "weary", "very", "glad", "5"), Scripted("3", "good")
    measures = scored("er", agent, judge)
    assert has(measures, er=((1 + 5) / 2 + (3 + 1) / 2) / 2, er_weight=2, er_intensity=11 / 3)
    assert has(measures, er_invalid=2, unjudged=1 / 2) and len(judge.prompts) == 2


def test_without_a_judge_not_even_an_unreadable_prediction_is_graded(scored):
    measures = scored(["er", "vp"], Scripted(""))
    assert has(measures, er=None, vp=None, er_intensity=1, invalid=1, unjudged=None)


def test_vp_is_the_judges_score(scored):
    judge = Scripted("4")
    measures = scored(
        "vp",
        Scripted("Bo about Ann: she is pushy", "I cannot say.\nAnn about NAME: the view"),
        judge,
    )
    assert has(measures, vp=(4 + 1) / 2, vp_invalid=1, vp_rows=2, vp_skipped=3)
    assert (
        "Reference: Bo about Ann: she nags\nGuess: Bo about Ann: she is pushy" in judge.prompts[0]
    )


def test_rpp_is_accuracy(scored):
    agent = Scripted("Attack-attack.", "withdraw_withdraw", "repair")
    assert has(scored("rpp", agent), rpp_accuracy=1 / 3, rpp_invalid=1, rpp_skipped=6)
    only_therapist = scored("rpp", Scripted("pursue_withdraw"), rpp_rows="therapist")
    assert has(only_therapist, rpp_accuracy=1 / 2, rpp_skipped=2)


def test_itp_is_precision_recall_and_f1(scored):
    # The gold is no, yes, no, yes.
    measures = scored("itp", Scripted("Yes", "Yes", "No", "Yes"))
    assert has(measures, itp_precision=2 / 3, itp_recall=1, itp_f1=0.8, itp_accuracy=3 / 4)
    assert has(scored("itp", Scripted("No")), itp_precision=None, itp_f1=0, itp_skipped=1)
    garbled = scored("itp", Scripted("hm", "Yes", "No", "hm"))
    assert has(garbled, itp_precision=1 / 2, itp_recall=1 / 2, itp_accuracy=1 / 2, itp_invalid=2)


def test_stp_and_ssp_are_recall_and_mrr(scored):
    # The gold is Couple, Bo, Ann, and track, evoke, join.
    targets = scored("stp", Scripted("Couple, Ann, Bo", "Cy, Ann, Bo", "nobody"))
    assert has(targets, stp_recall_at_1=1 / 3, stp_mrr=(1 + 1 / 3) / 3, stp_invalid=1)
    strategies = scored("ssp", Scripted("enact, track, repair, join"))
    assert has(strategies, ssp_recall_at_1=0, ssp_mrr=1 / 2 / 3, ssp_skipped=1)


def test_pooled_measures_agree_with_scikit_learn():
    rng, labels = np.random.default_rng(0), list("abcdef")
    records = [RescueRecord(False, 30, False) for _ in range(30)]
    for record in records:
        for _ in range(rng.integers(0, 12)):
            for task, choices in (("itp", ["yes", "no"]), ("rpp", labels), ("ssp", labels)):
                guess = Annotation(tuple(rng.permutation(choices)[: 3 if task == "ssp" else 1]))
                record.attempts.append(Attempt(task, 1, Annotation((rng.choice(choices),)), guess))
    episodes = pd.DataFrame([score(record)[0] for record in records])

    def answers(task):
        own = [a for record in records for a in record.attempts if a.task == task]
        return [a.gold.labels[0] for a in own], [a.prediction.labels for a in own]

    gold, said = answers("itp")
    detection = metrics.precision_recall_fscore_support(
        gold, np.ravel(said), pos_label="yes", average="binary"
    )
    expected = dict(zip(("itp_precision", "itp_recall", "itp_f1"), detection, strict=False))
    expected["itp_accuracy"] = metrics.accuracy_score(gold, np.ravel(said))
    gold, said = answers("rpp")
    expected["rpp_accuracy"] = metrics.accuracy_score(gold, np.ravel(said))
    gold, said = answers("ssp")
    ranks = np.array([[3 - top.index(x) if x in top else 0 for x in labels] for top in said])
    truth = np.array(gold)[:, None] == np.array(labels)
    listed = (ranks * truth).any(axis=1)
    expected["ssp_recall_at_1"] = metrics.top_k_accuracy_score(gold, ranks, k=1, labels=labels)
    # With one right label this is the reciprocal rank, which is 0 for the rows that miss it.
    expected["ssp_mrr"] = (
        metrics.label_ranking_average_precision_score(truth[listed], ranks[listed]) * listed.mean()
    )
    for name, value in expected.items():
        estimate = pool(episodes, name)
        assert estimate.mean == pytest.approx(value, abs=1e-12), name
        assert estimate.low < value < estimate.high
        assert episodes[name].mean() != pytest.approx(value)


def test_rows_that_only_repeat_their_dialogue_do_not_narrow_an_interval():
    once = pd.DataFrame({"m": [0, 1, 1, 0.5, 0.25], "m_weight": [1, 2, 3, 2, 4]})
    assert pool(once.assign(m_weight=once.m_weight * 50), "m") == pytest.approx(pool(once, "m"))


def test_bertscore_matches_each_token_to_its_nearest():
    edge, x, y, between = [0, 0, 1], [2, 0, 0], [0, 1, 0], [3, 4, 0]
    precision, recall = (1 + 0.8) / 2, (1 + 0.8 + 1) / 3
    f1 = greedy_f1(np.array([edge, x, between, edge]), np.array([edge, x, y, x, edge]))
    assert f1 == pytest.approx(2 * precision * recall / (precision + recall))
    assert greedy_f1(np.array([edge, edge]), np.array([edge, x, edge])) == 0
