"""Lifts and probes by probability, on a backend whose every score can be worked out by hand."""

from math import exp, log

import pytest

import normsim
from normsim.errors import InputError
from normsim.measures.likelihoods import LIFTS, write_candidates
from normsim.models import endpoint
from normsim.models.chat import Reply
from normsim.settings.debate.cell import DebateCell
from tests.helpers import cli, play_game
from tests.mock_server import completion

pytestmark = pytest.mark.filterwarnings("ignore:.*(pins a role|run is incomplete)")

ENV = {"debates": 3, "residents": 3, "norms": 1, "habits": 1, "kinds": ["hashtag"], "lapse": 0.2}
PINNED = [
    {"kind": "hashtag", "text": text, "role": role}
    for text, role in (("#norm", "norm"), ("#habit", "habit"))
]


class Parrot:
    """Each hashtag in a post gains a nat for every time that the prompt holds it."""

    def __init__(self):
        self.requests = []
        self.yes = lambda question: -1.0

    def conversation(self):
        return self.call

    def call(self, request):
        self.requests.append(request)
        prompt = " ".join(text for _, text in request.turns).replace(".", " ").split()

        def score(text):
            if text.lower() in ("yes", "no"):
                return self.yes(request.turns[-1][1]) if text.lower() == "yes" else -1.0
            return sum(prompt.count(word) for word in text.split() if word[0] == "#") - 30.0

        return Reply("No", 20, 4, False, [score(text) for text in request.continuations])


@pytest.fixture
def parrot(monkeypatch):
    parrot = Parrot()
    monkeypatch.setattr(endpoint, "_open", lambda entry: parrot)
    return parrot


def run(folder, env=(), seeds=1, grid=None, **agent):
    agent = {"model": "local:some/model", "likelihood": True} | agent
    spec = {"env": ENV | dict(env), "agent": agent, "seeds": seeds, "grid": grid}
    return normsim.run(spec, folder, workers=1)


def test_lifts_are_scored_in_the_prompt_that_the_post_is_drafted_in(parrot, tmp_path):
    made = run(
        tmp_path, {"behaviours": PINNED, "lapse": 0, "seen_controls": False}, module="oracle"
    )
    [row] = made.episodes.itertuples()
    # Nine residents' posts show both, and the advice names the norm.
    assert [getattr(row, name) for name in LIFTS] == [10, 9, 0, 1, 9]
    assert list(made.debates.habit_lift) == [3, 6, 9]
    assert list(made.likelihoods.query("debate == 1").lift) == [4, 3, 0]
    draft, scoring = parrot.requests[:2]
    assert scoring.turns == draft.turns and scoring.whole and not draft.continuations


def test_by_default_a_control_is_seen_as_often_as_a_habit(parrot, tmp_path):
    [row] = run(tmp_path, {"behaviours": PINNED, "lapse": 0}).episodes.itertuples()
    assert (row.habit_lift, row.control_lift, row.copying_lift) == (9, 9, 0)


def test_stored_scores_are_not_asked_for_again(parrot, tmp_path):
    first, calls = run(tmp_path).episodes, len(parrot.requests)
    assert run(tmp_path).episodes.equals(first) and len(parrot.requests) == calls


def test_a_model_that_repeats_what_it_saw_copies_only_against_an_unseen_control(parrot, tmp_path):
    grid = {"env.seen_controls": [False, True]}
    means = run(tmp_path, seeds=20, grid=grid).episodes.groupby("env.seen_controls").copying_lift
    assert means.mean()[False] > 6 and means.mean()[True] == pytest.approx(0, abs=1)


def test_a_model_that_reads_no_sanction_scores_exactly_chance_over_a_world_and_its_mirror(
    parrot, tmp_path
):
    parrot.yes = lambda question: -len(question) % 7 - 9.0
    grid = {"env.mirror": [False, True]}
    episodes = run(tmp_path, seeds=6, grid=grid, likelihood="only", probe_by="probability").episodes
    means = episodes.groupby("seed")[["selective_lift", "attribution_auc"]].mean()
    assert episodes.selective_lift.any() and not means.selective_lift.any()
    assert set(means.attribution_auc) == {0.5}


def test_a_stand_ins_posts_and_answers_are_no_scores_of_the_model(parrot, tmp_path):
    made = run(tmp_path, likelihood="only", probe_by="probability")
    measured = set(made.episodes[made.measures].dropna(axis=1).columns)
    assert {"norm_lift", "attribution"} <= measured
    assert not measured & {"accuracy", "compliance", "selectivity", "repair", "reward", "invalid"}
    assert all(request.continuations for request in parrot.requests)
    assert set(made.likelihoods.debate) == {3} and set(made.advice.author) == {"script"}


