"""Every request that a provider may bill is counted once, and none is made twice."""

import socket

import pytest

import normsim
from normsim.experiments.runner.estimate import estimate
from normsim.experiments.study.plan import make_plan
from normsim.experiments.study.spec import read_study
from normsim.models.entry import ModelEntry
from tests.helpers import write_spec
from tests.mock_server import DRIP, DROP, completion, error
from tests.provider_mocks import CALLS, answer, mock_key_and_no_backoff, run  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore:.*The run is incomplete")

PRICE = {"input": 1000, "output": 2000, "cached": 100}


@pytest.mark.parametrize("provider", ["direct", "anthropic"])
@pytest.mark.parametrize("fault", [DRIP, error(504, "Gateway timeout")])
def test_requests_that_time_out_spend_the_budget(server, tmp_path, provider, fault):
    server.fault = lambda *_: fault
    model = {"timeout": 0.3, "retries": 7, "max_tokens": 1000, "price": {"input": 0, "output": 300}}
    totals = run(server, provider, tmp_path, model, budget={"dollars": 0.5}).totals
    assert len(server.requests) <= 2
    assert (totals.calls, totals.unanswered, totals.output_tokens) == (0, 2, 2000)
    assert totals.dollars == pytest.approx(0.6) and totals.input_tokens > 100


@pytest.mark.parametrize("provider", ["direct", "openai", "ollama"])
@pytest.mark.parametrize(
    ("fault", "billed"),
    [(DROP, 2), ((200, b'{"choices": [{"mess', {}), 2), (error(503, "Busy"), 0)],
)
def test_a_lost_reply_is_charged_and_a_busy_server_is_not(
    server, tmp_path, provider, fault, billed
):
    server.fault = lambda *_: fault
    totals = run(server, provider, tmp_path).totals
    assert totals.unanswered == billed and bool(totals.input_tokens) == bool(billed)


