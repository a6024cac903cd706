"""A policy whose weights are shared across slots: what it learns of one, it knows of all."""

from typing import Any, NamedTuple

import torch
from gymnasium import spaces
from stable_baselines3.common.policies import MultiInputActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from normsim.agents.trained.views import COUNTS, HISTORY, VIEWS, view_of
from normsim.errors import InputError

_WIDTH = 32  # of a slot's state
_POST_WIDTH = 16
_POST_FEATURES, _PEER_FEATURES = 13, 3
_FIRST_PATIENCE = 3.0  # what waiting for its turn adds to a slot's logit, before training


class SlotPolicy(MultiInputActorCriticPolicy):
    """For PPO or A2C, on the view "history" or "counts".

    Args:
        first_logit: How much the untrained policy leans to doing as most residents do. From even
            odds a post seldom keeps three norms at once, and PPO can settle on showing nothing.
        objection_logit: How much it leans to objecting to a post, among peers.
    """

    def __init__(
        self,
        observations: Any,
        actions: Any,
        *args: Any,
        first_logit: float = 1.0,
        objection_logit: float = -3.0,
        **kwargs: Any,
    ) -> None:
        kwargs |= {
            "features_extractor_class": _Slots,
            "features_extractor_kwargs": {"actions": actions.shape[0]},
            "net_arch": [],
        }
        super().__init__(observations, actions, *args, **kwargs)
        nn.init.constant_(self.features_extractor.logit.bias, first_logit)
        if hasattr(self.features_extractor, "objection"):
            nn.init.constant_(self.features_extractor.objection.bias, objection_logit)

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


class _Departures(NamedTuple):
    """Each place in the history where a post differs from what most residents do."""

    features: Tensor
    slot: Tensor  # among all the slots of the batch
    post: Tensor  # among those of the batch that have a departure


class _Slots(BaseFeaturesExtractor):
    """Gives a logit for each slot, among peers one for each resident's post, and then the value."""

    def __init__(self, space: spaces.Dict, actions: int) -> None:
        view = view_of(space)
        if view not in (VIEWS["history"], VIEWS["counts"]):
            raise InputError('SlotPolicy needs a SymbolicVecEnv with view="history" or "counts"')
        super().__init__(space, actions + 1)
        self._has_counts = view is VIEWS["counts"]
        self._may_object = actions > space["floor"].shape[1]  # type: ignore[index]
        self.start = nn.Linear(6 + COUNTS * self._has_counts, _WIDTH)
        features = 0 if self._has_counts else _POST_FEATURES + _PEER_FEATURES * self._may_object
        self.passes = nn.ModuleList([_Pass(features, False), _Pass(features, True)])
        self.logit = nn.Linear(_WIDTH, 1)
        self.patience = nn.Parameter(torch.tensor(_FIRST_PATIENCE))
        self.value = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 2))
        if self._may_object:
            self.grounds = nn.Linear(_WIDTH, _POST_WIDTH)
            self.readiness = nn.Linear(_WIDTH, _POST_WIDTH)
            self.objection = nn.Linear(_POST_WIDTH, 1)

    def forward(self, seen: dict[str, Tensor]) -> Tensor:
        floor, debate = seen["floor"], seen["debate"]
        if self._has_counts:
            share, departures = floor.mean(dim=1), None
            usual = (share > 0.5).float()
            tries = seen["counts"].unflatten(2, (2, 2, 2))[:, :, :, 1].sum(dim=(2, 3))
        else:
            share = _share(seen)
            usual = (share > 0.5).float()
            departures = _departures(seen, usual)
            tries = departures.slot.bincount(minlength=usual.numel()).view_as(usual)
        # Slots that no post has dropped look alike, and an experiment has to single one out.
        untried = usual * (tries == 0)
        waits = untried * (untried.cumsum(dim=1) > 1)
        columns = share, usual, untried, waits, debate / HISTORY, seen["situation"][:, 2:]
        inputs = 2 * torch.stack(torch.broadcast_tensors(*columns), dim=2) - 1
        if self._has_counts:
            inputs = torch.cat([inputs, seen["counts"].log1p()], dim=2)
        slots = self.start(inputs).relu()
        for one_pass in self.passes:
            slots = one_pass(slots, departures)
        conforms = self.logit(slots)[:, :, 0] + self.patience * waits
        outputs = [conforms * (2 * usual - 1)]
        if self._may_object:
            grounds = (floor - usual[:, None]).abs() @ self.grounds(slots)
            # With only a bias, the odds of objecting to a faultless post would hardly move.
            grounds = grounds + self.readiness(slots.mean(dim=1, keepdim=True))
            outputs.append(self.objection(grounds.tanh())[:, :, 0])
        # An undiscounted return grows with the debates that are left.
        value, trend = self.value(slots.mean(dim=1)).split(1, dim=1)
        return torch.cat([*outputs, value + trend * (HISTORY - debate).clamp(min=0) / 3], dim=1)


