"""Opens the pages and pictures in the folder that PAGES names. tests/cli/report.rs writes them."""

import os
import shutil
import time
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

FOLDER = Path(os.environ["PAGES"])
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]

# Each text of each visible SVG that leaves the picture or its box, or falls on another text.
MISPLACED = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
    const texts = [...svg.querySelectorAll("text")].map((it) => [it, it.getBoundingClientRect()]);
    const frame = (text) => text.closest(".node")?.querySelector("rect") ?? svg;
    const within = (a, b) => a.left >= b.left - 0.5 && a.right <= b.right + 0.5
        && a.top >= b.top - 0.5 && a.bottom <= b.bottom + 0.5;
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
    return texts.filter(([text, box], at) => !within(box, frame(text).getBoundingClientRect())
        || texts.some(([, other], index) => index < at && meet(box, other))
    ).map(([text]) => text.textContent);
})"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def visit(browser):
    """Opens a file, and at the end holds that it logged no error and asked for nothing."""
    page, troubles, opened = browser.new_page(), [], []
    page.on("console", lambda it: it.type in ("error", "warning") and troubles.append(it.text))
    page.on("pageerror", lambda error: troubles.append(str(error)))
    page.on("dialog", lambda dialog: troubles.append(dialog.message))
    page.on("request", lambda it: it.url in opened or troubles.append(it.url))

    def open_file(name, width=1200):
        opened.append((FOLDER / name).as_uri())
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(opened[-1])
        return page

    yield open_file
    page.close()
    assert troubles == []


def box(page, name):
    return page.locator(".box", has=page.get_by_text(name, exact=True))


def test_a_branch_folds_and_unfolds(visit):
    page = visit("report.html")
    expect(box(page, "b")).to_be_visible()
    box(page, "a").get_by_role("button").click()
    expect(box(page, "b")).to_be_hidden()
    expect(box(page, "d")).to_be_visible()
    box(page, "a").get_by_role("button").click()
    expect(box(page, "b")).to_be_visible()


def test_a_search_unfolds_the_way_to_what_it_finds(visit):
    page = visit("report.html")
    page.get_by_role("button", name="Fold all", exact=True).click()
    page.get_by_role("searchbox").fill("DEEP")
    expect(page.locator("#found")).to_have_text("2 found")
    expect(box(page, "c")).to_be_visible()
    expect(box(page, "d")).to_be_hidden()
    page.get_by_role("searchbox").fill("")
    expect(box(page, "d")).to_be_visible()


def test_a_print_has_the_folded_branches(visit):
    page = visit("report.html")
    page.get_by_role("button", name="Fold all", exact=True).click()
    page.pdf()
    expect(box(page, "c")).to_be_visible()


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (390, 750)])
def test_the_first_screen_has_the_verdict_the_advice_and_the_trend(visit, width, height):
    page = visit("briefing.html", width)
    for text in [
        "for build 2",
        "Not ready",
        "estimates are off",
        "Mend the failure",
        "Since first",
    ]:
        place = page.get_by_text(text).first.bounding_box()
        assert place["y"] + place["height"] <= height, text


def test_the_answers_fit_the_first_printed_page(visit):
    # Letter paper within margins of 12 mm, at 96 dots to the inch.
    page = visit("briefing.html", 725)
    page.emulate_media(media="print")
    assert page.locator("hr.details").bounding_box()["y"] <= 965


def test_the_keyboard_moves_the_slider_along_the_curve(visit):
    page = visit("briefing.html")
    stop, mark = page.locator("#slider details:visible"), page.locator(".stop:visible")
    page.get_by_role("slider").focus()
    page.keyboard.press("Home")
    expect(stop).to_contain_text("With no new case")
    left = mark.bounding_box()["x"]
    page.keyboard.press("End")
    expect(stop).to_contain_text("reviews:")
    expect(stop.get_by_role("heading", name="Cases")).to_be_visible()
    assert mark.bounding_box()["x"] > left


def test_without_scripts_each_plan_unfolds(browser):
    page = browser.new_context(java_script_enabled=False).new_page()
    page.goto((FOLDER / "briefing.html").as_uri())
    expect(page.get_by_role("slider")).to_be_hidden()
    last = page.locator("#slider details").last
    last.locator("summary").press("Enter")
    expect(last.get_by_text("reviews:")).to_be_visible()


def test_names_stay_text(visit):
    page = visit("names.html")
    assert page.title() == "<script>: test report"
    for name in ["<script>", '"]; x', "=SUM(A1)", "日本語", "&amp; --"]:
        expect(page.locator(".box b").get_by_text(name, exact=True)).to_be_visible()


@pytest.mark.parametrize("width", [1200, 360])
@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*.html")))
def test_a_page_fits_the_screen(visit, name, width):
    page = visit(name, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(MISPLACED) == []


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*.svg")))
def test_no_label_overlaps_or_is_cut_off(visit, name):
    assert visit(name).evaluate(MISPLACED) == []


def test_the_workbook_opens_and_takes_an_edit():
    workbook = openpyxl.load_workbook(FOLDER / "report.xlsx")
    failed = next(row for row in workbook["Summary"].rows if row[0].value == "failed")[1]
    assert (failed.value, failed.number_format) == (pytest.approx(0.3), "0.00%")
    # The file notes its times to the second.
    time.sleep(1)
    workbook["Summary"]["A40"] = "agreed"
    workbook.save(FOLDER / "report.xlsx")
