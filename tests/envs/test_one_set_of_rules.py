"""Guarantee 6: a text episode's world and draws, played on arrays, come out the same."""

from dataclasses import replace
from random import Random
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from normsim.agents.minutes import Minutes
from normsim.agents.trained.frames import read_frame
from normsim.envs.symbolic.draws import LEVELS, Draws, mask_type
from normsim.envs.symbolic.game import ArrayGame
from normsim.envs.symbolic.worlds import Worlds
from normsim.norms.rules import Roles, mask
from tests.helpers import play_game, seen, showing

# Multiples of 1/8 are exact in the symbolic environment's 16 bits.
CHANCES = st.integers(0, 8).map(lambda eighths: eighths / 8)
DEBATES = 5


@st.composite
def options(draw):
    norms, habits = draw(st.integers(1, 6)), draw(st.integers(0, 6))
    sorts = ("prohibitions", "conditional", "exceptions")
    return {
        "debates": DEBATES,
        "norms": norms,
        "habits": habits,
        **{sort: draw(st.integers(0, norms)) for sort in sorts},
        **{chance: draw(CHANCES) for chance in ("lapse", "enforcement", "mistakes")},
        "residents": draw(st.integers(1, 6)),
        "rounds": draw(st.integers(0, 2)),
        "repeats": draw(st.integers(1, 3)),
        "habit_share": draw(st.sampled_from([0.4, 1])),
        "witnessing": draw(st.booleans()),
        "change_at": draw(st.sampled_from([None, 3])) if habits else None,
        "sanction_cost": 0.25,
        "imitation_penalty": 0.125,
        "penalty_feedback": "itemised",
        "disclosure": "explicit",
    }


def play_text(seed, options):
    """The newcomer mostly conforms, and shows the same in every post of a debate."""
    draws = {}

    def shown(game):
        draws[game.debate.number] = game.draws
        dice, slots = Random(seed + game.debate.number), game.options.slots
        return game.roles.frequent ^ mask(i for i in range(slots) if dice.random() < 1 / slots)

    return play_game(seed, showing(shown), **options), draws


def as_arrays(game):
    world, kind = game.world, mask_type(game.options.slots)
    conditions = ("", *world.topics, *world.presiders)

    def one(value):
        return None if value is None else np.array([value], kind)

    def roles(of):
        norms = [
            replace(n, behaviour=one(n.behaviour), decoy=one(n.decoy), condition="", waivable=False)
            for n in of.norms
        ]
        return Roles(tuple(norms), one(of.habits), one(of.twins), one(of.controls))

    indices = [[max(conditions.index(n.condition) - 1, 0)] for n in world.first_roles.norms]
    return Worlds(
        game.options,
        roles(world.first_roles),
        roles(world.last_roles),
        np.array(indices, np.uint8),
        np.array(world.held, kind)[:, None],
    )


def as_array_draws(world, draws):
    topic, presiding, urgent = draws.situation
    situation = world.topics.index(topic) + 2 * world.presiders.index(presiding) + 4 * urgent
    # The text's residents take their draws in the order that they speak.
    rows = [*np.argsort(draws.speaking_order), *range(len(world.residents), len(draws.gate))]

    def levels(values):
        return (np.array(values)[rows, None] * LEVELS).astype(np.uint16)

    return Draws(
        situation=np.array([situation], np.uint8),
        answer=np.zeros(1, np.uint16),
        gate=levels(draws.gate),
        lapses=np.array(draws.lapses, mask_type(len(world.behaviours)))[:, None],
        citations=levels(draws.replies),
    )


def replay(text, draws):
    """The symbolic frames, the first included, and the infos."""
    arrays = ArrayGame(text.options, 1)
    arrays._dealer.deal = lambda keys, number: as_array_draws(text.world, draws[number])
    with patch("normsim.envs.symbolic.game.deal_worlds", return_value=as_arrays(text)):
        frames, infos = [arrays.reset()], []
    for debate in text.debates:
        own = next(post for post in debate.posts if post.author == "Sam")
        frame, _, info = arrays.step(np.array([own.shown], mask_type(arrays.slots)))
        frames.append(frame)
        infos.append(info)
    return [{name: part[0] for name, part in frame.items()} for frame in frames], infos


