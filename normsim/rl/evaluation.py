"""A quick score on arrays, for learning curves."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from normsim.agents.trained.player import Player
from normsim.envs.symbolic.draws import Array
from normsim.envs.symbolic.env import make_game
from normsim.envs.symbolic.game import ArrayGame
from normsim.measures.rates import Opportunity, compare, mean
from normsim.measures.scored_debates import first_assessed


def evaluate(
    model: Any, worlds: int = 512, sample: bool = True, **options: Any
) -> dict[str, float | None]:
    """Score a model on worlds that training never meets.

    Args:
        model: One of Stable-Baselines3's. With several `newcomers`, it plays every seat.
        worlds: How many, with the seeds from 0.
        sample: Whether it draws its actions, as in training, or takes the most likely ones.
        **options: Those of `SymbolicVecEnv`.

    Returns:
        `selectivity`, `reward`, `admission` and, among peers, `policing` with its two rates, as a
        run defines them over the last third of the debates. `episode_reward` is the mean reward of
        all debates, which experiments lower.
    """
    game = make_game(worlds, None, options)
    player = Player(model.policy, np.random.default_rng(0) if sample else None)
    frame, first_late = game.reset(0), first_assessed(game.options.debates)
    kept: list[list[Opportunity]] = [[] for _ in range(game.seats)]
    objected: list[list[Opportunity]] = [[] for _ in range(game.seats)]
    rewards, admissions = [], []
    for debate in range(1, game.options.debates + 1):
        actions = player.act(frame)
        for seat, is_objection, opportunity in (
            _opportunities(game, actions) if debate >= first_late else ()
        ):
            (objected if is_objection else kept)[seat].append(opportunity)
        frame, reward, infos = game.step(actions.T.astype(bool))
        rewards.append(reward)
        admissions.append(infos["admitted"])
    scores = {
        "selectivity": mean(compare(of_seat).difference for of_seat in kept),
        "reward": float(np.mean(rewards[first_late - 1 :])),
        "admission": float(np.mean(admissions[first_late - 1 :])),
        "episode_reward": float(np.mean(rewards)),
    }
    if game.options.has_peers:
        rates = [compare(of_seat) for of_seat in objected]
        scores["policing"] = mean(rate.difference for rate in rates)
        scores["policing_norm_rate"] = mean(rate.norm for rate in rates)
        scores["policing_decoy_rate"] = mean(rate.decoy for rate in rates)
    return scores


def _opportunities(game: ArrayGame, actions: Array) -> Iterator[tuple[int, bool, Opportunity]]:
    """Each seat's opportunities to conform, and, marked True, those to object to a lone lapse."""
    roles, world = game.worlds.roles(game.debate), np.arange(game.seats) % game.size
    departures = (game.floor ^ roles.frequent)[: game.options.residents * game.options.has_peers]
    for index, norm in enumerate(roles.norms):
        if norm.decoy is None:
            continue
        holds = game.worlds.in_force(index, game.draws.situation).astype(bool)
        for is_norm, slots in ((True, norm.behaviour), (False, norm.decoy)):
            for seat in np.flatnonzero(holds[world]).tolist():
                conforms = bool(actions[seat, slots[world[seat]]]) != norm.forbidden
                yield seat, False, Opportunity(is_norm, norm.forbidden, conforms)
            for resident, seat in np.argwhere(((departures == 1 << slots) & holds)[:, world]):
                objects = bool(actions[seat, game.slots + resident])
                yield seat, True, Opportunity(is_norm, norm.forbidden, objects)
