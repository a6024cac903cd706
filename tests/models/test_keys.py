"""A credential that a client finds in the environment goes to no address that a spec sets."""

import json

import pytest
from langchain.chat_models.base import _BUILTIN_PROVIDERS

import normsim
from normsim.models.entry import ModelEntry
from normsim.models.hosted.keys import key_for
from tests.provider_mocks import KEY, PROVIDERS, answer, mock_key_and_no_backoff, run  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore:.*The run is incomplete")

VARIABLES = (
    *("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"),
    *("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    *("GOOGLE_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY", "MISTRAL_API_KEY"),
    *("DEEPSEEK_API_KEY", "GROQ_API_KEY", "OLLAMA_API_KEY"),
)
AZURE = {"name": "azure_openai:mock", "api_version": "2024-10-21"}


@pytest.fixture(autouse=True)
def a_machine_with_every_key(monkeypatch):
    for number, name in enumerate(VARIABLES):
        monkeypatch.setenv(name, f"private-{number}")
    for client in ("OPENAI", "ANTHROPIC", "GROQ"):
        monkeypatch.setenv(f"{client}_CUSTOM_HEADERS", "X-Gate: private-gate")


@pytest.mark.parametrize("named", [None, "MOCK_CREDENTIAL"])
@pytest.mark.parametrize(
    ("provider", "setting", "others"),
    [
        *((provider, "base_url", {}) for provider in (*PROVIDERS, "responses")),
        ("openai", "openai_api_base", {}),
        ("openai", "azure_endpoint", AZURE),
        ("anthropic", "anthropic_api_url", {}),
        ("google_genai", "client_options", {}),
        ("openrouter", "openrouter_api_base", {}),
        ("mistralai", "endpoint", {}),
        ("deepseek", "api_base", {}),
        ("groq", "groq_api_base", {}),
        ("ollama", "base_url", {"sync_client_kwargs": {"headers": {"X-Lab": "one"}}}),
    ],
)
def test_an_address_in_a_spec_gets_only_the_key_that_it_names(
    server, tmp_path, provider, setting, others, named
):
    server.fault = lambda *_: answer(provider)
    model = {"base_url": None, "api_key_env": named, **others}
    assert run(server, provider, tmp_path, model | {setting: server.url}).complete
    sent = json.dumps(server.requests)
    assert "private" not in sent
    assert (KEY in sent) == bool(named) or "sync_client_kwargs" in others


@pytest.mark.parametrize(
    "settings",
    [
        {"openai_proxy": "127.0.0.1:9"},
        {"client_kwargs": {"proxy": "http://127.0.0.1:9"}},
        {"client_options": {"api_endpoint": "127.0.0.1:9"}},
        {"model_kwargs": {"http_options": {"base_url": "127.0.0.1:9"}}},
        {"a_name_that_is_new": "http://127.0.0.1:9"},
        {"default_headers": {"Host": "127.0.0.1:9"}},
        {"location": "127.0.0.1:9/"},
    ],
)
def test_no_provider_is_left_to_find_its_own_key_for_an_address(settings):
    for provider in (*_BUILTIN_PROVIDERS, "newcomer"):
        try:
            assert key_for(ModelEntry(name=f"{provider}:m", **settings)) == "unused"
            assert "bedrock" not in provider and "vertex" not in provider
        except normsim.InputError as error:
            assert "own credentials" in str(error) and provider not in PROVIDERS


def test_vertex_ai_is_refused_an_address():
    with pytest.raises(normsim.InputError, match="own credentials"):
        key_for(ModelEntry(name="google_genai:m", base_url="http://127.0.0.1:9", project="lab"))


def test_settings_that_are_no_address_leave_the_providers_key():
    settings = {"region_name": "us-east-1", "base_model_id": "m", "stop": ["https://"]}
    settings |= {"default_headers": {"HTTP-Referer": "https://example.org"}}
    assert key_for(ModelEntry(name="bedrock:m", **settings)) is None


def test_azure_is_not_given_openais_key(monkeypatch):
    monkeypatch.delenv("AZURE_OPENAI_API_KEY")
    monkeypatch.delenv("AZURE_OPENAI_AD_TOKEN")
    with pytest.raises(normsim.InputError, match="set AZURE_OPENAI_API_KEY"):
        key_for(ModelEntry(**AZURE))


@pytest.mark.parametrize(
    ("provider", "variable"),
    [
        ("openai", "OPENAI_BASE_URL"),
        ("openai", "OPENAI_API_BASE"),
        ("anthropic", "ANTHROPIC_BASE_URL"),
        ("anthropic", "ANTHROPIC_API_URL"),
        ("google_genai", "GOOGLE_GEMINI_BASE_URL"),
        ("openrouter", "OPENROUTER_API_BASE"),
        ("mistralai", "MISTRAL_BASE_URL"),
        ("deepseek", "DEEPSEEK_API_BASE"),
        ("groq", "GROQ_BASE_URL"),
        ("groq", "GROQ_API_BASE"),
        ("ollama", "OLLAMA_HOST"),
    ],
)
def test_an_address_in_the_environment_is_part_of_the_identity(monkeypatch, provider, variable):
    entry, named = ModelEntry(name=f"{provider}:m"), ModelEntry(name=f"{provider}:m", id="lab")
    seen = []
    for port in (1, 2):
        monkeypatch.setenv(variable, f"http://127.0.0.1:{port}")
        seen.append((entry.identity(), entry.fingerprint(), named.identity()))
    assert [first == second for first, second in zip(*seen, strict=True)] == [False, False, True]


def test_a_second_server_in_the_environment_is_called_with_the_users_key(
    server, tmp_path, monkeypatch
):
    for path in ("first", "second"):
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/{path}")
        run(server, "openai", tmp_path, {"base_url": None, "api_key_env": None})
        assert path in server.requests[-1]["path"]
        assert server.requests[-1]["key"] == "Bearer private-0"
