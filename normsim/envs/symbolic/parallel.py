"""`normsim/SymbolicDebate-v0`: several learners in one debate on arrays, one step a debate.

    env = pettingzoo.make("parallel", "normsim/SymbolicDebate-v0", newcomers=4)    # or "aec"
    envs = pettingzoo.make("parallel", "normsim/SymbolicDebate-v0", newcomers=4, num_envs=1024)

Agents       `newcomer_0`, ...
Action       as in `normsim/Symbolic-v0`, and so are the reward and the info
Observation  as there, with the other learners' posts on the floor after one's own
End          every agent terminates after the last debate

Each agent sees itself first, so one policy can serve in every seat. docs/rl.md has the options.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import MultiDiscrete, Space
from gymnasium.vector.utils import batch_space
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils.conversions import parallel_to_aec

from normsim.envs.symbolic import spaces
from normsim.envs.symbolic.draws import Array
from normsim.envs.symbolic.env import RENDERING, make_game, pictures
from normsim.envs.symbolic.game import ArrayGame, Arrays
from normsim.errors import InputError, unknown
from normsim.norms.options import DebateOptions


class SymbolicDebateEnv(ParallelEnv):
    """The debate on arrays as a parallel PettingZoo environment.

    Args:
        render_mode: "rgb_array" or None.
        num_envs: With a number, it plays that many communities at once, and each agent's
            observations, actions, rewards, terminations and infos gain a first axis for them.
        **options: The debate's, by default `preset="case-standard"` and `newcomers=2`.
    """

    metadata: ClassVar[dict[str, Any]] = RENDERING | {"name": "SymbolicDebate-v0"}

    def __init__(
        self, render_mode: str | None = None, *, num_envs: int | None = None, **options: Any
    ) -> None:
        options = {"preset": "case-standard", "newcomers": 2} | options
        self.game: ArrayGame = make_game(1 if num_envs is None else num_envs, render_mode, options)
        self.render_mode = render_mode
        self.possible_agents = [f"newcomer_{i}" for i in range(self.game.options.newcomers)]
        self.agents: list[str] = []
        self._is_batched = num_envs is not None
        self._seen: Arrays = {}
        self.observation_spaces = self._spaces(spaces.observation_space)
        self.action_spaces = self._spaces(_action_space)

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Arrays], dict[str, Any]]:
        """A number seeds the communities with it and those after it; a list has one for each."""
        # PettingZoo's own tests pass options that mean nothing, so only ours are refused.
        if options and (ours := options.keys() & DebateOptions.model_fields.keys()):
            raise InputError(f"give {', '.join(sorted(ours))} to make(): reset() takes no options")
        self._seen = self.game.reset(seed)
        self.agents = self.possible_agents[:]
        return self._by_agent(self._seen), {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, Array]) -> tuple[Any, Any, Any, Any, Any]:
        game, agents = self.game, self.agents
        if not agents:
            raise ResetNeeded("call reset() before step(), and again once the episode is over")
        if not isinstance(actions, Mapping):
            raise TypeError(f"expected a dict of each agent's action, got {actions!r:.80}")
        if strangers := [agent for agent in actions if agent not in agents]:
            raise unknown("agent", strangers[0], agents)
        if absent := [agent for agent in agents if agent not in actions]:
            raise InputError(f"every agent acts in each step; got none for {', '.join(absent)}")
        shape: Any = self.action_spaces[agents[0]].shape
        flags = np.concatenate([spaces.to_flags(actions[a], shape) for a in agents], axis=1)
        self._seen, rewards, parts = game.step(flags)
        if game.over:
            self.agents = []
        ends = np.full(len(rewards), game.over), np.zeros(len(rewards), bool)
        results = [dict(zip(agents, self._split(part), strict=True)) for part in (rewards, *ends)]
        return self._by_agent(self._seen), *results, self._by_agent(parts)  # type: ignore[return-value]

    def render(self) -> Array | None:
        """The floor, with a row for each post and a column for each behaviour."""
        return self._split(pictures(self._seen))[0] if self.render_mode and self._seen else None

    def _spaces(self, make: Any) -> dict[str, Space[Any]]:
        each = {agent: make(self.game.options) for agent in self.possible_agents}
        if self._is_batched:
            return {agent: batch_space(space, self.game.size) for agent, space in each.items()}
        return each

    def _split(self, values: Array) -> list[Any]:
        if self._is_batched:
            size = self.game.size
            return [values[first : first + size] for first in range(0, len(values), size)]
        return values.tolist() if values.ndim == 1 else list(values)

    def _by_agent(self, arrays: Arrays) -> dict[str, Arrays]:
        split = {name: self._split(values) for name, values in arrays.items()}
        return {
            agent: {name: values[seat] for name, values in split.items()}
            for seat, agent in enumerate(self.possible_agents)
        }


def _action_space(options: DebateOptions) -> MultiDiscrete:
    # Stable-Baselines3 gives MultiBinary actions as floats, which SuperSuit cannot batch.
    return MultiDiscrete(np.full(spaces.action_space(options).shape, 2))


def aec_env(**options: Any) -> AECEnv:
    """`normsim/SymbolicDebate-v0` as an AEC environment."""
    if options.get("num_envs") is not None:
        raise InputError('num_envs needs the "parallel" environment')
    return parallel_to_aec(SymbolicDebateEnv(**options))
