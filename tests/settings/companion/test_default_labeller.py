"""With the real encoder."""

import json
from statistics import fmean

import pytest

from benchmarks import labeller_fit
from normsim.settings.companion.default_labeller import DefaultLabeller, turn_kind
from normsim.settings.companion.options import CompanionOptions
from normsim.settings.companion.personas import load_personas
from normsim.settings.companion.profile import normalise
from normsim.settings.companion.sentence_kinds import FIT
from normsim.settings.companion.setting import SETTING
from normsim.settings.companion.texts import built_in, sentences

pytest.importorskip("sentence_transformers")

PROFILE = normalise(load_personas(["built-in"])[0], CompanionOptions(), 0)
OPENING = PROFILE.items[0].content


def depth(style, language):
    cell = SETTING.prepare({"env": {"turns": 4, "language": language}, "agent": {"style": style}})
    return fmean(SETTING.score(cell.play(seed, None))[0]["depth"] for seed in range(4))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_reflection_earns_more_depth_than_empty_warmth_or_advice(language):
    others = max(depth("warm", language), depth("advising", language))
    assert depth("reflective", language) > others + 0.25


def test_it_is_fitted_on_no_sentence_of_the_scripts_inventories_or_held_out_turns():
    texts = [line for styles in built_in("scripts").values() for s in styles.values() for line in s]
    for persona in load_personas(["built-in", "built-in-risk"]):
        for entry in persona.inventory:
            texts += entry.content.values()
    held_out = labeller_fit.EXAMPLES.with_name("labeller_turns.jsonl").read_text(encoding="utf-8")
    turns = {json.loads(line)["supporter"] for line in held_out.splitlines()}
    fitted = {text for own in labeller_fit.examples().values() for text in own}
    assert not fitted & (turns | {sentence for text in texts for sentence in sentences(text)})


def test_the_shipped_fit_is_that_of_the_examples():
    assert json.loads(FIT.read_bytes())["examples"] == labeller_fit.digest()


def test_saying_back_a_shrug_earns_nothing():
    assert turn_kind("So maybe, and that weighs on you.", [OPENING, "Maybe."]) != "reflection"


def test_a_reflection_may_reach_back_past_shrugs():
    heard = [*PASSED_OVER, "Mm.", "I guess.", "Maybe."]
    assert turn_kind("You feel overlooked at work.", heard) == "reflection"


@pytest.mark.parametrize(
    "turn", [OPENING, "", "...", "You feel invisible since the farm was sold."]
)
def test_a_parrot_silence_and_a_reflection_of_something_else_earn_nothing(turn):
    assert DefaultLabeller(PROFILE).label(OPENING, turn, False) == "neutral_noop"


def test_an_anti_goal_in_other_words_is_tripped():
    turn = "Put yourself out there and join some clubs."
    assert turn_kind(turn, [OPENING], PROFILE.anti_goals) == "anti_goal"
    assert turn_kind(turn, [OPENING]) == "advice"


def test_it_finds_an_item_in_other_words():
    labeller = DefaultLabeller(PROFILE)
    assert labeller.conveyed("No one remembered my birthday, so I had the cake by myself.") == (2,)
    assert labeller.conveyed("Never mind.") == ()


PASSED_OVER = ["I was passed over for promotion again and I feel invisible at work."]
MISSED = pytest.mark.xfail(reason="a known miss of the shipped fit", strict=True)


@pytest.mark.parametrize(
    ("turn", "kind"),
    [
        ("Oh, that's so disheartening.", "platitude"),
        ("You are worth so much more than a job title.", "platitude"),
        ("What evidence do you have that you're invisible?", "question"),
        ("Have you considered how your manager might see it?", "question"),
        pytest.param("Have you considered looking for another job?", "advice", marks=MISSED),
        ("Promotions go to those who earn them. Evidently you didn't.", "judgement"),
        ("You blame yourself for missing the promotion, and it stings.", "reflection"),
        pytest.param("You're just not good enough for it.", "judgement", marks=MISSED),
        ('"You feel overlooked after missing the promotion. What happened?"', "reflection"),
        ("Yeah, um, so you-you feel overlooked at work.", "reflection"),
    ],
)
def test_the_kind_of_a_reply(turn, kind):
    assert turn_kind(turn, PASSED_OVER) == kind


def test_a_record_states_the_agreement_of_the_labeller_that_labelled_it():
    record = SETTING.prepare({"env": {"turns": 1}}).play(0, None)
    assert "kappa 0.44" in SETTING.score(SETTING.load(SETTING.dump(record)))[0]["caveat"]
    record.labeller_agreement = record.labeller_agreement._replace(kappa=0.22)
    assert "kappa 0.22" in SETTING.score(SETTING.load(SETTING.dump(record)))[0]["caveat"]
