import json

import pytest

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
