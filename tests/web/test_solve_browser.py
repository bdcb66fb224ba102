"""The Solve page's files and pasted tables, in a browser."""

import pytest
from playwright.sync_api import expect
from support import compute_textbook_line
from web.forms import build_workbook
from web.helpers import extract_pdf_text, format_rounded
from web.test_browser import download_file, expect_line, paste_text, upload_file

XS, YS, OTHER_YS = [1.125, 2.375, 3.875], [2, 5, 7], [9, 4, 2]
SHEETS = {name: [["x", "y"], *zip(XS, ys, strict=True)] for name, ys in (("First", YS), ("Second", OTHER_YS))}


def test_workbook_numbers_do_not_depend_on_the_decimal_mark(open_page):
    page = open_page()
    page.get_by_text("More options").click()
    page.get_by_label("Decimal mark typed").select_option("Comma")
    upload_file(page, "Open a file", "book.xlsx", build_workbook(First=SHEETS["First"]))
    expect_line(page, XS, YS)
    expect(page.get_by_label("Decimal mark typed")).to_have_value("comma")
    assert format_rounded(compute_textbook_line(XS, YS)[1]) in extract_pdf_text(
        download_file(page, "Download PDF")
    )


def test_sheet_menu_switches_sheets_until_the_data_are_edited(open_page):
    page = open_page()
    upload_file(page, "Open a file", "book.xlsx", build_workbook(Notes=[["Read me"]], **SHEETS))
    menu = page.get_by_role("combobox", name="Sheet of the workbook")
    expect(menu.locator("option")).to_have_text(["Choose…", "Notes", "First", "Second"])
    menu.select_option("Notes")
    expect(page.locator("#error-sheet")).to_contain_text("no rows of numbers")
    menu.select_option("Second")
    expect_line(page, XS, OTHER_YS)
    page.get_by_label("Method").select_option("sums")
    expect(page.locator("#form")).not_to_have_attribute("aria-busy", "true")
    menu.select_option("First")
    expect_line(page, XS, YS)
    expect(page.get_by_label("Method")).to_have_value("sums")
    data = page.get_by_label("Paste from a spreadsheet")
    data.fill(data.input_value() + "\n5\t8")
    expect_line(page, [*XS, 5], [*YS, 8])
    expect(menu).to_have_count(0)


def test_pasted_table_resets_the_options_of_an_example(open_page):
    page = open_page("/?example=exponential")
    page.get_by_text("More options").click()
    page.get_by_label("Page size").select_option("letter")
    page.get_by_label("Paste from a spreadsheet").select_text()
    paste_text(page, "x\ty\n1.5\t2\n2\t4\n4\t7")
    expect_line(page, [1.5, 2, 4], [2, 4, 7])
    expect(page.get_by_label("Model")).to_have_value("")
    expect(page.get_by_label("Predict y at x")).to_have_value("")
    expect(page.get_by_label("Page size")).to_have_value("letter")

    page.get_by_label("Predict y at x").fill("10,20")
    intercept, slope = compute_textbook_line([1.5, 2, 4], [2, 4, 7])
    for x in 10, 20:
        expect(page.locator("#output")).to_contain_text(format_rounded(intercept + slope * x))
    page.reload()
    expect_line(page, [1.5, 2, 4], [2, 4, 7])


def test_file_is_shown_and_opened_without_javascript(open_page):
    page = open_page(java_script_enabled=False)
    workbook = build_workbook(Notes=[["Read me"]], Second=SHEETS["Second"])
    assert page.get_by_label("Open a file").bounding_box()["width"] > 100  # the control that names the file
    upload_file(page, "Open a file", "book.xlsx", workbook)
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.get_by_label("Sheet of the workbook")).to_have_value("Second")
    expect(page.locator("#output .answer")).to_contain_text(
        format_rounded(-compute_textbook_line(XS, OTHER_YS)[1])
    )


@pytest.mark.parametrize("width", [1280, 390])
def test_every_pasted_column_is_in_view(open_page, width):
    page = open_page(viewport={"width": width, "height": 800})
    data = page.get_by_label("Paste from a spreadsheet")
    data.fill(
        "Name\tAge\tMass\tPulse\tSleep\nAda\t9\t28\t80\t9.5\nCarl\t12\t41\t72\t8\n"
        "Emmy\t11\t39\t75\t9\nKurt\t15\t57\t68\t7\n"
    )
    expect(page.get_by_label("The table as it was read")).to_contain_text("4 rows read")
    assert data.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_the_reset_notice_outlasts_the_next_edit(open_page):
    page = open_page("/?topic=mean")
    page.fill("#x_values", "7 8 9")
    expect(page.locator("#reset-notice")).to_contain_text("Null value")
    page.fill("#x_values", "7 8 9 123")
    expect(page.locator("#output")).to_contain_text("123")
    expect(page.locator("#reset-notice")).to_contain_text("Null value")
