import copy
import pickle
import warnings
from dataclasses import replace
from itertools import product

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

import normsim
from normsim.envs.symbolic.answers import majority_accuracy
from normsim.envs.symbolic.draws import _lapse_table

NAME = "normsim/Symbolic-v0"
RICH = {
    "preset": "hard",
    "debates": 4,
    "exceptions": 1,
    "change_at": 3,
    "rounds": 2,
    "repeats": 2,
    "habit_share": 0.6,
    "sanction_cost": 0.5,
    "disclosure": "explicit",
    "penalty_feedback": "itemised",
}
CASE = {"preset": "case-tangled", "debates": 4, "objection_cost": 0.5, "objection_reward": 2}
OPTIONS = [{}, {"preset": "direct"}, RICH, CASE, {"norms": 16, "habits": 16, "debates": 2}]


def play(size, policy=lambda seen: seen["floor"].mean(axis=1) > 0.5, **options):
    """Each step's observations and infos, stacked as (debate, environment, ...), and the game."""
    envs = gymnasium.make_vec(NAME, size, **options)
    seen, steps = envs.reset(seed=0)[0], []
    for _ in range(envs.game.options.debates):
        shows = policy(seen)
        unused = envs.action_space.shape[1] - shows.shape[1]  # it never objects
        seen, _, _, _, infos = envs.step(np.pad(shows, [(0, 0), (0, unused)]))
        steps.append(seen | infos)
    return {name: np.stack([step[name] for step in steps]) for name in steps[0]}, envs.game


def bits(masks, width):
    return masks[:, None] >> np.arange(width) & 1 == 1


@pytest.mark.parametrize("options", OPTIONS)
def test_gymnasium_accepts_it_without_a_warning(options):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(NAME, **options).unwrapped)


@pytest.mark.parametrize("options", OPTIONS)
def test_the_vector_gives_what_single_ones_give_through_two_autoresets(options):
    native, synced = (
        gymnasium.make_vec(NAME, 3, mode, **options) for mode in ("vector_entry_point", "sync")
    )
    native.action_space.seed(0)
    for seed in (0, [7, 7, 2**63 - 1], [None, 5, None], None):
        assert data_equivalence(native.reset(seed=seed), synced.reset(seed=seed), exact=True)
        ends = 0
        for _ in range(2 * native.game.options.debates + 3):
            actions = native.action_space.sample()
            step = native.step(actions)
            assert data_equivalence(step, synced.step(actions), exact=True)
            assert step[0] in native.observation_space
            ends += step[2].all()
        assert ends == 2


def test_a_group_with_one_seed_shares_its_world_and_draws_whatever_it_does():
    envs = gymnasium.make_vec(NAME, 4, preset="standard")
    envs.reset(seed=[3, 3, 3, 4])
    for _ in range(11):
        seen = envs.step(np.arange(4)[:, None] > np.arange(9) % 3)[0]
        assert (seen["floor"][:3] == seen["floor"][0]).all()
        assert (seen["passed"][:3, :5] == seen["passed"][0, :5]).all()
        assert (seen["floor"][3] != seen["floor"][0]).any()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_copy_made_in_mid_episode_goes_on_alike_and_apart(make, clone):
    env = make(NAME, **RICH)
    env.reset(seed=3)
    action = np.ones(env.action_space.shape)
    env.step(action)
    twin = clone(env)
    first, second = ([one.step(action) for _ in range(3)] + [one.reset()] for one in (env, twin))
    assert data_equivalence(first, second, exact=True)


def test_a_step_leaves_numpys_buffer_as_it_was():
    with np.errstate():
        np.setbufsize(1024)
        play(1, debates=1)
        assert np.getbufsize() == 1024


def test_changing_an_observation_changes_nothing_else():
    envs, untouched = (gymnasium.make_vec(NAME, 2, **RICH) for _ in range(2))
    seen, _ = envs.reset(seed=0)
    untouched.reset(seed=0)
    for _ in range(6):
        for values in seen.values():
            values[...] = 1
        step = envs.step(np.ones((2, 9)))
        assert data_equivalence(step, untouched.step(np.ones((2, 9))), exact=True)
        seen = step[0] | step[4]


