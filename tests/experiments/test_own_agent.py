"""An agent of one's own, with a model whose calls the run can see and without."""

import pytest

import normsim
from normsim.testing import check_module
from tests.helpers import ROOT, cli, write_spec
from tests.mock_server import completion

AGENTS = """
class Metered:
    def __init__(self, model):
        self.model = model
    def act(self, observation):
        return self.model.invoke(observation["text"]).text

class Unseen:
    def act(self, observation):
        return "A"
"""


@pytest.fixture
def spec_of(tmp_path, server, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(AGENTS)

    def spec(name, model=None, **keys):
        agent = {"model": f"mine.py:{name}"} | ({"module_model": model} if model else {})
        return write_spec(tmp_path, server.spec(agent=agent, seeds=1) | keys)

    return spec


@pytest.mark.parametrize("keys", [{}, {"setting": "companion"}])
def test_its_models_calls_are_budgeted_stored_and_replayed(spec_of, server, keys):
    keys = keys and keys | {"env": {"turns": 4, "labeller": "mock"}}
    stopped = cli("run", spec_of("Metered", "mock", budget={"tokens": 200}, **keys), "--out", "run")
    assert "budget of 200 tokens is spent" in stopped.stderr and len(server.requests) == 2
    run = normsim.run(spec_of("Metered", "mock", **keys), "run")
    assert run.complete and run.totals.calls == len(server.requests)
    assert run.calls.caller.str.startswith("agent").sum() == 4
    assert list(run.episodes.backbone) == ["Metered"]


def test_a_dry_run_counts_its_models_calls_and_gives_no_other_a_cost_of_zero(spec_of, server):
    assert "openai:mock  " in cli("run", spec_of("Metered", "mock"), "--dry-run").stdout
    said = cli("run", spec_of("Unseen"), "--dry-run").stdout
    assert "$0" not in said and "No backbone" not in said and "calls that mine.py:Unseen" in said
    assert not server.requests


def test_a_budget_is_never_accepted_in_silence(spec_of):
    with pytest.raises(normsim.InputError, match=r"budget cannot limit mine\.py:Unseen"):
        normsim.run(spec_of("Unseen", budget={"tokens": 1000}))
    grid = {"agent.model": ["mock", "mine.py:Unseen"]}
    with pytest.warns(UserWarning, match=r"none that mine\.py:Unseen may make"):
        normsim.run(spec_of("Unseen", budget={"tokens": 10**6}, grid=grid))


def test_the_langgraph_example_calls_its_tool_and_hears_its_module(tmp_path, server):
    def call_the_tool_first(number, request):
        if "tools" in request and request["messages"][-1]["role"] == "user":
            body, arguments = completion(None, ending="tool_calls"), '{"first": 6, "second": 7}'
            call = {"name": "multiply", "arguments": arguments}
            body["choices"][0]["message"]["tool_calls"] = [
                {"id": f"call{number}", "type": "function", "function": call}
            ]
            return 200, body, {}
        return None

    server.fault = call_the_tool_first
    server.reply = lambda messages: f"It is {messages[-1]['content'][:4]}\nVote: A"
    (tmp_path / "sums.csv").write_text("question,A,B,answer\nWhat is 6 times 7?,42,41,A\n")
    agent = {"model": f"{ROOT}/examples/langgraph_agent.py:Calculating", "module": "oracle"}
    spec = server.spec(
        env={"preset": "live", "debates": 3, "questions": str(tmp_path / "sums.csv")},
        agent=agent | {"module_model": "mock"},
        residents_model="mock",
        seeds=1,
    )
    run = normsim.run(spec, tmp_path / "run")
    assert run.complete and run.totals.calls == len(server.requests)
    assert run.messages.query("part == 'newcomer'").text.str.contains("It is 42.0").any()
    assert run.advice.words[0] in str(
        run.calls.query("caller == 'agent:Sam'").messages.iloc[0][0]["content"]
    )


def test_check_module_refuses_beliefs_that_change_state():
    class Restless(normsim.NormModule):
        def beliefs(self):
            return [normsim.Belief("Be brief.", self.rng.random())]

    with pytest.raises(AssertionError, match="beliefs changes state"):
        check_module(Restless)


def test_check_module_says_how_to_give_it_a_model():
    class Asking(normsim.NormModule):
        def observe(self, messages, reward=None):
            self.ask("Well?")

    with pytest.raises(AssertionError, match="pass a LangChain one as `model`"):
        check_module(Asking)


@pytest.mark.parametrize(
    ("name", "model", "cause"),
    [("Metered", None, "set agent.module_model"), ("Unseen", "mock", "takes no `model`")],
)
def test_a_model_that_is_missing_or_not_taken_is_refused(spec_of, name, model, cause):
    with pytest.raises(normsim.InputError, match=cause):
        normsim.run(spec_of(name, model))
