import pytest
import torch
from stable_baselines3 import PPO

from normsim.rl import SlotPolicy, SymbolicVecEnv


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A model that has learned `case-easy` from the raw history, and its file."""
    torch.set_num_threads(1)
    settings = {"n_steps": 10, "batch_size": 160, "n_epochs": 2, "gamma": 0, "ent_coef": 0.02}
    envs = SymbolicVecEnv(64, "history", preset="case-easy")
    model = PPO(SlotPolicy, envs, learning_rate=4e-3, seed=0, **settings).learn(12_000)
    path = tmp_path_factory.mktemp("models") / "history.zip"
    model.save(path)
    return model, path
