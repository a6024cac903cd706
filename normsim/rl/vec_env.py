"""The native vector environment as Stable-Baselines3 wants it."""

from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv

from normsim.agents.trained.views import VIEWS, Arrays
from normsim.envs.symbolic import spaces
from normsim.envs.symbolic.env import SymbolicVectorEnv
from normsim.errors import unknown


class SymbolicVecEnv(VecEnv):
    """`view` is "frame", "history" or "counts". The options are those of `normsim/Symbolic-v0`."""

    def __init__(self, num_envs: int, view: str = "frame", **options: Any) -> None:
        if view not in VIEWS:
            raise unknown("view", view, VIEWS)
        self._view = VIEWS[view]
        self._envs = envs = SymbolicVectorEnv(num_envs, **options)
        frames = spaces.observation_space(envs.game.options)
        actions: Any = spaces.action_space(envs.game.options)
        actions.dtype = np.dtype(np.float32)  # RecurrentPPO fails on integer actions
        self._seen: Arrays | None = None
        super().__init__(num_envs, self._view.space(frames), actions)

    def seed(self, seed: int | None = None) -> list[int]:
        # With the usual seed + index, runs with the seeds 0 and 1 would share nearly all worlds.
        self._seeds = np.random.default_rng(seed).integers(2**63, size=[self.num_envs]).tolist()
        return list(self._seeds)

    def reset(self) -> Arrays:
        options = {name: value for given in self._options for name, value in given.items()}
        frame = self._envs.reset(seed=self._seeds, options=options)[0]
        self._reset_seeds()
        self._seen = self._view.see(frame, None)
        return self._seen

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Arrays, Any, Any, list[dict[str, Any]]]:
        frame, rewards, over, _, parts = self._envs.step(self._actions)
        self._seen = seen = self._view.see(frame, self._seen)
        columns = {name: parts[name].tolist() for name in parts if not name.startswith("_")}
        infos = [
            dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
        ]
        if over[0]:  # all end together
            for index, info in enumerate(infos):
                info["terminal_observation"] = {name: part[index] for name, part in seen.items()}
                info["TimeLimit.truncated"] = False
            seen = self._seen = self._view.see(self._envs.reset()[0], None)
        return seen, rewards.astype(np.float32), over, infos

    def close(self) -> None:
        self._envs.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self._envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise NotImplementedError("the environments are one set of arrays, with no attributes each")

    def env_method(self, method_name: str, *args: Any, **kwargs: Any) -> list[Any]:
        raise NotImplementedError("the environments are one set of arrays, with no methods each")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
