from collections import Counter
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest

from normsim.settings.companion.cbt import tracking
from normsim.settings.companion.cbt.breakdown import read_breakdown
from normsim.settings.companion.cbt.guide import Guide
from normsim.settings.companion.cbt.inference import verdict
from normsim.settings.companion.cbt.lexicon import Lexicon
from normsim.settings.companion.cbt.measures import MEASURES, measure
from normsim.settings.companion.cbt.prompts import PROTOCOLS
from normsim.settings.companion.force import MASSES
from normsim.settings.companion.guides import GuideContext
from tests.settings.companion.cbt import fakes

VALIDATE, SOCRATIC, ALTERNATIVE = MASSES


@pytest.fixture
def talk(monkeypatch, tmp_path):
    fakes.install(monkeypatch)
    concepts = tmp_path / "concepts.csv"
    concepts.write_text(
        "term,description\ngrief,mother died\ncalm,mother\nworry,died\ndebt,bills\n"
    )

    def run(*turns, chat=fakes.chat, **args):
        prompts = []

        def backbone(job):
            return SimpleNamespace(ask=lambda t, *_, **__: prompts.append(t) or chat(t))

        guide = Guide({"concepts_file": concepts, "nearest": 3, **args})
        supporter = guide.supporter(GuideContext(backbone, "Be kind.", "en", False))
        return [supporter.reply(words) for words in turns], prompts

    return run


def test_mcot_writes_for_each_protocol_and_sends_its_pick(talk):
    [(reply, notes)], prompts = talk("My mother died.")
    assert [notes[name].split()[0] for name in PROTOCOLS] == list(MASSES)
    assert reply == notes[SOCRATIC] and notes["protocol"] == SOCRATIC
    assert [notes[v] for v in ("entailed", "neutral", "dropped")] == [
        ["grief"],
        ["worry"],
        ["calm"],
    ]
    assert len(prompts) == 5
    for turns in prompts[1:4]:
        asked = turns[-1][1]
        assert "Triggers: a loss\nEmotions: sad\nBehaviors: hides\nSigns of: grief\n" in asked
        assert "worry" in asked and "calm" not in asked and "debt" not in asked


def test_single_cot_only_states_the_protocols(talk):
    [(reply, notes)], prompts = talk("My mother died.", reasoning="CoT", nearest=0)
    assert len(prompts) == 3 and reply.startswith("+".join(PROTOCOLS))
    assert notes["protocol"] == SOCRATIC and "entailed" not in notes


def test_baselines_share_the_history_and_none_of_the_guidance(talk):
    [(first, _), (_, notes)], prompts = talk("One.", "Two.", force=True)
    last = prompts[-3:]
    history = [("user", "One."), ("assistant", first), ("user", "Two.")]
    assert [turns[1:] for turns in last] == [history] * 3 and len(notes["baselines"]) == 3
    assert len({turns[0] for turns in last}) == 3 and last[0][0] == ("system", "Be kind.")
    assert prompts[-5][:-1] == last[0][:-1]


def test_without_reasoning_the_prompt_is_the_first_baselines(talk):
    _, prompts = talk("One.", "Two.", reasoning="none", force=True)
    assert prompts[0::4] == prompts[1::4] and len(prompts) == 8


def answering(answer):
    return lambda turns: answer if "one letter" in turns[-1][1] else fakes.chat(turns)


def test_a_model_that_always_says_a_favours_no_protocol(talk):
    said, _ = talk(*(f"Turn {n}." for n in range(90)), chat=answering("A"), nearest=0)
    assert min(Counter(notes["protocol"] for _, notes in said).values()) > 18
    assert measure(notes for _, notes in said)["first_listed"] == 1


