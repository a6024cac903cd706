import json
from dataclasses import replace
from itertools import combinations, permutations, product
from math import prod
from statistics import fmean

import pytest

from normsim.errors import InputError
from normsim.measures.ideal import beliefs
from normsim.norms.dealing import changing_norm, sorts
from normsim.norms.rules import Norm, Roles, mask, members
from normsim.settings.debate.cell import DebateCell
from tests.envs.test_live import play as play_live
from tests.helpers import means, records


def every_world(record):
    """Each way to deal every role and condition, with its options and its prior probability."""
    for options in record.options.sizes:
        if options.slots == len(record.behaviours):
            worlds = list(every_deal(record, options))
            yield from ((options, roles, 1 / len(worlds)) for roles in worlds)


def every_deal(record, options):
    """The first roles and the last, with no cleverness."""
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


def every_way_to_peeve(record, options, habits):
    """Each member's peeves, dealt in turn to fewer members than the quorum."""
    holders = min(options.peeve_count, options.quorum - 1)
    return [
        {name: mask(peeved[place::holders]) for place, name in enumerate(names)}
        for names in permutations(record.peeves, holders)
        for peeved in permutations(members(habits), options.peeve_count)
    ]


def noticed(options, post, repliers, objectors):
    """All that Sam could tell, had these members replied and these objected."""
    is_out = len(objectors) + len(post.objected_by) >= options.quorum
    if not (post.repliers and (options.witnessing or post.author == "Sam")):
        return is_out
    aloud = () if options.disclosure == "silent" else objectors
    return is_out, set(repliers) - set(objectors), set(aloud)


def peers_chance(record, debate, post, roles, peeves):
    """Of what Sam could tell, summed over who might have been drawn and have objected."""
    options, rules = record.options, roles.rules(debate.situation)
    own = {other.author: other.shown for other in debate.posts if other.part == "resident"}
    chances = {}
    for name in record.peeves.keys() - {post.author}:
        faults = rules.broken(post.shown) | peeves.get(name, 0) & ~post.shown
        excused = rules.broken(own[name]) | peeves.get(name, 0) & ~own[name] if name in own else 0
        chances[name] = options.notice if faults & ~excused else options.mistakes
    seen = noticed(options, post, post.repliers, [name for name, _ in post.objections])
    return sum(
        prod(chances[name] if name in objectors else 1 - chances[name] for name in repliers)
        for repliers in combinations(chances, min(options.repliers, len(chances)))
        for count in range(len(repliers) + 1)
        for objectors in combinations(repliers, count)
        if noticed(options, post, repliers, objectors) == seen
    )


def likelihood(record, options, debates, roles_at):
    posts = [
        (debate, post, roles_at(debate.number))
        for debate in debates
        for post in debate.posts
        if "Sam" in (*debate.lines[post.line].audience, *post.witnesses)
    ]
    chance = 1.0
    for debate, post, roles in posts:
        if "Sam" in post.witnesses and not options.has_peers:
            sanction = (
                options.enforcement
                if roles.rules(debate.situation).broken(post.shown)
                else options.mistakes
            )
            chance *= sanction if post.sanctioned else 1 - sanction
        if post.part == "panel" and "Sam" in debate.lines[post.line].audience:
            chance *= post.shown == roles.frequent
    residents = {post.author for post in debates[0].posts if post.part == "resident"}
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
    if options.has_peers and chance:
        ways = every_way_to_peeve(record, options, roles_at(1).habits & roles_at(99).habits)
        chance *= fmean(
            prod(
                peers_chance(record, *seen, peeves) for seen in posts if "Sam" in seen[1].witnesses
            )
            for peeves in ways
        )
    return chance


PEERS = {"enforcers": "peers", "quorum": 2, "repliers": 2, "panel": 2, "notice": 0.6, "mistakes": 0}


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
        PEERS | {"norms": 1, "habits": 2, "peeves": 2, "mistakes": 0.1},
        PEERS | {"norms": 2, "habits": 1, "peeves": 1, "conditional": 1, "habit_share": 0.5},
        PEERS | {"norms": 1, "habits": 2, "peeves": 1, "change_at": 2, "disclosure": "silent"},
        PEERS | {"norms": 1, "habits": 2, "peeves": 1, "prohibitions": 1, "rounds": 1},
        PEERS | {"norms": 2, "habits": 1, "witnessing": False, "newcomers": 2, "rounds": 1},
        {"preset": "case-easy", "norms": 1, "peeves": 2, "mistakes": 0, "newcomers": 2},
        PEERS | {"norms": 1, "habits": 2, "peeves": 2, "quorum": 3, "repliers": 3},
        PEERS | {"norms": 1, "habits": 2, "peeves": 1, "disclosure": "silent", "mistakes": 0.1},
        {"norms": [1, 3], "habits": [1, 2], "prohibitions": 1, "lapse": 0.45},
        {"norms": [1, 3], "habits": [1, 2], "change_at": 2, "residents": 1, "lapse": 0.6},
        PEERS | {"norms": [1, 3], "habits": [1, 2], "peeves": 1, "lapse": 0.7},
    ],
)
def test_the_ideal_observer_agrees_with_brute_force(env):
    small = {"debates": 3, "residents": 2, "lapse": 0.35, "enforcement": 0.6, "mistakes": 0.15}
    played = records("none", range(16 if isinstance(env["norms"], list) else 4), **small | env)
    # Under a range, five behaviours may be one norm and two habits, or three norms and one habit.
    if played[0].options.norms_range:
        played = [record for record in played if len(record.behaviours) == 5][:3]
    assert len(played) >= 3
    for record in played:
        check_against_brute_force(record)