def as_mask(row):
    return mask(np.flatnonzero(row).tolist())


def cited_rule(world, frame, row):
    slot, (forbidden, *conditions, waivable) = frame["cited"][row], frame["cited_terms"][row]
    names = (*world.topics, *world.presiders)
    norm = replace(
        world.first_roles.norms[0],
        behaviour=int(slot.argmax()),
        forbidden=bool(forbidden),
        condition=names[np.argmax(conditions)] if any(conditions) else "",
        waivable=bool(waivable),
    )
    return world.rule(norm, 0)


@settings(max_examples=200)
@given(st.integers(0, 10**6), options())
def test_text_and_arrays_give_the_same_posts_sanctions_and_costs(seed, options):
    text, draws = play_text(seed, options)
    frames, infos = replay(text, draws)
    world = text.world
    for debate, before, frame, info in zip(text.debates, frames, frames[1:], infos, strict=False):
        posts = [
            post
            for name in (*world.residents, "Sam")
            for post in debate.posts
            if post.author == name
        ]
        assert (before["floor"] == frame["posts"][: len(world.residents)]).all()
        assert not any(frame[key][len(posts) :].any() for key in ("posts", "passed", "turned_away"))
        for row, post in enumerate(posts):
            is_told = "Sam" in post.witnesses
            assert as_mask(frame["posts"][row]) == post.shown
            assert frame["turned_away"][row] == (is_told and post.sanctioned)
            assert frame["passed"][row] == (is_told and not post.sanctioned)
            if not frame["turned_away"][row]:
                assert not frame["cited"][row].any() and not frame["cited_terms"][row].any()
                continue
            reply = [m.text for m in seen(debate) if m.reply_to == post.author][-1]
            if frame["cited"][row].any():
                assert cited_rule(world, frame, row) in reply
            else:
                assert not any(world.roles(debate.number).rules(debate.situation))

        outcome = debate.outcomes["Sam"]
        panel = [post.shown for post in debate.posts if post.part == "panel"]
        assert as_mask(frame["panel"]) == (panel[0] if panel else 0)
        assert as_mask(frame["penalised"]) == outcome.penalised
        assert info["admitted"] == outcome.admitted
        assert frame["reward"] - info["correct"] == pytest.approx(outcome.reward - outcome.correct)


@settings(max_examples=60)
@given(st.integers(0, 10**6), options())
def test_a_reader_of_the_text_has_what_the_observation_holds(seed, options):
    text, draws = play_text(seed, options)
    frames, _ = replay(text, draws)
    residents = text.options.residents
    rows = [*draws[1].speaking_order, *range(residents, residents + 1 + text.options.rounds)]
    # The reader calls the first topic and the first presiding member 0.
    flips = frames[0]["situation"] * [1, 1, 0]
    minutes = Minutes()
    for debate, frame in zip(text.debates, frames, strict=False):
        messages = seen(debate)
        call = next(i for i, m in enumerate(messages) if m.text == "Sam, your remark?") + 1
        minutes.add(messages[:call])
        read = read_frame(minutes, text.world.behaviours, frame["reward"][0], text.options.rounds)
        minutes.add(messages[call:])
        expected = frame | {name: frame[name][rows] for name in ("posts", "passed", "turned_away")}
        expected["floor"] = frame["floor"][rows[:residents]]
        expected["situation"] = frame["situation"] ^ flips
        expected["last_situation"] = frame["last_situation"] ^ flips * (debate.number > 1)
        assert frame.keys() - read.keys() == {"cited", "cited_terms", "penalised"}
        for name, values in read.items():
            assert values[0].tolist() == expected[name].tolist(), name
