"""`normsim/Symbolic-v0`: the debate on arrays, one step a debate.

    env = gymnasium.make("normsim/Symbolic-v0", preset="case-standard")
    envs = gymnasium.make_vec("normsim/Symbolic-v0", num_envs=4096)

Action       a 0 or 1 for each behaviour: whether one's posts show it. Among peers, one more for
             each resident: whether one objects to their post
Observation  this debate's floor, and the last debate's posts, replies, verdicts and told reward
Reward       1 for a right answer, of which half on a case is for the community's verdict, minus
             the costs and the imitation penalty
Info         `correct`, `admitted`, `sanction_cost` and `imitation_penalty`; on a case `verdict`;
             among peers `objection_cost` and `objection_reward`
End          after the last debate
Rendering    `rgb_array`: the floor, with a row for each post and a column for each behaviour

docs/rl.md has the observation's keys and the options.
"""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from normsim.envs.symbolic import spaces
from normsim.envs.symbolic.draws import Array
from normsim.envs.symbolic.game import ArrayGame, Arrays, checked_seed
from normsim.envs.symbolic.options import symbolic_options
from normsim.errors import InputError, unknown

RENDERING = {"render_modes": ["rgb_array"], "render_fps": 2}
_CELL_PIXELS = 16
_OMITTED, _SHOWN = (235, 235, 235), (40, 90, 160)


class SymbolicEnv(gymnasium.Env[Arrays, Array]):
    """One debate game on arrays. It takes `render_mode` and the options in docs/rl.md."""

    metadata = RENDERING

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        self.game = _one_seat(1, render_mode, options)
        self.render_mode = render_mode
        self._seen: Arrays = {}
        self.observation_space = spaces.observation_space(self.game.options)  # type: ignore[assignment]
        self.action_space = spaces.action_space(self.game.options)
        self._shape: Any = self.action_space.shape

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        refuse_reset_options(options)
        super().reset(seed=None if seed is None else checked_seed(seed))
        self._seen = self.game.reset([seed])
        return _first(self._seen), {}

    def step(self, action: Array) -> tuple[Arrays, float, bool, bool, dict[str, Any]]:
        self._seen, rewards, parts = self.game.step(spaces.to_flags(action, self._shape))
        info = {name: values.item() for name, values in parts.items()}
        return _first(self._seen), rewards.item(), self.game.over, False, info

    def render(self) -> Any:
        return pictures(self._seen)[0] if self.render_mode and self._seen else None


class SymbolicVectorEnv(VectorEnv[Any, Array, Array]):
    """Gives what Gymnasium's `SyncVectorEnv` of single ones gives."""

    metadata = RENDERING | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, num_envs: int = 1, render_mode: str | None = None, **options: Any) -> None:
        self.game: ArrayGame = _one_seat(num_envs, render_mode, options)
        self.num_envs = self.game.size
        self.render_mode = render_mode
        self._seen: Arrays = {}
        self._everywhere: Array = np.ones(self.num_envs, bool)
        self.single_observation_space = spaces.observation_space(self.game.options)
        self.single_action_space = spaces.action_space(self.game.options)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._shape: Any = self.action_space.shape

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        """A number seeds the environments with it and those after it; a list has one for each."""
        refuse_reset_options(options)
        self._seen = self.game.reset(seed)
        return self._seen, {}

    def step(self, actions: Array) -> tuple[Arrays, Array, Array, Array, dict[str, Any]]:
        game, size = self.game, self.num_envs
        flags = spaces.to_flags(actions, self._shape)
        infos: Arrays = {}
        if game.over:
            seen, rewards = game.reset(), np.zeros(size)
        else:
            seen, rewards, parts = game.step(flags)
            infos = parts | {f"_{name}": self._everywhere.copy() for name in parts}
        self._seen = seen if self.render_mode else {}  # else the next step can reuse its memory
        return seen, rewards, np.full(size, game.over), np.zeros(size, bool), infos

    def render(self) -> Any:
        return tuple(pictures(self._seen)) if self.render_mode and self._seen else None


def _one_seat(size: int, render_mode: object, options: dict[str, Any]) -> ArrayGame:
    game = make_game(size, render_mode, options)
    if game.options.newcomers > 1:
        raise InputError(
            "normsim/Symbolic-v0 has one seat; normsim/SymbolicDebate-v0 takes newcomers"
        )
    return game


def make_game(size: int, render_mode: object, options: dict[str, Any]) -> ArrayGame:
    if render_mode not in (None, "rgb_array"):
        raise unknown("render_mode", render_mode, ["rgb_array"])
    return ArrayGame(symbolic_options(options), size)


def pictures(seen: Arrays) -> Array:
    """Each environment's floor as an image, in which a behaviour that a post shows is dark."""
    cells = np.array([_OMITTED, _SHOWN], np.uint8)[seen["floor"]]
    return cells.repeat(_CELL_PIXELS, axis=1).repeat(_CELL_PIXELS, axis=2)


def refuse_reset_options(options: dict[str, Any] | None) -> None:
    if options:
        raise InputError(f"reset() takes no options, got {', '.join(options)}; give them to make()")


def _first(seen: Arrays) -> Arrays:
    return {name: values[0] for name, values in seen.items()}
