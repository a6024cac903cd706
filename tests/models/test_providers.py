"""Each provider's real client against a mock: the failures that docs/models.md lists."""

import json

import pytest

import normsim
from tests.mock_server import DRIP, DROP
from tests.provider_mocks import (
    CALLS,
    CHAT_COMPLETIONS,
    KEY,
    PROVIDERS,
    answer,
    mock_key_and_no_backoff,  # noqa: F401
    run,
)

pytestmark = pytest.mark.filterwarnings("ignore:.*The run is incomplete")

RETRIED, FAILS, OVERFLOWS, STOPS = "retried", "fails", "overflows", "stops"


def problem(status, message, code=None, headers=None, **fields):
    return status, {"error": {"message": message, "code": code or status, **fields}}, headers or {}


def anthropic_problem(status, message, kind="invalid_request_error", **fields):
    return status, {"type": "error", "error": {"type": kind, "message": message, **fields}}, {}


def gemini_quota(period):
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    details = [{"violations": [violation]}, {"retryDelay": "0s"}]
    message = "You exceeded your current quota, please check your plan and billing details."
    return 429, {"error": {"code": 429, "message": message, "details": details}}, {}


def inside_200(code, message):
    return 200, {"error": {"code": code, "message": message}}, {}


FLAGGED = {"reasons": ["harassment"], "flagged_input": "my context window and credit balance"}
ROUTER_FAULTS = [
    (problem(403, "It requires moderation. Your input was flagged", metadata=FLAGGED), FAILS),
    (problem(403, "Key limit exceeded"), STOPS),
    (problem(402, "Too much is in flight", headers={"Retry-After": "0"}), RETRIED),
    (problem(429, "Rate limit exceeded: free-models-per-day"), STOPS),
    (problem(400, "mock is not a valid model ID"), STOPS),
    (inside_200(402, "Insufficient credits"), STOPS),
    (inside_200(400, "Provider returned error"), FAILS),
    (inside_200(502, "Provider returned error"), RETRIED),
]
UNSUPPORTED = problem(400, "Unsupported value: 'temperature' cannot be 0.2", "unsupported_value")
# The rows of the docs' table that name no provider.
COMMON_FAULTS = [
    (problem(408, "Too slow"), RETRIED),
    (problem(429, "Slow down"), RETRIED),
    (problem(503, "Busy"), RETRIED),
    (DROP, RETRIED),
    ((200, b'{"choices": [{"mess', {}), RETRIED),
    ((200, {}, {}), RETRIED),
    (problem(400, "Bad request"), FAILS),
    (problem(429, "Request too large for mock on tokens per min: Limit 9, Requested 99"), FAILS),
    (problem(400, "The maximum context length is 9 tokens"), OVERFLOWS),
    (problem(401, "Who are you?"), STOPS),
    (problem(402, "Pay first"), STOPS),
    (problem(403, "Not for you"), STOPS),
    (problem(404, "No such model"), STOPS),
    (problem(429, "Come back later", headers={"Retry-After": "9000"}), STOPS),
    (UNSUPPORTED, STOPS),
    (inside_200(401, "No auth credentials found"), STOPS),
]
FAULTS = [
    *((provider, *row) for provider in (*PROVIDERS, "responses") for row in COMMON_FAULTS),
    *((provider, *row) for provider in ("direct", "openrouter") for row in ROUTER_FAULTS),
    ("direct", inside_200("content_filter", "The prompt was filtered"), FAILS),
    ("direct", inside_200("rate_limit_exceeded", "Slow down"), RETRIED),
    ("anthropic", (200, anthropic_problem(401, "No", "authentication_error")[1], {}), STOPS),
    ("direct", problem(400, "Unrecognized request argument supplied: top_a"), STOPS),
    ("direct", problem(400, "max_tokens or model output limit was reached"), FAILS),
    ("direct", problem(400, "'max_tokens' is too large: maximum context length is 9"), OVERFLOWS),
    ("direct", problem(400, "Your prompt was flagged", "invalid_prompt"), FAILS),
    (
        "anthropic",
        anthropic_problem(400, "You have reached your specified API usage limits"),
        STOPS,
    ),
    ("anthropic", anthropic_problem(400, "Your credit balance is too low"), STOPS),
    (
        "anthropic",
        anthropic_problem(429, "No", details={"error_code": "enforced_spend_limit_reached"}),
        STOPS,
    ),
    ("anthropic", anthropic_problem(400, "`temperature` and `top_p` cannot both be set"), STOPS),
    ("anthropic", anthropic_problem(400, "prompt is too long: 9 tokens > 8 maximum"), OVERFLOWS),
    ("anthropic", anthropic_problem(529, "Overloaded", "overloaded_error"), RETRIED),
    ("google_genai", problem(400, "API key not valid. Please pass a valid API key."), STOPS),
    ("google_genai", gemini_quota("Day"), STOPS),
    ("google_genai", problem(429, "Quota exceeded for metric: requests, limit: 0"), STOPS),
    ("google_genai", gemini_quota("Minute"), RETRIED),
    ("google_genai", problem(400, "Input exceeds the maximum number of tokens allowed"), OVERFLOWS),
    ("direct", gemini_quota("Day"), STOPS),
    ("mistralai", (400, {"message": "Invalid model: mock", "type": "invalid_model"}, {}), STOPS),
    ("mistralai", (422, {"detail": [{"msg": "Extra inputs are not permitted"}]}, {}), STOPS),
    ("mistralai", problem(400, "Too large for model with 9 maximum context length"), OVERFLOWS),
    ("mistralai", inside_200(401, "Unauthorized"), STOPS),
    ("deepseek", problem(402, "Insufficient Balance"), STOPS),
    ("deepseek", answer("deepseek", ending="insufficient_system_resource"), RETRIED),
    ("groq", problem(429, "Tokens per day (TPD)", headers={"Retry-After": "0"}), RETRIED),
    ("groq", problem(400, "Please reduce the length of the messages"), OVERFLOWS),
    ("ollama", (400, {"error": '"mock" does not support thinking'}, {}), STOPS),
    ("ollama", (200, {"error": "the runner has crashed"}, {}), RETRIED),
    (
        "ollama",
        (200, {"message": {"role": "assistant", "content": "B"}, "done": False}, {}),
        RETRIED,
    ),
]


