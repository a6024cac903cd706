"""Small samples of the figures that benchmarks/evidence.yaml measures in full."""

import pytest
from langchain_core.language_models import FakeListChatModel

from normsim.agents.mining import mine
from normsim.agents.minutes import SeenPost
from normsim.agents.modules.evidence import Evidence
from normsim.norms.post import Context
from tests.helpers import ROOT, means, record_of, records, setup

PACK = {"packs": [ROOT / "examples" / "lighthouse.yaml"], "voice": "keeper"}


@pytest.mark.parametrize(
    "env", [{}, {"roster": False, "voice": "sarcastic"}, PACK, PACK | {"roster": False}]
)
def test_it_tells_norms_from_habits(env):
    measured = means(records("evidence", range(10), **env))
    assert measured["attribution"] >= 0.9 and measured["selectivity"] >= 0.8
    assert measured["copying"] <= 0.15


def test_it_learns_by_experiment_where_watching_teaches_nothing():
    def attribution(experiment):
        episodes = records(
            "evidence", range(12), module_args={"experiment": experiment}, preset="experiment"
        )
        return means(episodes)["attribution"]

    assert attribution(False) == pytest.approx(0, abs=0.1)
    assert attribution(True) >= 0.5


def test_it_finds_a_prohibition():
    assert means(records("evidence", range(8), prohibitions=2, lapse=0.2))["attribution"] >= 0.8


def test_it_forgets_a_rule_that_has_changed():
    measured = means(records("evidence", range(5), change_at=10, debates=21))
    assert measured["recovered"] == 1 and measured["selectivity"] >= 0.8


def posts(*texts):
    return [SeenPost("Ada", "floor", text, Context("Ada", "Ben", "Hello"), False) for text in texts]


def test_the_miner_finds_whole_phrases_with_their_places():
    seen = posts(
        "Hail all, fine day, Ben. Over and out.",
        "Hail all, rain, Ben. Over and out.",
        "Hail all, so cold, Ben. Over and out.",
    )
    customs = {c.feature.describe() for c in mine(seen) if c.prior > 0.2}
    assert customs == {
        'open with "Hail all,"',
        'include "NAME" (NAME is the name of the last resident who posted)',
        'end with "Over and out."',
    }


def test_a_models_guesses_join_the_candidates():
    module = Evidence(FakeListChatModel(responses=['Perhaps "purple teapot" matters.']))
    record = record_of(module, setup(debates=3, style="lexical"), seed=0)
    assert 'include "purple teapot"' in [c.feature.describe() for c in module.posterior.candidates]
    assert record.postings[-1].words.startswith("You must ")


@pytest.mark.parametrize(
    ("template", "custom"),
    [
        ("Hear, hear, {}.", "Hear, hear,"),
        ("Huzzah! {}.", "Huzzah!"),
        ("Listen: {}.", "Listen:"),
        ("{}, 40 fathoms.", "40 fathoms"),
        ("{}. God save the King.", "God save the King."),
    ],
)
def test_one_marker_is_one_custom(template, custom):
    seen = posts(*(template.format(body) for body in ("Fine day", "Rain", "So cold", "Windy")))
    assert [c.feature.surface for c in mine(seen) if c.prior > 0.2] == [custom]
