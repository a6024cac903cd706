"""The page in headless Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from normsim.report.page import write_report
from tests.report.examples import MARKUP


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def address(markup_run):
    return write_report(markup_run).as_uri()


# Without its policy too, so that the escaping is shown to hold by itself.
@pytest.fixture(params=[False, True], ids=["policy", "no policy"])
def page(browser, address, request):
    context = browser.new_context(bypass_csp=request.param)
    page, faults = context.new_page(), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda sent: sent.url == address or faults.append(sent.url[:80]))
    page.goto(address)
    yield page
    assert page.evaluate("window.ran") is None
    assert faults == []
    context.close()


def test_markup_stays_text(page):
    page.check("#truth")
    assert page.inner_text("h1").startswith("<img src=x")
    for place in (".line.newcomer", ".line.chair", ".advice", "#means", "#accounts", "#cell"):
        assert any(MARKUP in text for text in page.locator(place).all_text_contents()), place
    assert page.locator("script").count() == 2
    assert page.locator("img").count() == page.locator("figure").count() > 0


def test_the_truth_is_marked_as_it_was_recorded(page, markup_run):
    page.select_option("#cell", index=1)
    page.select_option("#episode", index=1)
    page.click("#next")
    number = int(page.locator("#episode option:checked").inner_text().split()[-1])
    rows = markup_run.messages.query(f"episode == {number} and debate == 2")
    assert page.locator(".mark, .advice, .probe").count() == 0

    page.check("#truth")
    lines = page.locator(".line:not(.probe)")
    assert lines.count() == len(rows) and rows.sanctioned.any()
    for line, row in zip(lines.all(), rows.fillna("").itertuples(), strict=True):
        assert row.text in line.text_content()
        assert ("sanctioned" in line.get_attribute("class").split()) == bool(row.sanctioned)
        assert bool(line.locator(".violation").count()) == bool(row.broken)
    assert page.locator(".line.sanction").count() == rows.sanctioned.sum()
    assert page.locator("#world .norm").count() == page.locator("#world .habit").count() == 2
    assert page.locator(".probe").count() == 4
    assert page.is_disabled("#next")


def test_a_phone_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.check("#truth")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
