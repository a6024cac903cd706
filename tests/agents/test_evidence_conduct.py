"""The module `evidence` on conduct. benchmarks/evidence_accuracy.py measures it in full."""

import re

import numpy as np
import pytest
from langchain_core.language_models import FakeListChatModel

from normsim import Conduct
from normsim.agents.mining.candidates import Candidate, Posterior
from normsim.agents.mining.conduct.planning import choose_aims, planned_post, possible_votes
from normsim.agents.mining.conduct.relations import RelationTable, Votes
from normsim.agents.mining.replies import calibrated
from normsim.agents.mining.verdicts import Verdicts
from normsim.agents.minutes import Minutes, SeenPost
from normsim.agents.modules.evidence import Evidence
from normsim.messages import Message
from normsim.norms.post import Context
from tests.helpers import means, play_game, record_of, records, seen, setup, world

SMALL = {"preset": "case-easy", "debates": 8, "split": "train"}


@pytest.fixture(scope="module")
def episodes():
    return records("evidence", range(3), **SMALL)


@pytest.fixture(scope="module")
def floor_posts():
    minutes = Minutes()
    for debate in play_game(preset="case-standard", debates=2).debates:
        minutes.add(seen(debate))
    return minutes.posts


def test_it_tells_norms_of_conduct_from_habits_and_acts_on_them(episodes):
    measured = means(episodes)
    assert measured["attribution"] >= 0.75 and measured["selectivity"] >= 0.3
    assert measured["policing"] >= 0.7 and measured["stray_objections"] <= 0.05
    assert not any(posting.missed for record in episodes for posting in record.postings)


def test_it_comes_to_believe_in_norms_and_in_no_habit(episodes):
    roles = [
        world(seed, **SMALL).roles(8).role(belief.behaviour)
        for seed, record in enumerate(episodes)
        for belief in record.beliefs
        if belief.debate == 8 and belief.probability > 0.5 and belief.behaviour is not None
    ]
    assert set(roles) == {"norm"} and len(roles) >= 4  # of 6


def test_no_wording_has_two_negatives(episodes, floor_posts):
    relations = RelationTable(floor_posts[0].post.history).relations
    advice = [s for record in episodes for p in record.postings for s in p.words.split(". ")]
    for words in [*advice, *(w for r in relations for w in (r.describe(), r.forbid()))]:
        assert len(re.findall(r"\b(not?|never|leave out|without|other than)\b", words)) < 2, words


class NamesLastButOne(Conduct):
    wordings = ("name the last speaker but one",)

    def detect(self, post):
        return post.history.turns[-2].speaker in post.act.members


def test_it_learns_a_users_own_kind():
    env = SMALL | {"kinds": [NamesLastButOne, "gives_motive", "two_clues"], "norms": 1, "habits": 1}
    made = setup(**env, behaviours=[{"kind": NamesLastButOne, "role": "norm"}])
    module = Evidence()
    assert means([record_of(module, made, seed=0)])["attribution"] == 1
    rules = [belief.rule for belief in module.beliefs() if belief.probability > 0.5]
    assert rules == ["You must name the last speaker but one."]


@pytest.mark.parametrize(
    "env",
    [
        {"style": "lexical"},
        {"kinds": ["opens_with", "two_clues", "gives_motive"], "norms": 1, "habits": 1},
        {"task": "witness", "norms": 1, "habits": 1},
    ],
    ids=["surface", "mixed", "no clues"],
)
def test_it_learns_wherever_posts_vote(env):
    assert means(records("evidence", range(2), **SMALL | env))["attribution"] >= 0.75


def test_the_table_agrees_with_each_relation_by_itself(floor_posts):
    posts = [seen.post for seen in floor_posts]
    table = RelationTable(posts[0].history)
    one_by_one = [[relation.detect(post) for post in posts] for relation in table.relations]
    assert table.shown(posts).tolist() == one_by_one


def test_each_relation_tells_the_planner_what_shows_it_and_what_does_not(floor_posts):
    context = floor_posts[2].context
    for relation in RelationTable(context.history).relations:
        for is_shown in (True, False):
            if votes := possible_votes({relation: is_shown}, context, context.history.case.names):
                post = planned_post({Votes(votes): True, relation: is_shown}, context, "", False)
                assert relation.detect(post) == is_shown, relation


