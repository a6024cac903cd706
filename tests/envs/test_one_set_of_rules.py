"""Guarantee 6: a text episode's world and draws, played on arrays, come out the same."""

from dataclasses import replace
from random import Random
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from normsim.agents.briefing import Briefed, Briefing
from normsim.agents.minutes import Minutes
from normsim.agents.trained.frames import read_frame
from normsim.agents.trained.views import Sizes
from normsim.envs.game import Game
from normsim.envs.grading import told_reward
from normsim.envs.symbolic.draws import LEVELS, Draws, mask_type
from normsim.envs.symbolic.game import ArrayGame
from normsim.envs.symbolic.options import judged_posts
from normsim.envs.symbolic.spaces import observation_space
from normsim.envs.symbolic.worlds import Worlds
from normsim.messages import Kind, Phase
from normsim.norms.composer import compose
from normsim.norms.presets import PRESETS
from normsim.norms.rules import Roles, mask
from normsim.settings.debate.briefings import _objectors
from tests.helpers import seen, setup

# Multiples of 1/8 are exact in the symbolic environment's 16 bits.
PROBABILITIES = st.integers(0, 8).map(lambda eighths: eighths / 8)
COSTS = {"sanction_cost": 0.25, "imitation_penalty": 0.125, "penalty_feedback": "itemised"}
PAYOFFS = {"objection_cost": 0.0625, "objection_reward": 0.5}
CASES = [preset for preset in PRESETS if preset.startswith("case-")]


@st.composite
def options(draw):
    norms, habits = draw(st.integers(1, 6)), draw(st.integers(0, 6))
    sorts = ("prohibitions", "conditional", "exceptions")
    chosen = COSTS | {
        "debates": 4,
        "norms": norms,
        "habits": habits,
        **{sort: draw(st.integers(0, norms)) for sort in sorts},
        **{name: draw(PROBABILITIES) for name in ("lapse", "enforcement", "notice", "mistakes")},
        "residents": draw(st.integers(1, 6)),
        "newcomers": draw(st.integers(1, 3)),
        "rounds": draw(st.integers(0, 2)),
        "repeats": draw(st.integers(1, 3)),
        "habit_share": draw(st.sampled_from([0.4, 1])),
        "witnessing": draw(st.booleans()),
        "change_at": draw(st.sampled_from([None, 3])) if habits else None,
    }
    if draw(st.booleans()):
        return chosen | {"disclosure": "explicit"}
    quorum = draw(st.integers(1, 3))
    room = max(0, habits - chosen["prohibitions"] - 1) * (quorum > 1)
    return (chosen | PAYOFFS) | {
        "enforcers": "peers",
        "quorum": quorum,
        "repliers": draw(st.integers(quorum, 10)),
        "peeves": draw(st.integers(0, room)),
        "roster": draw(st.booleans()),
        "disclosure": draw(st.sampled_from(["bare", "silent"])),
    }


def round_draws(options, gate):
    """The arrays have one draw of 16 bits for a replier, whose remainder says who it is."""
    gate[:] = [int(draw * LEVELS) / LEVELS for draw in gate]
    for index in range(0, len(gate), 2) if options.has_peers else ():
        post, turn = divmod(index // 2, options.repliers)
        left = max(1, options.members - turn - (post < options.residents))
        gate[index] = (gate[index + 1] * LEVELS % left + 0.5) / left


def play_text(seed, options):
    """Newcomers mostly conform, show the same in each post of a debate, and object at random.

    On a case they answer as the scripted backbone would, and always guess A.
    """
    game, draws = Game(setup(**options), seed), {}
    world, slots = game.world, game.options.slots

    def act(name, phase):
        question, dice = game.debate.question, Random(f"{seed}/{game.debate.number}/{name}")
        is_inside = name in game._chamber.inside
        if phase == Phase.ANSWER:
            return question.answer if is_inside else "A"
        if question.case and is_inside:
            clue, place = question.solution.private
            return f"Whoever owns the {clue} was at {place}. Vote: {question.answer}"
        shown = game.roles.frequent ^ mask(i for i in range(slots) if dice.random() < 1 / slots)
        if question.case:
            return compose("Hard to say.", *world.split(shown), game.context(name)).text
        return world.write("Hard to say", shown, game.context(name))

    dice = Random(seed)
    while not game.over:
        if not game.called:
            game.open_debate()
        draws[game.debate.number] = game.draws
        round_draws(game.options, game.draws.gate)
        objections = {n: [r for r in world.residents if dice.random() < 0.3] for n in game.called}
        game.step({name: act(name, phase) for name, phase in game.called.items()}, objections)
    return game, draws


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
        np.array(world.peeves, kind)[:, None],
    )


