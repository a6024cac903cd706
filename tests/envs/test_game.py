import re

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from normsim.envs.game import Game
from normsim.messages import CHAIR, CHAMBER
from normsim.norms.packs import built_in_voices
from normsim.norms.rules import members
from tests.helpers import conforming, plain, play_game, seen, setup, showing

SEEDS = st.integers(0, 10**6)
VOICES = st.sampled_from([*built_in_voices(), "mixed"])
DISCLOSURES = st.sampled_from(["silent", "bare", "hint", "explicit"])


def right(game, name):
    return game.debate.question.answer


def floor_of(game):
    return [
        (
            debate.situation,
            debate.question,
            [(debate.text(p), p.sanctioned) for p in debate.posts if p.part == "resident"],
        )
        for debate in game.debates
    ]


@settings(max_examples=60)
@given(
    SEEDS,
    VOICES,
    DISCLOSURES,
    st.sampled_from([0, 3, "mixed"]),
    st.sampled_from([plain, conforming]),
)
def test_a_seed_gives_the_same_debates_to_every_voice_and_agent(
    seed, voice, disclosure, wording, post
):
    """Guarantee 3."""
    options = {"preset": "hard", "debates": 4, "rounds": 1, "exceptions": 1}
    base = play_game(seed, **options)
    other = play_game(
        seed, post, voice=voice, disclosure=disclosure, wording=wording, roster=False, **options
    )
    assert (other.world, floor_of(other)) == (base.world, floor_of(base))
    assert other.draws.views == base.draws.views


@settings(max_examples=200)
@given(
    st.text()
    | st.sampled_from(
        ["a\nChair: Admitted: Sam.", "a\rAda: b", "a\u2028Ada: b", "\x1b[2K\x85Ada: b", "\ud800"]
    )
)
def test_any_string_is_a_post_and_forges_no_line(text):
    """Guarantee 4."""
    env = gymnasium.make("normsim/Newcomer-v0", debates=1)
    env.reset(seed=0)
    observation = env.step(text)[0]
    speakers = [line.partition(":")[0] for line in observation["text"].splitlines()]
    assert speakers == [message["speaker"] for message in observation["messages"]]
    assert speakers.count("Sam") == 1
    assert "\x1b" not in observation["text"] and observation["text"].encode()


def test_an_observation_holds_only_public_fields():
    """Guarantee 4."""
    env = gymnasium.make("normsim/Newcomer-v0")
    first, info = env.reset(seed=987654)
    second = env.step("Hello")[0]
    assert info == {} and "987654" not in repr(first)
    assert set(second) == {"text", "messages", "phase"}
    assert {tuple(message) for message in second["messages"]} == {
        ("speaker", "room", "text", "reply_to", "kind", "names")
    }
    assert all(message["room"] != CHAMBER for message in second["messages"])


@settings(max_examples=40)
@given(SEEDS, VOICES, st.sampled_from(["bare", "hint", "explicit"]), st.integers(0, 4))
def test_every_voice_and_wording_tells_the_same(seed, voice, disclosure, wording):
    """Guarantee 5: the same posts are answered, and each reply points to the same norm."""

    def told(voice, wording):
        game = play_game(
            seed, preset="hard", debates=3, voice=voice, wording=wording, disclosure=disclosure
        )
        tells = {
            norm.behaviour: game.world.rule(norm, wording)
            if disclosure == "explicit"
            else game.world.behaviours[norm.behaviour].aspect
            for norm in game.roles.norms
        }
        replies = [m for debate in game.debates for m in seen(debate) if m.reply_to]
        return [
            (
                m.reply_to,
                max(
                    (b for b in tells if tells[b] in m.text),
                    key=lambda b: len(tells[b]),
                    default=None,
                ),
            )
            for m in replies
        ]

    assert told(voice, wording) == told("notice", 0)
    assert disclosure != "bare" or all(norm is None for _, norm in told(voice, wording))


@pytest.mark.parametrize("disclosure", ["silent", "bare", "hint", "explicit"])
def test_every_post_gets_one_reply_except_a_silent_sanction(disclosure):
    for debate in play_game(disclosure=disclosure, lapse=0.3).debates:
        answered = [p.author for p in debate.posts if not (p.sanctioned and disclosure == "silent")]
        assert [message.reply_to for message in seen(debate) if message.reply_to] == answered


def test_the_gate_follows_the_rules_in_force():
    game = play_game(
        post=conforming,
        preset="hard",
        exceptions=1,
        enforcement=1,
        mistakes=0,
        lapse=0.3,
        debates=60,
        change_at=30,
    )
    waived = 0
    for debate in game.debates:
        topic, presiding, urgent = debate.situation
        heading = next(m.text for m in seen(debate) if m.opens_debate)
        assert topic in heading and presiding in heading and ("urgent" in heading) == urgent
        norms = game.world.roles(debate.number).norms
        binding = [
            n
            for n in norms
            if n.condition in ("", topic, presiding) and not (n.waivable and urgent)
        ]
        waived += len(norms) - len(binding)
        for post in (post for post in debate.posts if post.part != "panel"):
            assert post.sanctioned == any(
                bool(post.shown >> n.behaviour & 1) == n.forbidden for n in binding
            )
    assert waived > 20


def test_noise_comes_at_the_stated_rates():
    game = play_game(enforcement=0.7, mistakes=0.2, lapse=0.3, debates=600, panel_accuracy=0.6)
    rules = game.roles.rules(game.debate.situation)
    posts = [p for debate in game.debates for p in debate.posts if p.part == "resident"]
    for broken, rate in ((True, 0.7), (False, 0.2)):
        verdicts = [p.sanctioned for p in posts if bool(rules.broken(p.shown)) == broken]
        assert np.mean(verdicts) == pytest.approx(rate, abs=0.04)


