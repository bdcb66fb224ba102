"""The teacher's two pages, in a browser."""

import re
import tomllib
from io import BytesIO

import openpyxl
import pytest
from playwright.sync_api import expect
from support import compute_textbook_line
from web.helpers import HtmlPage, format_rounded
from web.test_browser import upload_file

import handcalc

NAMES = ["Ada Obi", "Ben Li", "Cy Diaz", "Dee Roth", "Eli Wu"]


@pytest.fixture(scope="module")
def pack():
    return handcalc.practice(seed=7, roster=NAMES)


def build_answer_rows(pack):
    rows = [["Name", "intercept", "slope"]]
    for problem in tomllib.loads(pack.pack_text)["problem"]:
        line = compute_textbook_line(problem["x"].split(), problem["y"].split())
        rows.append([problem["student"], *map(format_rounded, line)])
    return rows


def format_rows(rows):
    return "\n".join(map(",".join, rows))


def build_workbook(rows_by_sheet):
    workbook, stream = openpyxl.Workbook(), BytesIO()
    for title, rows in rows_by_sheet.items():
        worksheet = workbook.create_sheet(title)
        for row in rows:
            worksheet.append(row)
    workbook.save(stream)
    return stream.getvalue()


def open_marking_page(open_page, pack, rows=()):
    page = open_page("/marking", viewport={"width": 1280, "height": 800})
    upload_file(page, "Open the pack file", "pack.toml", pack.pack_text.encode())
    expect(page.locator("#pack-name")).to_contain_text(f"pack {pack.code}")
    if rows:
        page.locator("#answers").fill(format_rows(rows))
        expect(page.locator("#gradebook")).to_be_visible()
    return page


def get_download_name(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.suggested_filename


def test_an_unusable_file_keeps_the_typed_answers(open_page, pack):
    rows = build_answer_rows(pack)
    page = open_marking_page(open_page, pack, rows)
    files = {
        "empty.txt": b"",
        "data.txt": b"x,y\n1,2\n3,4\n",
        "hobbies.txt": b"Name,Hobby\nAda Obi,chess\n",
        "pack.txt": b"format = 1\n[[problem]]\nstudent = 'Ada'\n",
    }
    for name, content in files.items():
        upload_file(page, "Open the answers", name, content)
        expect(page.locator("#error-answers")).to_contain_text(name)
        expect(page.locator("#error-answers")).not_to_contain_text("pick")
        expect(page.locator("#answers")).to_have_value(format_rows(rows))
        expect(page.locator("#gradebook tbody tr")).to_have_count(len(NAMES))


def test_the_score_is_visible_beside_many_questions(open_page, pack):
    headings, *rows = build_answer_rows(pack)
    page = open_marking_page(open_page, pack, [row + row[1:] * 6 for row in (headings, *rows)])
    score = page.locator("#gradebook td", has_text="14/14").first
    score.evaluate("cell => window.scrollTo(0, cell.getBoundingClientRect().top + scrollY - 300)")
    expect(score).to_be_in_viewport(ratio=1)


def test_the_wrong_pack_is_reported_above_the_marks(client, pack):
    other_pack = handcalc.practice(seed=8, roster=NAMES)
    fields = {"pack": other_pack.pack_text, "answers": format_rows(build_answer_rows(pack))}
    page = HtmlPage(client.post("/marking", data=fields).text)
    assert re.search("wrong pack.*Students marked", page["output"], re.S)


def test_a_sheet_of_the_answers_is_chosen_from_a_menu(open_page, pack):
    rows = build_answer_rows(pack)
    page = open_marking_page(open_page, pack)
    workbook = build_workbook({"Notes": [["To do"]], "Week 1": rows[:2], "Week 2": rows})
    upload_file(page, "Open the answers", "class.xlsx", workbook)
    expect(page.get_by_label("Sheet of the workbook")).to_have_value("Week 1")
    expect(page.locator("#output")).to_contain_text("Students marked: 1.")
    page.get_by_label("Sheet of the workbook").select_option("Week 2")
    expect(page.locator("#output")).to_contain_text("Students marked: 5.")
    page.reload()
    expect(page.get_by_label("Sheet of the workbook")).to_have_value("Week 2")
    assert get_download_name(page, "Gradebook CSV") == f"gradebook-{pack.code}.csv"


def test_a_roster_is_opened_from_a_workbook_and_downloads_carry_the_pack_code(open_page):
    page = open_page("/worksheets?seed=987654")
    names = ["Ada Obi", "Ben Li", "Ada Obi"]
    workbook = build_workbook({"9A": [["Name"], ["Cy Diaz"]], "9B": [["Name"], *([name] for name in names)]})
    upload_file(page, "Open a class list", "classes.xlsx", workbook)
    page.get_by_label("Sheet of the workbook").select_option("9B")
    expect(page.locator("#roster-warnings")).to_contain_text("'Ada Obi' 2 times")
    code = handcalc.practice(seed=987654, roster=names).code
    assert get_download_name(page, "Sheets PDF") == f"worksheets-{code}.pdf"
    assert get_download_name(page, "Pack file") == f"pack-{code}.toml"


def test_the_offline_message_goes_once_the_server_answers(open_page, pack):
    page = open_marking_page(open_page, pack, build_answer_rows(pack))
    page.evaluate("() => { window.realFetch = fetch; window.fetch = () => Promise.reject(new TypeError()) }")
    page.get_by_role("button", name="Gradebook CSV").click()
    expect(page.locator("#alert")).to_contain_text("not answering")
    page.evaluate("() => { window.fetch = window.realFetch }")
    get_download_name(page, "Gradebook CSV")
    expect(page.locator("#alert")).to_be_empty()