@pytest.mark.parametrize("answer", ["", "D", "A or B", "They are all good."])
def test_an_unreadable_choice_is_counted_and_is_nobodys(talk, answer):
    [(reply, drawn)], _ = talk("Help.", chat=answering(answer))
    [(_, unknown)], _ = talk("Help.", chat=answering(answer), reasoning="cot")
    [(_, read)], _ = talk("Help.")
    assert reply == drawn[drawn["protocol"]] and unknown["protocol"] is None
    measures = measure([drawn, unknown, read])
    assert measures["unread_protocols"] == 2 / 3
    assert [measures[name] for name in MASSES] == [0, 1, 0]


def test_a_reply_that_only_repeats_the_seeker_is_counted(talk):
    said, _ = talk("I was laid off in March.", "Mm.", chat=lambda turns: turns[-1][1], nearest=0)
    assert measure(notes for _, notes in said)["echoed"] == 1 / 2
    assert measure(notes | {"reply": "Thoughts: none"} for _, notes in said)["leaked"] == 1
    assert measure(notes | {"reply": "Any thoughts?"} for _, notes in said)["leaked"] == 0


def test_another_supporters_notes_measure_nothing():
    assert measure([{}, {"force": "much"}]) == dict.fromkeys(MEASURES)


@pytest.mark.parametrize(
    "reply",
    [
        "Triggers: an exam\nThoughts: I will fail; I am dim\nEmotions: fear\nBehaviors: none",
        "Here:\n1. **Trigger:** an exam\n2. **Automatic thoughts:**\n - I will fail\n - I am dim\n"
        "3. EMOTIONS: fear\n4. Behaviour: None stated.\n\nI hope that helps.\n- Bye",
        '```json\n{"triggers": ["an exam"], "automatic_thoughts": ["I will fail", "I am dim"],\n'
        '"emotions": "fear", "behaviors": []}\n```',
    ],
)
def test_a_breakdown_is_read(reply):
    assert list(read_breakdown(reply).values()) == ["an exam", "I will fail; I am dim", "fear", ""]


def test_a_part_that_is_not_given_is_unread():
    found = read_breakdown("Triggers: an exam\nThey feel fear {sic}.\nBehaviors:")
    assert list(found.values()) == ["an exam", None, None, None]


def test_a_concept_stays_if_it_is_entailed_or_clearly_neutral():
    chances = [(0.4, 0.3, 0.3), (0.1, 0.5, 0.4), (0.3, 0.45, 0.25), (0.2, 0.2, 0.6)]
    assert [verdict(*row) for row in chances] == ["entailed", "neutral", "dropped", "dropped"]


def test_the_running_mean_starts_at_the_opening_and_passes_over_unknown_turns(tmp_path):
    (tmp_path / "l.csv").write_text("word,valence,arousal\nsad,1,2\nglad,7,4\n")
    rows = tracking.affect(["sad", "hm", "glad glad sad"], Lexicon(tmp_path / "l.csv"))
    assert [(r["valence"], r["running_valence"]) for r in rows] == [(None, 1), (5, 3)]
    assert rows[1]["running_arousal"] == pytest.approx((2 + 10 / 3) / 2)


def test_entrainment_and_nclid_in_a_worked_example():
    def embed(texts):
        return np.array([[np.cos(a), np.sin(a)] for a in np.radians(list(map(float, texts)))])

    def d(one, other):
        return 1 - np.cos(np.radians(one - other))

    said, replies = [0, 50, 100, 170], [10, 90, 120]
    rows = tracking.entrainment(list(map(str, said)), list(map(str, replies)), embed)
    local = [d(10, 0), d(90, 100), d(120, 100)]
    within = sum(d(*pair) for side in (said[:3], replies) for pair in combinations(side, 2))
    across = sum(d(replies[i], said[j]) for i in range(3) for j in range(i, 3))
    assert [row["entrainment"] for row in rows] == pytest.approx([1 - each for each in local])
    assert [row["nclid"] for row in rows] == pytest.approx(np.array(local) * 3 / (within + across))
    alone = tracking.entrainment(["0", "60", ""], ["", "0"], embed)
    assert [tuple(row.values()) for row in alone] == [(None, None), (pytest.approx(0.5), None)]