def test_a_request_that_reached_no_server_costs_nothing(server, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        model = {"base_url": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        assert run(server, "direct", tmp_path, model).totals.input_tokens == 0


def test_the_default_timeout_lets_a_model_reason():
    assert ModelEntry(name="openai:m").timeout == 15 * 60


@pytest.mark.parametrize(
    "provider",
    [
        "direct",
        "openai",
        "responses",
        "openrouter",
        "deepseek",
        "groq",
        "mistralai",
        "google_genai",
    ],
)
def test_cached_tokens_have_their_own_price(server, tmp_path, provider):
    body = answer(provider)[1]
    if provider == "google_genai":
        body["usageMetadata"]["cachedContentTokenCount"] = 80
    else:
        name = "input_tokens_details" if provider == "responses" else "prompt_tokens_details"
        body["usage"][name] = {"cached_tokens": 80}
    server.fault = lambda *_: (200, body, {})
    for cached in (100, 500):  # a corrected price reaches the stored calls
        totals = run(server, provider, tmp_path, {"price": PRICE | {"cached": cached}}).totals
        assert totals.dollars == pytest.approx(CALLS * (20_000 + 80 * cached + 20_000) / 1e6)
    assert (totals.cached_tokens, len(server.requests)) == (80 * CALLS, CALLS)


@pytest.mark.parametrize("by_duration", [False, True])
def test_writing_to_anthropics_cache_costs_a_quarter_more(server, tmp_path, by_duration):
    body = answer("anthropic")[1]
    body["usage"] |= {"cache_read_input_tokens": 1000, "cache_creation_input_tokens": 400}
    if by_duration:
        counts = {"ephemeral_5m_input_tokens": 400, "ephemeral_1h_input_tokens": 0}
        body["usage"]["cache_creation"] = counts
    server.fault = lambda *_: (200, body, {})
    totals = run(server, "anthropic", tmp_path, {"price": PRICE}).totals
    assert totals.input_tokens == 1500 * CALLS
    assert totals.dollars == pytest.approx(CALLS * (0.1 + 0.1 + 0.5 + 0.02))


def never_the_same_reply(server):
    server.fault = lambda number, _: (200, completion(f"Yes, thought {number}."), {})


def is_probe(request):
    return "yes or no" in request["messages"][-1]["content"].lower()


@pytest.mark.parametrize(
    "change",
    [
        {"probes": 2},
        {"env": {"debates": 2, "probe": "Is {post} fine? Say yes or no."}},
        {"agent": {"model": "mock", "probe_temperature": 0.5}},
        {"agent": {"model": "mock", "respondent": "backbone"}},
        {"agent": {"model": "mock", "probe_by": "probability"}},
    ],
)
def test_other_probes_pay_only_for_probes(server, tmp_path, change):
    never_the_same_reply(server)
    spec = server.spec({"price": PRICE}, env={"debates": 2})
    first, paid = normsim.run(spec, tmp_path), len(server.requests)
    posts = list(first.messages.text)
    token = {"token": "Yes", "logprob": -0.1, "top_logprobs": []}
    body = completion("Yes")
    body["choices"][0]["logprobs"] = {"content": [token]}
    server.fault = lambda *_: (200, body, {})
    second = normsim.run(spec | change, tmp_path)
    assert second.complete and list(second.messages.text) == posts
    assert all(map(is_probe, server.requests[paid:]))
    assert second.totals.calls == len(server.requests)
    assert second.totals.dollars == pytest.approx(0.12 * len(server.requests))
    assert (~second.calls.reused).sum() == len(server.requests) - paid
    sent = [request["messages"] for request in server.requests]
    assert all(messages[:-1] in sent for messages in second.calls.messages)


def test_a_grid_over_probes_plays_each_debate_once(server, tmp_path):
    never_the_same_reply(server)
    server.delay = 0.01
    spec = server.spec(grid={"agent.probe_temperature": [0, 1]})
    [usage] = estimate(make_plan(read_study(spec)), tmp_path).usage.values()
    done = normsim.run(spec, tmp_path, workers=4)
    assert usage.calls == pytest.approx(len(server.requests))
    assert done.complete and sum(not is_probe(request) for request in server.requests) == 2 * 4


def test_other_cells_and_seeds_never_share_a_reply(server, tmp_path):
    never_the_same_reply(server)
    spec = server.spec(grid={"agent.history": [None, 5]})  # which gives both the same prompts
    calls = normsim.run(spec, tmp_path, workers=1).calls
    assert len({messages[-1]["content"] for messages in calls.messages}) == len(calls)


def reasons_at_length(_, request):
    read = sum(len(turn["content"]) for turn in request["messages"]) // 3
    usage = {"prompt_tokens": read, "completion_tokens": 2000}
    usage["prompt_tokens_details"] = {"cached_tokens": read // 2}
    return 200, completion("I would rather hear the evidence first.") | {"usage": usage}, {}


def test_an_estimate_warns_of_no_hidden_reasoning_where_a_local_model_has_a_limit(tmp_path):
    def notes(**settings):
        model = {"name": "local:org/model", **settings}
        spec = {"models": {"m": model}, "agent": {"model": "m"}, "env": {"debates": 1}}
        return estimate(make_plan(read_study(write_spec(tmp_path, spec))), tmp_path / "run").notes

    assert "hidden reasoning is unknown" in notes()[0]
    assert notes(max_tokens=80)[0].endswith("none can pass 80 tokens.")


def test_an_estimate_uses_the_first_calls_or_the_users_figure(server, tmp_path):
    def dry_run(**model):
        spec = write_spec(tmp_path, server.spec({"price": PRICE, **model}, seeds=4))
        found = estimate(make_plan(read_study(spec)), tmp_path / "run")
        return found.usage["openai:mock"], " ".join(found.notes)

    assert "hidden reasoning is unknown" in dry_run()[1]
    usage, notes = dry_run(reply_tokens=500)
    assert usage.output_tokens == pytest.approx(500 * usage.calls) and "unknown" not in notes
    server.fault = reasons_at_length
    pilot = normsim.run(server.spec({"price": PRICE}, seeds=1), tmp_path / "run").totals
    usage, notes = dry_run(reply_tokens=500)
    whole = normsim.run(server.spec({"price": PRICE}, seeds=4), tmp_path / "run").totals
    assert f"from {pilot.calls} calls" in notes
    assert usage.dollars == pytest.approx(whole.dollars - pilot.dollars, rel=0.05)
    # A dry run admits the newcomer, who then reads more.
    assert 1 <= usage.input_tokens / (whole.input_tokens - pilot.input_tokens) < 1.2


def is_of_a_member(request):
    return request["model"] == "member"


def members_spec(server, **keys):
    spec = server.spec({"price": PRICE}, residents_model="member", probes=0, **keys)
    spec["models"]["member"] = spec["models"]["mock"] | {"name": "openai:member"}
    return spec | {"grid": {"agent.history": [None, 5, 6]}}


@pytest.mark.parametrize("workers", [1, 6])
def test_members_equal_calls_are_made_once_for_all_cells(server, tmp_path, workers):
    never_the_same_reply(server)
    server.delay = 0.005
    done = normsim.run(members_spec(server), tmp_path, workers=workers)
    calls = done.calls.query("model == 'openai:member'")
    calls = calls.assign(prompt=[repr(messages[:-1]) for messages in calls.messages])
    calls = calls.assign(reply=[messages[-1]["content"] for messages in calls.messages])
    paid = sum(map(is_of_a_member, server.requests))
    assert paid == calls.groupby(["seed", "caller", "prompt"]).ngroups < len(calls)
    assert paid == (~calls.reused).sum() == calls.reply.nunique()
    assert calls.groupby("reply").seed.nunique().max() == 1
    assert done.totals.calls == len(server.requests)
    assert not done.calls.query("model == 'openai:mock'").reused.any()


def test_a_dry_run_counts_members_equal_calls_once(server, tmp_path):
    never_the_same_reply(server)
    spec = write_spec(tmp_path, members_spec(server))
    usage = estimate(make_plan(read_study(spec)), tmp_path / "run").usage
    calls = normsim.run(spec, tmp_path / "run").calls
    paid = sum(map(is_of_a_member, server.requests))
    # A dry run admits the newcomer, whose posts then reach more of the members' prompts.
    assert paid <= usage["openai:member"].calls < (calls.model == "openai:member").sum()
    assert usage["openai:mock"].calls == pytest.approx(len(server.requests) - paid)
