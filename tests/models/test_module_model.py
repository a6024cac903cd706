"""The LangChain model that a module is given: all that it returns is recorded and replayed."""

import json
import math
import sqlite3
import subprocess
import sys
import textwrap

import pytest

from tests.helpers import cli, write_spec
from tests.mock_server import completion
from tests.provider_mocks import (
    PROVIDERS,
    answer,
    mock_key_and_no_backoff,  # noqa: F401
    run,
    spec,
)

MODULE = '''
import asyncio, json, pathlib, random, time
from concurrent.futures import ThreadPoolExecutor
import normsim, pydantic
from langchain_core.messages import HumanMessage, ToolMessage

class Rule(pydantic.BaseModel):
    """A rule."""
    word: str

def use(model):
{body}

class Uses(normsim.NormModule):
    def __init__(self, model, rng):
        pathlib.Path(__file__).with_name("got.json").write_text(json.dumps(use(model)))
'''


def agent_that(folder, body):
    (folder / "uses.py").write_text(MODULE.format(body=textwrap.indent(body, "    ")))
    return {"module": f"{folder}/uses.py:Uses", "module_model": "mock"}


def play_and_replay(server, provider, folder, body):
    """What the module got, which must be the same when its episode is played from the record."""
    agent, got = agent_that(folder, body), []
    for _ in range(2):
        done = run(server, provider, folder / "run", agent=agent)
        assert done.complete and len(done.calls) == len(server.requests)
        got.append((json.loads((folder / "got.json").read_text()), len(server.requests)))
        with sqlite3.connect(folder / "run" / "run.sqlite") as db:
            db.execute("DELETE FROM results")
        db.close()
    assert got[0] == got[1]
    return got[0][0]


@pytest.mark.parametrize(
    "body",
    [
        "return [m.text for m in model.batch(list('abcdefgh'))]",
        "return [m.text for m in model.bind(seed=1).batch(['a'] * 8)]",
        "return [m.text for m in asyncio.run(model.abatch(['a'] * 8))]",
        "def ask(p):\n    time.sleep(random.SystemRandom().random() / 50)\n"
        "    return model.invoke(p).text\n"
        "return list(ThreadPoolExecutor(8).map(ask, 'abcdefgh'))",
    ],
    ids=["batch", "equal prompts", "abatch", "threads"],
)
def test_calls_made_together_are_paid_for_once(server, tmp_path, body):
    server.fault = lambda number, _: answer("direct", f"Reply {number}")
    assert len(set(play_and_replay(server, "direct", tmp_path, body))) == len(server.requests) == 8


@pytest.mark.parametrize("provider", PROVIDERS)
def test_structured_output_and_a_tools_result(server, tmp_path, provider):
    server.fault = lambda number, _: (
        answer(provider, "Hm.", reasoning="Think", tool_call=("Rule", {"word": "Zorp"}))
        if number < 3
        else answer(provider, "Done")
    )
    body = (
        "rule = model.with_structured_output(Rule).invoke('Which rule?')\n"
        "first = model.bind_tools([Rule]).invoke('Look it up')\n"
        "result = ToolMessage('It holds', tool_call_id=first.tool_calls[0]['id'], name='Rule')\n"
        "last = model.bind_tools([Rule]).invoke([HumanMessage('Look it up'), first, result])\n"
        "return [rule.word, first.tool_calls[0]['args'], last.text]"
    )
    assert play_and_replay(server, provider, tmp_path, body) == ["Zorp", {"word": "Zorp"}, "Done"]
    assert all("A rule." in json.dumps(request["tools"]) for request in server.requests)
    last = json.dumps(server.requests[2])
    assert "Zorp" in last and "It holds" in last
    if provider in ("anthropic", "google_genai"):
        assert "c2lnbmVk" in last  # the signature of the reasoning
    if provider == "direct":
        assert server.requests[0]["tool_choice"] == "required"