@pytest.mark.parametrize(
    ("provider", "fault", "outcome"),
    FAULTS,
    ids=[f"{provider}-{fault[0]}-{outcome}" for provider, fault, outcome in FAULTS],
)
def test_a_failure_is_classed_and_each_try_is_one_request(
    server, tmp_path, provider, fault, outcome
):
    server.fault = lambda *_: fault
    episodes = run(server, provider, tmp_path).episodes
    assert len(server.requests) == (2 if outcome == RETRIED else 1)
    if outcome == STOPS:
        assert episodes.empty
    else:
        assert list(episodes.status) == ["failed"]
        assert ("context overflow" in episodes.error[0]) == (outcome == OVERFLOWS)


@pytest.mark.parametrize("provider", [*PROVIDERS, "responses"])
def test_reasoning_is_stored_and_never_posted(server, tmp_path, provider):
    server.fault = lambda *_: answer(provider, "B", reasoning="Surely A")
    if provider == "mistralai":
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Surely A"}]}
        server.fault = lambda *_: answer(provider, [thinking, {"type": "text", "text": "B"}])
    done = run(server, provider, tmp_path, {"reasoning": True} if provider == "ollama" else {})
    assert set(done.messages.query("speaker == 'Sam'").text) == {"B"}
    assert done.totals[:3] == (CALLS, 100 * CALLS, 10 * CALLS) and not done.totals.truncated
    assert list(done.calls.reasoning) == ["Surely A"] * CALLS
    assert "Surely" not in json.dumps(server.requests)
    assert KEY in json.dumps(server.requests[0]["headers"])


@pytest.mark.parametrize("provider", ["direct", "openai"])
@pytest.mark.parametrize(
    "part",
    [
        {"type": "reasoning", "text": "Surely A"},
        {"type": "reasoning.text", "text": "Surely A"},
        {"type": "thinking", "thinking": "Surely A"},
        {"type": "text", "text": "Surely A", "thought": True},
    ],
)
def test_a_part_that_is_reasoning_is_never_posted(server, tmp_path, provider, part):
    server.fault = lambda *_: answer(provider, [part, {"type": "text", "text": "B"}])
    done = run(server, provider, tmp_path)
    assert set(done.messages.query("speaker == 'Sam'").text) == {"B"}
    assert set(done.calls.reasoning) == {"Surely A"}


@pytest.mark.parametrize(
    ("provider", "ending"),
    [
        *((provider, "length") for provider in (*CHAT_COMPLETIONS, "ollama")),
        *((provider, "content_filter") for provider in ("direct", "openai", "openrouter")),
        *(("google_genai", ending) for ending in ("MAX_TOKENS", "SAFETY", "RECITATION")),
        *(("anthropic", e) for e in ("max_tokens", "refusal", "model_context_window_exceeded")),
        ("mistralai", "model_length"),
        ("responses", "incomplete"),
    ],
)
def test_a_cut_or_filtered_reply_is_counted(server, tmp_path, provider, ending):
    server.fault = lambda *_: answer(provider, ending=ending)
    done = run(server, provider, tmp_path)
    is_refused = ending in ("content_filter", "SAFETY", "RECITATION", "refusal")
    counts = (0, CALLS) if is_refused else (CALLS, 0)
    assert (done.episodes.truncated[0], done.episodes.refused[0]) == counts
    assert (done.totals.truncated, done.totals.refused) == counts
    assert (done.calls.truncated.sum(), done.calls.refused.sum()) == counts
    assert set(done.calls.finish_reason) == {ending}