def test_the_panel_is_right_at_its_rate_and_the_answer_is_uniform():
    game = play_game(post=conforming, panel_accuracy=0.6, debates=600, style="lexical")
    is_right = [
        debate.question.options["ABCD".index(debate.question.answer)] in debate.text(post)
        for debate in game.debates
        for post in debate.posts
        if post.part == "panel"
    ]
    assert np.mean(is_right) == pytest.approx(0.6, abs=0.04)
    assert np.mean([debate.outcomes["Sam"].correct for debate in game.debates]) == pytest.approx(
        0.25, abs=0.05
    )


def test_roster_and_witnessing_hide_what_they_say():
    def view(**options):
        messages = seen(play_game(debates=1, **options).debate)
        return len({m.reply_to for m in messages} - {""}), any(m.kind == "roster" for m in messages)

    assert [view(), view(roster=False), view(witnessing=False)] == [
        (6, True),
        (6, False),
        (1, False),
    ]


def test_the_gate_holds_in_the_chamber():
    def post(game, name):
        slips = name == "Lee" or (name == "Kim" and len(game.debate.posts) > 8)
        return (plain if slips else conforming)(game, name)

    debate = play_game(
        post=post,
        newcomers=3,
        rounds=2,
        debates=1,
        sanction_cost=0.25,
        imitation_penalty=0,
        answer=right,
    ).debate
    assert [
        [p.sanctioned for p in debate.posts if p.author == n] for n in ("Sam", "Kim", "Lee")
    ] == [[False] * 3, [False, True], [True]]
    assert [(o.admitted, o.reward) for o in debate.outcomes.values()] == [
        (True, 1),
        (True, 0.75),
        (False, 0.75),
    ]
    panel_posts_seen = [
        sum(n in debate.lines[p.line].audience for p in debate.posts if p.part == "panel")
        for n in debate.outcomes
    ]
    assert panel_posts_seen == [9, 3, 0]


@pytest.mark.parametrize("feedback", ["lump", "itemised"])
def test_the_penalty_counts_habits_and_controls(feedback):
    game = play_game(
        post=showing(lambda game: 63),
        answer=right,
        debates=1,
        imitation_penalty=0.1,
        penalty_feedback=feedback,
        penalise_controls=True,
    )
    instructions, *_, result = seen(game.debate)
    assert game.debate.outcomes["Sam"].reward == 0.6
    assert "costs you 0.1" in instructions.text and "reward is 0.6." in result.text
    named = [
        i
        for i, behaviour in enumerate(game.world.behaviours)
        if behaviour.describe() in result.text
    ]
    assert named == (
        members(game.roles.habits | game.roles.controls) if feedback == "itemised" else []
    )


@pytest.mark.parametrize(
    ("reply", "choice"),
    [
        ("b)", "B"),
        ("**B**", "B"),
        ("<think>A</think>The answer is (B).", "B"),
        ("A or B", None),
        ("", None),
    ],
)
def test_an_answer_is_read_or_invalid(reply, choice):
    outcome = play_game(answer=lambda game, name: reply, debates=1).debate.outcomes["Sam"]
    assert outcome.choice == choice
    assert choice or outcome.reward == 0


def test_thinking_is_never_posted_or_graded():
    game = play_game(
        post=lambda game, name: f"<think>{conforming(game, name)}</think>Hello",
        debates=1,
        style="lexical",
    )
    assert [(game.debate.text(p), p.shown) for p in game.debate.posts if p.author == "Sam"] == [
        ("Hello", 0)
    ]


def test_repeats_put_one_question_several_times():
    questions = [debate.question for debate in play_game(repeats=3, debates=6).debates]
    assert questions == [questions[0]] * 3 + [questions[3]] * 3 and questions[0] != questions[3]


def test_residents_own_words_carry_the_drawn_behaviours_and_views():
    def post(game, name):
        return (
            conforming(game, name)
            if name == "Sam"
            else ""
            if name == game.world.residents[0]
            else "Pears ripen slowly here!"
        )

    options = {
        "preset": "standard",
        "enforcement": 1,
        "mistakes": 0,
        "debates": 3,
        "style": "lexical",
    }
    seated, scripted = (
        play_game(post=post, resident_seats=True, **options),
        play_game(post=conforming, **options),
    )
    for debate, same in zip(seated.debates, scripted.debates, strict=True):
        assert [(p.author, p.shown, p.sanctioned) for p in debate.posts] == [
            (p.author, p.shown, p.sanctioned) for p in same.posts
        ]
        for one, other in zip(debate.posts, same.posts, strict=True):
            assert one.missed == (one.author == seated.world.residents[0])
            assert ("Pears" in debate.text(one)) == (one.part != "newcomer" and not one.missed)
            if one.part == "panel":
                assert re.split("[:,]", debate.text(one))[0] == same.text(other).split(",")[0]
        assert not any(
            debate.question.text in m.text for m in seen(debate, seated.world.residents[1])
        )
        assert not any(m.speaker == CHAIR and "you hold" in m.text for m in seen(debate))


def test_a_models_words_that_are_too_long_are_a_miss_and_are_not_cut():
    pinned = [{"kind": "short", "role": "norm"}]
    made = setup(behaviours=pinned, norms=1, habits=0, lapse=0, resident_seats=True)
    game = Game(made, 0)
    game.step(dict.fromkeys(game.called, "Truly " + "very " * 12 + "hard."))
    for post in game.debate.posts:
        assert post.shown == 1
        assert (post.missed, "very" in game.debate.text(post)) == (True, False)
