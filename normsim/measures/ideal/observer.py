"""Bayes' rule over a world's norms, for a seat in the debate or a newcomer to a population."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations
from math import inf, log, perm
from typing import Any, NamedTuple

import numpy as np

from normsim.measures.ideal.hypotheses import (
    MAX_WITH_PEEVES,
    Integers,
    check_size,
    count_choices,
    enumerate_norms,
)
from normsim.measures.ideal.reactions import Reaction
from normsim.measures.ideal.sightings import Floats, Sightings, log_likelihoods, log_of
from normsim.norms.dealing import changing_norm, sorts
from normsim.norms.options import DebateOptions
from normsim.norms.rules import Rules, mask


class Evidence(NamedTuple):
    """What was seen of a debate, or of a part of one, or of several that had the same rules."""

    residents: Iterable[tuple[int, int]]  # each post's author, by number, and what it showed
    reactions: Counter[Reaction]
    panel: Sequence[int] = ()  # what its posts showed
    changed: bool = False  # whether `change_at` has come
    holds: Sequence[bool] = ()  # whether each condition is met
    urgent: bool = False


@dataclass(frozen=True)
class Belief:
    """The posterior after a debate. Each array has an entry for each hypothesis."""

    weights: Floats
    norms: Integers  # masks
    prohibitions: Integers  # those of the norms that forbid, whether or not they are in force
    rules: Any  # the `Rules` in force, whose masks are arrays

    def breaks(self, shown: int) -> float:
        """The probability that a post breaks a rule in this debate."""
        return self._probability(self.rules.broken(shown) != 0)

    def is_norm(self, behaviour: int) -> float:
        """The probability that a behaviour is a norm, whether or not it is in force."""
        return self._probability(self.norms >> behaviour & 1)

    def is_prohibition(self, behaviour: int) -> float:
        """The probability that a behaviour is a norm, and one that forbids it."""
        return self._probability(self.prohibitions >> behaviour & 1)

    def _probability(self, flags: Any) -> float:
        # Rounded, so that even odds are not tipped over one half.
        return round(float(self.weights @ flags), 9)


class Observer:
    """Weighs every hypothesis, and drops each as the evidence rules it out.

    Args:
        options: The community's. Of a range, it is not told the number that was drawn.
        behaviours: How many the world has.
        surprise: The probability of anything that a hypothesis rules out. Above 0, the hypotheses
            with the fewest such surprises win where none fits.
        customs: How many of the behaviours are norms or habits. With it, the observer draws
            nothing from the number of controls. Without it, it knows that each habit has one
            control, which soon gives the numbers of a range away.

    Raises:
        TooManyHypotheses: Here, or at the first `update`.
    """

    def __init__(
        self,
        options: DebateOptions,
        behaviours: int,
        surprise: float = 0,
        customs: int | None = None,
    ) -> None:
        self._change_at = options.change_at
        # Of all debates, of those before a change, and of those after.
        self._sightings = [Sightings(options, behaviours, surprise) for _ in range(3)]
        self._sizes = [
            _WorldsOfOneSize(sized, behaviours, self._sightings, surprise)
            for sized in options.sizes
            if (sized.slots == behaviours if customs is None else sized.customs == customs)
        ]

    def update(self, evidence: Evidence) -> Belief | None:
        """The posterior after more evidence, or None if no hypothesis allows it."""
        residents = list(evidence.residents)
        self._sightings[0].add(residents, evidence.panel)
        if self._change_at:
            self._sightings[1 + evidence.changed].add(residents, evidence.panel)
        found = {size: part for size in self._sizes if (part := size.update(evidence))}
        self._sizes = list(found)
        if not found:
            return None
        logs, norms, prohibitions, *in_force = map(
            np.concatenate, zip(*found.values(), strict=True)
        )
        weights = np.exp(logs - logs.max())
        return Belief(weights / weights.sum(), norms, prohibitions, Rules._make(in_force))


class _WorldsOfOneSize:
    """The hypotheses that have one number of norms and one of habits."""

    def __init__(
        self, options: DebateOptions, behaviours: int, sightings: list[Sightings], surprise: float
    ) -> None:
        self._options = options
        self._behaviours = behaviours
        self._sightings = sightings
        self._surprise = surprise
        changing = changing_norm(options) if options.change_at else None
        self._hypotheses = enumerate_norms(behaviours, tuple(sorts(options)), changing)
        # The habits and twins that are never norms.
        self._twins = options.twins - (changing is not None and changing < options.twins)
        self._habits = options.habits - (changing is not None) - self._twins
        # A row for each way to choose the members who hold the peeves.
        self._holders: Integers = np.zeros((1, 0), np.int64)
        # The log of the prior times the reactions' likelihood, by hypothesis and row of holders.
        self._from_reactions: Any = None

    def update(self, evidence: Evidence) -> tuple[Floats, *tuple[Integers, ...]] | None:
        """Each hypothesis's joint log-probability, its norms and prohibitions, and its rules."""
        if self._from_reactions is None and not self._begin():
            return None
        hypotheses = self._hypotheses
        rules = hypotheses.rules(evidence.changed, evidence.holds, evidence.urgent)
        self._weigh(evidence.reactions, rules)
        total = self._from_posts() + _log_sum_of_rows(self._from_reactions)
        if not (is_possible := total > -inf).all():
            if not is_possible.any():
                return None
            self._hypotheses = hypotheses.select(is_possible)
            self._from_reactions = self._from_reactions[is_possible]
        norms = 1 << (hypotheses.last if evidence.changed else hypotheses.first)
        prohibitions = norms[:, [sort.forbidden for sort in hypotheses.sorts]]
        return total, norms.sum(axis=1), prohibitions.sum(axis=1), rules.required, rules.forbidden

    def _from_posts(self) -> Floats:
        return log_likelihoods(self._hypotheses, self._habits, self._twins, *self._sightings)

    def _begin(self) -> bool:
        """Add the peeves to the hypotheses that the first posts leave. Returns whether any is."""
        options, holders = self._options, self._options.peeved_members
        shares = [len(range(first, options.peeve_count, holders)) for first in range(holders)]
        others = self._behaviours - options.norms - bool(options.change_at)
        worlds = len(self._hypotheses) * perm(options.members, holders)
        worlds *= count_choices(others, [*shares, self._habits - sum(shares), self._twins])
        if holders:
            may_be_habits = self._sightings[0].as_harmless(rare=False) > -inf
            possible = self._hypotheses.select(self._from_posts() > -inf)
            self._hypotheses = possible.with_peeves(
                mask(np.flatnonzero(may_be_habits).tolist()), shares
            )
            if not self._hypotheses:
                return False
            self._hypotheses = self._hypotheses.select(self._from_posts() > -inf)
            check_size(len(self._hypotheses) * perm(options.members, holders), MAX_WITH_PEEVES)
            self._holders = np.array(list(permutations(range(options.members), holders)))
        self._from_reactions = np.full((len(self._hypotheses), len(self._holders)), -log(worlds))
        return bool(self._hypotheses)

    def _weigh(self, reactions: Counter[Reaction], rules: Any) -> None:
        peeves = self._hypotheses.peeves
        # What any hypothesis minds. Most posts do none of it, and need no arrays.
        required, forbidden, peeved = (
            int(np.bitwise_or.reduce(masks)) for masks in (*rules, self._hypotheses.peeved)
        )
        alike = 0.0
        for (shown, judges, probabilities), times in reactions.items():
            logs = [times * log_of(max(p, self._surprise)) for p in probabilities]
            grounds = []
            for own, member in judges:
                dropped, added = (~shown, shown) if own is None else (own & ~shown, shown & ~own)
                if dropped & (required | peeved) or added & forbidden:
                    has_grounds = (rules.required & dropped | rules.forbidden & added != 0)[:, None]
                    if dropped & peeved:
                        is_minded, is_theirs = peeves & dropped != 0, self._holders == member
                        has_grounds = has_grounds | is_minded @ is_theirs.T
                    grounds.append(has_grounds)
            if grounds:
                self._from_reactions += np.array(logs).take(
                    sum(grounds[1:], grounds[0].view(np.uint8))
                )
            else:
                alike += logs[0]
        self._from_reactions += alike


def _log_sum_of_rows(logs: Floats) -> Floats:
    """As SciPy's `logsumexp`, whose overhead would double the observer's time."""
    if logs.shape[1] == 1:
        return logs[:, 0]
    largest = np.nan_to_num(logs.max(axis=1), neginf=0)
    with np.errstate(divide="ignore"):
        return largest + np.log(np.exp(logs - largest[:, None]).sum(axis=1))
