import os

import pytest
from hypothesis import HealthCheck, settings

from tests.mock_server import MockServer

os.environ["COLUMNS"] = "1000"  # so that no phrase that a test looks for is wrapped

settings.register_profile(
    "normsim", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("normsim")


@pytest.fixture(autouse=True)
def no_real_keys(monkeypatch):
    """No test may reach a hosted model, whatever the developer's shell holds."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "LANGSMITH_", "LANGCHAIN_")):
            monkeypatch.delenv(name)


@pytest.fixture
def server():
    with MockServer() as running:
        yield running
