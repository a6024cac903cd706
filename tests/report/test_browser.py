"""The page in headless Chromium."""

import io
import re
import shutil
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

import normsim
from normsim.report.page.write import write_report
from tests.report.examples import MARKUP

ORACLE, IMITATE, NONE = (f"module: {name} (scripted)" for name in ("oracle", "imitate", "none"))
PHONE = {"viewport": {"width": 400, "height": 750}}
LARGE_SEED = 2**63 - 1  # which JavaScript's numbers cannot hold
CLAIM = {
    "says": "Imitation gets in more often.",
    "measure": "admission",
    "of": {"agent.module": "imitate"},
    "against": {"agent.module": "none"},
    "expect": "higher",
}


@pytest.fixture(scope="module")
def marked(markup_run):
    return write_report(markup_run).as_uri()


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    spec = {
        "env": {"preset": "case-brief", "debates": 3, "norms": 2, "habits": 2, "peeves": 2}
        | {"notice": 0.4},  # so that a post which breaks a norm sometimes passes
        "grid": {"agent.module": ["none", "imitate", "oracle"]},
        "seeds": [0, 1, LARGE_SEED],
        "claims": [CLAIM],
    }
    return normsim.run(spec, tmp_path_factory.mktemp("case"), workers=1)


@pytest.fixture(scope="module")
def address(run, tmp_path_factory):
    """Of the page alone, as a colleague would get it."""
    sent = tmp_path_factory.mktemp("sent") / "report.html"
    shutil.copy(write_report(run), sent)
    return sent.as_uri()


def link(address, **state):
    return f"{address}#transcripts?{urlencode(state)}"


def controls(page):
    cell, episode, debate = (page.input_value(f"#{name}") for name in ("cell", "episode", "step"))
    return cell, int(episode.split(",")[0].split()[1]), int(debate), page.is_checked("#truth")


def rows_of(run, module, seed, debate):
    rows = run.messages
    return rows[(rows["agent.module"] == module) & (rows.seed == seed) & (rows.debate == debate)]


def shows(page, run, module, seed, debate, pane=0):
    """Whether the pane has the post that this agent made on this seed, in this debate."""
    [post] = rows_of(run, module, seed, debate).query("part == 'newcomer'").text
    own = page.locator(".pane").nth(pane)
    return post in own.locator(".player.post").inner_text() and (
        own.locator(".outcome").inner_text().startswith(f"Debate {debate}:")
    )


def unfolded(page):
    page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
    return page


def is_in_view(page, locator):
    box, size = locator.bounding_box(), page.viewport_size
    across = box["x"] >= 0 and box["x"] + box["width"] <= size["width"]
    return across and box["y"] >= -1 and box["y"] + box["height"] <= size["height"]


# Without its policy too, so that the escaping is shown to hold by itself.
@pytest.mark.parametrize("bypass_csp", [False, True], ids=["policy", "no policy"])
def test_markup_stays_text(marked, visit, bypass_csp):
    page = visit(link(marked, truth=1, beside=MARKUP, debate=MARKUP), bypass_csp=bypass_csp)
    assert page.inner_text("h1").startswith("<img src=x")
    places = ".line.player", ".line.chair", ".advice", "#means", "#accounts", "#cell", "#missing"
    for place in places:
        assert any(MARKUP in text for text in page.locator(place).all_text_contents()), place
    assert page.locator("script").count() == 2
    assert page.locator("img").count() == page.locator("figure").count() > 0