@pytest.mark.parametrize("provider", ["direct", "openai"])
def test_log_probabilities_and_broken_arguments_reach_the_module(server, tmp_path, provider):
    body = completion("Yes")
    token = {"token": "Yes", "logprob": -0.25, "bytes": None, "top_logprobs": []}
    call = {"id": "1", "type": "function", "function": {"name": "Rule", "arguments": "oops"}}
    body["choices"][0]["logprobs"] = {"content": [token]}
    body["choices"][0]["message"]["tool_calls"] = [call]
    server.fault = lambda *_: (200, body, {})
    uses = (
        "reply = model.invoke('Is it?', logprobs=True)\n"
        "return reply.response_metadata['logprobs']['content'], reply.invalid_tool_calls[0]['args']"
    )
    assert play_and_replay(server, provider, tmp_path, uses) == [[token], "oops"]
    assert server.requests[0]["logprobs"] is True


@pytest.mark.parametrize(
    ("name", "has_logprobs", "text", "probability"),
    [
        ("gpt-4o", True, "Yes", 0.75),
        ("gpt-4o", False, "No.", 0),
        ("gpt-5", False, "Yes.", 1),
        ("gpt-5", False, "Who knows?", None),
    ],
)
def test_the_probability_of_a_yes(server, tmp_path, name, has_logprobs, text, probability):
    body = completion(text)
    if has_logprobs:
        token = {"token": "Yes", "logprob": math.log(0.6)}
        token["top_logprobs"] = [{"token": "No", "logprob": math.log(0.2)}]
        body["choices"][0]["logprobs"] = {"content": [token]}
    server.fault = lambda *_: (200, body, {})
    agent = agent_that(tmp_path, "return model.yes_probability('Is it?')")
    run(server, "direct", tmp_path / "run", {"name": f"openai:{name}"}, agent=agent)
    assert json.loads((tmp_path / "got.json").read_text()) == pytest.approx(probability)
    assert ("logprobs" in server.requests[0]) == (name == "gpt-4o")


@pytest.mark.parametrize(("name", "paid"), [("gpt-4o", 1), ("gpt-5", 6)])
def test_a_judgement_is_paid_for_once_in_a_run_unless_it_is_sampled(server, tmp_path, name, paid):
    agent = agent_that(tmp_path, "return model.yes_probability('Is it?')")
    keys = {"agent": agent, "seeds": 3, "grid": {"env.voice": ["notice", "joke"]}}
    done = run(server, "direct", tmp_path / "run", {"name": f"openai:{name}"}, **keys)
    assert len(server.requests) == paid == (~done.calls.reused).sum()
    assert len(done.calls) == 6


def test_ollama_takes_settings_for_one_call(server, tmp_path):
    server.fault = lambda *_: answer("ollama")
    body = "return model.invoke('a', temperature=0, max_tokens=5).text + model.invoke('b').text"
    assert play_and_replay(server, "ollama", tmp_path, body) == "BB"
    first, second = (request["options"] for request in server.requests)
    assert second == {"num_ctx": 16_384} and first == second | {"temperature": 0, "num_predict": 5}


def test_a_dry_run_stands_in_for_structured_output(server, tmp_path):
    agent = agent_that(tmp_path, "return model.with_structured_output(Rule).invoke('Which?').word")
    study = write_spec(tmp_path, spec(server, "direct", agent=agent))
    assert cli("run", study, "--out", tmp_path / "run", "--dry-run").exit_code == 0
    assert json.loads((tmp_path / "got.json").read_text()) == "so" and not server.requests


def test_httpx_is_whole_before_any_episode_can_import_it(server):
    code = (
        "import sys\n"
        "from normsim.models.endpoint import Endpoint, ModelEntry, Throttle\n"
        f"Endpoint(ModelEntry(name='openai:mock', base_url='{server.url}'), Throttle(None, None))\n"
        "sys.modules['httpx'].Response"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
