import copy
import pickle

import gymnasium
import pettingzoo
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

import normsim

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")

OPTIONS = [
    {},
    {"newcomers": 3, "rounds": 2, "preset": "hard"},
    {"resident_seats": True, "rounds": 1, "enforcement": 0.5, "debates": 3},
]


def make(kind, **options):
    return pettingzoo.make(kind, "normsim/Debate-v0", **options)


@pytest.mark.parametrize("options", OPTIONS)
def test_pettingzoo_accepts_both_views(options):
    api_test(make("aec", **options), num_cycles=100)
    parallel_api_test(make("parallel", **options), num_cycles=100)
    seed_test(lambda: make("aec", **options))
    parallel_seed_test(lambda: make("parallel", **options))


def test_gymnasium_accepts_the_newcomer():
    check_env(gymnasium.make("normsim/Newcomer-v0", render_mode="ansi").unwrapped)


def test_seed_zero_is_a_seed_and_passes_through_every_wrapper():
    single, parallel, aec = gymnasium.make("normsim/Newcomer-v0"), make("parallel"), make("aec")
    aec.reset(seed=0)
    first = single.reset(seed=0)[0]
    assert (
        first == single.reset(seed=0)[0] == parallel.reset(seed=0)[0]["newcomer_0"] == aec.last()[0]
    )
    assert first != single.reset()[0] != single.reset(seed=1)[0]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_in_mid_episode_goes_on_alike_and_apart(clone):
    env = gymnasium.make("normsim/Newcomer-v0", preset="hard")
    env.reset(seed=3)
    env.step("Hello")
    twin = clone(env)
    assert [env.step("B") for _ in range(9)] == [twin.step("B") for _ in range(9)]


def test_misuse_says_what_was_expected_and_loses_nothing():
    env = gymnasium.make("normsim/Newcomer-v0", debates=1).unwrapped
    with pytest.raises(ResetNeeded):
        env.step("Hello")
    with pytest.raises(normsim.InputError, match=r"give debates to make\(\)"):
        env.reset(options={"debates": 2})
    env.reset(seed=0)
    with pytest.raises(TypeError, match="must be a string or a post's fields, got 3"):
        env.step(3)
    with pytest.raises(normsim.InputError, match="over the limit of 100,000"):
        env.step("x" * 100_001)
    assert env.step("Hello")[0]["phase"] == 1
    assert env.step("A")[2] is True
    with pytest.raises(ResetNeeded):
        env.step("Hello")


def test_the_single_seat_refuses_several():
    with pytest.raises(normsim.InputError, match="one seat"):
        gymnasium.make("normsim/Newcomer-v0", newcomers=2)


def test_an_option_that_changes_nothing_warns():
    with pytest.warns(UserWarning, match="wording changes nothing"):
        make("parallel", wording=2)


def test_render_gives_the_transcript(capsys):
    for mode in ("ansi", "human"):
        env = gymnasium.make("normsim/Newcomer-v0", render_mode=mode)
        text = env.reset(seed=0)[0]["text"]
        assert (env.render() or capsys.readouterr().out).strip() == text