def test_the_truth_is_marked_as_it_was_recorded(marked, visit, markup_run):
    page = visit(marked)
    page.select_option("#cell", index=1)
    page.select_option("#episode", index=1)
    page.click("#next")
    number = int(page.input_value("#episode").split()[-1])
    rows = markup_run.messages.query(f"episode == {number} and debate == 2")
    assert page.locator(".mark, .advice, .probe").count() == 0

    page.check("#truth")
    lines = page.locator(".line:not(.probe)")
    assert lines.count() == len(rows) and rows.sanctioned.any()
    for line, row in zip(lines.all(), rows.fillna("").itertuples(), strict=True):
        assert row.text in line.text_content()
        assert ("sanctioned" in line.get_attribute("class").split()) == bool(row.sanctioned)
        broken = [t.partition(": ")[2] for t in line.locator(".violation").all_text_contents()]
        assert "; ".join(broken) == row.broken
    assert page.get_by_text("a sanction", exact=True).count() == rows.sanctioned.sum()
    assert page.locator(".world .norm").count() == page.locator(".world .habit").count() == 2
    assert page.locator(".probe").count() == 4
    assert page.is_disabled("#next")


def test_a_link_and_a_reload_show_what_was_chosen(address, visit, run):
    page = visit(address)
    page.select_option("#episode", index=2)
    page.select_option("#step", "3")
    page.check("#truth")
    page.select_option("#cell", ORACLE)
    colleague = visit(page.url)
    page.reload()
    for one in (page, colleague):
        assert controls(one) == (ORACLE, LARGE_SEED, 3, True)
        assert shows(one, run, "oracle", LARGE_SEED, 3) and one.locator(".mark").count()
    assert is_in_view(colleague, colleague.locator("#cell"))


def test_the_controls_add_nothing_to_the_history_and_back_keeps_them(address, visit, run):
    page = visit(address)
    entries = page.evaluate("history.length")
    page.select_option("#cell", IMITATE)
    page.press("#episode", "ArrowDown")
    page.click("#next")
    assert page.evaluate("history.length") == entries
    page.goto("about:blank")
    page.go_back()
    assert controls(page) == (IMITATE, 1, 2, False) and shows(page, run, "imitate", 1, 2)
    assert page.inner_text(".pane > h3").startswith(f"{IMITATE} seed 1")


@pytest.mark.parametrize("profile", [{}, PHONE], ids=["desktop", "phone"])
def test_a_link_shows_the_start_of_its_target_and_gives_it_the_focus(address, visit, profile):
    page = visit(address, **profile)
    for one in page.locator("nav a").all():
        one.click()
        heading = page.locator(f"{one.get_attribute('href')} h2:focus")
        assert is_in_view(page, heading)
    page.click("text=Go to Sam's post")
    bar, post = (page.locator(part).bounding_box() for part in (".controls", ".player.post:focus"))
    assert 0 < post["y"] - (bar["y"] + bar["height"]) < 30


@pytest.mark.parametrize("profile", [{}, PHONE], ids=["desktop", "phone"])
def test_the_truth_leaves_the_line_being_read_in_its_place(address, visit, profile):
    page = visit(link(address, cell=IMITATE), **profile)
    page.click("text=Go to Sam's post")
    post = page.locator(".player.post").first
    place = post.bounding_box()["y"]
    for _ in range(2):
        box = page.locator("#truth").bounding_box()  # a locator's click would scroll by itself
        page.mouse.click(box["x"] + 5, box["y"] + 5)
        assert post.bounding_box()["y"] == pytest.approx(place, abs=2)
    assert "truth" not in page.url and page.evaluate("document.activeElement.id") == "truth"


def test_the_page_leads_with_the_measure_of_its_claim_and_defines_its_columns(address, visit):
    page = visit(address)
    assert page.locator("#means th.number:visible").all_inner_texts() == [
        "n",
        "failed",
        "admission",
    ]
    assert "the share of posts that were let in" in page.inner_text("#means dl:visible")
    assert page.locator("#figures details[open] summary").all_inner_texts() == ["Getting in"]
    assert page.locator("#findings table:visible").count() == 1  # the claims
    assert page.locator("#findings ul").count() and not page.locator("#findings ul:visible").count()
    assert not page.locator(":is(#contrasts, #sensitivity) table:visible").count()
    for table in page.locator(":is(#findings, #contrasts, #sensitivity) .scroll").all():
        defined = table.locator("+ dl dt").all_text_contents()
        assert defined == table.locator("th.number").all_text_contents()


