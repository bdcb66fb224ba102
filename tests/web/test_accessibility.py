"""axe-core finds no serious or critical violation in the views or in a standalone HTML file."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from web.helpers import build_table_fields
from web.test_builder import PAPER
from web.test_builder_browser import wait_for_update

import handcalc

NARROW_VIEWPORT = {"width": 320, "height": 700}
# With the method "sums", the slope is a fraction that is wider than the viewport.
XS, YS = [12345.1, 22345.4, 42345.7], [52345.2, 72345.9, 99345.3]


def list_violations(page):
    violations = Axe().run(page).response["violations"]
    return [
        (violation["id"], violation["nodes"][0]["html"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]


def count_overflowing_lines(page):
    return page.locator(".line").evaluate_all(
        "lines => lines.filter(line => line.scrollWidth > line.clientWidth).length"
    )


def test_solve_with_overflowing_lines_and_with_an_error(open_page):
    page = open_page("/", viewport=NARROW_VIEWPORT)
    page.click("#more summary")
    page.select_option("#method", "sums")
    table = build_table_fields(XS, YS)["data"]
    page.fill("#data", table)
    wait_for_update(page)
    assert page.locator(".line[tabindex]").count() == count_overflowing_lines(page) > 0
    assert list_violations(page) == []
    page.fill("#data", f"{table}\n5,abc")
    expect(page.locator("#alert")).to_contain_text("abc")
    assert list_violations(page) == []


def test_check_with_a_wrong_value(open_page):
    page = open_page("/check?topic=binomial")
    page.locator(".entry input").first.fill("99")
    page.keyboard.press("Enter")
    expect(page.locator(".mark.wrong")).to_be_visible()
    assert list_violations(page) == []


def test_worksheets(open_page):
    assert list_violations(open_page("/worksheets?topic=proportion")) == []


def test_builder_and_gradebook(open_page):
    page = open_page("/paper")
    page.set_input_files(
        "#paper_file", {"name": "quiz.toml", "mimeType": "text/plain", "buffer": PAPER.encode()}
    )
    expect(page.locator("#output")).to_contain_text("Quiz 1")
    page.locator("details.more").evaluate_all("elements => elements.forEach(element => element.open = true)")
    assert list_violations(page) == []
    page.click("#to-marking")
    expect(page.locator("#pack-name")).to_contain_text("Quiz 1")
    page.fill("#answers", "Name,2\nAna,-5.3")
    expect(page.locator("#gradebook")).to_contain_text("Ana")
    assert list_violations(page) == []


def test_standalone_html(open_page, tmp_path):
    path = tmp_path / "sheet.html"
    handcalc.solve(x=XS, y=YS, method="sums").save(path)
    page = open_page("about:blank", viewport=NARROW_VIEWPORT)
    page.set_content(path.read_text("utf-8"))
    assert count_overflowing_lines(page) > 0
    assert list_violations(page) == []