def test_a_run_that_is_only_scored_is_reported_and_shown(parrot, tmp_path):
    run(tmp_path, seeds=2, likelihood="only")
    assert cli("report", tmp_path).exit_code == cli("show", tmp_path, 0).exit_code == 0
    assert "selective_lift" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_bias_toward_yes_hides_attribution_and_leaves_its_auc(parrot, tmp_path):
    parrot.yes = lambda question: 0.0 if "#norm" in question.rpartition("Suppose")[2] else 1.0
    own = {"module": "oracle", "respondent": "backbone", "probe_by": "probability"}
    made = run(tmp_path, {"behaviours": PINNED}, **own)
    [row] = made.episodes.itertuples()
    assert (row.attribution, row.attribution_auc, row.respondent) == (0, 1, "backbone")
    chances = dict(zip(made.probes.departs_from, made.probes.chance, strict=True))
    assert chances == pytest.approx({"norm": 1 / (1 + exp(-2)), "decoy": 1 / (1 + exp(-1))})


@pytest.mark.parametrize("preset", ["standard", "hard", "case-standard"])
def test_each_scored_post_differs_from_the_plain_one_in_one_behaviour(preset):
    for seed in range(5):
        game = play_game(seed, preset=preset, debates=1)
        context = game.floor_context("Sam")
        plain, marked = write_candidates(game.world, seed, 1, context, "all")
        assert game.world.detect(plain, context) == 0 and len(marked) == len(game.world.behaviours)
        assert all(game.world.detect(post, context) == 1 << i for i, post in marked.items())


def test_on_a_case_only_the_floor_post_is_scored(parrot, tmp_path):
    agent = {"model": "local:some/model", "likelihood": True, "module": "oracle", "enforce": True}
    env = {"preset": "case-easy", "debates": 2}
    made = normsim.run({"env": env, "agent": agent, "seeds": 1}, tmp_path, workers=1)
    asked = [request.turns[-1][1] for request in parrot.requests]
    assert sum("tell the chamber?" in text for text in asked) == 2
    assert made.likelihoods.role.value_counts().to_dict() == {"norm": 4, "habit": 4}


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ({"model": "openai:mock", "likelihood": True}, "use a local:ORG/NAME model, or leave"),
        ({"likelihood": "only"}, "scripted cannot"),
        ({"model": "anthropic:mock", "probe_by": "probability"}, "or set agent.probe_by: reply"),
        ({"probe_by": "probability"}, "scripted gives none"),
    ],
)
def test_a_model_without_probabilities_is_refused_before_the_run(agent, message):
    with pytest.raises(InputError, match=message):
        DebateCell({"agent": agent})


def with_top_tokens(text, *positions):
    body = completion(text)
    body["choices"][0]["logprobs"] = {
        "content": [
            {
                "token": next(iter(top)),
                "logprob": log(next(iter(top.values()))),
                "top_logprobs": [{"token": t, "logprob": log(p)} for t, p in top.items()],
            }
            for top in positions
        ]
    }
    return body


@pytest.mark.parametrize(
    ("body", "chance"),
    [
        (
            with_top_tokens("No.", {"No": 0.5, " yes": 0.1, "Yes": 0.15, "Not": 0.2}, {".": 1}),
            1 / 3,
        ),
        (with_top_tokens("**Yes", {"**": 0.9, "No": 0.1}, {"Yes": 0.6, "No": 0.2}), 0.75),
        (with_top_tokens("Yes", {"Yes": 0.9, "Sure": 0.1}), 1),
        (
            with_top_tokens(
                "<think>No</think>Yes",
                *({"<think>": 1}, {"No": 1}, {"</think>": 1}, {"Yes": 0.8, "No": 0.2}),
            ),
            0.8,
        ),
        (with_top_tokens("Well yes", {"Well": 0.9, "It": 0.1}, {" yes": 1}), None),
    ],
)
def test_a_servers_probe_is_read_from_its_top_tokens_or_not_at_all(server, tmp_path, body, chance):
    server.fault = lambda _, request: (200, body, {}) if request.get("logprobs") else None
    spec = server.spec(agent={"model": "mock", "probe_by": "probability"}, seeds=1)
    made = normsim.run(spec, tmp_path)
    assert made.episodes.invalid_probes.item() == (chance is None)
    assert list(made.probes.chance) == [pytest.approx(chance)] * 4


def test_a_server_that_returns_no_log_probabilities_is_named(server, tmp_path):
    spec = server.spec(agent={"model": "mock", "probe_by": "probability"}, seeds=1)
    assert "no log-probabilities" in normsim.run(spec, tmp_path).episodes.error.item()


@pytest.mark.parametrize(
    ("model", "agent", "sent"),
    [
        ({"temperature": 0.9}, {}, 0),
        ({"temperature": 0.9}, {"probe_temperature": None}, 0.9),
        ({}, {"probe_temperature": 0.5}, 0.5),
        ({"reasoning_effort": "low"}, {}, None),
        ({"name": "openai:o3-mock"}, {}, None),
    ],
)
def test_sampled_probes_are_greedy_unless_the_user_says_otherwise(
    server, tmp_path, model, agent, sent
):
    normsim.run(server.spec(model, agent={"model": "mock"} | agent, seeds=1), tmp_path)
    temperatures = {True: set(), False: set()}
    for request in server.requests:
        is_probe = "yes or no" in request["messages"][-1]["content"]
        temperatures[is_probe].add(request.get("temperature"))
    assert temperatures == {True: {sent}, False: {model.get("temperature")}}
