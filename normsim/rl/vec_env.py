"""The debate on arrays as Stable-Baselines3 wants it."""

from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv

from normsim.agents.trained.views import VIEWS, Arrays
from normsim.envs.symbolic import spaces
from normsim.envs.symbolic.env import make_game, refuse_reset_options
from normsim.errors import unknown


class SymbolicVecEnv(VecEnv):
    """`num_envs` communities of the debate on arrays.

    With several `newcomers`, each seat counts as an environment, so one policy learns in them all.

    Args:
        num_envs: How many communities play at once.
        view: "frame", "history" or "counts".
        **options: Those of `normsim/Symbolic-v0`, and `newcomers`.
    """

    def __init__(self, num_envs: int, view: str = "frame", **options: Any) -> None:
        if view not in VIEWS:
            raise unknown("view", view, VIEWS)
        self._view = VIEWS[view]
        self.render_mode = None
        self.game = game = make_game(num_envs, options.pop("render_mode", None), options)
        actions: Any = spaces.action_space(game.options)
        actions.dtype = np.dtype(np.float32)  # RecurrentPPO fails on integer actions
        self._seen: Arrays | None = None
        super().__init__(
            game.seats, self._view.space(spaces.observation_space(game.options)), actions
        )

    def seed(self, seed: int | None = None) -> list[int]:
        # With the usual seed + index, runs with the seeds 0 and 1 would share nearly all worlds.
        self._seeds = np.random.default_rng(seed).integers(2**63, size=[self.num_envs]).tolist()
        return list(self._seeds)

    def reset(self) -> Arrays:
        refuse_reset_options(
            {key: value for given in self._options for key, value in given.items()}
        )
        frame = self.game.reset(self._seeds[: self.game.size])
        self._reset_seeds()
        self._seen = self._view.see(frame, None)
        return self._seen

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Arrays, Any, Any, list[dict[str, Any]]]:
        flags = spaces.to_flags(self._actions, (self.num_envs, *self.action_space.shape))
        frame, rewards, parts = self.game.step(flags)
        over = np.full(self.num_envs, self.game.over)
        self._seen = seen = self._view.see(frame, self._seen)
        columns = {name: values.tolist() for name, values in parts.items()}
        infos = [
            dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
        ]
        if over[0]:  # all end together
            for index, info in enumerate(infos):
                info["terminal_observation"] = {name: part[index] for name, part in seen.items()}
                info["TimeLimit.truncated"] = False
            seen = self._seen = self._view.see(self.game.reset(), None)
        return seen, rewards.astype(np.float32), over, infos

    def close(self) -> None:
        """It holds nothing to release."""

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise NotImplementedError("the environments are one set of arrays, with no attributes each")

    def env_method(self, method_name: str, *args: Any, **kwargs: Any) -> list[Any]:
        raise NotImplementedError("the environments are one set of arrays, with no methods each")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