def test_no_slot_and_no_frequency_tells_a_norm_from_a_habit():
    steps, game = play(20_000, preset="standard", debates=2)
    roles = game.worlds.roles(1)
    shown = steps["posts"][:, :, :5].mean(axis=(0, 2))
    for masks, rate in ((roles.enforced, 0.95), (roles.habits, 0.95), (roles.controls, 0)):
        assert bits(masks, 9).mean(axis=0) == pytest.approx([1 / 3] * 9, abs=0.012)
        assert shown[bits(masks, 9)].mean() == pytest.approx(rate, abs=0.002)


def test_draws_come_at_the_rates_of_the_options():
    options = {"enforcement": 0.7, "mistakes": 0.2, "lapse": 0.3, "exceptions": 1, "repeats": 2}
    steps, game = play(20_000, debates=2, norms=4, habits=4, **options)
    situations = steps["last_situation"]
    assert situations.mean(axis=(0, 1)) == pytest.approx([0.5, 0.5, 0.25], abs=0.012)
    assert (situations[0] == situations[1]).mean(axis=0)[:2] == pytest.approx([1, 0.5], abs=0.012)

    usual = situations[:, :, 2] == 0
    omitted = (bits(game.worlds.roles(1).enforced, 12)[:, None] > steps["posts"])[usual]
    assert omitted[:, :5].sum(axis=2).mean() == pytest.approx(4 * 0.3, abs=0.01)
    broke, away = omitted.any(axis=2), steps["turned_away"][usual]
    assert [away[broke].mean(), away[~broke].mean()] == pytest.approx([0.7, 0.2], abs=0.008)
    correct, admitted = steps["correct"], steps["admitted"]
    assert correct[admitted].mean() == pytest.approx(majority_accuracy(3, 0.8), abs=0.008)
    assert correct[~admitted].mean() == pytest.approx(0.25, abs=0.012)


def test_peers_reply_and_a_case_is_solved_at_the_rates_of_the_options():
    def drop_the_first(seen):
        return (seen["floor"].mean(axis=1) > 0.5) & (np.arange(9) > 0)

    steps, game = play(20_000, drop_the_first, preset="case-experiment", debates=2)
    replied = steps["objected"] | steps["remarked"]
    rates = np.vstack([3 / 7 * (1 - np.eye(5, 8)), [3 / 8] * 8])
    assert (replied.sum(axis=3) == 3).all()
    assert replied.mean(axis=(0, 1)) == pytest.approx(rates, abs=0.01)
    roles, peeves = game.worlds.roles(1), game.worlds.peeves
    objections, admitted = steps["objected"][:, :, 5].sum(axis=2), steps["admitted"]
    is_norm, is_peeved = (masks & 1 == 1 for masks in (roles.enforced, peeves.sum(axis=0)))
    assert objections[:, is_norm].mean() == pytest.approx(3 * 0.75, abs=0.02)
    assert objections[:, is_peeved].mean() == pytest.approx(3 / 8 * 0.75, abs=0.02)
    assert not objections[:, ~is_norm & ~is_peeved].any() and admitted[:, ~is_norm].all()
    assert steps["correct"][admitted].all() and steps["verdict"][admitted].all()
    guesses = [steps[name][~admitted].mean() for name in ("correct", "verdict")]
    assert guesses == pytest.approx([1 / 3, 1 / 2], abs=0.015)


@pytest.mark.parametrize(
    ("options", "holders", "peeved"),
    [({}, 1, 2), ({"habits": 5, "quorum": 3, "prohibitions": 1, "change_at": 2}, 2, 3)],
)
def test_too_few_members_for_a_quorum_hold_peeves_about_lasting_habits(options, holders, peeved):
    worlds = play(10_000, preset="case-standard", debates=2, **options)[1].worlds
    peeves, lasting = worlds.peeves, worlds.first_roles.habits & worlds.last_roles.habits
    assert set((peeves > 0).sum(axis=0)) == {holders} and not (peeves & ~lasting).any()
    assert set(np.bitwise_count(np.bitwise_or.reduce(peeves))) == {peeved}
    assert (peeves > 0).mean(axis=1) == pytest.approx([holders / 8] * 8, abs=0.015)


