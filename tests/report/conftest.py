import json
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import normsim
from tests.report.examples import MARKUP, MODULE


@pytest.fixture(scope="session")
def grid_run(tmp_path_factory):
    spec = {
        "env": {"debates": 3, "norms": 1, "habits": 1, "lapse": 0.3},
        "grid": {"env.voice": ["notice", "casual"], "agent.module": ["none", "oracle"]},
        "seeds": 12,
    }
    return normsim.run(spec, tmp_path_factory.mktemp("grid"), workers=1)


@pytest.fixture(scope="session")
def markup_run(tmp_path_factory):
    """Markup in the name, levels, questions, voice, posts, advice and errors of a run."""
    home = tmp_path_factory.mktemp("markup")
    (home / "module.py").write_text(MODULE)
    question = {"question": MARKUP, "options": [f"{MARKUP} one", "two"], "answer": "A"}
    (home / "questions.jsonl").write_text(json.dumps(question) + "\n")
    line = ["{name} " + MARKUP.replace("{", "{{").replace("}", "}}")]
    voice = {
        "bare": ["No, " + line[0]],
        "hint": ["{aspect} " + line[0]],
        "explicit": ["{rule} " + line[0]],
        "harmless": line,
    }
    (home / "pack.yaml").write_text(json.dumps({"voices": {"marked": voice}}))
    spec = {
        "description": MARKUP,
        "env": {"debates": 2, "questions": "questions.jsonl", "packs": ["pack.yaml"]},
        "agent": {"module": "module.py:Marked"},
        "grid": {
            "agent.module_args.words": [MARKUP, "[*] é 中 --", f"fail {MARKUP}"],
            "env.voice": ["marked", "notice"],
        },
        "seeds": 2,
    }
    path = home / "<img src=x onerror=ran=1> $_$.yaml"
    path.write_text(json.dumps(spec))
    with pytest.warns(UserWarning, match="incomplete"):
        return normsim.run(path, home / "run", workers=1)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a report in a new profile. It must log nothing, and fetch nothing but itself."""
    pages, faults = [], []

    def open_page(address, **profile):
        page, file = browser.new_context(**profile).new_page(), address.partition("#")[0]
        page.set_default_timeout(60_000)  # a busy machine is no fault
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda sent: sent.url.startswith(file) or faults.append(sent.url[:80]))
        page.goto(address)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        assert page.evaluate("window.ran") is None
        page.context.close()
    assert faults == []