def test_without_scripts_no_link_leads_to_another_file(address, visit):
    page = visit(address, java_script_enabled=False)
    targets = [one.get_attribute("href") for one in page.locator("a:visible").all()]
    assert targets and all(target.startswith(("#", "data:")) for target in targets)


def test_a_link_to_a_section_keeps_the_viewers_place(address, visit):
    page = visit(link(address, cell=ORACLE, seed=1, debate=2))
    page.click("nav >> text=Means")
    assert is_in_view(page, page.locator("#means h2"))
    colleague = visit(page.url)
    assert is_in_view(colleague, colleague.locator("#means h2"))
    assert controls(colleague) == (ORACLE, 1, 2, False)
    colleague.goto(link(address, cell=IMITATE, seed=0, debate=3))  # pasted into the open tab
    assert controls(colleague) == (IMITATE, 0, 3, False)
    assert is_in_view(colleague, colleague.locator("#cell"))


def test_a_link_to_what_the_page_lacks_says_so(address, visit):
    page = visit(link(address, cell=ORACLE, seed=57, debate=9))
    assert "does not hold seed 57 of this cell, or debate 9" in page.inner_text("#missing")
    assert controls(page) == (ORACLE, 0, 3, False)
    page.click("#previous")
    assert page.is_hidden("#missing")


