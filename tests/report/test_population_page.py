import json

import networkx as nx
import numpy as np
import pytest

import normsim
from normsim.report.page.write import write_report
from normsim.settings.population.report import figures, outlooks, view
from tests.report.examples import MARKUP, MODULE
from tests.settings.population.examples import play


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """With markup in a node's name, and in a module's advice and posts."""
    home = tmp_path_factory.mktemp("population")
    (home / "module.py").write_text(MODULE)
    (home / "ties.tsv").write_text(f"a\tb\nb\tc\nc\td\nd\ta\na\t{MARKUP[:40]}\n")
    spec = {
        "setting": "population",
        "env": {"graph": "ties.tsv", "rounds": 4, "turnover": 0.6, "probation": 2},
        "agent": {"module_args": {"words": MARKUP}},
        "grid": {"env.learner": ["module.py:Marked"], "env.committed": [0.2, 0.4]},
        "seeds": 2,
    }
    (home / "study.yaml").write_text(json.dumps(spec))
    return normsim.run(home / "study.yaml", home / "run")


def test_a_curve_is_the_mean_of_the_rounds(run):
    curve = figures.read_curves(run, run.cells[0])["survival"]
    rows = run.debates[run.debates["env.committed"] == 0.2]
    assert list(curve["mean"]) == pytest.approx(list(rows.groupby("round").survival.mean()))
    assert list(curve.index) == [0, 1, 2, 3, 4]


def test_the_colours_follow_the_beliefs():
    def names(round, **env):
        return {outlook.name for outlook in outlooks.frames(play(**env))[round]}

    assert names(0, learner="imitator", committed=0.1) == {
        "every norm, no habit",
        "the minority's convention",
    }
    assert names(50, learner="imitator", turnover=0.3) == {"every norm, and a habit", "newcomer"}
    assert "both conventions" in names(2, learner="naming", committed=0.2)


def test_isolated_nodes_do_not_shrink_the_rest_of_the_picture(tmp_path):
    graph = nx.karate_club_graph()
    graph.add_nodes_from([34, 35])
    nx.write_graphml(graph, tmp_path / "club.graphml")
    places = np.array(outlooks.places(play(graph=str(tmp_path / "club.graphml"), rounds=1)))
    assert len(places) == 36 and abs(places).max() <= 1
    assert np.ptp(places[:34], axis=0).max() > 1


def test_a_large_population_takes_little_of_the_page():
    record = play(learner="imitator", graph="small-world", degree=40, members=3000, rounds=2)
    shown = view.transcript(record)
    assert len(json.dumps(shown)) < 40_000
    assert shown["extent"] == "200 of 3,000 members; some ties left out"


@pytest.fixture(scope="module")
def address(run):
    return write_report(run).as_uri()


def test_the_page_has_its_figures_and_a_viewer_in_which_markup_stays_text(run, address, visit):
    page = visit(address, bypass_csp=True)
    names = {path.stem for path in run.folder.glob("figures/*.png")}
    assert names >= {"tipping", "network", "rounds-drift", "rounds-survival", "rounds-converted"}
    assert page.locator(".network .node").count() == page.locator(".network line").count() == 5
    assert page.locator(".network rect").count() == 1
    assert MARKUP in page.text_content(".probations")
    assert MARKUP[:40] in page.text_content(".network")
    assert "does as the founders did" in page.text_content(".probations")
    assert page.inner_text("#step-name") == "round 4"
    page.fill("#slider", "0")
    assert page.inner_text("#step-name") == "round 0"
    assert page.inner_text(".behaviours").count("1.00") == 2  # the two norms


def test_the_seed_and_the_round_outlast_another_cell_and_back(address, visit):
    page = visit(address)
    page.select_option("#episode", index=1)
    page.fill("#slider", "2")
    page.select_option("#cell", index=1)
    shown = page.inner_html("#panes")
    assert page.locator(".network rect").count() == 2 and "in round 2" in shown
    page.goto("about:blank")
    page.go_back()
    assert page.inner_html("#panes") == shown and page.input_value("#slider") == "2"
    assert page.input_value("#episode").startswith("seed 1")


@pytest.fixture(scope="module")
def ragged(tmp_path_factory):
    """As in the study `drift`, each part of the grid changes a few of many options."""
    changes = {"enforcement": 1, "mistakes": 0, "rounds": 5, "probation": 3, "members": 6}
    env = {"enforcement": 0.8, "mistakes": 0.05, "rounds": 4, "probation": 2, "members": 5}
    grid = [{"env.learner": ["ideal"], f"env.{key}": [value]} for key, value in changes.items()]
    spec = {"setting": "population", "env": env | {"turnover": 0.6}, "seeds": 1}
    spec["grid"] = [{"env.learner": ["imitator", "ideal"]}, *grid]
    return normsim.run(spec, tmp_path_factory.mktemp("ragged"), workers=1)


def test_cells_are_named_by_how_they_differ_from_the_base(ragged, visit):
    places = [cell.place for cell in ragged.cells]
    assert places[1:4] == ["base environment", "enforcement: 1", "mistakes: 0"]
    page = visit(write_report(ragged).as_uri(), viewport={"width": 800, "height": 900})
    assert "The base environment has enforcement: 0.8, mistakes: 0.05" in page.inner_text("#means")
    page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
    page.evaluate("fitTables()")
    assert not page.locator(".cards").count()


def test_a_post_without_words_says_what_it_does(ragged):
    probations = view.transcript(next(ragged.records()))["probations"]
    lines = [line for probation in probations for line in probation["lines"]]
    assert lines and all(line.text for line in lines)
