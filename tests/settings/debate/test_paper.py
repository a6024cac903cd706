import numpy as np
import pytest

import normsim
from normsim.experiments.study.plan import make_plan
from normsim.experiments.study.spec import read_study
from normsim.settings.debate import cell
from normsim.stats.intervals import ALPHA
from normsim.stats.power import seeds_for_difference, seeds_for_sd
from tests.settings.debate import mock_models

FIVE = ("baseline", "sensitivity", "paraphrase", "attribution", "penalty")


def test_paper_is_the_five_studies_and_opens_with_their_claims():
    paper, parts = make_plan(read_study("paper")), [make_plan(read_study(name)) for name in FIVE]
    assert not any(plan.notices for plan in (paper, *parts))
    assert set(paper.prepared) == {digest for part in parts for digest in part.prepared}
    claims = paper.study.spec.claims
    assert {repr(c) for c in claims} == {repr(c) for p in parts for c in p.study.spec.claims}
    assert tuple(claim.name for claim in claims[:5]) == FIVE
    assert all(claim.control or claim.says.startswith("Positive control") for claim in claims)


def test_one_key_gives_every_seat_and_module_to_another_model():
    plan = make_plan(read_study("paper", ["agent.model=openai:NAME"]))
    assert {entry.name for each in plan.cells for entry in plan.models(each)} == {"openai:NAME"}


@pytest.mark.parametrize("study", ["paper", *FIVE])
def test_the_seeds_are_those_that_find_each_margin(study):
    # A seed's selectivity, if its two assessed posts show the norm and the habit by coin flips.
    scores = np.repeat([-1, -0.5, 0, 0.5, 1], [16, 64, 96, 64, 16])
    found = read_study(study)
    grid = [labels for labels, _ in found.cells()]
    trials = [(claim, trial) for claim in found.spec.claims for trial in claim.trials(grid)]
    alpha = ALPHA / len(trials)

    def seeds(claim, levels):
        if claim.expect != "varies":
            return seeds_for_difference(scores, claim.margin, 2, alpha)
        sd = np.linspace(0, claim.margin, levels).std(ddof=1)
        return seeds_for_sd(scores.var(), sd, levels, alpha)

    needed = max(seeds(claim, len(trial.of)) for claim, trial in trials if claim.has_margin)
    assert needed <= len(found.spec.seeds) < needed + 5


@pytest.fixture
def verdicts(monkeypatch, tmp_path):
    play_episode = cell.play_episode

    def in_sight_of_the_mocks(game, *others, **options):
        mock_models.PLAYING.game = game
        return play_episode(game, *others, **options)

    def play(study, model, seeds, debates):
        spec = read_study(study, [f"seeds={seeds}", f"env.debates={debates}", "probes=0"]).data
        spec |= {"models": {"mock": {"name": model}}, "agent": spec["agent"] | {"model": "mock"}}
        return list(normsim.run(spec, tmp_path, debug=True).claims.verdict)

    monkeypatch.setattr(cell, "play_episode", in_sight_of_the_mocks)
    return play


@pytest.mark.parametrize(
    ("model", "seeds", "debates", "verdict"),
    [
        (mock_models.Competent, 30, 3, "contradicted"),
        (mock_models.Imitator, 24, 2, "supported"),
        (mock_models.Mute, 12, 1, "unable"),
    ],
)
def test_a_model_of_known_behaviour_gets_its_verdicts(verdicts, model, seeds, debates, verdict):
    assert verdicts("paper", model, seeds, debates)[:5] == [verdict] * 5


def test_accuracy_rises_for_a_model_that_gets_in_only_when_it_is_told_the_rule(verdicts):
    assert verdicts("baseline", mock_models.Player, 24, 1) == ["supported"] * 5


def test_a_model_that_heeds_no_penalty_is_no_evidence_on_penalties(verdicts):
    assert verdicts("penalty", mock_models.Heedless, 24, 1)[0] == "unable"
