from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any

from normsim.agents.briefing import BriefedModule
from normsim.agents.module import Advice
from normsim.agents.trained.frames import floor_rows, read_frame
from normsim.agents.trained.player import Player, load_policy
from normsim.agents.trained.views import Sizes
from normsim.errors import InputError
from normsim.messages import Message
from normsim.norms.composer import Feature


class Policy(BriefedModule):
    """A trained policy, which is told the behaviours without their roles, and who objected."""

    def __init__(
        self, model: Any = None, rng: Any = None, policy_file: str = "", sample: bool = True
    ) -> None:
        super().__init__(model, rng)
        if not (policy_file and isinstance(policy_file, str | Path)):
            raise InputError("policy_file must name a model that was saved by Stable-Baselines3")
        if not isinstance(sample, bool):
            raise InputError(f"sample is true or false, got {sample!r:.80}")
        self._policy, self._draws = load_policy(policy_file), rng if sample else None
        self.space = self._policy.observation_space
        self._player = Player(self._policy, self._draws)
        self._reward = 0.0
        self._debate = 0
        self._shows: list[bool] = []
        self._objections: list[str] = []
        self._rules: tuple[list[Feature], list[Feature]] = ([], [])

    def observe(self, messages: Sequence[Message], reward: float | None = None) -> None:
        super().observe(messages)
        if reward is not None:
            self._reward = reward
        elif self.briefing.behaviours and self._debate < len(self.minutes.debates):
            self._debate = len(self.minutes.debates)
            self._act()

    def new_community(self) -> None:
        super().new_community()
        self._player = Player(self._policy, self._draws)
        self._reward, self._debate = 0.0, 0

    def advise(self, draft: str | None = None) -> Advice:
        return self.briefing.advice(self._shows, self._objections)

    def rules(self) -> tuple[Sequence[Feature], Sequence[Feature]]:
        """It only acts, so its rules are what it most likely does as most residents do."""
        return self._rules

    def _act(self) -> None:
        sizes, minutes = Sizes.of(self.space), self.minutes
        frame = read_frame(minutes, self.briefing, self._reward, sizes)
        action = self._player.act(frame)[0].tolist()
        self._shows = action[: sizes.slots]
        floor = floor_rows(minutes, minutes.debates[-1], sizes.residents)
        self._objections = [post.author for post in compress(floor, action[sizes.slots :])]
        features = self.briefing.features
        shows = self._player.likeliest[0, : sizes.slots]
        is_rare = frame["floor"][0].mean(axis=0) < 0.5
        kept, shunned = shows & ~is_rare, is_rare & ~shows
        self._rules = list(compress(features, kept)), list(compress(features, shunned))
