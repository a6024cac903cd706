from tests.report.conftest import browser, visit  # noqa: F401
