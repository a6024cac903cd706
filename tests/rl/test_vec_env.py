import gymnasium
import numpy as np
import pettingzoo
import pytest
import supersuit
from gymnasium.error import ResetNeeded
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

import normsim
from normsim.rl import SlotPolicy, SymbolicVecEnv, evaluate

NAME, SEVERAL = "normsim/Symbolic-v0", "normsim/SymbolicDebate-v0"
RICH = {"preset": "hard", "rounds": 1, "disclosure": "explicit", "penalty_feedback": "itemised"}


def actions(rng, envs):
    return (rng.random((envs.num_envs, *envs.action_space.shape)) < 0.8).astype(np.float32)


# The checker would have every array that is no image flat.
@pytest.mark.filterwarnings("error", "ignore:.*unconventional shape")
@pytest.mark.parametrize("options", [{}, RICH, {"preset": "case-standard"}])
def test_stable_baselines_accepts_the_single_environment(options):
    check_env(gymnasium.make(NAME, **options))


def test_the_adapter_gives_what_stable_baselines_own_gives():
    options, rng = RICH | {"debates": 3}, np.random.default_rng(0)
    ours = SymbolicVecEnv(3, **options)
    theirs = DummyVecEnv([lambda: gymnasium.make(NAME, **options)] * 3)
    theirs._seeds = ours.seed(0)
    np.testing.assert_equal(ours.reset(), dict(theirs.reset()))
    ends = 0
    for _ in range(7):
        chosen = actions(rng, ours)
        seen, rewards, over, infos = theirs.step(chosen)
        for info in infos:
            if "terminal_observation" not in info:
                del info["TimeLimit.truncated"]
        np.testing.assert_equal(ours.step(chosen), (dict(seen), rewards, over, infos))
        ends += over.all()
    assert ends == 2


def test_with_several_learners_each_seat_is_an_environment():
    options, rng = {"preset": "case-hard", "newcomers": 3}, np.random.default_rng(0)
    ours = SymbolicVecEnv(2, **options)
    theirs = pettingzoo.make("parallel", SEVERAL, num_envs=2, **options)
    theirs.reset(seed=ours.seed(0)[:2])
    ours.reset()
    chosen = actions(rng, ours)
    seen, rewards, *_ = theirs.step(dict(zip(theirs.agents, np.split(chosen, 3), strict=True)))
    step = ours.step(chosen)
    joined = {name: np.concatenate([part[name] for part in seen.values()]) for name in step[0]}
    np.testing.assert_equal(step[0], joined)
    assert step[1] == pytest.approx(np.concatenate(list(rewards.values())))


def test_several_learners_train_through_supersuit():
    envs = supersuit.pettingzoo_env_to_vec_env_v1(pettingzoo.make("parallel", SEVERAL))
    envs = supersuit.concat_vec_envs_v1(envs, 2, base_class="stable_baselines3")
    model = PPO("MultiInputPolicy", envs, n_steps=16, n_epochs=1).learn(64)
    assert model.rollout_buffer.episode_starts[12].all()
    assert evaluate(model, 2, preset="case-standard", newcomers=2)["admission"] < 1


def test_training_seeds_share_no_world_with_each_other_or_with_the_scoring():
    first, second = (set(SymbolicVecEnv(256).seed(seed)) for seed in (0, 1))
    assert len(first | second | set(range(10_000))) == 10_512


@pytest.mark.parametrize("debates", [3, 14])
def test_the_views_hold_this_episodes_frames_and_no_others(debates):
    options, rng = {"preset": "standard", "debates": debates}, np.random.default_rng(0)
    views = [SymbolicVecEnv(4, view, **options) for view in ("frame", "history", "counts")]
    for envs in views:
        envs.seed(0)
        envs.reset()
    frames = []
    for _ in range(2 * debates):
        chosen = actions(rng, views[0])
        (frame, _, over, _), (history, *_), (counts, *_) = (envs.step(chosen) for envs in views)
        frames = [] if over[0] else [*frames, frame]
        for envs, seen in zip(views, (frame, history, counts), strict=True):
            assert {name: part[0] for name, part in seen.items()} in envs.observation_space
            assert (seen["floor"] == frame["floor"]).all()
        for name in ("posts", "passed", "turned_away", "reward"):
            expected = [0 * frame[name]] * 12 + [past[name] for past in frames]
            assert (history[name] == np.stack(expected[-12:], axis=1)).all()
        table = np.zeros((9, 2, 2, 2))
        for past in frames:
            for row, post in enumerate(past["posts"][0]):
                table[range(9), int(row == 5), 1 - post, past["turned_away"][0, row]] += 1
        assert (counts["counts"][0] == table.reshape(9, 8)).all()


def test_stable_baselines_tools_work_on_it(trained):
    envs = VecMonitor(SymbolicVecEnv(16, "history", preset="case-easy"))
    envs.seed(5)
    rewards, lengths = evaluate_policy(PPO.load(trained[1]), envs, 32, return_episode_rewards=True)
    assert set(lengths) == {10} and np.mean(rewards) > 10 * 0.85  # imitation earns 0.80 a debate


def test_misuse_says_what_was_expected():
    envs = SymbolicVecEnv(2)
    with pytest.raises(ResetNeeded, match=r"call reset\(\) before step"):
        envs.step(np.ones((2, 6)))
    envs.reset()
    with pytest.raises(normsim.InputError, match=r"of shape \(2, 6\); got shape \(6,\)"):
        envs.step(np.ones(6))
    with pytest.raises(normsim.InputError, match="did you mean 'counts'"):
        SymbolicVecEnv(2, "count")
    with pytest.raises(normsim.InputError, match='view="history" or "counts"'):
        PPO(SlotPolicy, envs)