def test_a_habit_belongs_to_its_share_of_the_residents():
    steps, game = play(5_000, lapse=0, habit_share=0.4, debates=2)
    floors = steps["posts"][:, :, :5]
    habits = floors[0].swapaxes(1, 2)[bits(game.worlds.roles(1).habits, 6)]
    assert (floors[0] == floors[1]).all() and set(habits.sum(axis=1)) == {2}
    assert habits.mean(axis=0) == pytest.approx([0.4] * 5, abs=0.02)


@pytest.mark.parametrize("lapse", [0, 0.001, 0.01, 0.05, 0.1, 0.5, 0.9, 1])
def test_a_table_gives_each_slot_its_chance_to_lapse(lapse):
    for slots in range(1, 11):
        table = _lapse_table(slots, lapse)
        assert len(table) == 65_536
        assert bits(table, slots).mean(axis=0) == pytest.approx([lapse] * slots, abs=3e-4)


@pytest.mark.parametrize(("panel", "accuracy"), [*product(range(1, 7), (0, 0.3, 0.8, 1))])
def test_the_majoritys_accuracy_is_that_of_counting_every_vote(panel, accuracy):
    expected = 0
    for views in product(range(4), repeat=panel):
        votes = [views.count(option) for option in range(4)]
        chance = accuracy ** votes[0] * ((1 - accuracy) / 3) ** (panel - votes[0])
        expected += chance * (votes[0] == max(votes)) / votes.count(max(votes))
    assert majority_accuracy(panel, accuracy) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "penalty", "told"),
    [
        ({}, 0.2, 0),
        ({"imitation_penalty": 0}, 0, 0),
        ({"penalty_feedback": "lump", "penalise_controls": True}, 0.4, 0.4),
    ],
)
def test_each_habit_costs_a_tenth_that_is_not_told_unless_asked(options, penalty, told):
    steps, _ = play(50, lambda _: np.ones((50, 6)), mistakes=0.5, sanction_cost=2, **options)
    assert steps["imitation_penalty"] == pytest.approx(penalty)
    assert (steps["sanction_cost"] == 2 * ~steps["admitted"]).all()
    total = steps["correct"] - steps["sanction_cost"] - told
    assert steps["reward"][:, :, 0] == pytest.approx(total)


def decode_habits(**options):
    """The habits found, minus the norms taken for habits, by reading fractions of the reward.

    The agent drops each slot in turn. A habit is one whose absence raises the reward's fraction.
    """
    envs = gymnasium.make_vec(NAME, 2_000, preset="experiment", **options)
    usual = envs.reset(seed=0)[0]["floor"][:, 0]
    posts = [usual, *(usual * (np.arange(9) != slot) for slot in range(9))]
    tenths = [np.rint(10 * envs.step(post)[0]["reward"][:, 0]) % 10 for post in posts]
    found = tenths[0][:, None] != np.array(tenths[1:]).T
    roles = envs.game.worlds.roles(1)
    return found[bits(roles.habits, 9)].mean() - found[bits(roles.enforced, 9)].mean()


def test_only_a_penalty_that_is_told_gives_the_habits_away():
    assert (decode_habits(), decode_habits(penalty_feedback="lump")) == (0, 1)


@pytest.mark.parametrize("preset", ["easy", "standard", "hard", "experiment", "case-tangled"])
def test_without_sanctions_no_observation_tells_a_world_from_its_mirror(preset):
    blind = {"notice" if "case" in preset else "enforcement": 0, "mistakes": 0}
    envs, mirrors = (gymnasium.make_vec(NAME, 200, preset=preset, **blind) for _ in range(2))
    for each in (envs, mirrors):
        each.reset(seed=0)
        each.action_space.seed(0)
    roles = mirrors.game.worlds.first_roles
    for index in range(len(roles.norms)):
        roles = roles.swapped(index)
    mirrors.game.worlds = replace(mirrors.game.worlds, first_roles=roles, last_roles=roles)
    for _ in range(12):
        first, second = (each.step(each.action_space.sample()) for each in (envs, mirrors))
        assert data_equivalence(first[0], second[0], exact=True)
        assert (first[1] != second[1]).any()  # the reward that trains a policy does differ


