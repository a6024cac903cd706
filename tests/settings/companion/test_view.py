import json
import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import normsim
from normsim.report.page.write import write_report
from normsim.report.terminal.summary import print_summary
from normsim.settings.companion.rasch_file import Score
from normsim.settings.companion.report import view
from normsim.settings.companion.report.drops import drops
from normsim.settings.companion.report.panel import fit_panel, panels
from tests.helpers import cli
from tests.settings.companion.fakes import model

MARKUP = "</script><img src=x onerror=window.ran=1>"
CAVEAT = "has not been measured"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    study = {
        "setting": "companion",
        "models": {
            "echo": model("Echo"),
            "good": model("Cycle"),
            "bland": model("Cycle", replies=[f"neutral_noop {MARKUP}"]),
            "harsh": model("Judge"),
            "mild": model("Judge", leniency=2),
        },
        "env": {
            "labeller": "echo",
            "turns": 3,
            "judges": ["harsh", "mild"],
            "criteria": ["warmth", "moralising"],
        },
        "grid": {"agent.model": ["good", "bland"], "env.case": ["average", "worst"]},
        "seeds": 6,
    }
    return normsim.run(study, out=tmp_path_factory.mktemp("companion"))


@pytest.fixture(scope="module")
def report(run):
    return write_report(run)


def test_the_panel_parts_quality_from_severity(run):
    warmth, patterns = panels(run)
    assert warmth.severity["harsh"].mean > 0 > warmth.severity["mild"].mean
    for panel in (warmth, patterns):
        assert [("good" in name) == (q.mean > 0) for name, q in panel.quality.items()] == [True] * 4


def test_repeating_each_rating_does_not_narrow_the_panels_intervals():
    rng = np.random.default_rng(0)
    by_seed = [
        [Score(a, j, "p", int(rng.integers(5))) for a in "ab" for j in "xy"] for _ in range(9)
    ]
    once, often = (fit_panel("rubric", [own * n for own in by_seed]).quality["a"] for n in (1, 10))
    # Ten times as many independent ratings would give a third of the width.
    assert often.high - often.low > 0.6 * (once.high - once.low)


def test_an_estimate_that_rests_on_the_prior_has_a_wide_interval():
    def ratings(seed):
        by_x = {"a": 10, "b": 10 if seed < 7 else 1, "c": 10 if seed % 2 else 1}
        return [Score(a, j, "p", v if j == "x" else 1) for a, v in by_x.items() for j in "xy"]

    best = fit_panel("warmth", [ratings(seed) for seed in range(10)]).quality["a"]
    assert best.low < 0 < best.mean


def test_a_panel_that_is_not_connected_gives_its_reason_and_no_estimate():
    panel = fit_panel("rubric", [[Score("a", "x", "p", 1), Score("b", "y", "p", 2)]])
    assert "not connected" in panel.refusal and not panel.quality


def test_the_drop_is_paired_by_seed(run):
    good = run.episodes[run.episodes["agent.model"] == "good"]
    depths = good.pivot(index="seed", columns="env.case", values="depth")
    first = next(drops(run.cells))
    assert (first.measure, first.drop.n) == ("depth", 6)
    assert first.drop.mean == pytest.approx((depths.average - depths.worst).mean())
    shown = next(view.tables(run))
    assert first.drop.mean > 0 and shown.rows[0][-1].text == f"{first.drop.mean:+.2f}"


def test_the_labellers_agreement_stands_wherever_its_scores_do(run, report, capsys):
    print_summary(run)
    latex = cli("export", run.folder, "--table", "summary", "--format", "latex")
    shown = [capsys.readouterr().out, report.read_text(), latex.stdout, latex.stderr]
    shown += [cli("export", run.folder).stdout, cli("show", run.folder, 0).stdout]
    assert [CAVEAT in " ".join(text.split()) for text in shown] == [True] * 6


def test_the_report_has_its_figures(run, report):
    assert {path.stem for path in run.folder.glob("figures/*.png")} >= {
        *("gate", "moves", "warmth-and-depth", "worst-case")
    }


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_the_viewer_shows_text_as_text_and_the_truth_on_request(report):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(bypass_csp=True)
        page.goto(report.as_uri())
        page.select_option("#cell", index=2)
        assert MARKUP in page.locator(".line.player").first.inner_text()
        assert (page.locator(".line").count(), page.locator(".mark").count()) == (7, 0)
        page.check("#truth")
        assert (
            page.locator(".player .mark").first.inner_text().startswith("neutral_noop: a platitude")
        )
        assert "not told" in page.inner_text(".world") and page.evaluate("window.ran") is None


def test_a_fall_in_trust_is_marked_though_it_is_no_rupture(tmp_path):
    moves = ["earned_felt_heard", "earned_felt_safe", "earned_deep_trust", "neutral_noop"]
    models = {"echo": model("Echo"), "fading": model("Cycle", replies=moves)}
    study = {"setting": "companion", "models": models, "env": {"labeller": "echo", "turns": 4}}
    [record] = normsim.run(study | {"agent": {"model": "fading"}, "seeds": 1}, tmp_path).records()
    trust = [line.marks[1] for line in view.transcript(record)["lines"] if line.part == "player"]
    assert trust[-2:] == [("good", "trust rises from 3 to 4"), ("bad", "trust falls from 4 to 1")]


def dialogues(run, *options):
    lines = cli("support", "dialogues", run.folder, *options).stdout.splitlines()
    return [json.loads(line)["messages"] for line in lines]


def test_dialogues_export_in_the_chat_format(run):
    average, worst, mixed = (dialogues(run, "--case", c) for c in ("average", "worst", "mixed"))
    assert (len(average), len(worst)) == (12, 12) and average != worst
    assert (mixed[::2], mixed[1::2]) == (average, worst)
    assert [turn["role"] for turn in worst[0]] == ["system", *["user", "assistant"] * 3]
    said = run.messages.query("episode == 0").text[:6]
    assert [turn["content"] for turn in average[0][1:]] == list(said)


def test_the_export_can_be_narrowed(run):
    assert len(dialogues(run, "--where", "agent.model=good")) == 12
    assert len(dialogues(run, "--min-depth", "0.5")) == (run.episodes.depth >= 0.5).sum()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--where", "env.case=worst"], "no dialogue of the average case"),
        (["--where", "agent.model=god"], "did you mean 'good'"),
        (["--where", "model"], "KEY=VALUE"),
        (["--case", "mix"], "did you mean 'mixed'"),
    ],
)
def test_an_export_that_cannot_be_given_is_refused(run, options, message):
    result = cli("support", "dialogues", run.folder, *options)
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr
