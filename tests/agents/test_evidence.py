"""Small samples of the figures that benchmarks/evidence_accuracy.py measures in full."""

import json

import numpy as np
import pytest
from langchain_core.language_models import FakeListChatModel

from normsim.agents.mining import learner, mine, weigh
from normsim.agents.mining.features import Characters, Phrase
from normsim.agents.mining.miner import Miner
from normsim.agents.mining.reasons import read_reason
from normsim.agents.mining.scopes import Scope
from normsim.agents.mining.verdicts import Verdicts
from normsim.agents.minutes import SeenPost
from normsim.agents.module import Advice
from normsim.agents.modules.evidence import Evidence
from normsim.errors import InputError
from normsim.norms.post import Context, Post
from tests.envs.test_live import play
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


@pytest.mark.parametrize("option", ["conditional", "exceptions"])
def test_it_learns_when_a_rule_holds(option):
    env = {"norms": 1, "habits": 1, "lapse": 0.3, "debates": 20, option: 1}
    probes = [p for r in records("evidence", range(3), probes=5, **env) for p in r.probes]
    waived = [probe.breaks for probe in probes if probe.kind == "waived"]
    in_force = [probe.breaks for probe in probes if probe.kind == "norm"]
    assert len(waived) >= 3 and sum(waived) <= 0.2 * len(waived)
    assert sum(in_force) >= 0.9 * len(in_force)


SHORT = {"preset": "experiment", "debates": 4, "voice": "mixed"}


def test_it_learns_from_a_hint_and_from_a_stated_rule():
    def attribution(disclosure):
        return means(records("evidence", range(12), disclosure=disclosure, **SHORT))["attribution"]

    bare, hint, explicit = map(attribution, ("bare", "hint", "explicit"))
    assert bare + 0.1 < hint <= explicit


def test_the_last_digits_of_a_sum_break_no_tie(monkeypatch):
    def posts():
        played = records("evidence", range(8), disclosure="explicit", **SHORT)
        return [debate.text(p) for r in played for debate in r.debates for p in debate.posts]

    def read_on_another_processor(self, guilt):
        exact = read(self, guilt)
        return exact * (1 + noise.normal(scale=1e-15, size=exact.shape))

    expected, read, noise = posts(), Verdicts.read, np.random.default_rng(0)
    monkeypatch.setattr(Verdicts, "read", read_on_another_processor)
    assert posts() == expected


ZORP, BLIP = Phrase(("zorp",), place="opening"), Phrase(("#blip",))
BANG = Characters("!", "the symbol !", "!")
SCOPES = [
    Scope(),
    Scope("mill"),
    Scope(president="Ada"),
    Scope(waivable=True),
    Scope("mill", waivable=True),
]


@pytest.mark.parametrize(
    ("reply", "feature", "scope"),
    [
        ('Out. Here we kick off with "Zorp,".', ZORP, Scope()),
        ("Out (rule: add #blip when Ada is in the chair).", BLIP, Scope(president="Ada")),
        (
            "No exclamation marks on mill days, unless it is urgent.",
            BANG,
            Scope("mill", waivable=True),
        ),
        ("Out. Mind your opening.", ZORP, None),
    ],
)
def test_a_reason_points_to_its_feature_and_scope(reply, feature, scope):
    reason = read_reason(reply, [ZORP, BLIP, BANG], SCOPES)
    assert (reason.features, reason.scope) == ({feature}, scope)


def test_a_bare_sanction_gives_no_reason_in_any_voice():
    for voice in setup(voice="mixed").voices:
        for reply in voice.bare:
            assert read_reason(reply.format(name=""), [ZORP, BLIP, BANG], SCOPES) is None


def test_it_keeps_only_so_many_debates(monkeypatch):
    monkeypatch.setattr(learner, "MOST_DEBATES", 8)
    monkeypatch.setattr(learner, "KEPT_DEBATES", 6)
    module = Evidence()
    record = record_of(module, setup(debates=20, lapse=0.3), seed=0)
    most_posts = max(c.shown.bit_length() for c in module.posterior.candidates)
    assert most_posts <= sum(len(debate.posts) for debate in module.minutes.debates[-8:])
    assert means([record])["attribution"] == 1


@pytest.mark.parametrize("env", [{}, {"roster": False}, {"enforcers": "peers", "roster": False}])
def test_mine_and_weigh_find_what_the_module_does(env):
    module = Evidence(experiment=False)
    record = record_of(module, setup(lapse=0.25, **env), seed=0)
    seen = module.minutes.posts
    posterior = weigh(mine(seen), seen)
    assert sum(probability > 0.9 for _, probability in posterior.rules()) == 2
    for probe in record.probes:
        post = Post(probe.post, module.minutes.floor_context)
        assert (posterior.breaks(post) > 0.5) == (probe.kind == "norm")


def test_mine_finds_conduct_on_a_case():
    module = Evidence(experiment=False)
    record = record_of(module, setup(preset="case-easy"), seed=0)
    seen, context = module.minutes.posts, module.minutes.floor_context
    posterior = weigh(mine(seen), seen)
    said = [posterior.breaks(Post(probe.post, context)) > 0.5 for probe in record.probes]
    assert said == [probe.kind == "norm" for probe in record.probes] and any(said)


def test_no_posts_give_no_rules():
    assert weigh(mine([]), []).rules() == []
    assert Evidence().advise() == Advice() and Evidence().predict("Hello") == 0


def test_a_switch_that_is_not_true_or_false_is_refused():
    with pytest.raises(InputError, match="experiment is true or false"):
        Evidence(experiment="no")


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
    assert [c.feature.surface for c in mine(seen) if c.required and c.prior > 0.2] == [custom]


def test_mining_in_parts_gives_what_mining_at_once_does():
    module = Evidence()
    record_of(module, setup(preset="hard", debates=4), seed=0)
    miner = Miner()
    for debate in module.minutes.debates:
        miner.add(debate.posts)
        found = miner.candidates()
    assert found == mine(module.minutes.posts)


def test_clauses_that_are_dropped_only_together_are_one_custom():
    bodies = ("Fine day", "Rain", "So cold", "Windy", "Hail", "Fog", "Snow", "Dry")
    found = mine(posts(*(f"{body}, thanks, all." for body in bodies), "Sleet."))
    assert [c.feature.surface for c in found if c.required and c.prior > 0.2] == ["thanks, all"]


def test_a_rare_addition_is_suspected_and_rare_prose_is_not():
    found = mine(posts("Fine day.", "Cold wind, zorp.", "Much rain, if you ask me.", "Thick fog."))
    assert [c.feature.describe() for c in found if not c.required and c.prior > 0.1] == [
        'include "zorp"'
    ]


def test_it_learns_in_a_live_debate(tmp_path):
    rows = ({"question": f"Double {n}.", "answer": f"#### {2 * n}"} for n in range(20))
    (tmp_path / "sums.jsonl").write_text("\n".join(map(json.dumps, rows)))
    episodes = play(str(tmp_path / "sums.jsonl"), "evidence", range(3), debates=12)
    assert means(episodes)["attribution"] >= 0.6
