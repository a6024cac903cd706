import csv
import io
import json
import subprocess
import sys

import pandas as pd
import pytest

import normsim
from tests.helpers import cli, write_spec

HOSTILE = "=HYPERLINK(1) [bold red]x[/nope] :smile: \x1b[2J\x9b"


@pytest.fixture
def folder(server, tmp_path):
    server.reply = lambda messages: HOSTILE
    spec = server.spec(grid={"agent.module": ["reflect", "oracle"], "env.wording": [0, "mixed"]})
    spec["env"] |= {"disclosure": "explicit"}
    result = cli("run", write_spec(tmp_path, spec), "--out", tmp_path / "run")
    assert result.exit_code == 0
    assert all(word in result.stdout for word in ("selectivity", "failed", "95%", "openai:mock"))
    return tmp_path / "run"


def test_every_table_exports_alike_in_every_format(folder):
    for table in ("episodes", "debates", "messages", "calls", "summary"):
        outputs = {
            f: cli("export", folder, "--table", table, "--format", f)
            for f in ("csv", "jsonl", "parquet")
        }
        rows = [
            json.loads(line, parse_constant=pytest.fail)
            for line in outputs["jsonl"].stdout.splitlines()
        ]
        frames = [
            pd.read_csv(io.StringIO(outputs["csv"].stdout)),
            pd.read_parquet(io.BytesIO(outputs["parquet"].stdout_bytes)),
        ]
        loaded = getattr(normsim.load(folder), table)
        assert [(len(frame), list(frame)) for frame in frames] == [(len(rows), list(rows[0]))] * 2
        assert loaded.shape == frames[0].shape


def test_a_models_words_stay_text(folder):
    for table in ("messages", "calls"):
        text = cli("export", folder, "--table", table).stdout
        assert not any(
            cell.startswith("=") for row in csv.reader(io.StringIO(text)) for cell in row
        )
        assert "HYPERLINK" in text and "\x1b" not in text and "\x9b" not in text
    shown = cli("show", folder, 0).stdout
    assert "[bold red]x[/nope] :smile: \\x1b[2J\\x9b" in shown and "\x1b" not in shown


def test_show_lines_up_the_transcript_with_the_truth(tmp_path):
    normsim.run({"env": {"debates": 2}, "agent": {"module": "oracle"}, "seeds": 1}, tmp_path)
    shown = cli("show", tmp_path, 0).stdout
    for part in (
        "scripted",
        "advice: You must",
        "draft: I",
        "    passed",
        "keeps a norm: ",
        "habit",
        "ideal observer",
        "probe for Sam",
    ):
        assert part in shown
    assert "has no episode 7" in cli("show", tmp_path, 7).stderr


def test_show_says_when_an_episode_belongs_to_an_earlier_spec(tmp_path):
    for modules in (["none", "imitate", "oracle"], ["none", "oracle"]):
        spec = {"env": {"debates": 2}, "grid": {"agent.module": modules}, "seeds": 1}
        normsim.run(spec, tmp_path, workers=1)
    assert "belongs to an earlier spec" in cli("show", tmp_path, 1).stderr


def test_a_dry_run_says_when_no_model_would_be_called(tmp_path):
    said = cli("run", "modules", "--set", "seeds=1", "--out", tmp_path, "--dry-run").stdout
    assert "No backbone or module in these episodes calls a model." in said


def test_export_suggests_the_nearest_table(tmp_path):
    normsim.run({"env": {"debates": 1}, "seeds": 1}, tmp_path)
    result = cli("export", tmp_path, "--table", "episode")
    assert result.exit_code == 2 and "did you mean 'episodes'?" in result.stderr


def test_list_names_what_a_spec_can_use():
    listed = cli("list").stdout
    assert all(
        name in listed for name in ("quickstart", "evidence", "experiment", "archaic", "opens_with")
    )


def test_importing_loads_nothing_heavy():
    heavy = {"torch", "pandas", "scipy", "langchain_core", "pydantic"}
    code = f"import sys, normsim.cli.commands; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_module_outside_the_grid_is_still_named(tmp_path):
    spec = write_spec(tmp_path, {"env": {"debates": 1}, "agent": {"module": "oracle"}, "seeds": 1})
    assert "scripted, with the module oracle" in cli("run", spec, "--out", tmp_path / "run").stdout
    cli("report", tmp_path / "run")
    assert "Every agent has the module oracle." in (tmp_path / "run" / "report.html").read_text()


def test_list_prints_a_studys_spec():
    assert "{disclosure: silent}" in cli("list", "paraphrase").stdout
    assert "did you mean 'paraphrase'" in cli("list", "paraphase").output
