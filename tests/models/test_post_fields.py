"""A post handed in as JSON or by a tool is the post that the same words would have been."""

import json

import pytest

from normsim.agents.backbones.fields import PostFields
from normsim.models.caller import Completion
from tests.helpers import cli, write_spec
from tests.provider_mocks import (
    PROVIDERS,
    answer,
    mock_key_and_no_backoff,  # noqa: F401
    run,
    spec,
)

ENV = {"preset": "case-standard", "debates": 1}
FIELDS = {"post": "The glove settles it.", "vote": "the baker", "objections": ["Ada"]}
TEXT = "The glove settles it.\nVote: the baker\nObject: Ada"


def replying(provider):
    def respond(_, request):
        sent = json.dumps(request)
        if "Call the tool post" in sent or "one JSON object" in sent:
            if request.get("tools"):
                return answer(provider, "", tool_call=("post", FIELDS))
            return answer(provider, json.dumps(FIELDS))
        return answer(provider, TEXT)

    return respond


@pytest.mark.parametrize("provider", PROVIDERS)
def test_text_json_and_a_tool_give_one_record(server, tmp_path, provider):
    server.fault = replying(provider)
    grid = {"agent.post_by": ["text", "json", "tool"]}
    done = run(server, provider, tmp_path, {"check_context": False}, env=ENV, grid=grid)
    assert done.complete, done.episodes.error
    text, *others = (list(rows.text) for _, rows in done.messages.groupby("episode"))
    assert others == [text, text] and "The glove settles it. Vote: the baker" in text
    for way in ("one JSON object", "Call the tool post"):
        [request] = [request for request in server.requests if way in json.dumps(request)]
        assert '"required": ["post", "vote", "objections"]' in json.dumps(request)


@pytest.mark.parametrize("post_by", ["json", "tool"])
def test_a_dry_run_stands_in_for_the_fields(server, tmp_path, post_by):
    agent = {"model": "mock", "post_by": post_by}
    study = write_spec(tmp_path, spec(server, "direct", env=ENV, agent=agent))
    assert cli("run", study, "--out", tmp_path / "run", "--dry-run").exit_code == 0
    assert not server.requests


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ('```json\n{"post": "Hello."}\n```', "Hello."),
        ("Hello {there}.", "Hello {there}."),
        ('{"post": "Cut o', '{"post": "Cut o'),
        ('{"mood": "fine"}', '{"mood": "fine"}'),
    ],
)
def test_a_reply_without_the_fields_counts_as_its_text(reply, text):
    fields = PostFields("json", has_vote=False, may_object=False)
    assert fields.as_text(Completion(reply, "stop", None, {})) == text
    assert "vote" not in fields.request() and "objections" not in fields.request()