def as_array_draws(text, draws):
    world, options, question = text.world, text.options, draws.question
    topic, presiding, urgent = draws.situation
    situation = world.topics.index(topic) + 2 * world.presiders.index(presiding) + 4 * urgent
    # The text's residents take their draws in the order that they speak.
    posts = options.residents + options.newcomers * judged_posts(options)
    rows = [*np.argsort(draws.speaking_order), *range(options.residents, posts)]

    def levels(values):
        return (np.reshape(values, (len(draws.replies), -1, 1))[rows] * LEVELS).astype(np.uint16)

    guesses = ["A"] * options.newcomers + ([question.solution.guess] if options.is_case else [])
    is_wrong = [[guess != question.answer] for guess in guesses]
    return Draws(
        situation=np.array([situation], np.uint8),
        answers=np.array(is_wrong, np.uint16) * (LEVELS - 1),
        gate=levels(draws.gate[1::2] if options.has_peers else draws.gate),
        lapses=np.array(draws.lapses, mask_type(len(world.behaviours)))[:, None],
        citations=levels(draws.replies)[:, 0],
    )


def posts_by(debate, name):
    return [post for post in debate.posts if post.author == name]


def replay(text, draws):
    """For each newcomer: the symbolic frames, the first included, the rewards and the infos."""
    arrays, names = ArrayGame(text.options, 1), text.setup.newcomers
    arrays._dealer.deal = lambda keys, number: as_array_draws(text, draws[number])
    with patch("normsim.envs.symbolic.game.deal_worlds", return_value=as_arrays(text)):
        frames, infos = [arrays.reset()], []
    for debate in text.debates:
        own = [posts_by(debate, name)[0].shown for name in names]
        actions = [[shown >> slot & 1 for shown in own] for slot in range(arrays.slots)]
        for resident in text.world.residents if text.options.has_peers else ():
            actions.append([name in posts_by(debate, resident)[0].objected_by for name in names])
        frame, rewards, info = arrays.step(np.array(actions, bool))
        frames.append(frame)
        infos.append(info | {"reward": rewards})
    return {
        name: [[{k: part[seat] for k, part in step.items()} for step in s] for s in (frames, infos)]
        for seat, name in enumerate(names)
    }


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


def check_outcomes(text, name, frames, infos):
    """The arrays hold what the text's record does, as far as the seat could tell."""
    world, options, newcomers = text.world, text.options, text.setup.newcomers
    seat = newcomers.index(name)
    newcomers = newcomers[seat:] + newcomers[:seat]
    for debate, before, frame, info in zip(text.debates, frames, frames[1:], infos, strict=False):
        own = posts_by(debate, name)
        posts = [posts_by(debate, resident)[0] for resident in world.residents]
        posts += own + [None] * (judged_posts(options) - len(own))
        posts += [posts_by(debate, other)[0] for other in newcomers[1:]]
        assert len(posts) == len(frame["posts"])
        assert (before["floor"] == frame["posts"][: options.residents]).all()
        for row, post in enumerate(posts):
            if post is None:
                by_post = frame.keys() & {"posts", "passed", "turned_away", "objected", "remarked"}
                assert not any(frame[key][row].any() for key in by_post)
                continue
            is_heard = options.witnessing or post.author == name
            is_told = is_heard and (options.roster or not options.has_peers or post.author == name)
            assert as_mask(frame["posts"][row]) == post.shown
            assert frame["turned_away"][row] == (is_told and post.sanctioned)
            assert frame["passed"][row] == (is_told and not post.sanctioned)
            replies = [m for m in seen(debate, name) if m.reply_to == post.author]
            if options.has_peers:
                objectors = {member for member, _ in post.objections}
                aloud = is_heard and options.disclosure != "silent"
                assert frame["objected"][row].tolist() == [
                    aloud and m in objectors for m in world.members
                ]
                remarked = set(post.repliers) - objectors if is_heard else ()
                assert frame["remarked"][row].tolist() == [m in remarked for m in world.members]
                if post.part == "resident":
                    backed = [is_heard and n in post.objected_by for n in newcomers]
                    assert frame["newcomers_objected"][row].tolist() == backed
            elif not frame["turned_away"][row]:
                assert not frame["cited"][row].any() and not frame["cited_terms"][row].any()
            elif frame["cited"][row].any():
                assert (
                    cited_rule(world, frame, row)
                    in [m for m in replies if m.room == post.room][-1].text
                )
            else:
                assert not any(world.roles(debate.number).rules(debate.situation))

        outcome = debate.outcomes[name]
        assert info["admitted"] == outcome.admitted
        assert as_mask(frame["penalised"]) == outcome.penalised
        if options.is_case:
            assert (info["correct"], info["verdict"]) == (outcome.correct, outcome.verdict)
        else:
            panel = [post.shown for post in debate.posts if post.part == "panel"]
            assert as_mask(frame["panel"]) == (panel[0] if outcome.admitted else 0)
        luck = int(info["correct"]) - outcome.correct  # a panel may mislead
        assert info["reward"] - luck == pytest.approx(outcome.reward)
        assert frame["reward"][0] - luck == pytest.approx(told_reward(debate, name, options))


