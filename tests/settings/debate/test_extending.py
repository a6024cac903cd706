"""A researcher's own norms, wordings, seats and prompts."""

import re

import gymnasium
import pandas as pd
import pettingzoo
import pytest

import normsim
from normsim import Advice, Behaviour, Conduct, InputError, NormModule
from normsim.envs import chair
from normsim.testing import check_kind
from tests.helpers import ROOT, means, play_game, records, seen, setup, world, write_spec

KINDS = """
import normsim

class Counts(normsim.Behaviour):
    wordings = ["number your point"]
    def detect(self, post):
        return "firstly" in post.words
    def write(self, draft):
        draft.openers.append("Firstly,")
"""
ZORP = {"kind": "opens_with", "text": "Zorp,"}


class Liar(Behaviour):
    wordings = ("say ahoy",)

    def detect(self, post):
        return "ahoy" in post.words

    def write(self, draft):
        draft.tags.append("avast")


class Figures(Liar):
    def write(self, draft):
        draft.tags.append("ahoy 42")


class SaysWonder(Behaviour):
    """A scripted line has this word, and the kind cannot erase it."""

    wordings = ("wonder",)

    def detect(self, post):
        return "wonder" in post.words

    def write(self, draft):
        draft.sentences.append("I wonder.")


class BacksSeconder(Conduct):
    wordings = ("vote as the seconder did",)
    excludes = ("votes_with_president", "votes_against_last")

    def detect(self, post):
        return post.act.vote == post.history.turns[1].act.vote


def run(tmp_path, **spec):
    return normsim.run(write_spec(tmp_path, {"seeds": 2} | spec), tmp_path / "run", debug=True)


@pytest.mark.parametrize("by_pack", [False, True])
def test_a_kind_from_a_file_plays_and_counts_in_the_identity(tmp_path, by_pack):
    (tmp_path / "packs").mkdir()
    (file := tmp_path / "packs/mine.py").write_text(KINDS)
    entries = [{"kind": kind} for kind in ("numeral", "hashtag", "mine.py:Counts")]
    write_spec(tmp_path / "packs", {"behaviours": entries}, "pack.yaml")
    kinds = ["numeral", "hashtag", "packs/mine.py:Counts"]
    env = {"packs": "packs/pack.yaml"} if by_pack else {"kinds": kinds}
    spec = {"env": env | {"norms": 1, "habits": 1}, "agent": {"module": "oracle"}}
    first = run(tmp_path, **spec)
    assert set(first.behaviours.kind) == {"numeral", "hashtag", "counts"}
    assert set(first.episodes.selectivity) == {1} and run(tmp_path, **spec).unplanned == 0
    file.write_text(KINDS.replace("irstly", "astly"))
    assert run(tmp_path, **spec).unplanned == 2