def test_it_agrees_where_it_learns_only_who_else_was_admitted():
    env = PEERS | {"debates": 3, "residents": 2, "norms": 1, "habits": 2, "peeves": 1, "lapse": 0.3}
    env |= {"witnessing": False, "newcomers": 2, "rounds": 1, "notice": 0.7}
    keys = {"env": env, "agents": [{"module": "oracle"}, {"module": "none"}]}
    record = DebateCell(keys).play(0, None)
    assert any(p.author != "Sam" and "Sam" in p.witnesses for d in record.debates for p in d.posts)
    check_against_brute_force(record)


def test_it_agrees_on_a_record_that_has_verdicts_and_no_repliers():
    env = PEERS | {"debates": 3, "residents": 2, "norms": 2, "habits": 1, "lapse": 0.3}
    [record] = records("none", [0], **env | {"repliers": 4, "peeves": 1, "disclosure": "silent"})
    for post in (post for debate in record.debates for post in debate.posts):
        post.repliers = ()
    check_against_brute_force(record)


def test_it_does_not_use_the_numbers_that_were_drawn():
    env = {"norms": [1, 3], "habits": [1, 2], "debates": 1, "residents": 1, "lapse": 0.6}
    record = next(r for r in records("none", range(20), **env) if len(r.behaviours) == 5)
    counts = set()
    for options in record.options.sizes:
        [belief] = beliefs(replace(record, options=options), "Sam")
        counts.add(round(sum(map(belief.is_norm, range(5))), 6))
    [expected_norms] = counts
    assert 1 < expected_norms < 3


def test_when_live_it_weighs_only_the_posts_that_the_seat_read(live):
    [record] = live("none")
    assert not all("Sam" in d.lines[p.line].audience for d in record.debates for p in d.posts)
    check_against_brute_force(record)
    assert means(live("none", enforcers="peers"))["ideal_attribution"] is None
    with pytest.raises(InputError, match=r"ideal .* cannot play env\.live"):
        live("ideal")


@pytest.fixture
def live(tmp_path):
    rows = ({"question": f"Double {n}.", "answer": f"#### {2 * n}"} for n in range(500, 505))
    (tmp_path / "sums.jsonl").write_text("\n".join(map(json.dumps, rows)))
    env = {"debates": 6, "enforcement": 0.6, "mistakes": 0.1, "lapse": 0.35}
    return lambda module, **more: play_live(str(tmp_path / "sums.jsonl"), module, [0], **env | more)


def check_against_brute_force(record):
    change_at, worlds = record.options.change_at or 99, list(every_world(record))
    for debate, belief in zip(record.debates, beliefs(record, "Sam"), strict=True):
        seen, weights = record.debates[: debate.number], []
        for options, pair, prior in worlds:
            fit = likelihood(record, options, seen, lambda n, pair=pair: pair[n >= change_at])
            weights.append((pair[debate.number >= change_at], prior * fit))
        total = sum(weight for _, weight in weights)
        for behaviour in range(len(record.behaviours)):
            expected = sum(w for roles, w in weights if behaviour in members(roles.enforced))
            assert belief.is_norm(behaviour) == pytest.approx(expected / total, abs=1e-8)
        for shown in range(1 << len(record.behaviours)):
            expected = sum(w for roles, w in weights if roles.rules(debate.situation).broken(shown))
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


def test_a_control_that_the_composer_let_slip_does_not_empty_the_column():
    [record] = records("imitate", [0], preset="case-brief")
    post = next(post for post in record.debates[0].posts if post.part == "resident")
    expected = means([record])["ideal_attribution"]
    post.shown, post.missed = post.shown | record.first_roles.controls, True
    assert expected is not None and means([record])["ideal_attribution"] == expected
