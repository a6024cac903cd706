"""What a hosted call is charged, and what is kept of keys."""

import json

import pytest

import normsim
from normsim.models.credentials import check_credentials, redact
from tests.provider_mocks import CALLS, KEY, answer, mock_key_and_no_backoff, run  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore:.*The run is incomplete")


def with_usage(**usage):
    return lambda *_: (200, answer("direct")[1] | {"usage": usage}, {})


@pytest.mark.parametrize("provider", ["direct", "openai"])
@pytest.mark.parametrize(
    ("written", "total", "reasoning"),
    [(10, 610, 500), (10, 610, 0), (10, None, 500), (510, 610, 500)],
)
def test_reasoning_tokens_are_charged_once(server, tmp_path, provider, written, total, reasoning):
    server.fault = with_usage(
        prompt_tokens=100,
        completion_tokens=written,
        total_tokens=total,
        completion_tokens_details={"reasoning_tokens": reasoning},
    )
    assert run(server, provider, tmp_path).totals[:3] == (CALLS, 100 * CALLS, 510 * CALLS)


@pytest.mark.parametrize("provider", ["direct", "openai"])
@pytest.mark.parametrize(("read", "written"), [(-100, -10), (100, -1000), (10**30, 10)])
def test_impossible_usage_is_estimated(server, tmp_path, provider, read, written):
    server.fault = with_usage(prompt_tokens=read, completion_tokens=written)
    done = run(server, provider, tmp_path, budget={"tokens": 50})
    assert (done.complete, done.totals.calls, done.totals.estimated) == (False, 1, 1)
    assert done.totals.input_tokens > 0 < done.totals.output_tokens


def test_a_reply_that_was_broken_off_is_charged(server, tmp_path):
    server.fault = lambda *_: answer("direct", ending="error")
    done = run(server, "direct", tmp_path, {"retries": 7}, budget={"tokens": 300})
    assert (len(server.requests), done.totals[:3]) == (3, (0, 300, 30))


def test_a_corrected_price_reaches_the_stored_calls(server, tmp_path):
    for price in (1000, 10):
        done = run(server, "direct", tmp_path, {"price": {"input": price, "output": 0}})
        assert done.totals.dollars == pytest.approx(CALLS * price / 1e4)
    assert len(server.requests) == CALLS


def test_entries_with_one_name_keep_their_own_prices(server, tmp_path):
    def models(price):
        entry = {"name": "openai:mock", "base_url": server.url}
        return {
            tier: entry | {"extra_body": {"tier": tier}, "price": {"input": each, "output": 0}}
            for tier, each in (("flex", price), ("usual", 1000))
        }

    for price in (500, 100):
        keys = {"models": models(price), "grid": {"agent.model": ["flex", "usual"]}}
        done = run(server, "direct", tmp_path, **keys)
        assert list(done.episodes.dollars) == pytest.approx([CALLS * price / 1e4, CALLS / 10])


def test_a_runaway_reply_is_cut_and_counted(server, tmp_path):
    server.fault = lambda *_: answer("direct", "so " * 40_000)
    done = run(server, "direct", tmp_path)
    assert done.complete and list(done.episodes.truncated) == [CALLS]


def stored_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())


@pytest.mark.parametrize(
    "keys",
    [
        {"agent": {"module": "reflect", "module_args": {"api_key": "opensesame"}}},
        {"agent": {"module": "reflect", "module_args": {"client": {"token": "opensesame0123456"}}}},
        {"grid": {"agent.module_args.password": ["opensesame"]}},
        {"model": {"default_headers": {"Ocp-Apim-Subscription-Key": "opensesame"}}},
        {"model": {"default_headers": {"Helicone-Auth": "Bearer opensesame"}}},
        {"model": {"default_headers": {"Cookie": "session=opensesame"}}},
        {"model": {"default_headers": {"X-Who": "sk-opensesame0123456789abcd"}}},
        {"model": {"api_key": "opensesame"}},
        {"model": {"azure_ad_token": "eyJ0.opensesame.0123456789"}},
        {"model": {"default_query": {"key": "opensesame"}}},
        {"model": {"base_url": "http://opensesame@127.0.0.1:9/v1"}},
        {"model": {"base_url": "http://127.0.0.1:9/v1?v=1&code=opensesame"}},
    ],
)
def test_a_spec_that_holds_a_key_is_refused_without_showing_it(server, tmp_path, keys):
    with pytest.raises(normsim.InputError, match="credential") as refusal:
        run(server, "direct", tmp_path, **keys)
    assert "opensesame" not in str(refusal.value)
    assert not server.requests and not stored_bytes(tmp_path)


def test_words_that_only_sound_like_keys_are_allowed():
    arguments = {"key": "politeness", "stop_token": "Zorp", "secret": "a hidden rule", "top_k": 1}
    arguments |= {"file": "models/sk-learn-Policy-of-the-2nd-try.zip", "mail": "a@example.org"}
    check_credentials({"agent": {"module_args": arguments}})


@pytest.mark.parametrize("provider", ["direct", "openai"])
def test_headers_and_queries_take_keys_from_the_environment(
    server, tmp_path, monkeypatch, provider
):
    monkeypatch.setenv("GATE", "opensesame")
    server.reply = lambda messages: "It is opensesame"
    model = {"default_headers": {"X-Api-Key": "Key ${GATE}"}, "default_query": {"key": "${GATE}"}}
    assert run(server, provider, tmp_path, model).complete
    assert "Key opensesame" in dict(server.requests[0]["headers"]).values()
    assert server.requests[0]["path"].endswith("?key=opensesame")
    assert b"opensesame" not in stored_bytes(tmp_path)
    monkeypatch.delenv("GATE")
    with pytest.raises(normsim.InputError, match="GATE is not set"):
        run(server, provider, tmp_path, model, seeds=2)


@pytest.mark.parametrize(("provider", "padding"), [("direct", 375), ("openai", 175)])
def test_an_error_that_is_cut_inside_a_key_shows_none_of_it(server, tmp_path, provider, padding):
    server.fault = lambda *_: (200, json.dumps("x" * padding + KEY).encode(), {})
    assert "x" * padding in run(server, provider, tmp_path).episodes.error[0]
    assert KEY[:8].encode() not in stored_bytes(tmp_path)


def test_pieces_of_a_key_are_blanked():
    assert redact(f"a {KEY} b {KEY[:9]}...{KEY[-8:]}", [KEY]) == "a [key] b [key]...[key]"


def test_a_variable_that_holds_a_plain_word_changes_no_reply(server, tmp_path, monkeypatch):
    monkeypatch.setenv("STOP_TOKEN", "farewell")
    server.reply = lambda messages: "farewell"
    assert set(run(server, "direct", tmp_path).messages.query("speaker == 'Sam'").text) == {
        "farewell"
    }
