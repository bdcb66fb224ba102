import csv
import re
import tomllib

import pytest
from playwright.sync_api import expect
from support import HOURS, SCORES, compute_textbook_line
from web.helpers import extract_pdf_text, format_rounded, matches_fitted_line

from handcalc.api.examples import list_examples
from handcalc.web.limits import MAX_REQUEST_BYTES

PHONE_VIEWPORT = {"width": 390, "height": 800}


def paste_text(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+V")


def navigate_to_view(page, view, label):
    """Waits for the script of that view too."""
    page.get_by_text(label).first.click()
    page.locator(f"html.live #form.{view}").wait_for()


def download_file(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.path().read_bytes()


def upload_file(page, label, name, content):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def expect_line(page, xs, ys):
    """Expect the fitted line on the sheet and in the status region."""
    slope = format_rounded(abs(compute_textbook_line(xs, ys)[1]))
    expect(page.locator("#output .answer")).to_contain_text(slope)
    expect(page.get_by_role("status")).to_contain_text(slope)
    assert matches_fitted_line(page.get_by_role("status").inner_text(), xs, ys)


def get_box(page, name):
    return page.locator(f'[id="work.{name}"]')


def get_mark(page, name):
    return page.locator(f'[id="mark-work.{name}"]')


def test_solving_follows_typing_and_keeps_it_through_an_error(open_page):
    page = open_page()
    expect(page.locator("#output .answer")).to_contain_text(
        format_rounded(compute_textbook_line(HOURS, SCORES)[1])
    )
    data = page.get_by_label("Paste from a spreadsheet")
    data.press("ControlOrMeta+End")
    data.press_sequentially("\n2, 7o")
    expect(page.locator("#error-data")).to_contain_text("'7o'")
    expect(data).to_have_attribute("aria-invalid", "true")
    page.keyboard.press("Backspace")
    page.keyboard.type("1")
    xs, ys = [*HOURS, 2], [*SCORES, 71]
    expect_line(page, xs, ys)
    expect(page.locator("#error-data")).to_be_hidden()

    page.get_by_label("Predict y", exact=True).select_option("Hours")
    expect_line(page, ys, xs)
    page.reload()
    expect_line(page, ys, xs)


def test_a_pasted_table_is_solved_shared_and_downloaded(open_page):
    page = open_page()
    ages, heights, weights = [9, 12, 11, 15], [131, 150, 142, 171], [28, 41, 39, 57]
    page.get_by_label("Paste from a spreadsheet").select_text()
    paste_text(
        page, "Age\tHeight\tWeight\r\n" + "".join(map("{}\t{}\t{}\r\n".format, ages, heights, weights))
    )
    expect(page.get_by_label("The table as it was read")).to_contain_text("4 rows read")
    page.get_by_label("Predict y", exact=True).select_option("Weight")
    page.get_by_role("checkbox", name="Height").check()
    expect_line(page, heights, weights)

    slope = format_rounded(compute_textbook_line(heights, weights)[1])
    assert slope in extract_pdf_text(download_file(page, "Download PDF"))
    assert tomllib.loads(download_file(page, "Problem file").decode())["y"].split() == list(map(str, weights))
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("status")).to_have_text("Link copied.")
    second_page = open_page(page.evaluate("navigator.clipboard.readText()"))
    expect(second_page.locator("#output .answer")).to_contain_text(slope)


def test_files_figures_and_examples(open_page):
    page = open_page()
    upload_file(page, "Open a file", "huge.csv", b"1,2\n" * (MAX_REQUEST_BYTES // 4 + 1))
    expect(page.locator("#alert")).to_contain_text("larger than 5 MB")
    upload_file(
        page, "Open a file", "sizes.csv", "Größe;Preis\r\n1,5;3\r\n2,5;4,5\r\n5;7\r\n".encode("cp1252")
    )
    page.get_by_label("Predict y", exact=True).select_option("Preis")
    expect_line(page, [1.5, 2.5, 5], [3, 4.5, 7])
    expect(page.locator("#output")).to_contain_text("Größe")

    page.get_by_label("Summary figures").check()
    figures = {"Mean of x": 4, "Mean of y": 10, "Standard deviation of x": 2, "Standard deviation of y": 3}
    for label, value in (figures | {"Correlation": 0.5}).items():
        page.get_by_role("textbox", name=label, exact=True).fill(str(value))
    expect(page.get_by_role("status")).to_have_text(re.compile(r"= 7 \+ 0\.75x"))  # 0.5·3/2, 10 − 0.75·4

    page.get_by_text("Examples", exact=True).click()
    page.get_by_role("link", name=list_examples()["parabola"]).click()
    expect(page.get_by_label("Polynomial degree")).to_have_value("2")
    page.go_back()
    expect(page.get_by_role("textbox", name="Mean of y")).to_have_value("10")


def test_solving_without_javascript(open_page):
    page = open_page(java_script_enabled=False)
    page.get_by_label("Paste from a spreadsheet").fill("x y\n1 2\n2 4\n4 7")
    page.get_by_role("button", name="Solve").click()
    slope = format_rounded(compute_textbook_line([1, 2, 4], [2, 4, 7])[1])
    expect(page.locator("#output .answer")).to_contain_text(slope)
    assert slope in extract_pdf_text(download_file(page, "Download PDF"))


def test_checking_by_keyboard(open_page):
    page = open_page()
    navigate_to_view(page, "check", "Check my work")
    get_box(page, "n").focus()
    mean = sum(HOURS) / 8
    for value in (8, sum(HOURS), sum(SCORES), mean):
        page.keyboard.type(str(value))
        page.keyboard.press("Enter")
    page.keyboard.type(str(sum(SCORES) / 8))
    page.keyboard.press("Tab")
    expect(get_box(page, "dx[2]")).to_be_focused()  # row 1 is worked already
    expect(get_mark(page, "mean_y")).to_contain_text("correct")

    paste_text(page, "".join(f"{x - mean}\n" for x in HOURS))
    expect(page.locator("td .mark.correct")).to_have_count(7)
    page.keyboard.press("Enter")
    expect(get_box(page, "dx[3]")).to_be_focused()
    page.keyboard.press("Tab")
    expect(get_box(page, "dy[3]")).to_be_focused()

    slope = compute_textbook_line(HOURS, SCORES)[1]
    inverted_slope = format_rounded(1 / slope)
    get_box(page, "b1").fill(inverted_slope)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text(re.compile("wrong.*First wrong step: the slope"))
    page.keyboard.type(f"{sum(SCORES) / 8 - float(inverted_slope) * mean:.4f}")
    page.keyboard.press("Enter")
    expect(get_mark(page, "b0")).to_contain_text("carried")

    note = page.locator(".note.first")
    expect(note).to_contain_text(inverted_slope)
    assert format_rounded(slope) not in note.inner_text()
    note.get_by_text("Show the answer").press("Enter")
    assert format_rounded(slope) in note.inner_text()

    assert inverted_slope in extract_pdf_text(download_file(page, "Marked PDF"))
    assert format_rounded(slope) not in extract_pdf_text(download_file(page, "Blank PDF"))
    navigate_to_view(page, "solve", "See the solution")
    navigate_to_view(page, "check", "Try it yourself")
    expect(get_mark(page, "b1")).to_contain_text("wrong")


def test_another_problem_is_marked_on_its_own_numbers(open_page):
    page = open_page("/check")
    get_box(page, "b1").fill("6.4")
    page.get_by_role("button", name="Another problem").click()
    expect(get_box(page, "b1")).to_have_value("")
    _, *rows = csv.reader(page.locator("#data").input_value().splitlines(), skipinitialspace=True)
    get_box(page, "b1").fill(format_rounded(compute_textbook_line(*zip(*rows, strict=True))[1], 8))
    page.keyboard.press("Enter")
    expect(get_mark(page, "b1")).to_contain_text("correct")


def test_a_pack_is_made_and_marked(open_page):
    page = open_page()
    navigate_to_view(page, "worksheets", "Make worksheets")
    page.get_by_label("Guidance").select_option("Questions only")
    page.get_by_label("Students").fill("Ada\nZoë")
    page.get_by_label("Sheet to preview").select_option("2. Zoë")
    expect(page.locator("#output")).to_contain_text("Zoë")

    pack = download_file(page, "Pack file")
    ada, zoe = tomllib.loads(pack.decode())["problem"]
    expect(page.locator("#output h1")).to_have_text(zoe["title"])
    sheets, keys = (extract_pdf_text(download_file(page, label)) for label in ("Sheets PDF", "Keys PDF"))
    seed = str(tomllib.loads(pack.decode())["seed"])
    assert all(name in text for name in ("Ada", "Zoë") for text in (sheets, keys))
    assert seed in keys
    assert seed not in sheets

    navigate_to_view(page, "marking", "Mark the class")
    upload_file(page, "Open the pack file", "pack.toml", pack)
    expect(page.locator("#pack-name")).to_contain_text("2 sheets")
    ada_slope, zoe_slope = (
        compute_textbook_line(problem["x"].split(), problem["y"].split())[1] for problem in (ada, zoe)
    )
    answers = f"Name,slope\nAda,{format_rounded(ada_slope, 8)}\nZoë,{format_rounded(-zoe_slope, 8)}\n"
    upload_file(page, "Open the answers", "answers.csv", answers.encode())
    expect(page.locator("#gradebook tbody tr")).to_have_text(
        [re.compile("Ada.*1/1", re.S), re.compile("Zoë.*0/1", re.S)]
    )
    rows = csv.DictReader(download_file(page, "Gradebook CSV").decode("utf-8-sig").splitlines())
    assert [(row["student"], row["score"]) for row in rows] == [("Ada", "1"), ("Zoë", "0")]
    assert "Zoë" in extract_pdf_text(download_file(page, "Feedback PDF"))


@pytest.mark.parametrize("path", ["/?example=inference", "/check?topic=anova", "/worksheets", "/marking"])
def test_a_view_fits_a_phone_and_labels_its_inputs(open_page, path):
    page = open_page(path, viewport=PHONE_VIEWPORT)
    page.evaluate("document.querySelectorAll('details.more').forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_VIEWPORT["width"]
    unlabelled = (
        "inputs => inputs.filter(input => !input.ariaLabel && !input.labels.length).map(input => input.id)"
    )
    assert page.locator("input:not([type=hidden]), select, textarea").evaluate_all(unlabelled) == []
