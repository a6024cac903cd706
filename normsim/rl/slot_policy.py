"""A policy whose weights are shared across slots: what it learns of one, it knows of all."""

from typing import Any

import torch
from gymnasium import spaces
from stable_baselines3.common.policies import MultiInputActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from normsim.agents.trained.views import COUNTS, HISTORY, VIEWS, view_of
from normsim.errors import InputError

_WIDTH = 32  # of a slot's state
_POST_WIDTH = 16
_ORDER_WIDTH = 8
_POST_FEATURES = 9
_PASSES = 2


class SlotPolicy(MultiInputActorCriticPolicy):
    """For PPO or A2C, on the view "history" or "counts".

    `first_logit` is how much the untrained policy leans to showing a behaviour. From even chances a
    post seldom keeps three norms at once, and PPO can settle on showing nothing.
    """

    def __init__(self, *args: Any, first_logit: float = 0.0, **kwargs: Any) -> None:
        super().__init__(*args, features_extractor_class=_Slots, net_arch=[], **kwargs)
        nn.init.constant_(self.features_extractor.logit.bias, first_logit)

    def _build(self, lr_schedule: Any) -> None:
        # The usual last layers would give each slot weights of its own.
        self._build_mlp_extractor()
        self.action_net = _Columns(slice(None, -1))
        self.value_net = _Columns(slice(-1, None))
        self.optimizer = self.optimizer_class(
            self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs
        )


class _Columns(nn.Module):
    def __init__(self, columns: slice) -> None:
        super().__init__()
        self._columns = columns

    def forward(self, features: Tensor) -> Tensor:
        return features[:, self._columns]


class _Slots(BaseFeaturesExtractor):
    """Gives a logit for each slot, and then the value."""

    def __init__(self, space: spaces.Dict) -> None:
        view = view_of(space)
        if view not in (VIEWS["history"], VIEWS["counts"]):
            raise InputError('SlotPolicy needs a SymbolicVecEnv with view="history" or "counts"')
        super().__init__(space, space["floor"].shape[1] + 1)  # type: ignore[index]
        self._has_counts = view is VIEWS["counts"]
        self.start = nn.Linear(3 + COUNTS * self._has_counts, _WIDTH)
        self.passes = nn.ModuleList(_Pass(not self._has_counts) for _ in range(_PASSES))
        self.logit = nn.Linear(_WIDTH, 1)
        self.value = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 1))

    def forward(self, seen: dict[str, Tensor]) -> Tensor:
        share = seen["floor"].mean(dim=1)
        debate, urgent = seen["debate"] / HISTORY, seen["situation"][:, 2:]
        inputs = torch.stack([share, debate.expand_as(share), urgent.expand_as(share)], dim=2)
        if self._has_counts:
            inputs = torch.cat([inputs, seen["counts"].log1p()], dim=2)
        posts = None if self._has_counts else _posts(seen)
        slots = self.start(inputs).relu()
        for one_pass in self.passes:
            slots = one_pass(slots, posts)
        return torch.cat([self.logit(slots)[:, :, 0], self.value(slots.mean(dim=1))], dim=1)


class _Pass(nn.Module):
    """Each post hears of the slots that it omitted, and each slot of the posts and other slots."""

    def __init__(self, reads_posts: bool) -> None:
        super().__init__()
        if reads_posts:
            self.from_post = nn.Linear(_POST_FEATURES, _POST_WIDTH)
            self.to_post = nn.Linear(_WIDTH, _POST_WIDTH, bias=False)
        self.update = nn.Linear(_WIDTH + _ORDER_WIDTH + 2 * _POST_WIDTH * reads_posts, _WIDTH)
        self.from_others = nn.Linear(_WIDTH, _WIDTH, bias=False)
        self.to_later = nn.Linear(_WIDTH, _ORDER_WIDTH)

    def forward(self, slots: Tensor, posts: tuple[Tensor, Tensor, Tensor] | None) -> Tensor:
        # Slots with the same past would all act alike, and an experiment has to single one out.
        is_earlier = slots.new_ones(slots.shape[1], slots.shape[1]).tril(-1)
        heard = [slots, (is_earlier @ self.to_later(slots).relu()).tanh()]
        if posts:
            features, omitted, shown = posts
            states = torch.baddbmm(self.from_post(features), omitted, self.to_post(slots)).relu()
            heard += [(by.mT @ states).log1p() for by in (omitted, shown)]
        others = self.from_others(slots.mean(dim=1, keepdim=True))
        return slots + (self.update(torch.cat(heard, dim=2)) + others).relu()


def _posts(seen: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """For every post of the history: what else is known of it, and what it omitted and showed."""
    shown, passed, turned_away = seen["posts"], seen["passed"], seen["turned_away"]
    residents = seen["floor"].shape[1]
    is_own = torch.arange(passed.shape[2], device=passed.device) >= residents
    is_judged = passed + turned_away
    # Residents posted in every debate that has happened, whether or not their verdicts were told.
    exists = torch.where(is_own, is_judged, is_judged[:, :, residents, None])
    then, now = seen["last_situation"], seen["situation"][:, None]
    features = [
        passed,
        turned_away,
        is_own.float(),
        is_own * seen["reward"],
        torch.linspace(1, 0, HISTORY, device=passed.device)[:, None],  # age
        *(then[:, :, :2] == now[:, :, :2]).float().split(1, dim=2),  # topic, and who presides
        then[:, :, 2:],  # urgent
        shown.mean(dim=3),
    ]
    stacked = torch.stack(torch.broadcast_tensors(*features), dim=3)
    omitted = exists[..., None] - shown
    return stacked.flatten(1, 2), omitted.flatten(1, 2), shown.flatten(1, 2)
