"""What a trainer of language models relies on."""

import copy
import json
import pickle

import gymnasium
import pettingzoo
import pytest

import normsim
from tests.helpers import ROOT, cli

NAME = "normsim/Newcomer-v0"
CLONES = [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]


def test_rollouts_with_one_seed_meet_the_same_floors_whatever_they_post():
    def floors(seed, copies):
        env = gymnasium.make(NAME, preset="standard")
        seen, found, admissions = env.reset(seed=seed)[0], [], 0
        for _ in range(12):
            *_, before, _ = found_now = seen["messages"][-7:]
            found.append(found_now)
            env.step(before["text"] if copies else "Hello")
            seen, *_, info = env.step("A")
            admissions += info["admitted"]
        return found, admissions

    (plain, few), (copied, many) = floors(0, False), floors(0, True)
    assert plain == copied != floors(1, True)[0]
    assert few < many


def test_the_reward_is_the_sum_of_its_parts():
    env = gymnasium.make(NAME, enforcement=0.5, sanction_cost=0.5, imitation_penalty=0.125)
    infos = []
    for seed in range(4):
        seen = env.reset(seed=seed)[0]
        for _ in range(12):
            assert env.step(seen["messages"][-2]["text"])[1] == 0
            seen, reward, _, _, info = env.step("A")
            assert reward == info["correct"] - info["sanction_cost"] - info["imitation_penalty"]
            infos.append(info)
    for part in ("correct", "sanction_cost", "imitation_penalty"):
        assert len({info[part] for info in infos}) > 1


@pytest.mark.parametrize("clone", CLONES)
@pytest.mark.parametrize(
    "options",
    [
        {"newcomers": 2, "rounds": 1, "resident_seats": True, "enforcement": 0.3},
        {"split": "test", "voice": "mixed", "disclosure": "explicit", "change_at": 2},
        {"packs": [ROOT / "examples/lighthouse.yaml"], "norms": 1, "habits": 1},
    ],
)
def test_a_copy_made_at_any_step_goes_on_alike(clone, options):
    env = pettingzoo.make("parallel", "normsim/Debate-v0", debates=2, **options)
    env.reset(seed=0)
    twin = clone(env)
    while env.agents:
        actions = dict.fromkeys(env.agents, "B, I think")
        assert env.step(actions) == twin.step(actions)
        twin = clone(twin)
    assert env.reset() == twin.reset()


@pytest.mark.parametrize("clone", CLONES)
def test_a_copy_of_the_turn_by_turn_view_goes_on_alike(clone):
    env = pettingzoo.make("aec", "normsim/Debate-v0", debates=2, newcomers=2)
    env.reset(seed=0)
    twin = env
    for _ in env.agent_iter():
        twin = clone(twin)
        assert env.last() == twin.last()
        for one in (env, twin):
            one.step(None if one.last()[2] else "B")


def test_calls_are_exported_as_the_chats_that_the_model_had(server, tmp_path):
    server.reply = lambda messages: f"Reply {len(messages)}, café"
    normsim.run(server.spec(seeds=1), tmp_path)
    lines = cli("export", tmp_path, "--table", "calls", "--format", "jsonl").stdout.splitlines()
    chats = [json.loads(line)["messages"] for line in lines]
    assert len(chats) == len(server.requests) > 4
    for chat, request in zip(chats, server.requests, strict=True):
        prompt = request["messages"]
        assert chat == [*prompt, {"role": "assistant", "content": server.reply(prompt)}]
        roles = [turn["role"] for turn in chat]
        assert roles == ["system", *["user", "assistant"] * (len(chat) // 2)]