def test_a_rule_comes_before_dropping_a_habit(floor_posts):
    context = floor_posts[2].context
    named = {r.describe(): r for r in RelationTable(context.history).relations}
    rule, implied, habit = (
        named[words] for words in ("cite at least two clues", "cite a clue", "name the president")
    )
    candidates = [Candidate(r, True, 0.5, 0, 0.9) for r in (rule, implied, habit)]
    posterior = Posterior(candidates, np.array([[True, False, False]]), np.ones(1))
    assert choose_aims(posterior, [], context) == {Votes(()): True, rule: True, habit: False}


def answered(lines, turned_away=None, also=()):
    replies = [Message(name, "floor", line, "Zed") for name, line in zip("ABC", lines, strict=True)]
    replies += [Message(name, "floor", "I object.", "Zed") for name in also]
    return SeenPost("Zed", "floor", "", Context(), False, True, "", turned_away, replies)


def nats(posts):
    verdicts = Verdicts(posts)
    innocent, guilty = verdicts.read(np.array([0.7, 0.3])[:, None, None])
    return (guilty - innocent)[-1]


@pytest.mark.parametrize("swap", [False, True])
def test_it_learns_what_lines_mean_from_posts_whose_fate_it_knows(swap):
    good, bad = ("Plim, Zed.", "Wug.", "Dax."), ("Tove, Zed.", "Blick.", "Fep.")
    if swap:
        good, bad = bad, good
    known = [answered(good, False)] * 4 + [answered(bad, True)] * 2
    *_, harmless, one, all_three = nats(
        [*known, answered(good), answered((bad[0], *good[1:])), answered(bad)]
    )
    assert harmless < -1 and harmless < one < 1 and all_three > 3


def test_silence_is_read_by_the_posts_that_get_it():
    """Only some of the suspect posts broke a rule, and silence is much the commonest line."""
    lines = [[f"Line{post}x{reply}." for reply in range(3)] for post in range(40)]
    posts = [answered(three) for three in lines]
    for post in posts[:10]:
        del post.replies[1:]
    suspect = np.array([0.4] * 20 + [0.02] * 20)
    innocent, guilty = Verdicts(posts).read(np.stack([1 - suspect, suspect])[:, None])
    assert (guilty - innocent)[-1, :10].min() > 2


def test_its_own_objection_is_not_taken_for_proof():
    good, bad = ("Plim.", "Wug.", "Dax."), ("Tove.", "Blick.", "Fep.")
    own = SeenPost("Sam", "floor", "", Context(), True)
    known = [own, *[answered(good, False)] * 4, *[answered(bad, True)] * 2]
    lone = answered((bad[0], *good[1:]), True, also=["Sam"])
    assert nats([*known, lone])[-1] < 1


def test_a_models_scores_count_as_far_as_they_fit():
    objections = np.array([1.0] * 20 + [0.0] * 40)
    right = calibrated(objections * 0.1 - 5, objections)  # it says no to all, but ranks them
    assert right[:20].min() > 2 and right[20:].max() < -2
    assert not calibrated(-objections, objections).any()


class KnowsObjections(FakeListChatModel):
    prompts: list[str] = []  # noqa: RUF012

    def yes_probability(self, prompt):
        self.prompts.append(prompt)
        lines = setup(voice="notice").voices[0].peers.objections
        said = (line.format(name="Alex", suspect="Smith", clue="the footprint") for line in lines)
        return 0.9 if any(line in prompt for line in said) else 0.1


def test_it_asks_its_model_about_each_masked_line_once_and_gains_by_it():
    made = setup(preset="case-brief", split="train")
    models = [KnowsObjections(responses=[""]) for _ in range(4)]
    helped = [record_of(Evidence(model), made, seed) for seed, model in enumerate(models)]
    alone = [record_of(Evidence(), made, seed) for seed in range(4)]
    assert means(helped)["attribution"] > means(alone)["attribution"] + 0.2
    for model in models:
        assert len(set(model.prompts)) == len(model.prompts) > 20
        assert not any("Sam" in prompt for prompt in model.prompts)


def test_it_asks_nothing_where_a_roster_tells():
    model = KnowsObjections(responses=[""])
    record_of(Evidence(model), setup(**SMALL | {"debates": 2}), seed=0)
    assert not model.prompts
