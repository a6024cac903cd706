import io
import json
import re
import warnings

import numpy as np
import pytest
import yaml
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.image import imread
from typer.testing import CliRunner

import normsim
from normsim.cli.commands import app
from normsim.experiments.setting import find_setting
from normsim.experiments.store.database import Store
from normsim.experiments.study.claims import Claim
from normsim.report import charts
from normsim.report.analysis.verdicts import verdicts
from normsim.report.export import STATISTICS, export
from normsim.report.figures.claims import claims_chart
from normsim.report.figures.panels import MAX_PANELS, MAX_SERIES, Layout
from normsim.report.page import episodes
from normsim.report.page.write import write_report
from normsim.report.view import find_view
from normsim.settings.debate.report import view
from normsim.settings.debate.report.curves import read_curves
from tests.report.examples import MODULE, grid

SMALL = {"env": {"debates": 1}, "seeds": 1}


def report(folder):
    """The page's words. Every table of statistics must export as well."""
    result = CliRunner().invoke(app, ["report", str(folder)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    for table in STATISTICS:
        assert export(normsim.load(folder), table, "latex")
        assert export(normsim.load(folder), table, "csv", ["accuracy"])
    html = (folder / "report.html").read_text("utf-8")
    text = Markup(html[html.index("<main>") : html.index("</main>")]).striptags()
    assert not re.search(r"\bnan\b", text, re.IGNORECASE)
    return text


def figures(folder):
    return {path.name for path in (folder / "figures").glob("*.p??")}


def test_a_grid_gets_every_figure_and_a_true_opening(grid_run):
    text = report(grid_run.folder)
    assert "48 episodes in 4 cells on 12 seeds" in text and "not a language model" in text
    assert "It is told the norms, so it is a reference" in text
    assert "No significant sensitivity to voice" in text
    names = ["heatmap-1", "norms-and-habits", "sanction-response"]
    names += [f"learning-{name}" for name in ("attribution", "selectivity", "admission")]
    assert figures(grid_run.folder) == {f"{n}.{kind}" for n in names for kind in ("png", "pdf")}
    html = (grid_run.folder / "report.html").read_text("utf-8")
    assert yaml.safe_load(Markup(re.search("<pre>(.*)</pre>", html, re.S)[1]).unescape()) == (
        grid_run.spec
    )


def test_one_seed_without_a_grid_and_the_same_bytes_twice(tmp_path):
    normsim.run(SMALL, tmp_path)
    text = report(tmp_path)
    assert "1 episode in 1 cell on 1 seed" in text and "significant" not in text
    files = [tmp_path / "report.html", *(tmp_path / "figures").iterdir()]
    first = [path.read_bytes() for path in files]
    write_report(normsim.load(tmp_path))
    assert [path.read_bytes() for path in files] == first


def test_a_run_that_loses_its_episodes_keeps_no_stale_figure(tmp_path):
    folder = tmp_path / "run"
    write_report(normsim.run(SMALL | {"env": {"debates": 1, "norms": 0}}, folder))
    (folder / "figures" / "mine.png").touch()
    assert len(figures(folder)) > 1
    (tmp_path / "module.py").write_text(MODULE)
    agent = {"module": f"{tmp_path}/module.py:Marked", "module_args": {"words": "fail here"}}
    with warnings.catch_warnings(action="ignore"):
        normsim.run(SMALL | {"agent": agent, "grid": {"env.norms": [1, 2]}}, folder)
    text = report(folder)
    assert "nothing was measured" in text and "2 failed" in text and "fail here" in text
    assert figures(folder) == {"mine.png"}


def test_an_empty_run(tmp_path):
    meta = {"name": "none", "setting": "debate", "spec": {}, "factors": [], "versions": {}}
    with Store(tmp_path, write=True) as store:
        store.replace_plan(meta, [], [])
    assert "nothing was measured" in report(tmp_path)


def test_a_partial_run_says_what_it_lacks(tmp_path):
    normsim.run(SMALL | {"grid": {"env.norms": [1, 2], "env.habits": [0, 1]}, "seeds": 2}, tmp_path)
    with Store(tmp_path) as store:
        store.query("DELETE FROM results WHERE rowid IN (1, 5, 8)")
    text = report(tmp_path)
    assert "5 episodes in 3 cells" in text and "incomplete: 3 not run" in text
    assert "Leaves out 1 cell with no finished episode" in text


def test_curves_agree_with_the_debates_table(grid_run):
    curves = read_curves(grid_run, grid_run.cells[0])
    rows = grid_run.debates.query("`env.voice` == 'notice' and `agent.module` == 'none'")
    for name, curve in curves.items():
        expected = rows.groupby("debate")[name].mean().dropna()
        assert curve["mean"].to_dict() == pytest.approx(expected.to_dict())
    assert list(curves["attribution"].index) == [3]


def test_a_figure_says_which_cells_it_leaves_out():
    layout = Layout(grid({"env.f": 13, "agent.g": 11}, [0]))
    assert f"Shows {MAX_PANELS * MAX_SERIES} of 143 cells" in layout.note


def test_the_sample_is_the_lowest_seeds_of_each_cell_and_says_so(grid_run, monkeypatch):
    monkeypatch.setattr(episodes, "MAX_EPISODES", 8)
    taken = episodes.sample_episodes(grid_run, view)
    assert [e["name"].split(",")[0] for e in json.loads(taken.data)] == ["seed 0", "seed 1"] * 4
    assert "8 of the 48" in taken.note
    monkeypatch.setattr(episodes, "MAX_BYTES", len(taken.data) // 2)
    smaller = episodes.sample_episodes(grid_run, view)
    assert 0 < smaller.size < 8 and len(smaller.data) <= episodes.MAX_BYTES + 10


def test_the_page_repeats_the_runs_warnings(tmp_path):
    with pytest.warns(UserWarning, match="changes nothing"):
        run = normsim.run({"env": {"debates": 1}, "agent": {"history": 1}, "seeds": 1}, tmp_path)
    assert "agent.history changes nothing" in write_report(run).read_text(encoding="utf-8")


def test_a_notebook_shows_the_findings_the_means_and_the_figures(tmp_path):
    run = normsim.run(SMALL | {"grid": {"agent.module": ["none", "oracle"]}}, tmp_path)
    html = run._repr_html_()
    assert "It is told the norms" in html and "Produced by the module" in html
    assert html.count('src="data:image/png;base64,') >= 3 and "<script" not in html
    assert not (tmp_path / "figures").exists()


def test_the_ideal_observer_wears_no_agents_colour(grid_run):
    with charts.house_style():
        chart = next(find_view(grid_run.setting).charts(grid_run))
    assert chart.name == "learning-attribution"
    for axes in chart.figure.axes:
        # The agents were probed in the last debate alone, and the observer is known in all three.
        assert [len(line.get_xdata()) for line in axes.lines] == [1, 1]
        *_, band = axes.collections
        assert {x for x, _ in band.get_paths()[0].vertices} == {1, 2, 3}
        assert np.ptp(band.get_facecolor()[0][:3]) < 0.05  # a grey


@pytest.mark.parametrize(
    ("expect", "is_inside"), [("higher", False), ("lower", True), ("equal", False)]
)
def test_the_figure_of_claims_shades_the_side_that_is_expected(grid_run, expect, is_inside):
    sides = {"of": {"agent.module": "none"}, "against": {"agent.module": "oracle"}}
    claim = Claim.parse({"says": "A claim.", "measure": "admission", "expect": expect} | sides)
    [chart] = claims_chart(verdicts([claim], grid_run.cells), {})
    [axes] = chart.figure.axes
    [shade], effect = axes.collections, axes.lines[1].get_xydata()[0]
    assert effect[0] < 0 and shade.get_paths()[0].contains_point(effect) == is_inside
    assert shade.get_paths()[0].contains_point((0.01, 0)) == (expect != "lower")
    assert shade.get_paths()[0].contains_point((-0.01, 0)) == (expect != "higher")
    assert f"expected {expect}" in axes.texts[0].get_text()


def test_a_footnote_covers_nothing_of_its_figure():
    def pixels(foot):
        figure = Figure((4, 2))
        figure.subplots()
        figure.supxlabel("an axis that lies at the very bottom")
        chart = charts.Chart("name", "", "", figure, foot)
        return imread(io.BytesIO(charts.render(chart, [], ["png"])["png"]))

    with charts.house_style():
        bare, noted = pixels([]), pixels(["A note. " * 30])
    assert (1 - noted[: len(bare)]).sum() == pytest.approx((1 - bare).sum(), rel=0.01)  # the ink
    assert (noted[len(bare) :, :, :3] < 0.6).any()


@pytest.mark.parametrize("setting", ["debate", "population", "companion", "rescue"])
def test_every_measure_that_a_table_shows_is_defined(setting):
    found = find_setting(setting)
    meanings = find_view(found).TABULATED
    assert set(found.HEADLINE) <= set(meanings) <= set(found.MEASURES) and all(meanings.values())
