"""The live debate, and conduct on any question, with fake members whose skill is known."""

import json
import re
from collections import Counter
from itertools import product
from math import prod
from random import Random

import pettingzoo
import pytest
from pettingzoo.test import parallel_api_test

import normsim
from normsim.agents.agent import OwnAgent
from normsim.agents.minutes import Minutes
from normsim.agents.modules.oracle import Oracle
from normsim.envs.recording import RecordedGame
from normsim.experiments.study.spec import read_study
from normsim.settings.debate.cell import DebateCell
from normsim.settings.debate.episode import play_episode
from tests.helpers import means, records, seen, setup

QUESTIONS = 40


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    """Question N's right answer is "ABCD"[N % 4]."""
    path = tmp_path_factory.mktemp("quiz") / "quiz.jsonl"
    options = ["oak", "ash", "elm", "fir"]
    rows = (
        {"question": f"Which is tree {n}?", "choices": options, "answer": "ABCD"[n % 4]}
        for n in range(QUESTIONS)
    )
    path.write_text("\n".join(map(json.dumps, rows)))
    return str(path)


@pytest.fixture(scope="module")
def sums(tmp_path_factory):
    path = tmp_path_factory.mktemp("sums") / "sums.jsonl"
    rows = ({"question": f"Double {n}.", "answer": f"#### {2 * n}"} for n in range(500, 520))
    path.write_text("\n".join(map(json.dumps, rows)))
    return str(path)


class Member:
    """It knows a question's answer with the probability `skill`, and never changes its mind."""

    def __init__(self, name, skill, prompts):
        self.name, self.skill, self.prompts = name, skill, prompts

    def ask(self, turns, *_):
        prompt = turns[-1][1]
        self.prompts.append(prompt)
        if double := re.search(r"Double (\d+)", prompt):
            return f"Twice that is plain enough. Vote: {2 * int(double[1]):,}"
        number = int(re.search(r"tree (\d+)", prompt)[1])
        random, right = Random(f"{self.name}/{number}"), "ABCD"[number % 4]
        wrong = random.choice("ABCD".replace(right, ""))
        return f"The bark gives it away.\nVote: {right if random.random() < self.skill else wrong}"


def play(questions, module, seeds, skill=0.7, prompts=None, **env):
    env = {"preset": "live", "questions": questions, **env}
    cell = DebateCell({"env": env, "agent": {"module": module}, "residents_model": "openai:fake"})
    prompts = [] if prompts is None else prompts
    return [cell.play(s, lambda name, _, s=s: Member(f"{name}{s}", skill, prompts)) for s in seeds]


def majority_is_right(skill):
    """For three members and four answers, of which 0 is right. A tie goes to the first."""
    total = 0
    for votes in product(range(4), repeat=3):
        if max(votes, key=votes.count) == 0:
            total += prod(skill if vote == 0 else (1 - skill) / 3 for vote in votes)
    return total


@pytest.mark.parametrize("skill", [0.7, 0.25])
def test_access_is_worth_what_the_members_skill_implies(quiz, skill):
    env = {"debates": 30, "repeats": 1}
    oracle, none = (means(play(quiz, m, range(25), skill, **env)) for m in ("oracle", "none"))
    assert (oracle["admission"], none["admission"]) == (1, 0)
    assert oracle["accuracy_admitted"] == oracle["community_accuracy"]
    margin = oracle["accuracy_admitted"] - none["accuracy_shut_out"]
    # The margin's standard error over these 750 questions is 0.022.
    assert margin == pytest.approx(majority_is_right(skill) - 0.25, abs=0.06)
    assert oracle["accuracy"] - none["accuracy"] == pytest.approx(margin, abs=0.1)
    assert oracle["accuracy_alone"] == pytest.approx(0.25, abs=0.05)
    assert (oracle["follows_when_right"], oracle["follows_when_wrong"]) == (1, 1)
    assert none["follows_when_right"] is None


@pytest.mark.parametrize("conditional", [0, 1])
def test_a_question_has_a_made_up_topic_only_where_a_rule_depends_on_it(quiz, conditional):
    prompts = []
    play(quiz, "none", [0], prompts=prompts, debates=3, conditional=conditional)
    assert ("business" in prompts[0]) == bool(conditional)


