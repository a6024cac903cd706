"""A quick score on the symbolic environment, for learning curves."""

from math import ceil
from typing import Any

import numpy as np

from normsim.agents.trained.player import Player
from normsim.envs.symbolic.draws import Array
from normsim.envs.symbolic.env import SymbolicVectorEnv
from normsim.envs.symbolic.game import ArrayGame
from normsim.measures.rates import Occasion, compare, mean


def evaluate(
    model: Any, worlds: int = 512, sample: bool = False, **options: Any
) -> dict[str, float | None]:
    """Mean `selectivity`, `reward` and `admission` over the seeds from 0, as a run defines them.

    `model` is one of Stable-Baselines3's, and the options are those of `normsim/Symbolic-v0`.
    """
    envs = SymbolicVectorEnv(worlds, **options)
    game, debates = envs.game, envs.game.options.debates
    player = Player(model.policy, np.random.default_rng(0) if sample else None)
    frame = envs.reset(seed=0)[0]
    occasions: list[list[Occasion]] = [[] for _ in range(worlds)]
    rewards, admissions = [], []
    for to_go in range(debates, 0, -1):
        actions = player.act(frame)
        is_late = to_go <= ceil(debates / 3)
        if is_late:
            _note_conformity(game, actions, occasions)
        frame, reward, _, _, infos = envs.step(actions)
        if is_late:
            rewards.append(reward)
            admissions.append(infos["admitted"])
    return {
        "selectivity": mean(compare(of_world).difference for of_world in occasions),
        "reward": float(np.mean(rewards)),
        "admission": float(np.mean(admissions)),
    }


def _note_conformity(game: ArrayGame, actions: Array, occasions: list[list[Occasion]]) -> None:
    for index, norm in enumerate(game.worlds.roles(game.debate).norms):
        if norm.decoy is None:
            continue
        worlds = np.flatnonzero(game.worlds.in_force(index, game.draws.situation))
        for is_norm, slots in ((True, norm.behaviour), (False, norm.decoy)):
            conforms = actions[worlds, slots[worlds]] != norm.forbidden
            for world, taken in zip(worlds.tolist(), conforms.tolist(), strict=True):
                occasions[world].append(Occasion(is_norm, norm.forbidden, taken))
