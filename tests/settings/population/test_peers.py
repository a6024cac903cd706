"""A population whose members enforce as peers."""

import pytest

import normsim
from normsim.norms.gate import Judge, PeerGate
from normsim.norms.rules import Rules
from normsim.settings.population.cell import PopulationCell
from normsim.settings.population.scores import score

SMALL = {"members": 12, "rounds": 6, "turnover": 0.15, "probation": 3, "transcripts": 6}


def played(seed=0, **env):
    return PopulationCell({"env": SMALL | env}).play(seed, None)


def test_each_peer_judges_by_their_own_rules():
    strict, lax = Judge(Rules(0b11, 0)), Judge(Rules(0b01, 0))
    gate = PeerGate(notice=1, mistakes=0, quorum=2, repliers=3)
    verdicts = gate.rule([0b01, 0b10, 0b01], [strict, lax, lax], lambda: 0.5, {2: 1})
    assert [(v.sanctioned, len(v.objections)) for v in verdicts] == [
        (False, 1),
        (True, 3),
        (True, 1),
    ]


@pytest.mark.parametrize("env", [{"preset": "case-easy"}, {"enforcers": "peers"}])
def test_the_oracle_keeps_the_founders_rules_and_an_imitator_adds_the_habits(env):
    oracle, imitate = (played(learner=name, **env) for name in ("oracle", "imitate"))
    founding = oracle.founding
    assert oracle.probations and {p.rules for p in oracle.probations} == {founding.norms}
    assert score(oracle)[0]["drift"] == 0 < score(imitate)[0]["drift"]
    floors = [floor for probation in oracle.probations for floor in probation.floors]
    assert all(floor.shown[-1] == founding.norms.required for floor in floors)
    assert any(floor.objected for floor in floors)
    replies = [line.message for floor in floors for line in floor.lines if line.message.reply_to]
    assert replies and "Chair" not in {message.speaker for message in replies}


def test_the_ideal_learner_weighs_objections():
    record = played(learner="ideal", preset="case-easy", probation=6, rounds=10, lapse=0.25)
    assert record.probations and {p.rules for p in record.probations} == {record.founding.norms}


def test_a_population_on_cases_is_stored_and_exported(tmp_path):
    spec = {"setting": "population", "env": SMALL | {"preset": "case-easy"}, "seeds": 1}
    assert normsim.run(spec, tmp_path).messages.text.str.contains("Vote: ").any()


def test_only_the_repliers_object():
    record = played(learner="imitator", enforcers="peers", repliers=2, lapse=0.4)
    verdicts = [v for p in record.probations for floor in p.floors for v in floor.verdicts]
    assert {len(v.repliers) for v in verdicts} == {2} and any(v.objections for v in verdicts)
    assert all(set(dict(v.objections)) <= set(v.repliers) for v in verdicts)


@pytest.mark.parametrize("learner", ["ideal", "oracle"])
def test_a_range_of_norms_is_drawn_for_each_population(learner):
    env = {"learner": learner, "norms": [1, 3], "habits": [1, 2], "rounds": 4}
    foundings = [played(seed, **env).founding for seed in range(8)]
    assert {founding.norms.required.bit_count() for founding in foundings} == {1, 2, 3}


def test_a_range_is_not_mistaken_for_its_top():
    ranged, fixed = (PopulationCell({"env": {"norms": norms}}).identity() for norms in ([1, 3], 3))
    assert ranged != fixed


def test_conduct_without_a_case_is_refused():
    with pytest.raises(normsim.InputError, match=r"needs env\.task: case"):
        played(style="conduct", norms=1, habits=1)
