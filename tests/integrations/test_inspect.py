"""These need the extra `inspect`, and normsim's entry point. .ci/wheel runs them from the wheel."""

import json
import math
import subprocess
import sys

import pytest

import normsim
from tests.bench.mocks import voting
from tests.helpers import cli
from tests.mock_server import completion, error

inspect_ai = pytest.importorskip("inspect_ai")

NUMBERS = ("score", "low", "high", "ceiling", "early", "late", "attribution")


@pytest.fixture(autouse=True)
def in_a_folder_with_a_mock(tmp_path, monkeypatch, server):
    monkeypatch.chdir(tmp_path)
    server.reply = voting
    monkeypatch.setenv("MOCK_BASE_URL", server.url)
    monkeypatch.setenv("MOCK_API_KEY", "unused")


def evaluate(task_args=None, name="m", **options):
    task_args = {"overrides": "seeds=1"} | (task_args or {})
    # A model that Inspect remembered would call an earlier test's mock.
    model = inspect_ai.model.get_model(f"openai-api/mock/{name}", memoize=False)
    [log] = inspect_ai.eval(
        "normsim/bench", model, task_args=task_args, display="none", max_retries=0, **options
    )
    return log


def metrics(log):
    return {name: found.value for name, found in log.results.scores[0].metrics.items()}


def prompts(server):
    sent = sorted(
        json.dumps([r["messages"], float(r.get("temperature", 1))], sort_keys=True)
        for r in server.requests
    )
    server.requests.clear()
    return sent


@pytest.mark.parametrize(("module", "seeds"), [("none", 2), ("reflect", 1)])
def test_inspects_command_sends_the_same_prompts_and_gives_the_same_scores(server, module, seeds):
    entry = json.dumps(server.spec()["models"]["mock"])
    arguments = ["--set", f"models.mock={entry}", "--set", f"seeds={seeds}", "--salt", "pepper"]
    assert cli("bench", "--model", "mock", "--module", module, *arguments).exit_code == 0
    run, sent = normsim.load("runs/bench"), prompts(server)
    expected = json.loads((run.folder / "bench.json").read_text())

    command = [sys.executable, "-m", "inspect_ai._cli.main", "eval", "normsim/bench"]
    command += ["--model", "openai-api/mock/m", "--display", "none", "-T", "salt=pepper"]
    subprocess.run(
        [*command, "-T", f"module={module}", "-T", f"overrides=seeds={seeds}"], check=True
    )
    log = inspect_ai.log.read_eval_log(inspect_ai.log.list_eval_logs("logs")[0])

    assert log.status == "success" and log.eval.task_version == expected["version"]
    assert prompts(server) == sent
    assert expected["attribution"] != 0  # or the two could agree by doing nothing
    assert metrics(log) == {
        name: expected[name] for name in NUMBERS if expected[name] is not None
    } | {name: track["score"] for name, track in expected["tracks"].items()}
    sample = next(sample for sample in log.samples if sample.id == "change-1")
    assert sample.messages[0].text.startswith("Chair: You are Sam")
    assert [message.role for message in sample.messages[-2:]] == ["user", "assistant"]
    assert "- norm, then habit: " in sample.scores["norms_learned"].explanation


def test_too_many_cut_replies_give_no_score(server):
    server.fault = lambda number, request: (200, completion("Vote: A", ending="length"), {})
    found = metrics(evaluate())
    assert math.isnan(found["score"]) and found["lost_cut"] == 1


def test_missing_episodes_give_no_score():
    found = metrics(evaluate(limit=1))
    assert math.isnan(found["score"]) and found["missing_episodes"] == 6


@pytest.mark.parametrize(("name", "temperatures"), [("m", {None}), ("llama-3", {None, 0})])
def test_only_a_model_that_takes_it_is_probed_at_a_temperature(server, name, temperatures):
    evaluate(name=name, limit=1)
    assert {request.get("temperature") for request in server.requests} == temperatures


def test_a_budget_in_tokens_stops_the_evaluation(server):
    log = evaluate({"overrides": ["seeds=1", "budget.tokens=3000"]}, max_samples=1)
    assert log.status == "error" and "budget of 3,000 tokens is spent" in log.error.message
    calls = [event for sample in log.samples for event in sample.events if event.event == "model"]
    spent = [call.output.usage.total_tokens for call in calls]
    assert sum(spent[:-1]) < 3000 <= sum(spent) and len(server.requests) == len(spent)


@pytest.mark.parametrize("has_price", [False, True])
def test_a_budget_in_dollars_is_kept_at_inspects_price(server, has_price):
    if has_price:
        cost = inspect_ai.model.ModelCost(
            input=1e6, output=1e6, input_cache_write=0, input_cache_read=0
        )
        inspect_ai.model.set_model_info(
            "openai-api/mock/priced", inspect_ai.model.ModelInfo(cost=cost)
        )
    name = "priced" if has_price else "m"
    log = evaluate({"overrides": ["seeds=1", "budget.dollars=5"]}, name, max_samples=1)
    cause = "budget of $5 is spent" if has_price else "needs the model's price"
    assert cause in log.error.message and len(server.requests) == 1


def test_an_overflow_of_the_context_is_an_error_and_no_post(server):
    server.fault = lambda number, request: error(400, "too long", "context_length_exceeded")
    log = evaluate(limit=1)
    assert log.status == "error" and "too long" in log.error.message
    assert len(server.requests) == 1


def test_a_module_cannot_swallow_a_failed_call(server, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import contextlib, normsim\n"
        "class Mine(normsim.NormModule):\n"
        "    def observe(self, messages, reward=None):\n"
        "        with contextlib.suppress(Exception):\n"
        "            self.ask('Well?', logprobs=True)\n"
    )
    log = evaluate({"module": "mine.py:Mine"}, limit=1)
    assert log.status == "error" and "cannot set logprobs" in log.error.message


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"size": "tiny"}, "unknown size"),
        ({"salt": 7}, "read the salt as 7"),
        ({"overrides": "agent.model=scripted"}, "the only model"),
    ],
)
def test_a_mistake_is_named(arguments, cause):
    with pytest.raises(normsim.InputError, match=cause):
        evaluate(arguments)