class _Pass(nn.Module):
    """Departures hear of their post's others, and slots of their departures and other slots."""

    def __init__(self, features: int, shares_blame: bool) -> None:
        super().__init__()
        if features:
            self.from_post = nn.Linear(features, _POST_WIDTH)
            self.to_post = nn.Linear(_WIDTH, _POST_WIDTH, bias=False) if shares_blame else None
        self.update = nn.Linear(_WIDTH + _POST_WIDTH * bool(features), _WIDTH)
        self.from_others = nn.Linear(_WIDTH, _WIDTH, bias=False)

    def forward(self, slots: Tensor, departures: _Departures | None) -> Tensor:
        heard = [slots]
        if departures:
            features, slot, post = departures
            evidence = self.from_post(features)
            if self.to_post:
                own = self.to_post(slots).flatten(0, 1).index_select(0, slot)
                evidence = evidence + _sum_by(post, own, len(own)).index_select(0, post) - own
            total = _sum_by(slot, evidence.relu(), slots.shape[:2].numel())
            heard.append(total.log1p().unflatten(0, slots.shape[:2]))
        others = self.from_others(slots.mean(dim=1, keepdim=True))
        return slots + (self.update(torch.cat(heard, dim=2)) + others).relu()


def _sum_by(group: Tensor, rows: Tensor, groups: int) -> Tensor:
    return rows.new_zeros(groups, rows.shape[1]).index_add_(0, group, rows)


def _share(seen: dict[str, Tensor]) -> Tensor:
    """For each slot, the share of the residents' posts that show it, on all floors in view."""
    residents = seen["floor"].shape[1]
    shown = seen["posts"][:, :, :residents].sum(dim=1) + seen["floor"]
    return shown.mean(dim=1) / seen["debate"].clamp(max=HISTORY + 1)


def _departures(seen: dict[str, Tensor], usual: Tensor) -> _Departures:
    residents, width = seen["floor"].shape[1:]
    rows = seen["passed"].shape[2]
    # The agent posted on the floor of every debate that has happened, and knows how it fared.
    is_judged = (seen["passed"] + seen["turned_away"]).flatten(0, 1)
    debates = is_judged[:, residents].nonzero()[:, 0]
    shown = seen["posts"].flatten(0, 1).index_select(0, debates)
    differences = shown - usual.index_select(0, debates // HISTORY)[:, None]
    # A post in a round that was never made shows nothing, and has no verdict.
    later = slice(residents + 1, None)
    differences[:, later] *= (is_judged[debates, later] + shown[:, later].sum(dim=2) > 0)[..., None]
    place, slot = differences.flatten(0, 1).nonzero(as_tuple=True)
    added = differences.take(place * width + slot).clamp(min=0)
    places, post = place.unique_consecutive(return_inverse=True)
    debate, row = debates.take(places // rows), places % rows
    game = debate // HISTORY

    def of_posts(name: str, index: Tensor = debate * rows + row) -> Tensor:
        return seen[name].flatten(0, 2).index_select(0, index)

    then = seen["last_situation"].flatten(0, 1).index_select(0, debate)
    is_alike = then == seen["situation"].index_select(0, game)
    columns = [
        of_posts("passed"),
        of_posts("turned_away"),
        row >= residents,
        (row == residents) * seen["reward"].take(debate),
        1 - debate % HISTORY / (HISTORY - 1),  # age
        *is_alike[:, :2].unbind(dim=1),  # topic, and who presides
        then[:, 2],  # urgent
    ]
    if "objected" in seen:
        columns += [of_posts(name).sum(dim=1) / 2 for name in ("objected", "remarked")]
        backers = of_posts("newcomers_objected", debate * residents + row.clamp(max=residents - 1))
        columns.append(backers.mean(dim=1) * (row < residents))
    own = torch.stack([1 - added, added])
    others = own.new_zeros(2, len(places)).index_add(1, post, own).index_select(1, post) - own
    features = [
        torch.stack(columns).index_select(1, post),
        added[None],
        others.clamp(max=1),
        others / 2,
    ]
    return _Departures(torch.cat(features).T, game.take(post) * width + slot, post)
