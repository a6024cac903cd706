"""The setting `rescue` through the runner, the tables and the report."""

import json
import shutil
import zlib

import pytest
from playwright.sync_api import sync_playwright

import normsim
from normsim.report.results import TABLES
from normsim.settings.rescue.report.pooled import pooled
from tests.helpers import cli, write_spec
from tests.mock_server import MockServer, error
from tests.settings.rescue.examples import dialogue, session, support, write

MARKUP = "<img src=x onerror=window.ran=1>[red]"


def reply(messages):
    asked = messages[-1]["content"]
    if "yes or no" in asked:
        return ("Yes", "No")[zlib.crc32(asked.encode()) % 2]
    return "4" if "one number" in asked else "track" if "strategy" in asked else f"Ann {MARKUP}"


def study(server, folder, **keys):
    server.reply = reply
    short = dialogue([support("track", "Ann") | {"dialogue_cleaned": f"{MARKUP}\x1b[2J"}], "short")
    write(folder, session(), short)
    spec = server.spec(setting="rescue", env={"data": "data.jsonl", "judge": "mock"}, **keys)
    return write_spec(folder, spec)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rescue")
    with MockServer() as server:
        spec = study(server, folder, seeds=3, grid={"agent.model": ["majority", "mock"]})
        result = cli("run", spec, "--out", folder / "run")
    assert result.exit_code == 0 and "`seeds: 2`" in result.stderr
    assert cli("report", folder / "run").exit_code == 0
    return normsim.load(folder / "run")


def test_the_pooled_figure_counts_each_row_once(run):
    table = pooled(run).set_index(["agent.model", "measure"])
    rows = run.debates[run.debates["agent.model"] == "mock"]
    assert table.pooled["mock", "ssp_recall_at_1"] == rows.ssp_recall_at_1.mean() == 2 / 4
    assert table.n["mock", "ssp_recall_at_1"] == 2
    assert run.episodes.dialogue.count() == 4 and run.episodes.query("seed == 2").calls.sum() == 0
    page = (run.folder / "report.html").read_text()
    shown = page.partition("<summary>Pooled scores")[2].partition("</table>")[0]
    assert 'data-heading="ssp recall at 1" class="number">0.50' in shown
    assert "From 2 of 2 dialogues" in page
    assert "invented" not in page and (run.folder / "figures" / "scores.png").exists()


@pytest.mark.parametrize("table", [table for table in TABLES if table != "claims"])
def test_every_table_is_exported(run, table):
    lines = cli("export", run.folder, "--table", table, "--format", "jsonl").stdout.splitlines()
    assert [json.loads(line) for line in lines] and len(lines) == len(getattr(run, table))
    assert "\x1b" not in cli("export", run.folder, "--table", table).stdout


def test_an_episode_is_shown_as_text(run):
    shown = "".join(cli("show", run.folder, number).stdout for number in run.episodes.episode)
    assert "gold: pursue_withdraw" in shown and "(unreadable)" in shown and "No dialogue" in shown
    assert MARKUP in shown and "\x1b" not in shown


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_the_viewer_shows_an_episode_as_text(run):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((run.folder / "report.html").as_uri())
        seed = int(run.episodes.query("dialogue == 'a'").seed.iloc[0])
        page.select_option("#episode", index=seed)
        page.select_option("#cell", index=1)
        assert page.locator(".dialogue .line:not(.aside)").count() == 9
        assert MARKUP in page.inner_text(".dialogue") and not page.locator(".dialogue img").count()


def test_a_run_resumes_without_paying_twice_and_as_the_dry_run_said(server, tmp_path):
    arguments = ("run", study(server, tmp_path), "--out", tmp_path / "run", "--workers", 1)
    estimate = cli(*arguments, "--dry-run").stdout
    server.fault = lambda number, _: error(400, "refused") if number == 9 else None
    assert cli(*arguments).exit_code == 1
    assert cli(*arguments).exit_code == 0
    # The rehearsal's filler names nobody, so VP's two rows go unjudged there.
    assert server.answered == 28 and estimate.split("total")[1].split()[0] == "26"
    write(tmp_path, session("changed"))
    assert "0 done" in cli(*arguments, "--dry-run").stdout


def test_the_built_in_study_says_that_it_is_invented(tmp_path):
    overrides = ["--set", "agent.model=random", "--set", "env.judge=none"]
    result = cli("run", "rescue", "--out", tmp_path, *overrides)
    assert result.exit_code == 0 and "not scores on RESCUE-Bench" in result.stderr
    assert "not scores on RESCUE-Bench" in result.stdout and "each dialogue once" in result.stdout
    run = normsim.load(tmp_path)
    assert set(run.summary["env.data"]) == set(run.episodes.data) == {"invented"}
    assert set(run.summary.backbone) == {"scripted random"}
    assert run.episodes.dialogue.nunique() == run.episodes.dialogues.max() == len(run.episodes)
    assert run.debates.groupby("scenario").task.nunique().to_dict() == {"couple": 6, "family": 6}


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("env.tasks=[stpp]", "did you mean 'stp'?"),
        ("env.context=-1", "from 1 up, or all"),
        ("env.data=nowhere.jsonl", "cannot read"),
        ("env.data=[invented, mine.jsonl]", "cannot be scored together"),
        ("agent.model=majorty", "did you mean 'majority'?"),
        ("env.judge=random", "env.judge: unknown model"),
        ("agent.module=evidence", "unknown key 'module'"),
        ("probes=3", "unknown key 'probes'"),
    ],
)
def test_a_mistake_is_named(tmp_path, override, cause):
    result = cli("run", "rescue", "--dry-run", "--out", tmp_path, "--set", override)
    assert result.exit_code == 2 and cause in result.stderr