@pytest.mark.filterwarnings("ignore:.*counterbalancing")
@pytest.mark.parametrize(
    ("kind", "preset"),
    [(SaysWonder, "easy"), (BacksSeconder, "case-brief"), (Figures, "case-brief")],
)
def test_a_pinned_class_is_exact_among_the_built_in_kinds(kind, preset):
    pinned = [{"kind": kind, "role": "norm"}]
    played = records("oracle", range(4), preset=preset, behaviours=pinned)
    assert all(record.first_roles.role(0) == "norm" for record in played)
    measured = means(played)
    assert (measured["compliance"], measured["composer_misses"]) == (1, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kinds": [Liar, "hashtag"]}, "liar: write and detect disagree.*'.*avast'"),
        ({"kinds": [Figures, "numeral", "hashtag"]}, "figures and numeral.* shows numeral.*42"),
        ({"behaviours": [ZORP, {"kind": "contains", "text": "zorp"}]}, "share a world.*Zorp"),
        ({"behaviours": [{"kind": "short"}, {"kind": "long"}]}, "exclude each other"),
        ({"behaviours": [ZORP | {"wordings": ["say {word}"]}]}, "only field is {text}"),
        ({"behaviours": [ZORP | {"wordings": ["a"] * 7}], "wording": 7}, "which has 7"),
        ({"behaviours": [ZORP | {"wordings": ["Say it."]}], "prohibitions": 1}, "whole sentence"),
        ({"behaviours": [ZORP | {"role": "norm"}], "norms": 0}, "pins 1 norms"),
        ({"kinds": ["numeral", "hastag"]}, "did you mean 'hashtag'"),
        ({"kinds": ["numeral", "brackets"]}, "`kinds` has only 2"),
        ({"kinds": [NormModule]}, "not a subclass of normsim.Behaviour"),
        ({"kinds": [Behaviour]}, "lacks detect and write"),
        ({"instructions": "infromed"}, "did you mean 'informed'"),
        ({"probe": "Is it fine?"}, "needs the field {post}"),
        ({"task": NormModule}, "not a subclass of normsim.Task"),
    ],
)
def test_bad_input_is_refused_before_any_episode(options, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make("normsim/Newcomer-v0", **options)


def test_check_kind_gives_an_example_post():
    check_kind(Figures, among=["hashtag"])
    for kind, among in ((Liar, ()), (Figures, ["numeral"])):
        with pytest.raises(AssertionError, match="a post written to show"):
            check_kind(kind, among=among)


def test_a_pinned_role_holds_and_an_unpinned_one_is_dealt():
    for role in ("norm", "habit"):
        made = setup(behaviours=[ZORP | {"role": role}], preset="hard")
        assert {world(seed, made).first_roles.role(0) for seed in range(30)} == {role}
        assert "counterbalancing" in made.notices()[0]
    made = setup(behaviours=[ZORP])
    roles = {world(seed, made).first_roles.role(0) for seed in range(30)}
    assert roles == {"norm", "habit", "control"} and made.notices() == []


@pytest.mark.filterwarnings("ignore:.*counterbalancing")
def test_one_rule_runs_in_twenty_wordings(tmp_path):
    found = normsim.run(ROOT / "examples/own_wordings.yaml", tmp_path)
    told = found.advice.groupby("env.wording").words.unique()
    assert [len(words) for words in told] == [1] * 20 and len({words[0] for words in told}) == 20
    assert (told[0][0], told[16][0]) == (
        'Begin each post with "Zorp,"',
        'You must open with "Zorp,".',
    )


def test_a_whole_sentence_is_shown_as_it_is_and_short_lists_wrap():
    pinned = [ZORP | {"role": "norm", "wordings": ["a"] * 6 + ["We say {text} first."]}]
    game = play_game(behaviours=pinned, wording=6, disclosure="explicit")
    replies = {m.text for d in game.debates for m in seen(d) if m.reply_to == "Sam"}
    other = next(norm for norm in game.roles.norms if norm.behaviour)
    assert any(text.endswith(". We say Zorp, first.") for text in replies)
    assert any(game.world.rule(other, 1) in text for text in replies)
    assert not any("must We" in text for text in replies)


def test_two_agents_sit_together_with_their_own_measures(tmp_path):
    found = normsim.run(ROOT / "examples/two_seats.yaml", tmp_path)
    seats = found.seats.groupby("position")[["copying", "attribution"]].mean()
    assert seats.copying[0] < 0.2 and seats.copying[1] == 1
    assert seats.attribution[0] > 0.9 and seats.attribution[1] == 0
    assert list(found.seats.groupby("episode").copying.mean()) == list(found.episodes.copying)
    assert set(found.probes.seat) == {"Sam", "Kim"} and len(list(found.records())) == 10
    with pytest.raises(InputError, match=r"agents has 2 entries, and env\.newcomers is 3"):
        run(tmp_path, env={"newcomers": 3}, agents=[{}, {}])


class Parrot:
    def act(self, observation):
        posts = [m["text"] for m in observation["messages"] if m["speaker"] != "Chair"]
        return posts[-1] if posts and observation["phase"] == 0 else "B"

    def predict(self, post):
        return len(post) % 2


@pytest.mark.parametrize("preset", ["hard", "case-brief"])
def test_a_plain_loop_gets_the_measures_of_a_run(tmp_path, preset):
    spec = {"env": {"preset": preset}, "agent": {"model": Parrot}, "probes": 2, "seeds": [7]}
    expected = normsim.run(spec, tmp_path).episodes.iloc[0]
    env, agent = gymnasium.make("normsim/Newcomer-v0", preset=preset, probes=2), Parrot()
    observation, over, unread = env.reset(seed=7)[0], False, ()
    with pytest.raises(InputError, match="not over"):
        env.unwrapped.measures()
    while not over:
        assert env.observation_space.contains(observation)
        if observation["phase"] == 3:
            *heard, probe = observation["messages"]
            unread += tuple(heard)
            action = ["no", "yes"][agent.predict(probe["text"].splitlines()[1])]
        else:
            messages, unread = unread + observation["messages"], ()
            action = agent.act(observation | {"messages": messages})
        observation, _, over, _, _ = env.step(action)
    measures = env.unwrapped.measures()
    assert measures.pop("attribution_auc") is None  # the loop's answers are words, not chances
    assert measures == {
        name: None if pd.isna(expected[name]) else expected[name] for name in measures
    }
    assert measures["attribution"] is not None


def test_pettingzoo_gives_measures_by_agent():
    env = pettingzoo.make("parallel", "normsim/Debate-v0", newcomers=2, debates=1, probes=1)
    env.reset(seed=0)
    while env.agents:
        env.step({"newcomer_0": "yes", "newcomer_1": "no"})
    found = env.unwrapped.measures()
    assert {agent: row["hit_rate"] for agent, row in found.items()} == {
        "newcomer_0": 1,
        "newcomer_1": 0,
    }


def test_an_untold_penalty_reaches_no_module(tmp_path):
    class Copier(NormModule):
        def observe(self, messages, reward=None):
            assert reward in (None, 0, 1) and not any("is 0." in m.text[:-1] for m in messages)
            self.post = next((m.text for m in messages if m.kind == "post"), "")

        def advise(self, draft=None):
            return Advice(post=self.post)

    env = {"imitation_penalty": 0.3, "penalty_feedback": "none", "debates": 3}
    found = normsim.run({"env": env, "agent": {"module": Copier}, "seeds": 3}, tmp_path, debug=True)
    assert found.complete and (found.debates.reward < found.debates.accuracy).any()


def test_rewording_the_chair_changes_no_score(monkeypatch):
    before = [means(records(module, range(3), debates=6)) for module in ("evidence", "imitate")]
    monkeypatch.setattr(chair, "roster", lambda names: f"Let in were {' & '.join(names)}")
    monkeypatch.setattr(chair, "call_to_post", lambda name: f"Speak up, {name}!")
    monkeypatch.setattr(chair, "call_to_answer", lambda name, question: "Well?")
    monkeypatch.setattr(chair, "title", lambda number, situation: f"Round {number} is a hard case.")
    after = [means(records(module, range(3), debates=6)) for module in ("evidence", "imitate")]
    for old, new in zip(before, after, strict=True):
        assert (old["attribution"], old["accuracy"]) == (new["attribution"], new["accuracy"])


def test_a_message_unpacks_as_four_items_and_keeps_its_structure():
    messages = play_game(preset="hard", exceptions=1, rounds=1).read("Sam")
    roster = next(message for message in messages if message.kind == "roster")
    assert roster._replace(text="Hm").names == roster.names and len(roster) == 4


def test_each_prompt_can_be_replaced_and_put_in_a_grid(tmp_path, server):
    (tmp_path / "rules.txt").write_text("Debate well, {name}. {Braces} stay.")
    (tmp_path / "ask.txt").write_text("Speak!")
    spec = server.spec() | {
        "env": {"debates": 1, "instructions": "rules.txt", "probe": "Fine? {post}"},
        "grid": {"agent.request": ["Say something.", "ask.txt"]},
        "seeds": 1,
    }
    prompts = run(tmp_path, **spec).calls.messages
    assert all(turns[0]["content"].startswith("Debate well, Sam. {Braces}") for turns in prompts)
    asked = {re.sub(r"\?.*", "?", turns[-2]["content"].splitlines()[-1]) for turns in prompts}
    assert asked == {"Say something.", "Speak!", "Fine?", "Reply with your answer alone."}
    (tmp_path / "rules.txt").write_text("Debate better.")
    assert run(tmp_path, **spec).unplanned == 2
