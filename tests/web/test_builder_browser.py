"""The paper builder in Chromium."""

import tomllib

from playwright.sync_api import expect
from web.helpers import extract_pdf_text
from web.test_browser import PHONE_VIEWPORT, download_file, paste_text, upload_file
from web.test_builder import PAPER, TABLE


def wait_for_update(page):
    page.locator("html.live #form:not([aria-busy], [data-stale])").wait_for()


def press_by_keyboard(page, selector, key="Enter"):
    """Reach `selector` with the Tab key alone, and press `key` on it."""
    target = page.locator(selector)
    target.wait_for()
    for _ in range(150):
        if target.evaluate("element => element === document.activeElement"):
            page.keyboard.press(key)
            return wait_for_update(page)
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {selector}")


def test_a_paper_is_built_by_keyboard_at_phone_width(open_page):
    page = open_page("/paper", viewport=PHONE_VIEWPORT)
    press_by_keyboard(page, "#data", "Home")
    paste_text(page, TABLE)
    press_by_keyboard(page, "#ask-find-line", "Space")
    expect(page.locator("#ask-find-line")).to_be_focused()
    press_by_keyboard(page, "#add-part-text")
    page.keyboard.type("Why not at a price of 20?")
    expect(page.locator("#output")).to_contain_text("Why not at a price of 20?")
    press_by_keyboard(page, "#part-1-up")
    expect(page.locator("#part-0-up")).to_be_focused()
    expect(page.get_by_role("group", name="(a) In your own words").get_by_label("Wording")).to_have_value(
        "Why not at a price of 20?"
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_VIEWPORT["width"]
    unlabelled_names = page.locator("#form :is(input:not([type=hidden]), select, textarea)").evaluate_all(
        "fields => fields.filter(field => !field.labels.length && !field.ariaLabel).map(field => field.name)"
    )
    assert unlabelled_names == []
    assert "5.3" in extract_pdf_text(download_file(page, "Scheme PDF"))


def test_reload_and_back_lose_nothing(open_page):
    page = open_page("/paper")
    page.get_by_label("Paste from a spreadsheet").fill(TABLE)
    page.get_by_label("The correlation, r", exact=True).check()
    page.get_by_label("Wording", exact=True).fill("Find the PMCC.")
    page.get_by_label("Marks", exact=True).fill("many")
    page.reload()
    wait_for_update(page)
    expect(page.locator('[id="error-part.0.marks"]')).to_contain_text("whole number")
    page.get_by_label("Marks", exact=True).fill("7")
    expect(page.locator("#output")).to_contain_text("Total: 7 marks")
    page.get_by_label("The correlation, r", exact=True).uncheck()
    expect(page.locator(".part-card")).to_have_count(0)
    page.get_by_role("button", name="New", exact=True).click()
    expect(page.locator("#output")).to_contain_text("Your paper will appear here")
    page.go_back()
    expect(page.get_by_label("Paste from a spreadsheet")).to_have_value(TABLE)
    page.go_back()
    expect(page.locator("#output")).to_contain_text("Find the PMCC.")
    page.get_by_role("link", name="Solve").click()
    page.get_by_role("link", name="Build a paper").click()
    expect(page.get_by_label("Wording", exact=True)).to_have_value("Find the PMCC.")


def test_a_paper_and_a_problem_travel_between_views(open_page):
    page = open_page("/")
    upload_file(page, "Open a file", "quiz.toml", PAPER.encode())
    page.get_by_role("button", name="Open it in Build a paper").click()
    expect(page.get_by_label("Title")).to_have_value("Quiz 1")
    page.get_by_role("link", name="Solve").click()
    page.locator("html.live #form.solve").wait_for()
    page.get_by_label("Paste from a spreadsheet").fill("Age,Value\n1,9\n2,7\n4,2")
    page.get_by_label("Predict y", exact=True).select_option("Value")
    wait_for_update(page)
    page.get_by_role("button", name="Add this problem to a paper").click()
    expect(page.get_by_role("heading", name="Question 3")).to_be_visible()
    expect(page.locator("#output").get_by_text("Age").first).to_be_in_viewport()
    page.reload()
    wait_for_update(page)
    questions = tomllib.loads(download_file(page, "Save its file").decode())["question"]
    assert [question.get("y") for question in questions] == [None, "41 36 33 25 20", "9 7 2"]
    page.get_by_role("link", name="Solve").click()
    page.locator("html.live #form.solve").wait_for()
    upload_file(page, "Open a file", "quiz.toml", PAPER.encode())
    page.get_by_role("button", name="Mark a class against it").click()
    expect(page.locator("#answers-hint")).to_contain_text("1a, 2")
    page.get_by_label("Or paste them").fill("Name,2\nAda,-5.3")
    expect(page.locator("#gradebook tbody td")).to_contain_text(["Ada", "2"])