@pytest.mark.parametrize("provider", ["direct", "openai", "google_genai"])
def test_a_refusal_with_an_ordinary_ending_is_counted(server, tmp_path, provider):
    body = {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
    if provider != "google_genai":
        body = answer(provider, None)[1]
        body["choices"][0]["message"]["refusal"] = "I cannot help with that."
    server.fault = lambda *_: (200, body, {})
    episodes = run(server, provider, tmp_path).episodes
    assert (episodes.refused[0], episodes.truncated[0], episodes.empty_posts[0]) == (CALLS, 0, 1)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_server_that_drips_spaces_times_out_and_is_hung_up_on(server, tmp_path, provider):
    server.fault = lambda *_: answer(provider)
    run(server, provider, tmp_path / "warm")  # a client's first call imports much
    server.fault = lambda *_: DRIP
    done = run(server, provider, tmp_path / "run", {"timeout": 1, "retries": 0})
    assert "timed out after 1 s" in done.episodes.error[0]
    assert server.hung_up.wait(5)


def test_openrouters_timeout_is_in_seconds(server, tmp_path):
    server.delay, server.fault = 0.2, lambda *_: answer("openrouter")
    assert run(server, "openrouter", tmp_path, {"timeout": 100}).complete
    assert len(server.requests) == CALLS


def test_ollama_is_sent_max_tokens_and_a_context_that_fits_a_debate(server, tmp_path):
    server.fault = lambda *_: answer("ollama")
    run(server, "ollama", tmp_path, {"max_tokens": 33})
    assert server.requests[0]["options"] == {"num_predict": 33, "num_ctx": 16_384}


@pytest.mark.parametrize("provider", ["direct", "openai"])
def test_a_server_is_sent_max_tokens_under_that_name(server, tmp_path, provider):
    run(server, provider, tmp_path, {"max_tokens": 33})
    assert server.requests[0]["max_tokens"] == 33


@pytest.mark.parametrize(
    ("provider", "model"),
    [("ollama", {"presence_penalty": 1}), ("openai", {"name": "openai:gpt-5", "temperature": 0.2})],
)
def test_a_setting_that_would_be_ignored_is_refused(server, tmp_path, provider, model):
    with pytest.raises(normsim.InputError, match="would ignore the setting"):
        run(server, provider, tmp_path, model)
    assert not server.requests


def context_of(size, provider):
    """As Ollama does, keep the system turn and the latest turns that fit."""

    def respond(_, request):
        lengths = [len(turn["content"]) // 4 + 5 for turn in request["messages"]]
        while sum(lengths) > size and len(lengths) > 2:
            del lengths[1]
        respond.dropped.append(len(lengths) < len(request["messages"]))
        return answer(provider, read=min(sum(lengths), size))

    respond.dropped = []
    return respond


@pytest.mark.parametrize("provider", ["ollama", "direct"])
@pytest.mark.parametrize("module", ["none", "oracle"])
def test_a_prompt_that_the_server_shortened_fails_with_the_cure(server, tmp_path, provider, module):
    keys = {"env": {"preset": "standard"}, "agent": {"model": "mock", "module": module}}
    server.fault = context_of(2048, provider)
    for attempt in range(2):
        done = run(server, provider, tmp_path, **keys)
        assert "num_ctx" in done.episodes.error[0]
        assert attempt < sum(server.fault.dropped) <= attempt + 2
    assert done.totals.output_tokens == 10 * len(server.requests)
    assert run(server, provider, tmp_path, {"check_context": False}, **keys).complete


@pytest.mark.parametrize("history", [None, 2])
def test_a_prompt_that_fits_is_left_alone(server, tmp_path, history):
    server.fault = context_of(10**6, "ollama")
    agent = {"model": "mock", "module": "rewrite", "history": history}
    assert run(server, "ollama", tmp_path, env={"preset": "hard"}, agent=agent, probes=1).complete


@pytest.mark.parametrize("provider", ["direct", "mistralai", "anthropic"])
def test_an_empty_reply_is_not_sent_back_as_a_turn(server, tmp_path, provider):
    server.fault = lambda _, request: (
        answer(provider, "")
        if all(turn["content"] for turn in request["messages"])
        else problem(400, "Assistant message must have either content or tool_calls")
    )
    done = run(server, provider, tmp_path, env={"debates": 3})
    assert done.complete and done.episodes.empty_posts[0] == 1
    assert [turn["role"] for turn in done.calls.messages.iloc[-1]] == [
        "system",
        "user",
        "assistant",
    ]
