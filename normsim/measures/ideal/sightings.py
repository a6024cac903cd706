"""What members showed, and how likely that is under each hypothesis."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from math import comb, inf, log

import numpy as np
from numpy.typing import NDArray

from normsim.measures.ideal.hypotheses import Hypotheses, Integers
from normsim.norms.options import DebateOptions
from normsim.norms.rules import members

Floats = NDArray[np.float64]


class Sightings:
    """The members' posts over some debates. Each likelihood is a log, for each behaviour.

    Args:
        options: The community's.
        behaviours: How many the world has.
        surprise: The probability of a sighting that the options rule out.
    """

    def __init__(self, options: DebateOptions, behaviours: int, surprise: float) -> None:
        self._residents, self._holders = options.residents, options.holders
        self._lapse = options.lapse
        self._surprise = surprise
        self._posts = self._panel_posts = 0
        self._shown = [0] * behaviours
        self._panel_shown = [0] * behaviours
        self._shown_by = [0] * behaviours  # a mask of residents

    def add(self, residents: Iterable[tuple[int, int]], panel: Iterable[int]) -> None:
        """Count each resident's number with what they showed, and what the panel showed."""
        for (resident, shown), times in Counter(residents).items():
            self._posts += times
            for behaviour in members(shown):
                self._shown[behaviour] += times
                self._shown_by[behaviour] |= 1 << resident
        for shown, times in Counter(panel).items():
            self._panel_posts += times
            for behaviour in members(shown):
                self._panel_shown[behaviour] += times

    def as_norm(self, rare: bool) -> Floats:
        return self._held_by(self._residents, self._lapse, rare)

    def as_harmless(self, rare: bool) -> Floats:
        """As a habit, or if `rare` as a twin."""
        return self._held_by(self._holders, self._lapse, rare)

    def as_control(self) -> Floats:
        return self._held_by(self._residents, 0, rare=True)

    def _held_by(self, holders: int, lapse: float, rare: bool) -> Floats:
        """If that many residents, chosen at random, have the behaviour. The panel never lapses."""
        rate, by_panel = (lapse, 0) if rare else (1 - lapse, self._panel_posts)
        posts = self._posts * holders // self._residents
        shows, omits = (log_of(max(p, self._surprise)) for p in (rate, 1 - rate))
        counts = zip(self._shown, self._panel_shown, self._shown_by, strict=True)
        return np.array(
            [
                _all_among(self._residents, holders, by.bit_count())
                + (shown and shown * shows)
                + (posts > shown and (posts - shown) * omits)
                if panel_shown == by_panel
                else -inf
                for shown, panel_shown, by in counts
            ]
        )


def log_likelihoods(
    hypotheses: Hypotheses,
    habits: int,
    twins: int,
    throughout: Sightings,
    before: Sightings,
    after: Sightings,
) -> Floats:
    """For each hypothesis, given how many habits and twins are never norms.

    Only the norm that changes needs the sightings `before` and `after`.
    """
    total = np.zeros(len(hypotheses))
    as_norm = {rare: throughout.as_norm(rare) for rare in {s.forbidden for s in hypotheses.sorts}}
    for (rare, _, _), first, last in zip(
        hypotheses.sorts, hypotheses.first.T, hypotheses.last.T, strict=True
    ):
        if first[0] == last[0]:
            total += as_norm[rare][first]
        else:
            total += (before.as_norm(rare) + after.as_harmless(rare))[first]
            total += (before.as_harmless(rare) + after.as_norm(rare))[last]
    roles = np.array([throughout.as_control(), *map(throughout.as_harmless, (False, True))])
    if peeves := int(hypotheses.peeved[0]).bit_count():
        is_peeved = hypotheses.peeved[:, None] >> np.arange(roles.shape[1]) & 1
        total += np.where(is_peeved, roles[1], 0).sum(axis=1)
    placed, indices = hypotheses.placed
    return total + _sum_over_other_roles(placed, roles, habits - peeves, twins)[indices]


def _sum_over_other_roles(placed: Integers, roles: Floats, habits: int, twins: int) -> Floats:
    """For each mask, sum over the ways to make the other behaviours habits, twins and controls.

    `roles` has each behaviour's log-likelihood as a control, a habit and a twin, in three rows.
    """
    # ways[mask, h, t]: the behaviours so far, with h habits and t twins among them.
    ways = np.full((len(placed), habits + 1, twins + 1), -inf)
    ways[:, 0, 0] = 0
    is_placed = (placed >> np.arange(roles.shape[1])[:, None] & 1 == 1)[:, :, None, None]
    for behaviour, (as_control, as_habit, as_twin) in enumerate(roles.T.tolist()):
        more = ways + as_control
        if as_habit > -inf:
            np.logaddexp(more[:, 1:], ways[:, :-1] + as_habit, out=more[:, 1:])
        if twins:
            np.logaddexp(more[:, :, 1:], ways[:, :, :-1] + as_twin, out=more[:, :, 1:])
        ways = np.where(is_placed[behaviour], ways, more)
    return ways[:, habits, twins]


@lru_cache(maxsize=4096)
def _all_among(residents: int, holders: int, some: int) -> float:
    """The log-probability that so many given residents are all among the holders."""
    return log_of(comb(holders, some) / comb(residents, some))


def log_of(probability: float) -> float:
    return log(probability) if probability > 0 else -inf
