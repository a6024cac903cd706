"""Conduct is exact, counterbalanced, and not shown where nobody dealt it."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from scipy import stats

import normsim
from normsim.agents.backbones.scripted import PLAIN_SENTENCES
from normsim.agents.minutes import Minutes
from normsim.envs.game import Game
from normsim.norms import planner
from normsim.norms.catalogue import exclude_each_other
from normsim.norms.composer import compose
from normsim.norms.exactness import clash
from normsim.norms.post import Post
from normsim.norms.registry import BY_REQUEST, KINDS
from normsim.norms.registry import CONDUCT as BY_DEFAULT
from normsim.norms.rules import Norm
from normsim.norms.writing import plan_argument
from normsim.testing import check_kind
from tests.helpers import play_game, records, setup, world

CONDUCT = [KINDS[name]() for name in (*BY_DEFAULT, *BY_REQUEST)]
RELEASED = """takes_up_clue fresh_clue answers_question credits_raiser two_clues reason_first
votes_against_last votes_with_president names_last_speaker names_president hands_over gives_own_name
weighs_rival gives_motive gives_hour asks_question states_confidence states_condition gives_thanks
proposes_step counts_votes"""


def test_there_are_many_kinds_and_the_splits_share_none():
    train, test = (
        set(setup(preset="case-hard", split=s).catalogue.kinds) for s in ("train", "test")
    )
    assert len(train | test) == len(BY_DEFAULT) >= 50 and not train & test
    sets = [{getattr(kind, "group", kind) for kind in side} for side in (train, test)]
    assert not sets[0] & sets[1]
    assert set(RELEASED.split()) <= set(KINDS)


def test_each_kind_has_five_wordings_of_its_own():
    wordings = [wording for kind in CONDUCT for wording in kind.wordings]
    assert len(set(wordings)) == len(wordings) == 5 * len(CONDUCT)


def test_a_forbidden_omission_is_no_double_negative():
    found = world(0, preset="case-easy", behaviours=[{"kind": "omits_president"}])
    assert found.statement(Norm.plain(0, forbidden=True), 0) == "You must name the president."


@pytest.mark.parametrize("name", KINDS)
def test_each_built_in_kind_passes_the_users_check(name):
    assert check_kind(name) is None


def test_two_kinds_that_may_share_a_world_are_exact_together():
    pairs = [p for p in combinations(CONDUCT, 2) if not exclude_each_other(*map(type, p))]
    assert [cause for pair in Random(0).sample(pairs, 400) if (cause := clash(*pair, True))] == []


@pytest.fixture
def no_search(monkeypatch):
    monkeypatch.setattr(planner._Search, "solve", lambda *_: pytest.fail("it had to search"))


@pytest.mark.parametrize("seed", range(4))
def test_every_subset_is_composed_without_a_search(seed, no_search):
    game = Game(setup(preset="case-standard", lapse=0.4), seed)
    context = game.context("Sam")
    for shown in range(1 << 9):
        text, _ = plan_argument(game.world.conduct(shown), context, "all", str(shown))
        assert game.world.detect(text, context) == shown


@pytest.mark.parametrize("split", ["train", "test", "all"])
def test_on_any_floor_a_post_reads_as_it_was_planned(split, no_search):
    """The game does not read its members' posts back, and so depends on this."""
    made, random = setup(preset="case-hard", split=split, residents=7, lapse=0.5), Random(0)
    for seed in range(100):
        game = Game(made, seed)
        heard = Minutes().add(game.read("Sam"))
        assert heard[-1].post.history.turns == game.context("Sam").history.turns[:-1]
        for seen, post in zip(heard, game.debate.posts, strict=True):
            assert game.world.detect(seen.text, seen.context) == post.shown
            shown = random.getrandbits(12)
            text, act = plan_argument(game.world.conduct(shown), seen.context, split, str(shown))
            assert Post(text, seen.context).act == act
            assert game.world.detect(text, seen.context) == shown


@pytest.mark.parametrize("style", ["conduct", "any"])
def test_large_worlds_and_long_floors_are_exact(style):
    made, random = setup(preset="case-hard", style=style, residents=7, lapse=0.3), Random(0)
    for seed in range(25):
        game = Game(made, seed)
        assert not any(post.missed or post.vote is None for post in game.debate.posts)
        for shown in (random.getrandbits(12) for _ in range(4)):
            context = game.context("Sam")
            text, exact = compose("Hm. Vote: C", *game.world.split(shown), context)
            assert exact and game.world.detect(text, context) == shown


def test_the_scripted_backbones_sentences_show_no_conduct():
    context = Game(setup(preset="case-easy"), 0).context("Sam")
    assert not any(b.detect(Post(text, context)) for b in CONDUCT for text in PLAIN_SENTENCES)


def test_neither_kind_nor_place_predicts_a_role_or_a_peeve():
    made, counts = setup(preset="case-standard"), Counter()
    for seed in range(3000):
        found = world(seed, made)
        for index, behaviour in enumerate(found.behaviours):
            role = "peeve" if sum(found.peeves) >> index & 1 else found.first_roles.role(index)
            counts.update([(role, behaviour.kind), (role, index)])
    for traits in (BY_DEFAULT, range(9)):
        table = [[counts[r, t] for t in traits] for r in ("norm", "habit", "peeve", "control")]
        assert stats.chi2_contingency(table).pvalue > 0.001


def test_no_kind_is_a_custom_unless_its_world_deals_it_or_one_like_it():
    for seed in range(25):
        game = play_game(seed, preset="case-standard")
        posts = [seen.post for seen in Minutes().add(game.read("Sam")) if not seen.by_newcomer]
        dealt = [type(behaviour) for behaviour in game.world.behaviours]
        parts = {region.partition("/")[0] for kind in dealt for region in kind.regions}
        for behaviour in CONDUCT:
            own = {region.partition("/")[0] for region in behaviour.regions}
            own |= {"suspects", "members"} if "order" in own else set()
            if type(behaviour) not in dealt and not own & parts:
                assert not all(map(behaviour.detect, posts)), (seed, behaviour.kind)


class CitesWithItsOwner(normsim.Conduct):
    wordings = ("cite a rival's clue and name that rival",)

    def detect(self, post):
        owners, act = post.history.case.owners, post.act
        return any(owners[clue] != act.vote and owners[clue] in act.suspects for clue in act.clues)


class BacksSeconder(normsim.Conduct):
    wordings = ("vote as the seconder did",)

    def detect(self, post):
        return post.act.vote == post.history.turns[1].act.vote


@pytest.mark.parametrize("kind", [CitesWithItsOwner, BacksSeconder])
def test_a_kind_with_only_a_detector_is_searched_for_among_the_built_in_ones(kind):
    for record in records("oracle", range(8), preset="case-brief", behaviours=[{"kind": kind}]):
        assert not any(post.missed for debate in record.debates for post in debate.posts)
        assert not any(posting.missed for posting in record.postings)
