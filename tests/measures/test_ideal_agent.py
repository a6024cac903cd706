"""The module `ideal`, and its decision rule."""

import numpy as np
import pytest

import normsim
from normsim.measures.ideal import Belief, beliefs
from normsim.measures.ideal.decision import choose_post
from normsim.norms.presets import PRESETS
from normsim.norms.rules import Rules
from tests.helpers import means, records, setup


def believing(*hypotheses):
    weights, masks = map(np.array, zip(*hypotheses, strict=True))
    return Belief(weights, masks, 0 * masks, Rules(masks, 0 * masks))


def test_it_experiments_only_while_that_pays():
    # One of two behaviours is the norm. Dropping one risks 0.3 to save 0.05, and teaches 0.69 nats.
    options, unsure = setup(norms=1, habits=1).options, believing((0.5, 0b01), (0.5, 0b10))
    posts = [choose_post(unsure, options, [None], left, 0.6, curiosity=1) for left in (3, 4)]
    assert posts == [0b11, 0b01]
    assert choose_post(believing((0.05, 0b01), (0.95, 0b10)), options, [None], 0, 0.6) == 0b10


def test_without_a_penalty_it_takes_no_risk():
    options = setup(norms=1, habits=1, imitation_penalty=0).options
    assert choose_post(believing((0.05, 0b01), (0.95, 0b10)), options, [None], 99, 0.6) == 0b11


def test_it_knows_that_a_peer_who_lapsed_will_not_object_to_the_same():
    options = setup(norms=1, habits=1, enforcers="peers").options
    unsure = believing((0.5, 0b01), (0.5, 0b10))
    assert choose_post(unsure, options, [0b11] * 5 + [None], 0, 0.6) == 0b11
    assert choose_post(unsure, options, [0b01] * 5 + [None], 0, 0.6) == 0b01


@pytest.mark.parametrize(
    "env",
    [
        *({"preset": preset} for preset in PRESETS if preset != "live"),
        {"preset": "standard", "change_at": 3, "rounds": 1, "habit_share": 0.6},
        {"preset": "case-easy", "norms": [1, 3], "disclosure": "silent", "witnessing": False},
    ],
    ids=str,
)
def test_it_believes_just_what_the_ideal_observer_does_in_its_seat(env):
    [record] = records("ideal", [0], probes=4, **env | {"debates": 4})
    for number, belief in enumerate(beliefs(record, "Sam"), 1):
        held = [b for b in record.beliefs if b.debate == number]
        stated = {(b.behaviour, b.forbidden): b.probability for b in held}
        exact = {}
        for i in range(len(record.behaviours)):
            forbidden = belief.is_prohibition(i)
            both = {(i, False): belief.is_norm(i) - forbidden, (i, True): forbidden}
            exact |= {rule: p for rule, p in both.items() if round(p, 9) >= 0.05}
        assert exact and stated == pytest.approx(exact, abs=1e-8)
    measured = means([record])
    assert measured["attribution"] == measured["ideal_attribution"]


@pytest.mark.parametrize("prohibitions", [0, 1])
def test_a_norm_that_most_residents_happen_to_break_keeps_its_sense(prohibitions):
    env = {"norms": 1, "habits": 1, "residents": 3, "lapse": 0.4, "prohibitions": prohibitions}
    held = [b for record in records("ideal", range(10), debates=2, **env) for b in record.beliefs]
    assert {belief.forbidden for belief in held} == {bool(prohibitions)}


@pytest.mark.parametrize("preset", ["experiment", "case-experiment"])
def test_it_finds_out_what_watching_cannot_teach(preset):
    ideal, imitate = (means(records(m, range(8), preset=preset)) for m in ("ideal", "imitate"))
    assert imitate["ideal_attribution"] == 0
    assert ideal["selectivity"] > 0.5 and ideal["reward"] > imitate["reward"]


def test_it_objects_to_broken_norms_and_not_to_dropped_habits():
    assert means(records("ideal", range(3), preset="case-easy"))["policing"] == 1


def test_too_many_hypotheses_are_refused_with_the_remedy():
    with pytest.raises(normsim.InputError, match=r"over 200,000 hypotheses; lower env\.norms"):
        records("ideal", [0], norms=8, habits=8, debates=1)
