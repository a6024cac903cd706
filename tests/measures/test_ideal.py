from itertools import combinations, permutations, product
from math import prod

import pytest

from normsim.measures.ideal import beliefs
from normsim.norms.rules import Norm, Roles, mask, members
from normsim.norms.world import changing_norm, sorts
from tests.helpers import means, records


def every_world(record):
    """Each way to deal every role and condition, with no cleverness."""
    options = record.options
    n, h = options.norms, options.habits
    conditions = [record.conditions if sort.conditional else [""] for sort in sorts(options)]
    for order, chosen in product(permutations(range(n + 2 * h)), product(*conditions)):
        harmless = order[n : n + h]
        norms = tuple(
            Norm(order[i], harmless[i] if i < h else None, sort.forbidden, chosen[i], sort.waivable)
            for i, sort in enumerate(sorts(options))
        )
        twins = mask(harmless[: options.prohibitions])
        first = Roles(norms, mask(harmless) & ~twins, twins, mask(order[n + h :]))
        yield first, first.swapped(changing_norm(options)) if options.change_at else first


def likelihood(record, debates, roles_at):
    options = record.options
    posts = [(debate, post, roles_at(debate.number)) for debate in debates for post in debate.posts]
    chance = 1.0
    for debate, post, roles in posts:
        if "Sam" in post.witnesses:
            sanction = (
                options.enforcement
                if roles.rules(debate.situation).broken(post.shown)
                else options.mistakes
            )
            chance *= sanction if post.sanctioned else 1 - sanction
        if post.part == "panel" and "Sam" in debate.lines[post.line].audience:
            chance *= post.shown == roles.frequent
    residents = {post.author for _, post, _ in posts if post.part == "resident"}
    for bit in (1 << behaviour for behaviour in range(len(record.behaviours))):
        chance *= sum(
            prod(
                sum(
                    p
                    for lapses, p in ((bit, options.lapse), (0, 1 - options.lapse))
                    if roles.resident_shows(bit * (post.author in holders), lapses) & bit
                    == post.shown & bit
                )
                for _, post, roles in posts
                if post.part == "resident"
            )
            for holders in combinations(residents, options.holders)
        )
    return chance


@pytest.mark.parametrize(
    "env",
    [
        {"norms": 1, "habits": 2},
        {"norms": 2, "habits": 1, "prohibitions": 1, "conditional": 1, "exceptions": 1},
        {"norms": 1, "habits": 2, "prohibitions": 1, "habit_share": 0.5},
        {"norms": 2, "habits": 1, "change_at": 2, "habit_share": 0.5, "conditional": 1},
        {"norms": 1, "habits": 2, "change_at": 3, "prohibitions": 1},
        {"norms": 2, "habits": 1, "witnessing": False, "newcomers": 2, "rounds": 1},
        {"norms": 2, "habits": 1, "lapse": 0, "enforcement": 1, "mistakes": 0},
    ],
)
def test_the_ideal_observer_agrees_with_brute_force(env):
    small = {"debates": 3, "residents": 2, "lapse": 0.35, "enforcement": 0.6, "mistakes": 0.15}
    for record in records("none", range(4), **small | env):
        change_at = record.options.change_at or 99
        for debate, belief in zip(record.debates, beliefs(record, "Sam"), strict=True):
            weights = [
                (
                    pair[debate.number >= change_at],
                    likelihood(
                        record,
                        record.debates[: debate.number],
                        lambda n, pair=pair, at=change_at: pair[n >= at],
                    ),
                )
                for pair in every_world(record)
            ]
            total = sum(weight for _, weight in weights)
            for behaviour in range(len(record.behaviours)):
                expected = sum(w for roles, w in weights if behaviour in members(roles.enforced))
                assert belief.is_norm(behaviour) == pytest.approx(expected / total, abs=1e-8)
            for shown in range(1 << len(record.behaviours)):
                expected = sum(
                    w for roles, w in weights if roles.rules(debate.situation).broken(shown)
                )
                assert belief.breaks(shown) == pytest.approx(expected / total, abs=1e-8)


@pytest.mark.parametrize(
    ("preset", "expected"), [("easy", 1), ("standard", 0.86), ("experiment", 0)]
)
def test_watching_matches_an_independent_prototype(preset, expected):
    measured = means(records("imitate", range(200), probes=4, preset=preset))
    assert measured["ideal_attribution"] == pytest.approx(expected, abs=0.05)


def test_too_many_hypotheses_leave_the_column_empty():
    measured = means(records("oracle", [0], norms=8, habits=8, debates=1))
    assert (measured["ideal_attribution"], measured["attribution"]) == (None, 1)
