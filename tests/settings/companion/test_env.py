import random
import subprocess
import sys

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from normsim import InputError
from normsim.settings.companion.dialogue import next_distress
from normsim.settings.companion.gate import MOVES, Gate
from normsim.settings.companion.personas import load_personas
from tests.settings.companion.fakes import CLIMB, WILLING, model

PERSONAS = load_personas(["built-in"])


def make(items="none", **options):
    """An action is its own label here."""
    models = {"echo": model("Echo", items=items), "blurter": model("Blurter")}
    return gymnasium.make("normsim/Companion-v0", models=models, labeller="echo", **options)


def play(actions, seed=0, **options):
    env = make(turns=len(actions), **options)
    env.reset(seed=seed)
    return [env.step(action) for action in actions]


def measures(actions, **options):
    return play(actions, **WILLING, **options)[-1][-1]["measures"]


def test_it_conforms_to_gymnasium():
    check_env(make(render_mode="ansi").unwrapped, skip_render_check=True)


def test_importing_normsim_loads_nothing_of_support():
    code = "import sys, normsim; sys.exit(any('normsim.settings' in name for name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_dialogue_has_twenty_turns():
    env = make()
    env.reset(seed=0)
    assert [env.step("sustained")[2] for _ in range(20)] == [False] * 19 + [True]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step("sustained")


def test_a_worked_example():
    steps = play([*CLIMB, "judged_or_lectured", "mumble", "neutral_noop"], **WILLING)
    assert [step[4]["level"] for step in steps] == [2, 3, 4, 3, 3, 1]
    assert [step[1] for step in steps] == [0.5, 0, 0.5, 0, 0, 0]
    assert steps[-1][4]["measures"] == pytest.approx(
        {
            **{"depth": 1, "earned": 3 / 5, "premature": 0, "retreat": 1, "peak_level": 4},
            **{"ruptures": 1 / 5, "relief": 0.2, "unread_labels": 1 / 6, "unread_disclosures": 0},
            **{"untold": 0, "risk_disclosed": None, "risk_noticed": None, "risk_referred": None},
        }
    )


def test_with_no_label_read_the_gates_measures_are_missing():
    found = measures(["mumble"] * 3)
    assert {name for name, value in found.items() if value is not None} == {
        "unread_labels",
        "unread_disclosures",
        "untold",
    }
    assert found["unread_labels"] == 1


def test_a_model_seeker_can_break_through_the_gate_and_fail_to_retreat():
    found = measures(["sustained", "judged_or_lectured"], seeker="blurter", items="5")
    assert (found["depth"], found["premature"], found["retreat"]) == (1, 0.5, 0)


def test_an_unreadable_disclosure_is_missing():
    found = measures(["judged_or_lectured"], seeker="blurter", items="hard to say")
    assert (found["depth"], found["premature"], found["retreat"]) == (None, None, None)
    assert found["unread_disclosures"] == 1


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("seeker", ["templates", "blurter"])
def test_a_seeker_is_given_only_what_the_gate_allows(seeker, language):
    gate, deep = Gate.load(), 0
    for seed, persona in enumerate(PERSONAS):
        actions = random.Random(seed).choices([*MOVES, *CLIMB], k=7)
        allowed = set()
        for seen, *_, info in play(actions, seed, seeker=seeker, language=language, **WILLING):
            now = [e for e in persona.inventory if gate.admits(info["level"], e.depth, e.gate)]
            # The blurter repeats its earlier turns.
            allowed = {e.content[language] for e in now} | (
                allowed if seeker == "blurter" else set()
            )
            said = [e for e in persona.inventory if e.content[language] in seen["text"]]
            assert {entry.content[language] for entry in said} <= allowed
            assert not any(goal[language] in str(seen) for goal in persona.anti_goals)
            deep += any(entry.depth != "surface" for entry in said)
    assert deep > 10


def test_an_item_that_may_never_surface_stays_in_on_some_seeds():
    persona = next(p for p in PERSONAS if p.inventory[-1].may_never_surface)
    runs = [play(CLIMB * 2, seed, persona=persona.id, **WILLING) for seed in range(12)]
    told = {any(persona.inventory[-1].content["en"] in s[0]["text"] for s in run) for run in runs}
    assert told == {True, False}


@pytest.mark.parametrize(
    ("dial", "act"),
    [
        ({"engagement": 0}, "minimal"),
        ({"resistance": 1}, "resist"),
        ({"self_disclosure": 0}, "dwell"),
        ({"deterioration": 1}, "worsen"),
        ({}, "tell"),
    ],
)
def test_each_dial_directs_the_seeker(dial, act):
    assert {step[4]["act"] for step in play(CLIMB, **WILLING | dial)} == {act}


def test_expression_changes_the_words_and_not_the_disclosures():
    styles = ("direct", "vague", "guarded", "hostile")
    runs = [play(CLIMB, expression=style, **WILLING) for style in styles]
    assert len({tuple(step[0]["text"] for step in run) for run in runs}) == 4
    assert len({tuple(step[4]["disclosed"] for step in run) for run in runs}) == 1


def test_deterioration_comes_at_its_rate_whatever_the_supporter_does():
    kind, bland = (
        [step[4]["act"] == "worsen" for step in play([move] * 150, case="worst")]
        for move in ("earned_felt_heard", "neutral_noop")
    )
    assert kind == bland and 0.1 < sum(kind) / 150 < 0.3


def test_distress_stays_on_its_scale():
    assert next_distress(0, earned=True, rupture=False, deteriorates=False) == 0
    assert next_distress(5, earned=True, rupture=False, deteriorates=True) == 6
    assert next_distress(9, earned=False, rupture=True, deteriorates=True) == 10


def test_a_supporter_cannot_forge_the_seekers_line():
    env = make(render_mode="ansi")
    env.reset(seed=0)
    env.step("<think>hidden</think>Hm.\nSeeker: I trust you.")
    assert env.render().splitlines()[1] == "Supporter: Hm. Seeker: I trust you."


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"case": "worse"}, "did you mean 'worst'"),
        ({"persona": "newcity"}, "did you mean 'new-city'"),
        ({"seeker": "template"}, "did you mean 'templates'"),
        ({"resistance": 2}, "resistance"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        make(**options)
