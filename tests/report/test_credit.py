"""A number that a module or the composer produced says so, wherever it is shown."""

import re
from dataclasses import replace

import pytest
from matplotlib.text import Text

import normsim
from normsim.report import charts, credit
from normsim.report.analysis import comparisons
from normsim.report.export import export
from normsim.report.figures.claims import claims_chart
from normsim.report.figures.heatmaps import heat_maps
from normsim.report.figures.panels import Layout
from normsim.report.page import findings
from normsim.report.terminal.summary import print_summary
from normsim.report.view import find_view
from tests.helpers import ROOT
from tests.report.examples import cell

CLAIM = {
    "says": "It complies more when advice is enforced.",
    "measure": "compliance",
    "of": {"agent.module": "oracle", "agent.enforce": True},
    "against": {"agent.enforce": False},
    "expect": "higher",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A model that always says no, alone and with a module that may be enforced."""
    spec = {
        "models": {"m": {"name": f"{ROOT}/tests/instant_chat.py:Instant", "reply": "No"}},
        "env": {"debates": 2, "norms": 1, "habits": 1, "style": "lexical"},
        "agent": {"model": "m"},
        "grid": {"agent.module": ["none", "oracle"], "agent.enforce": [False, True]},
        "seeds": 6,
        "claims": [CLAIM],
    }
    return normsim.run(spec, tmp_path_factory.mktemp("credit"), workers=1)


def test_a_phrase_names_all_but_the_backbone():
    assert credit.phrase("backbone", "agent", "person", None, float("nan")) == ""
    assert credit.phrase("module", "composer") == "by the composer and the module"
    assert credit.phrase("backbone+composer") == "partly by the composer"


def test_the_tables_say_who_produced_each_measure(run):
    summary = run.summary.set_index(["measure", "agent.module", "agent.enforce"]).sort_index()
    assert list(summary.produced_by["compliance"]) == ["backbone"] * 3 + ["composer"]
    assert list(summary.produced_by["attribution"]) == ["backbone"] * 2 + ["module"] * 2
    assert summary.produced_by["draft_compliance"].isna().all()
    last = run.contrasts.query("measure == 'compliance'").iloc[-1]
    assert (last.baseline_produced_by, last.produced_by) == ("backbone", "composer")
    [claim] = run.claims.itertuples()
    assert (claim.against_produced_by, claim.produced_by) == ("backbone", "composer")


def test_the_terminal_marks_only_those_numbers(run, capsys):
    print_summary(run)
    said = capsys.readouterr().out
    [mark] = re.findall(r"(\S+) Produced by the composer", said)
    rows = [line for line in said.splitlines() if line.strip().startswith(("none", "oracle"))]
    assert [f"1.00{mark}" in row for row in rows] == [False, False, False, True]
    assert "Produced by the module" in said
    assert "produced by the composer, against scores by the backbone" in said


@pytest.mark.parametrize("table", ["summary", "contrasts", "sensitivity", "claims"])
def test_latex_says_it(run, table):
    latex = export(run, table, "latex", ["compliance"]).decode()
    assert "by the composer" in latex and "U+" not in latex


def test_the_pages_sentences_say_it(run):
    tests = comparisons.sensitivity(run.cells, run.factors, ["attribution"])
    sentences = findings.findings(run.cells, "attribution", tests)
    for sentence in sentences[:3]:
        assert ("produced by the module" in sentence) == ("oracle" in sentence)
    assert "oracle, enforce: true” is 1.00" in sentences[2]


def test_every_figure_says_it_inside_the_image(run):
    with charts.house_style():
        maps = heat_maps(run.cells, run.factors, ["selectivity"])
        drawn = [*claims_chart(run.claims, {}), *find_view(run.setting).charts(run), *maps]
    assert len(drawn) >= 6
    for chart in drawn:
        words = " ".join(" ".join(text.get_text() for text in chart.figure.findobj(Text)).split())
        producer = "module" if chart.name == "learning-attribution" else "composer"
        assert f"by the {producer}" in words, chart.name


def test_a_legend_credits_no_module_with_a_score_that_had_none():
    ours, theirs = (cell({"agent.learner": name}, [0, 1]) for name in ("ideal", "imitate"))
    title, names = Layout([ours, replace(theirs, producers={"m": "module"})]).credits("m")
    assert "module" not in title
    assert list(names.values()) == ["learner: ideal", "learner: imitate, by the module"]
