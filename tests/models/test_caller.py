"""A party's calls: their keys, their record and their replay."""

import pytest

from normsim.experiments.runner.budget import Accounts
from normsim.experiments.store.database import Store
from normsim.experiments.study.spec import Budget
from normsim.models import endpoint
from normsim.models.caller import Caller, EpisodeCalls
from normsim.models.chat import CallFailed, Reply, RunStopped
from normsim.models.entry import ModelEntry

TURNS = [("user", "Say something.")]


class LengthScorer:
    """A backend for which each character costs a nat."""

    def __init__(self):
        self.requests = []

    def conversation(self):
        return self.call

    def call(self, request):
        self.requests.append(request)
        return Reply("", 20, 4, False, [-len(text) for text in request.continuations])


@pytest.fixture
def backend(monkeypatch):
    backend = LengthScorer()
    monkeypatch.setattr(endpoint, "_open", lambda entry: backend)
    return backend


def connect(store, name="local:tiny/model", **budget):
    model = endpoint.Endpoint(ModelEntry(name=name), endpoint.Throttle(None, None))
    return Caller("judge", model, EpisodeCalls("e-0", 0, Accounts(store, Budget(**budget), print)))


def test_scores_are_recorded_replayed_and_charged(backend, tmp_path):
    with Store(tmp_path, write=True) as store:
        for _ in range(2):
            assert connect(store).score(TURNS, ["Yes", "No"]) == [-3, -2]
        assert len(backend.requests) == 1
        assert connect(store).score(TURNS, ["Maybe", "No"]) == [-5, -2]
        assert store.totals()[:3] == (2, 40, 8)
        with pytest.raises(RunStopped, match="budget"):
            connect(store, tokens=48).score(TURNS, ["Never"])


def test_a_hosted_model_cannot_score(backend, tmp_path):
    with Store(tmp_path, write=True) as store, pytest.raises(CallFailed, match="use a local:"):
        connect(store, "openai:mock").score(TURNS, ["Yes"])
    assert not backend.requests


def test_an_id_stands_for_the_address():
    here = ModelEntry(name="openai:m", base_url="http://127.0.0.1:1/v1")
    named = here.model_copy(update={"id": "lab"})
    moved = named.model_copy(update={"base_url": "http://127.0.0.1:2/v1"})
    assert named.identity() == moved.identity() != here.identity()
    assert named.identity(by_address=True) == here.identity()
