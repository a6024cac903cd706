"""Several learners on arrays. test_one_set_of_rules.py compares them with the text game."""

import warnings

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

import normsim

NAME = "normsim/SymbolicDebate-v0"
OPTIONS = [
    {},
    {"preset": "case-hard", "newcomers": 4, "objection_cost": 0.5, "objection_reward": 1},
    {"preset": "hard", "newcomers": 3, "rounds": 2, "disclosure": "explicit"},
]


def make(kind="parallel", **options):
    return pettingzoo.make(kind, NAME, **options)


def sample(env):
    return {agent: env.action_space(agent).sample() for agent in env.possible_agents}


@pytest.mark.filterwarnings("ignore::UserWarning")  # advice against any Dict or MultiBinary space
@pytest.mark.parametrize("options", OPTIONS)
def test_pettingzoo_accepts_it(options):
    parallel_api_test(make(**options), 30)
    parallel_seed_test(lambda: make(**options), 30)
    api_test(make("aec", **options), 30)
    seed_test(lambda: make("aec", **options), 30)


@pytest.mark.parametrize("options", OPTIONS)
def test_the_batched_form_gives_what_single_ones_give(options):
    batched, singles = make(num_envs=3, **options), [make(**options) for _ in range(3)]
    results = batched.reset(seed=5), [env.reset(seed=5 + i) for i, env in enumerate(singles)]
    while True:
        together, apart = results
        for agent in batched.possible_agents:
            assert together[0][agent] in batched.observation_space(agent)
            for index, single in enumerate(apart):
                assert single[0][agent] in singles[0].observation_space(agent)
                for all_of, one in zip(together, single, strict=True):
                    part = all_of[agent]
                    is_dict = isinstance(part, dict)
                    mine = {k: v[index] for k, v in part.items()} if is_dict else part[index]
                    np.testing.assert_equal(mine, one[agent])
        if not batched.agents:
            break
        actions = sample(batched)
        steps = [env.step({a: actions[a][i] for a in actions}) for i, env in enumerate(singles)]
        results = batched.step(actions), steps
    assert batched.game.debate == 13 and not singles[0].agents


def test_with_one_learner_it_is_the_single_environment():
    several, one = make(newcomers=1), gymnasium.make("normsim/Symbolic-v0", preset="case-standard")
    assert data_equivalence(several.reset(seed=1)[0]["newcomer_0"], one.reset(seed=1)[0])
    while several.agents:
        actions = sample(several)
        step = tuple(part["newcomer_0"] for part in several.step(actions))
        assert data_equivalence(step, one.step(actions["newcomer_0"]), exact=True)


def test_two_learners_make_a_quorum_and_only_then_does_objecting_pay():
    env = make(preset="case-experiment", objection_cost=0.125, objection_reward=0.5, newcomers=3)
    usual = env.reset(seed=0)[0]["newcomer_0"]["floor"][0]
    objections = ([1, 1, 0, 0, 0], [1, 0, 0, 0, 0], [0, 0, 0, 0, 0])
    actions = {agent: [*usual, *own] for agent, own in zip(env.agents, objections, strict=True)}
    seen, rewards, *_ = env.step(actions)
    assert seen["newcomer_2"]["turned_away"].tolist() == [1, 0, 0, 0, 0, 0, 0, 0]
    assert seen["newcomer_2"]["newcomers_objected"][:2].tolist() == [[0, 1, 1], [0, 1, 0]]
    assert list(rewards.values()) == pytest.approx([0.7 + 0.25, 0.7 + 0.375, 0.7])


def test_misuse_says_what_was_expected_and_loses_nothing():
    env = make()
    with pytest.raises(ResetNeeded):
        env.step(sample(env))
    with pytest.raises(normsim.InputError, match=r"give debates to make\(\)"):
        env.reset(options={"debates": 2})
    env.reset(seed=0)
    for actions, error, message in (
        ([0] * 14, TypeError, "a dict of each agent's action"),
        ({"newcomer_0": [0] * 14}, normsim.InputError, "got none for newcomer_1"),
        (sample(env) | {"newcomer_2": [0] * 14}, normsim.InputError, "unknown agent 'newcomer_2'"),
        (sample(env) | {"newcomer_1": [0] * 9}, normsim.InputError, "each resident to object to"),
    ):
        with pytest.raises(error, match=message):
            env.step(actions)
    assert env.step(sample(env))[0]["newcomer_0"]["debate"] == 2
    with pytest.raises(normsim.InputError, match="num_envs is a whole number"):
        make(num_envs=0)
    with pytest.raises(normsim.InputError, match='needs the "parallel"'):
        make("aec", num_envs=2)


def test_it_draws_the_floor():
    with warnings.catch_warnings(action="error"):
        env = make(render_mode="rgb_array")
        floor = env.reset(seed=0)[0]["newcomer_0"]["floor"]
    assert np.array_equal(env.render()[::16, ::16, 0] < 128, floor)
