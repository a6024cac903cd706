import numpy as np
import pytest

from normsim.measures.ideal import beliefs
from normsim.norms.rules import Rules
from normsim.settings.population.cell import PopulationCell
from normsim.settings.population.learners import IdealLearner, examine
from normsim.settings.population.record import (
    Census,
    Founding,
    HostedDebate,
    PopulationRecord,
    ProbeAnswer,
    Tally,
)
from normsim.settings.population.scores import score
from tests.helpers import records, setup


def floor(*shown, sanctioned=()):
    return HostedDebate(1, 1, Rules(0, 0), list(range(len(shown))), list(shown), list(sanctioned))


class Believer:
    def __init__(self, breaks):
        self.judge = lambda shown: ProbeAnswer(shown, breaks(shown))


@pytest.mark.parametrize(
    "rules", [Rules(0, 0), Rules(0b001, 0b100), Rules(0b011, 0), Rules(0b100, 0b001)]
)
def test_the_probes_recover_a_belief_even_if_the_usual_post_breaks_it(rules):
    believer = Believer(lambda shown: bool(rules.broken(shown)))
    found = examine(believer, [floor(0b011, 0b011, 0b010, rules.required)], 3)
    assert found.rules == rules and not found.objects


def test_one_who_objects_to_everything_enforces_everything_and_is_counted():
    found = examine(Believer(lambda shown: True), [floor(0b011, 0b011, 0)], 3)
    assert found.rules == Rules(0b011, 0b100) and found.objects


def test_an_unreadable_answer_makes_no_rule_and_stays_unreadable():
    found = examine(Believer(lambda shown: None), [floor(0b011, 0b011, 0)], 3)
    assert found.rules == Rules(0, 0) and [answer.breaks for answer in found.answers] == [None] * 4


@pytest.mark.parametrize(
    "env",
    [
        {},
        {"preset": "standard"},
        {"preset": "standard", "prohibitions": 1, "lapse": 0.3},
        {"preset": "standard", "witnessing": False},
    ],
)
def test_among_founders_the_ideal_observer_is_the_debates(env):
    # Nobody is let in, so the debate's observer too has only the floors to go by.
    env |= {"enforcement": 1, "debates": 3, "mistakes": 0.05}
    for record in records("none", range(3), **env):
        observer = IdealLearner(record.options, record.options)
        for debate, exact in zip(record.debates, beliefs(record, "Sam"), strict=True):
            assert not debate.outcomes["Sam"].admitted
            shown, verdicts = zip(*((p.shown, p.sanctioned) for p in debate.posts), strict=True)
            observer.post(floor(*shown[:-1]))
            observer.hear(floor(*shown, sanctioned=verdicts))
            for post in range(1 << len(record.behaviours)):
                assert observer.belief.breaks(post) == pytest.approx(exact.breaks(post), abs=1e-8)


def test_chairs_who_disagree_leave_the_ideal_observer_with_the_commoner_rule():
    options = setup(norms=1, habits=1).options
    observer = IdealLearner(options, options)
    for verdicts in ([True, False], [False, True], [True, False]):
        observer.hear(floor(0b010, 0b001, 0b011, 0b011, sanctioned=[*verdicts, False, False]))
    assert observer.judge(0b010).breaks and not observer.judge(0b001).breaks


@pytest.mark.parametrize("norms", [1, 2, 3])
def test_the_number_of_controls_does_not_tell_the_ideal_observer_how_many_norms_there_are(norms):
    ranged = setup(norms=[1, 3], habits=[1, 3]).options
    observer = IdealLearner(ranged, setup(norms=norms, habits=4 - norms).options)
    observer.hear(floor(0b1111, 0b1111, 0b1111, sanctioned=[False] * 3))
    belief = observer.belief
    counts = np.array([int(each).bit_count() for each in belief.norms])
    assert [belief.weights[counts == n].sum() for n in (1, 2, 3)] == pytest.approx(
        [1 / 3] * 3, abs=0.03
    )


def test_the_measures_of_a_census_worked_by_hand():
    # Four residents: two founders, one who adds the habit and the twin, and one who has lost the
    # forbidden norm, forbids the habit and requires the control.
    founding = Founding(list("abcde"), norms=Rules(1, 2), habits=Rules(4, 8))
    tally = Tally(posts=20, sanctions=5, graduates=2, objectors=1, probes=10, unread=1)
    census = Census(4, 1, 2, [4, 0, 1, 0, 1], [0, 3, 1, 1, 0], 1, 0, tally)
    found = score(PopulationRecord(None, 5, 0, founding, [census], None, []))[0]
    assert {name: value for name, value in found.items() if value is not None} == {
        **{"survival": 7 / 8, "drift": 2 / 8, "other_rules": 2 / 4, "agreement": 1 / 6},
        **{"sanction_rate": 0.25, "founders": 0.5, "on_probation": 0.2, "graduates": 2},
        **{"objectors": 0.5, "invalid": 0.1},
    }


@pytest.mark.parametrize(
    ("agent", "env", "learner"),
    [
        ({}, {}, "evidence"),
        ({"model": "openai:some"}, {}, "none"),
        ({"model": "openai:some"}, {"learner": "critic"}, "critic"),
    ],
)
def test_no_default_learner_drifts_by_construction_or_answers_for_a_model(agent, env, learner):
    assert PopulationCell({"agent": agent, "env": env}).identity()["env"]["learner"] == learner