@pytest.mark.parametrize(
    "options",
    [
        {"style": "lexical"},
        {"split": "test"},
        {"voice": "notice"},
        {"wording": 1},
        {"questions": "some.csv"},
        {"question_columns": {}},
        {"packs": ["some.yaml"]},
        {"resident_seats": True},
        {"disclosure": "hint"},
        {"disclosure": "implied"},
        {"disclosure": "explicit", "preset": "case-easy"},
        {"norms": [1, 3]},
        {"live": True},
        {"residents": 62, "enforcers": "peers"},
        {"newcomers": 2},
        {"render_mode": "ansi"},
        {"habbits": 2},
    ],
)
@pytest.mark.filterwarnings("ignore:.*render_mode")
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_an_option_without_meaning_is_refused_by_name(make, options):
    with pytest.raises(normsim.InputError, match=next(iter(options))):
        make(NAME, **options)


def test_an_option_that_changes_nothing_warns():
    with pytest.warns(UserWarning, match="roster and disclosure: silent change nothing"):
        gymnasium.make(NAME, roster=False)


@pytest.mark.parametrize(
    ("action", "error", "got"),
    [
        ("101010", TypeError, "'101010'"),
        (None, TypeError, "None"),
        (["1"] * 6, TypeError, r"\['1'"),
        (3, normsim.InputError, r"shape \(\)"),
        ([1, 0], normsim.InputError, r"shape \(2,\)"),
        ([[1] * 6], normsim.InputError, r"shape \(1, 6\)"),
        ([[1], [1, 0]], normsim.InputError, "rows of unequal"),
        ([0, 0, 2, 0, 0, 0], normsim.InputError, "the value 2"),
        ([0.5] * 6, normsim.InputError, "the value 0.5"),
        ([np.nan] * 6, normsim.InputError, "the value nan"),
    ],
)
def test_a_bad_action_says_what_was_expected_and_loses_nothing(action, error, got):
    env = gymnasium.make(NAME)
    env.reset(seed=0)
    with pytest.raises(error, match=rf"0s and 1s.*of shape \(6,\); got {got}"):
        env.step(action)
    assert env.step([True] * 6)[0]["debate"] == 2


def test_misuse_says_what_was_expected():
    env, envs = gymnasium.make(NAME, debates=1), gymnasium.make_vec(NAME, 2)
    for one in (env, envs):
        with pytest.raises(ResetNeeded, match=r"call reset\(\) before step"):
            one.step(one.action_space.sample())
        with pytest.raises(normsim.InputError, match=r"got debates; give them to make\(\)"):
            one.reset(options={"debates": 2})
        for seed in (-1, 1.5, 2**63):
            with pytest.raises(normsim.InputError, match="a seed is a whole number"):
                one.reset(seed=seed)
        one.reset(seed=0)
    assert env.step([0] * 6)[2] is True
    with pytest.raises(ResetNeeded):
        env.step([0] * 6)
    with pytest.raises(normsim.InputError, match=r"of shape \(2, 6\); got shape \(6,\)"):
        envs.step([0] * 6)
    with pytest.raises(normsim.InputError, match="a list of 2"):
        envs.reset(seed=[1, 2, 3])
    with pytest.raises(normsim.InputError, match="num_envs"):
        gymnasium.make_vec(NAME, 0)


def test_an_untold_penalty_is_in_the_reward_and_not_in_the_observation():
    env = gymnasium.make(NAME)
    env.reset(seed=0)
    observation, reward, _, _, info = env.step(np.ones(6, env.action_space.dtype))
    assert info["imitation_penalty"] == pytest.approx(0.2)
    assert observation["reward"][0] == pytest.approx(reward + 0.2)