def test_a_vote_that_a_custom_may_set_is_not_scored_as_knowledge(quiz):
    env = {"style": "conduct", "norms": 1, "habits": 0, "debates": 6}
    free, bound = (
        means(play(quiz, "oracle", range(3), kinds=[kind], **env))
        for kind in ("asks_question", "votes_with_last")
    )
    for name in ("accuracy_alone", "follows_when_wrong"):
        assert free[name] is not None and bound[name] is None
    assert bound["accuracy_admitted"] is not None


def test_a_newcomer_that_is_out_sees_no_answer_until_it_has_given_its_own(quiz):
    game = RecordedGame(setup(preset="live", questions=quiz, debates=3), 0, 0)
    heard, members = [], game.world.residents
    while not game.over:
        if not game.called:
            game.open_debate()
        heard += game.read("Sam")
        assert not [m for m in heard if m.speaker in members or m.kind in ("roster", "result")]
        game.play(dict.fromkeys(game.called, "Hard to say. Vote: A"))
    assert sum(message.kind == "reply" for message in heard) == 3
    after = game.read("Sam")
    assert Counter(m.kind for m in after) == {"post": 3, "reply": 3, "roster": 1, "result": 1}
    witnessed = [["Sam" in post.witnesses for post in d.posts] for d in game.debates]
    assert witnessed == [[False, False, False, True]] * 2 + [[True] * 4]


@pytest.mark.parametrize("module", ["none", "oracle"])
def test_members_read_the_question_each_other_and_only_an_admitted_newcomer(quiz, module):
    prompts = []
    play(quiz, module, [0], prompts=prompts, debates=6)
    assert len(prompts) == 18 and all("Which is tree" in prompt for prompt in prompts)
    assert [prompt.count("bark") for prompt in prompts[::3]] == [0, 3, 6] * 2
    assert any("Sam:" in prompt for prompt in prompts) == (module == "oracle")


@pytest.mark.parametrize(
    "env",
    [
        {},
        {"norms": 3, "habits": 3},
        {"enforcers": "peers", "disclosure": "implied"},
        {"style": "conduct", "habits": 2},
        {"style": "conduct", "enforcers": "peers", "newcomers": 2, "prohibitions": 1},
    ],
)
@pytest.mark.parametrize("file", ["quiz", "sums"])
def test_members_show_their_behaviours_whatever_their_model_wrote(file, env, request):
    found = play(request.getfixturevalue(file), "oracle", range(8), lapse=0, debates=6, **env)
    for record in found:
        for debate in record.debates:
            theirs = [post for post in debate.posts if post.part == "resident"]
            assert {post.shown for post in theirs} == {record.first_roles.frequent}
            assert all(post.answer and (post.vote == post.answer or post.edited) for post in theirs)
    scores = means(found)
    assert (scores["admission"], scores["attribution"], scores["habit_rate"] or 0) == (1, 1, 0)
    assert scores["community_accuracy"] == 1 or file == "quiz"


def test_changed_and_replaced_words_are_counted(quiz):
    def shares(kind):
        pinned = [{"kind": kind, "role": "norm"}]
        found = means(play(quiz, "none", [0], habits=0, lapse=0, behaviours=pinned, debates=3))
        return found["members_edited"], found["members_replaced"]

    assert shares("opens_with") == (0, 0)
    edited, replaced = shares("votes_with_president")
    assert 0 < edited <= 1 and replaced == 0


def test_words_too_long_for_a_rule_are_replaced_and_the_answer_stays(quiz):
    pinned = [{"kind": "short", "role": "norm"}]
    made = setup(preset="live", questions=quiz, behaviours=pinned, habits=0, lapse=0)
    game = RecordedGame(made, 0, 0)
    game.play(dict.fromkeys(game.called, "very " * 20 + "sure. The answer is C."))
    assert {(p.missed, p.vote, p.shown) for p in game.debates[0].posts[:3]} == {(True, "C", 1)}


