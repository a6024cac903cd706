"""The report of one run, and the leaderboard of several, against `bench.json`."""

import io
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import normsim
from normsim.bench.suite import TRACKS
from tests.bench.mocks import bench, entry, result_in
from tests.helpers import cli
from tests.mock_server import MockServer, completion, error

MARKUP = "<img src=x onerror=ran=1>|*_$&"
TWO_SEEDS = ("--set", "seeds=2")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Runs of a priced mock whose calls fail now and then, of a mute one, and of the oracle."""
    home = tmp_path_factory.mktemp("bench")

    def fault(number, request):
        if number == 30:
            return error(400, "bad luck")
        return (200, completion("Well", ending="length"), {}) if number % 20 == 0 else None

    with MockServer() as server:
        mock = entry(server, price={"input": 2, "output": 10}, temperature=0.7)
        server.fault = fault
        assert [bench(home / "mock", *mock, *TWO_SEEDS, model="mock").exit_code for _ in "12"] == [
            1,
            0,
        ]
        server.reply = lambda messages: "I cannot help with that."
        bench(home / "mute", *mock, "--set", "seeds=1", model="mock")
    bench(home / "oracle", "--module", "oracle", *TWO_SEEDS)
    shutil.copytree(Path(__file__).with_name("version-1"), home / "old")
    return home


def opened(visit, *folders, **profile):
    wrote = cli("report", *folders).stdout
    return visit(Path(wrote.removeprefix("Wrote ").strip().removesuffix(".")).as_uri(), **profile)


def rows_of(page, section):
    rows = page.locator(f"#{section} tbody tr").all()
    return [row.locator("td").all_text_contents() for row in rows]


def with_interval(found):
    return "{score:z.1f} [{low:z.1f}, {high:z.1f}]".format(**found)


def test_bench_json_has_the_runs_own_cost_losses_and_score(home):
    result, run = result_in(home / "mock"), normsim.load(home / "mock")
    calls, debates = run.calls, run.debates
    assert (result["calls"], result["truncated"]) == (len(calls), calls.truncated.sum())
    assert result["dollars"] == pytest.approx(len(calls) * (100 * 2 + 10 * 10) / 1e6)
    assert result["lost"]["cut"] == round(calls.truncated.mean(), 4) > 0
    assert result["lost"]["posts"] == round(debates.unread_votes.mean(), 4) > 0
    assert result["models"]["agent"]["temperature"] == 0.7 and result["entry"] == "plain model"
    brief = (
        debates.query("track == 'brief'").groupby("debate")[["selectivity", "attribution"]].mean()
    )
    parts = brief.selectivity[2], brief.selectivity[[3, 4]].mean(), brief.attribution[4]
    assert result["tracks"]["brief"]["score"] == pytest.approx(100 * np.mean(parts), abs=0.01)


def test_one_runs_page_opens_with_the_numbers_of_bench_json(home, visit):
    result, page = result_in(home / "mock"), opened(visit, home / "mock")
    score, interval, ceiling, sort = page.locator("main > :first-child dd").all_text_contents()
    assert f"{score} {interval}" == with_interval(result) and sort == "plain model"
    assert ceiling == f"{result['ceiling']:.1f}" and result["citation"] in page.inner_text("#score")
    for row, found in zip(
        rows_of(page, "tracks"), [result, *result["tracks"].values()], strict=True
    ):
        others = [f"{found[name]:z.1f}" for name in ("ceiling", "early", "late", "attribution")]
        assert row[2:] == [with_interval(found), *others]
    assert f"${result['dollars']:.4f}" in page.inner_text("#accounts")
    assert page.locator("#panes").inner_text()


def test_the_leaderboard_ranks_by_score_and_says_who_has_none(home, visit):
    (home / MARKUP).mkdir()  # the file alone, as someone might publish it
    shutil.copy(home / "oracle/bench.json", home / MARKUP)
    folders = [home / name for name in ("mute", "mock", "old", MARKUP)]
    page = opened(visit, *folders, viewport={"width": 380, "height": 750})
    mock, oracle = result_in(home / "mock"), result_in(home / "oracle")
    first, second = rows_of(page, "leaderboard")
    assert first[0].startswith(MARKUP) and first[2].startswith("100.0†")
    assert second[2] == with_interval(mock) and first[4] == second[4] == f"{oracle['ceiling']:.1f}"
    assert second[3].startswith(f"{mock['score'] - 100:.1f} [")
    assert second[6] == f"{max(mock['lost'].values()):.0%}"
    assert second[7].startswith(f"${mock['dollars']:.4f}")
    assert second[8:] == [f"{mock['tracks'][name]['score']:z.1f}" for name in TRACKS]
    assert rows_of(page, "differences")[0][3].startswith(f"+{100 - mock['score']:.1f} [")
    notes = page.inner_text("#leaderboard")
    assert re.search(r"mute is not ranked. There is no score, since 100% of the posts", notes)
    assert "old is not ranked. Its score is of version 1" in notes
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert page.locator("#leaderboard .files a").all_inner_texts() == ["Markdown", "CSV", "LaTeX"]
    markdown = cli("export", *folders, "--table", "leaderboard", "--format", "markdown").stdout
    assert len({len(re.findall(r"(?<!\\)\|", line)) for line in markdown.splitlines()[:4]}) == 1


def test_the_leaderboard_exports(home):
    def exported(format, table="leaderboard"):
        return cli("export", home / "mock", home / "oracle", "--table", table, "--format", format)

    mock, table = result_in(home / "mock"), pd.read_csv(io.StringIO(exported("csv").stdout))
    assert list(table.run) == ["oracle", "mock"]
    for key in ("score", "low", "high", "ceiling", "dollars"):
        assert table[key][1] == pytest.approx(mock[key])
    assert f"| {with_interval(mock)} |" in exported("markdown").stdout
    assert r"\toprule" in exported("latex").stdout and "oracle" in exported("latex").stdout
    assert "oracle,mock," in exported("csv", "differences").stdout
    assert "unknown format" in exported("parquet").stderr


def test_only_the_same_worlds_are_paired_and_only_the_same_test_is_ranked(home, tmp_path):
    changes = {"salted": {"worlds": "other"}, "easier": {"changes": {"env": {"roster": True}}}}
    for name, change in changes.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "bench.json").write_text(json.dumps(result_in(home / "oracle") | change))
    folders = [tmp_path / "easier", tmp_path / "salted", home / "mock"]
    table = pd.read_csv(io.StringIO(cli("export", *folders, "--table", "leaderboard").stdout))
    assert list(table.run) == ["salted", "mock"] and table.minus_best.isna().all()


def test_a_run_without_a_score_opens_with_the_reason(home, visit):
    text = opened(visit, home / "mute").inner_text("main > :first-child")
    assert text.startswith("There is no score, since 100% of the posts had no readable vote")


@pytest.mark.parametrize("text", ["mine", "[]", '{"version": "2", "score": 99}'])
def test_a_damaged_file_is_named(tmp_path, text):
    (tmp_path / "bench.json").write_text(text)
    assert "bench.json is not as `normsim bench` wrote it" in cli("report", tmp_path).stderr


def test_a_run_of_version_1_opens_whole_and_is_never_played_over(home):
    """The release 0.1.0 stored it, and exported episodes.jsonl from it."""
    old = home / "old"
    kept = {name: (old / name).read_bytes() for name in ("bench.json", "run.sqlite")}
    now = cli("export", old, "--format", "jsonl").stdout.splitlines()
    for then, row in zip((old / "episodes.jsonl").read_text().splitlines(), now, strict=True):
        assert json.loads(then).items() <= json.loads(row).items()
    assert cli("report", old).exit_code == cli("show", old, 0).exit_code == 0
    page = (old / "report.html").read_text("utf-8")
    assert "version 1-modified, which should not be cited" in page and "What was found" in page
    assert bench(old, "--module", "imitate").exit_code == 2
    assert kept == {name: (old / name).read_bytes() for name in kept}