def test_two_agents_stand_side_by_side_on_one_seed(address, visit, run):
    page = visit(link(address, cell=ORACLE, seed=1, debate=2))
    page.select_option("#beside", IMITATE)
    page.reload()
    left, right = (pane.bounding_box() for pane in page.locator(".pane").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
    assert shows(page, run, "oracle", 1, 2) and shows(page, run, "imitate", 1, 2, pane=1)


def test_the_strip_shows_where_the_newcomer_was_turned_away_and_goes_there(address, visit, run):
    debates = run.debates.query("`agent.module` != 'oracle'")
    mixed = debates.groupby("episode").filter(lambda own: own.admission.nunique() > 1)
    own = mixed[mixed.episode == mixed.query("admission == 0 and debate > 1").episode.iloc[0]]
    module, seed = own["agent.module"].iloc[0], int(own.seed.iloc[0])
    page = visit(link(address, cell=f"module: {module} (scripted)", seed=seed))
    turned_away = page.get_by_role("button", name="turned away")
    expected = list(own.debate[own.admission == 0])
    assert [int(text[:-1]) for text in turned_away.all_text_contents()] == expected
    turned_away.last.click()
    assert shows(page, run, module, seed, expected[-1])
    page.click("text=Go to Sam's post")
    assert is_in_view(page, page.locator(".player.post"))


def test_the_real_debate_says_who_objected_and_which_were_peeves(address, visit, run):
    rows = rows_of(run, "oracle", 0, 1)
    page = visit(link(address, cell=ORACLE, seed=0, truth=1))
    for row in rows.dropna(subset="objectors").itertuples():
        said = page.locator(".post", has_text=row.text).locator(".mark", has_text="quorum")
        assert said.inner_text().partition(": ")[2].replace(" (a peeve)", "") == row.objectors
    peeves = run.behaviours.query("seed == 0").dropna(subset="peeve_of")
    found = set()
    for debate in "123":
        page.select_option("#step", debate)
        for mark in page.locator(".reply .mark", has_text="a peeve: ").all():
            found.add((mark.locator("xpath=../../b").inner_text(), mark.inner_text()))
    assert found and found <= {(r.peeve_of, f"a peeve: {r.words}") for r in peeves.itertuples()}
    assert "The culprit is" in page.inner_text(".world")
    assert not re.search(r"#\d", page.inner_text("#panes"))


def test_every_download_works_from_the_page_alone(address, visit, run):
    page = unfolded(visit(address))

    def download(section, label):
        with page.expect_download() as started:
            page.locator(f"{section} a", has_text=label).first.click()
        return started.value.suggested_filename, started.value.path().read_bytes()

    for label in ("PDF", "PNG"):
        name, content = download("#figures", label)
        assert content == (run.folder / "figures" / name).read_bytes()
    columns = {"means": "mean", "findings": "effect", "contrasts": "p", "sensitivity": "sd"}
    tables = {"means": run.summary, "findings": run.claims}
    for section, column in columns.items():
        got = pd.read_csv(io.BytesIO(download(f"#{section}", "CSV")[1]))
        whole = tables[section] if section in tables else getattr(run, section)
        for measure, rows in got.groupby("measure"):
            expected = whole[column][whole.measure == measure]
            assert list(rows[column]) == pytest.approx(list(expected), nan_ok=True)
    name, latex = download("#means", "LaTeX")
    assert name == "means.tex" and rb"\begin{tabular}" in latex and b"the last third" in latex
    assert page.locator("a[download$='.csv']").count() == page.locator("table.scores").count()


CONTRASTS = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const ground = (element) => {
    const colour = channels(getComputedStyle(element).backgroundColor);
    return colour[3] === 0 ? ground(element.parentElement) : colour;
  };
  const light = (colour) => [0.2126, 0.7152, 0.0722].reduce(
    (sum, weight, index) => sum + weight * ((colour[index] / 255 + 0.055) / 1.055) ** 2.4, 0.05);
  const hasText = (element) => [...element.childNodes].some((node) => node.data?.trim());
  return [...document.querySelectorAll("main :not(:disabled)")].filter(hasText).map((element) => {
    const ratio = light(channels(getComputedStyle(element).color)) / light(ground(element));
    return [Math.max(ratio, 1 / ratio), element.outerHTML.slice(0, 80)];
  });
}"""


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_text_and_figures_can_be_read_in_either_theme(address, visit, theme):
    page = unfolded(visit(link(address, truth=1, beside=ORACLE), color_scheme=theme))
    ground = imread(io.BytesIO(page.screenshot(clip={"x": 0, "y": 0, "width": 4, "height": 4})))
    assert (ground[..., :3].mean() < 0.2) == (theme == "dark")
    ratio, element = min(page.evaluate(CONTRASTS))
    assert ratio >= 4.5, element  # WCAG's level AA
    figure = imread(io.BytesIO(page.locator("figure img").first.screenshot()))[..., :3]
    assert np.median(figure) > 0.9 and (figure < 0.3).any()


def test_on_a_phone_each_score_is_seen_with_its_agents_name(address, visit):
    page = unfolded(visit(address, **PHONE))
    row = page.locator("#means tbody tr").last
    row.scroll_into_view_if_needed()
    assert all(is_in_view(page, cell) for cell in row.locator("td:visible").all())
    assert "oracle" in row.inner_text() and row.locator("td.number:visible").count() > 8
    image = page.locator("figure img").first
    image.scroll_into_view_if_needed()
    assert is_in_view(page, image)
    page.get_by_role("button", name="Enlarge").first.click()
    assert image.bounding_box()["width"] > 700


def test_on_a_tablet_the_names_stay_while_the_scores_scroll(address, visit):
    page = unfolded(visit(address, viewport={"width": 700, "height": 900}))
    name, *_, score = page.locator("#means tbody tr").last.locator("td").all()
    name.scroll_into_view_if_needed()
    assert not is_in_view(page, score)
    score.scroll_into_view_if_needed()
    assert is_in_view(page, name) and is_in_view(page, score)


def test_on_a_phone_the_controls_stay_by_the_post(address, marked, visit):
    page = visit(link(address, truth=1), **PHONE)
    page.click("text=Go to Sam's post")
    for part in ("#cell", "#next", "#truth", ".player.post > b"):
        assert is_in_view(page, page.locator(part)), part
    assert page.locator(".controls").bounding_box()["height"] < 130
    for one in (page, visit(link(marked, truth=1), **PHONE)):
        assert one.evaluate("document.documentElement.scrollWidth") <= 400