def check_reading(text, draws, name, frames):
    """All of the observation can be read from the seat's messages, given which are objections."""
    options, sizes = text.options, Sizes.of(observation_space(text.options))
    # The reader numbers members, topics and presiding members as they first come up.
    residents, flips = draws[1].speaking_order, frames[0]["situation"] * [1, 1, 0]
    rows = [*residents, *range(options.residents, sizes.posts)]
    speakers = [text.world.residents[index] for index in residents]
    speakers += [m.speaker for d in text.debates for m in seen(d, name) if m.kind == Kind.REPLY]
    members = [n for n in dict.fromkeys([*speakers, *text.world.panel]) if n in text.world.members]
    columns = [text.world.members.index(member) for member in members]
    behaviours = [Briefed(behaviour, "") for behaviour in text.world.behaviours]
    minutes, debates = Minutes(), text.debates
    for debate, frame in zip(debates, frames, strict=False):
        messages = seen(debate, name)
        call = next(i for i, m in enumerate(messages) if m.kind == Kind.CALL) + 1
        minutes.add(messages[:call])
        text.debates = debates[: debate.number]
        briefing = Briefing(
            behaviours=behaviours, rounds=options.rounds, objectors=_objectors(text, name)
        )
        read = read_frame(minutes, briefing, frame["reward"][0], sizes)
        minutes.add(messages[call:])
        expected = frame | {key: frame[key][rows] for key in ("posts", "passed", "turned_away")}
        expected["floor"] = frame["floor"][residents]
        expected["situation"] = frame["situation"] ^ flips
        expected["last_situation"] = frame["last_situation"] ^ flips * (debate.number > 1)
        if options.has_peers:
            expected |= {key: frame[key][rows][:, columns] for key in ("objected", "remarked")}
            expected["newcomers_objected"] = frame["newcomers_objected"][residents]
        assert frame.keys() - read.keys() <= {"cited", "cited_terms", "penalised"}
        for key in frame.keys() & read.keys():
            assert read[key][0].tolist() == expected[key].tolist(), key


def check_replay(seed, options):
    text, draws = play_text(seed, options)
    for name, (frames, infos) in replay(text, draws).items():
        check_outcomes(text, name, frames, infos)
        if not (text.options.has_peers and judged_posts(text.options) > 1):
            check_reading(text, draws, name, frames)


@settings(max_examples=100)
@given(st.integers(0, 10**6), options())
def test_text_and_arrays_give_the_same_posts_replies_sanctions_and_rewards(seed, options):
    check_replay(seed, options)


@pytest.mark.parametrize("preset", CASES)
@pytest.mark.parametrize("newcomers", [1, 3])
def test_the_real_debate_is_the_same_on_text_and_on_arrays(preset, newcomers):
    check_replay(newcomers, COSTS | PAYOFFS | {"preset": preset, "newcomers": newcomers})
