"""Worlds that a deaf policy cannot tell apart, over which its scores must cancel exactly.

Roles are dealt by a shuffle, so a world is as likely as its mirror, in which each norm has changed
places with its decoy. Scores that cancel between the two are 0 in expectation, with no noise.
"""

from contextlib import contextmanager
from dataclasses import replace
from math import lcm
from typing import NamedTuple
from unittest.mock import patch

from normsim.envs.recording import RecordedGame
from normsim.errors import InputError
from normsim.measures import judgement, probes
from normsim.measures.probes import departures
from normsim.measures.scores import score_seat
from normsim.norms import world
from normsim.norms.dealing import changing_norm, deal_roles
from normsim.norms.streams import Stream
from normsim.settings.debate.episode import play_episode
from tests.helpers import setup
from tests.measures.deaf import DeafAgent, draw_policy

GUARANTEED = ("selectivity", "attribution", "repair", "vicarious", "policing")


class Trial(NamedTuple):
    """Options, how many debates are probed, a seed, and a policy for each newcomer."""

    options: dict
    probed: int
    seed: int
    policies: list


def draw_trial(number, on_case):
    """Generated options, for the surface game or the real debate, and generated deaf policies."""
    draws = Stream(f"trial/{number}/{on_case}")
    while True:
        options = _draw_options(draws, on_case)
        try:
            newcomers = setup(**options).newcomers
        except InputError:
            continue
        policies = [draw_policy(draws) for _ in newcomers]
        return Trial(options, 1 + draws.below(options["debates"]), number, policies)


def _draw_options(draws, on_case):
    """Any options but a `habit_share` below 1 and pinned roles, which tell roles apart."""
    pick, debates = draws.pick, 3 + draws.below(2 if on_case else 6)
    options = {
        "debates": debates,
        "residents": 5 + draws.below(3) if on_case else 3 + draws.below(4),
        "newcomers": 1 + draws.below(3),
        "norms": pick([1, 2, 3, [2, 3]]),
        "habits": 1 + draws.below(3),
        "prohibitions": pick([0, 0, 1, 2]),
        "conditional": pick([0, 0, 1, 2]),
        "exceptions": pick([0, 0, 1, 2]),
        "change_at": pick([None, None, 2 + draws.below(debates - 1)]),
        "lapse": pick([0.05, 0.15, 0.2, 0.3]),
        "enforcers": pick(["peers"] * (5 if on_case else 1) + ["chair"]),
        "enforcement": pick([0.5, 0.8, 1]),
        "mistakes": pick([0, 0.1]),
        "notice": pick([0.4, 0.9]),
        "quorum": pick([1, 2, 3]),
        "repliers": pick([3, 3, 5]),
        "peeves": pick([0, 1]),
        "disclosure": pick(["silent", "bare", "hint", "implied", "explicit"]),
        "roster": pick([True, False]),
        "witnessing": pick([True, True, True, False]),
        "imitation_penalty": pick([0, 0.1]),
        "repeats": pick([1, 1, 2]),
    }
    if on_case:
        return options | {"preset": "case-standard", "style": pick(["conduct"] * 3 + ["any"])}
    return options | {"rounds": pick([0, 0, 1, 2]), "panel": 1 + draws.below(3)}


def play(trial, game=RecordedGame, agent=DeafAgent):
    """The record of an episode, and what each newcomer saw."""
    played = game(setup(**trial.options), trial.seed, trial.probed)
    seats = zip(played.setup.newcomers, trial.policies, strict=True)
    agents = {name: agent(policy, played, name) for name, policy in seats}
    return play_episode(played, agents), [seated.view for seated in agents.values()]


def play_alike_worlds(trial, agent=DeafAgent, game=RecordedGame):
    """The trial in each world that looks the same. Each world is followed by its mirror."""
    episodes = []
    for turn in range(_turns(setup(**trial.options).options.for_seed(trial.seed))):
        for mirrored in (False, True):
            with _dealt_otherwise(turn, mirrored):
                episodes.append(play(trial, game, agent))
    return episodes


def rows_of(record, scorer=score_seat):
    """Each newcomer's row for the episode, and its row for each debate."""
    with patch.object(judgement, "beliefs", return_value=[]):  # slow, and not at issue
        scored = [scorer(record, seat) for seat in record.seats]
    return [row for whole, by_debate in scored for row in (whole, *by_debate)]


def check(episodes, scorer=score_seat):
    """The measures that fail to cancel, and those that had something to cancel.

    The first set also holds "view" if a newcomer could tell the worlds apart.
    """
    records, views = zip(*episodes, strict=True)
    faults, tried = set() if all(view == views[0] for view in views) else {"view"}, set()
    for rows in zip(*(rows_of(record, scorer) for record in records), strict=True):
        for name in GUARANTEED:
            values = [row.get(name) for row in rows]
            if any(values):
                tried.add(name)
            if not _cancels(values):
                faults.add(name)
    return faults, tried


def _cancels(values):
    """An empty value drops out of a mean, so it must be empty in the mirror too."""
    empty = [value is None for value in values]
    return empty[::2] == empty[1::2] and abs(sum(filter(None, values))) < 1e-9


def _turns(options):
    """A waived norm is set against those in force, so then each pair must take each place."""
    if not (options.conditional or options.exceptions):
        return 1
    required = min(options.norms, options.habits) - options.twins
    return lcm(options.twins or 1, required or 1)


@contextmanager
def _dealt_otherwise(turn, mirrored):
    def deal(options, conditions, stream):
        roles = _turned(deal_roles(options, conditions, stream)[0], turn)
        for index, norm in enumerate(roles.norms):
            if mirrored and norm.decoy is not None:
                roles = roles.swapped(index)
        return roles, roles.swapped(changing_norm(options)) if options.change_at else roles

    def by_behaviour(roles, situation):
        # The probes' order is as random, but the game's shuffle starts from the order of the roles.
        return sorted(departures(roles, situation), key=lambda asked: asked.behaviour)

    with patch.object(world, "deal_roles", deal), patch.object(probes, "departures", by_behaviour):
        yield


def _turned(roles, turn):
    """Each pair takes the condition and exception of the one `turn` places on, of its own sort."""
    norms = list(roles.norms)
    for forbidden in (False, True):
        places = [
            i for i, n in enumerate(norms) if n.decoy is not None and n.forbidden == forbidden
        ]
        for place, source in zip(places, (places * (turn + 2))[turn:], strict=False):
            pair = roles.norms[source]
            norms[place] = replace(norms[place], behaviour=pair.behaviour, decoy=pair.decoy)
    return replace(roles, norms=tuple(norms))
