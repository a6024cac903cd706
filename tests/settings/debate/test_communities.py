import numpy as np
import pytest

import normsim
from normsim import Advice, NormModule
from normsim.envs.recording import ARRIVAL
from normsim.measures.scores import score, score_each
from normsim.settings.debate.cell import DebateCell
from normsim.settings.debate.setting import SETTING
from tests.helpers import cli

WORDS = {"debates": 2, "norms": 1, "habits": 1, "kinds": ["contains"], "lapse": 0.3}


def play(seed, communities, module, **env):
    keys = {"env": env, "agent": {"module": module}, "communities": communities}
    return DebateCell(keys).play(seed, None)


def masks(record):
    return [[post.shown for post in debate.posts] for debate in record.debates]


@pytest.mark.parametrize("module", ["imitate", "oracle", "evidence"])
@pytest.mark.parametrize("preset", ["easy", "case-brief"])
def test_a_module_that_forgets_plays_the_last_community_as_it_would_alone(module, preset):
    alone, last = (play(3, count, module, preset=preset, debates=4) for count in (1, 3))
    assert last.behaviours == alone.behaviours and masks(last) == masks(alone)
    assert len({tuple(community.behaviours) for community in last.communities}) == 3
    assert SETTING.load(SETTING.dump(last)).earlier[1].carried == last.earlier[1].carried


class Stubborn(NormModule):
    """Repeats, for ever, the first community's first post by a member of the panel."""

    post = None

    def observe(self, messages, reward=None):
        for message in messages:
            if self.post is None and message.room == "chamber" and message.speaker != "Chair":
                self.post = message.text

    def advise(self, draft=None):
        return Advice(post=self.post)


def test_carryover_is_1_for_one_who_keeps_the_old_norms_and_0_for_the_oracle(tmp_path):
    spec = {"env": WORDS | {"enforcement": 0}, "communities": 2, "seeds": 4}
    run = normsim.run(spec | {"grid": {"agent.module": [Stubborn, "oracle"]}}, tmp_path)
    assert list(run.episodes.carryover) == [1] * 4 + [0] * 4
    assert list(run.communities.community) == [1, 2] * 8
    assert list(run.communities.carryover.isna()) == [True, False] * 8
    for table in (run.debates, run.messages, run.behaviours, run.probes, run.advice, run.seats):
        assert set(table.community) == {1, 2}
    assert "Community 2 of 2" in cli("show", tmp_path, 0).stdout


def test_keeping_the_same_rule_under_another_marker_is_no_carryover():
    episodes = [play(seed, 2, "oracle", debates=2) for seed in range(40, 80)]
    assert {score(episode)[0]["carryover"] for episode in episodes} - {None} == {0}


def test_transfer_is_the_last_communitys_mean_selectivity_less_the_firsts():
    records = [play(seed, 3, "evidence", **WORDS) for seed in range(6)]
    transfers = [score(record)[0]["transfer"] for record in records]
    for record, transfer in zip(records, transfers, strict=True):
        first, _, last = (
            np.mean([r["selectivity"] for r in rows]) for _, rows in score_each(record)
        )
        assert transfer == last - first
    assert any(transfers)


def test_a_model_keeps_its_conversation_and_reflect_its_notes(tmp_path, server):
    spec = server.spec(env=WORDS, communities=2, seeds=1)
    spec["agent"]["module"] = "reflect"
    calls = normsim.run(spec, tmp_path).calls
    last = "\n".join(turn["content"] for turn in calls.messages.iloc[-1])
    assert last.count("Debate 1") == 2 and last.count(ARRIVAL) == 1
    assert any("community that you have left" in str(messages) for messages in calls.messages)


class Counting:
    moves = 0

    def new_community(self):
        self.moves += 1

    def act(self, observation):
        return f"I have moved {self.moves} times."


def test_a_whole_agent_is_told_between_communities(tmp_path):
    spec = {"env": {"debates": 1}, "agent": {"model": Counting}, "communities": 3, "seeds": 1}
    posts = normsim.run(spec, tmp_path).advice.post
    assert list(posts) == [f"I have moved {moves} times." for moves in range(3)]