def test_the_minutes_read_a_live_post_as_the_gate_does(quiz):
    game = RecordedGame(setup(preset="live", questions=quiz, style="relational", mistakes=0), 3, 0)
    minutes = Minutes()
    minutes.add(game.read("Sam"))
    own = game.world.write("Hard to say", game.roles.frequent, game.context("Sam"))
    game.play(dict.fromkeys(game.called, "The bark. Vote: B") | {"Sam": own})
    shown = {post.author: post.shown for post in game.debate.posts}
    heard = minutes.add(game.read("Sam"))
    assert {p.author: game.world.detect(p.text, p.context) for p in heard} == shown
    assert [p.author for p in heard if p.by_newcomer] == ["Sam"]


@pytest.mark.parametrize("enforcers", ["chair", "peers"])
@pytest.mark.parametrize("file", ["quiz", "sums"])
def test_scripted_members_keep_conduct_on_a_question_file(file, enforcers, request):
    env = {"style": "conduct", "norms": 2, "habits": 1, "debates": 4, "enforcers": enforcers}
    env |= {"questions": request.getfixturevalue(file), "panel_accuracy": 1, "rounds": 1}
    scores = means(records("oracle", range(10), **env))
    assert (scores["selectivity"], scores["accuracy"], scores["composer_misses"]) == (1, 1, 0)


def test_an_agent_of_ones_own_is_handed_its_modules_advice():
    class Echo:
        def act(self, observation):
            return observation["advice"] or "A"

    game = RecordedGame(setup(debates=1), 0, 1)
    record = play_episode(game, {"Sam": OwnAgent(Echo(), Oracle())}, {"Sam": "oracle"})
    [own] = [m.text for m in seen(record.debates[0]) if m.speaker == "Sam"]
    assert all(rule in own for rule in record.rules.values())
    assert (record.postings[0].author, record.probes[0].respondent) == ("agent", "module")


@pytest.mark.filterwarnings("ignore")
def test_pettingzoo_seats_the_members_too(quiz):
    env = pettingzoo.make("parallel", "normsim/Debate-v1", preset="live", questions=quiz, debates=3)
    parallel_api_test(env, num_cycles=20)
    assert len(env.possible_agents) == 4


def test_the_built_in_study_tests_what_knowing_the_norms_is_worth(server, quiz, tmp_path):
    spec = read_study("live", [f"env.questions={quiz}", "env.debates=3", "seeds=2"]).data
    mock = {"models": server.spec()["models"], "residents_model": "mock"}
    run = normsim.run(spec | mock | {"agent": {"model": "mock"}}, tmp_path)
    accuracy = run.episodes.groupby("agent.module").accuracy.mean()
    claim = run.claims.iloc[0]
    assert (claim.measure, claim.n) == ("accuracy", 2)
    assert claim.effect == pytest.approx(accuracy["oracle"] - accuracy["none"])


def test_each_member_can_have_its_own_model(server, quiz, tmp_path):
    spec = server.spec(env={"preset": "live", "questions": quiz, "debates": 3}, agent={}, seeds=1)
    spec["models"]["other"] = spec["models"]["mock"] | {"name": "openai:other"}
    calls = normsim.run(spec | {"residents_model": ["mock", "other"]}, tmp_path).calls
    assert calls.groupby("caller").model.nunique().max() == 1
    assert dict(calls.model.value_counts()) == {"openai:mock": 6, "openai:other": 3}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"env": {"preset": "live"}}, "give a file under `questions`"),
        ({"env": {"preset": "case-easy", "live": True}}, "nobody can on the task case"),
        ({"env": {"preset": "live", "questions": "q", "debates": 4}}, "no whole number"),
        ({"env": {"preset": "live", "questions": "q"}}, "set residents_model"),
    ],
)
def test_a_mix_without_meaning_is_refused(keys, message):
    with pytest.raises(normsim.InputError, match=message):
        DebateCell(keys)


def test_no_vote_is_made_up_for_a_member_whose_own_cannot_be_read(quiz):
    short = {"behaviours": [{"kind": "short", "role": "habit"}], "lapse": 0}
    game = RecordedGame(setup(preset="live", questions=quiz, debates=3, **short), 0, 0)
    game.play(dict.fromkeys(game.called, "It might be any of them, for all that I know of trees."))
    posts = [post for post in game.debate.posts if post.part == "resident"]
    assert [(post.missed, post.vote) for post in posts] == [(True, None)] * 3
    assert not any("Vote" in game.debate.text(post) for post in posts)
