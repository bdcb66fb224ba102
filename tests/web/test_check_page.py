"""The Check my work page in a real browser. Expected values are computed here with Fraction."""

from decimal import Decimal
from fractions import Fraction
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from support import HOURS, SCORES, compute_textbook_line
from web.helpers import build_table_fields, extract_pdf_text, format_rounded
from web.test_browser import PHONE_VIEWPORT, download_file, get_box, get_mark, navigate_to_view, paste_text

XS, YS = [3, 3, 7, 12, 14, 15], [101, 140, 140, 211, 150, 191]  # means 9 and 155.5; rows 1 and 2 share x
DX = ["-6", "-6", "-2", "3", "5", "6"]
DY = ["-54.5", "-15.5", "-15.5", "55.5", "-5.5", "35.5"]
DX2 = ["36", "36", "4", "9", "25", "36"]  # total 146


def build_path(xs=XS, ys=YS, **fields):
    return "/check?" + urlencode(build_table_fields(xs, ys) | fields)


def enter_values(page, values):
    """Fill the boxes, and wait until the last one is marked."""
    for name, value in values.items():
        get_box(page, name).fill(value)
    page.keyboard.press("Enter")
    expect(get_mark(page, name)).not_to_be_empty()


def get_filled_boxes(page):
    script = "boxes => boxes.filter(box => box.value).map(box => [box.id.slice('work.'.length), box.value])"
    return dict(page.locator(".entry input").evaluate_all(script))


def build_cell_values(column, values, first_row=2):
    return {f"{column}[{row}]": value for row, value in enumerate(values, first_row)}


def test_internal_error_in_grading_leaves_the_boxes_editable(open_page, client, monkeypatch):
    page = open_page("/check")

    def handle_in_process(route):
        request = route.request
        if request.method != "POST":
            route.continue_()
            return
        headers = {"Content-Type": request.headers["content-type"], "Handcalc-Live": "1"}
        response = client.post("/check", data=request.post_data_buffer, headers=headers)
        route.fulfill(body=response.data, content_type="text/html")

    page.route("**/check", handle_in_process)
    # The first fault is caught beside the sheet; after the second the response has no sheet.
    for function in ("handcalc.web.attempt.grade_work", "handcalc.web.check_view.build_notes"):
        with monkeypatch.context() as patch:
            patch.setattr(function, lambda *arguments: 1 / 0)
            get_box(page, "b1").fill("1")
            page.keyboard.press("Enter")
            expect(page.locator("#alert")).to_contain_text("an internal error")
            page.reload()
            expect(page.locator("#alert")).to_contain_text("an internal error")
            expect(get_box(page, "b1")).to_have_value("1")
        assert not page.locator("#output").evaluate("output => output.inert")
        enter_values(page, {"b1": format_rounded(compute_textbook_line(HOURS, SCORES)[1])})
        expect(get_mark(page, "b1")).to_contain_text("correct")
        expect(page.locator("#alert")).to_be_empty()


def test_a_total_may_include_the_printed_first_row(open_page):
    xs, ys = [62, 34, 50, 65, 72], [137, 89, 118, 139, 152]
    page = open_page(build_path(xs, ys, rounding="2 decimals", find="sse"))
    intercept, slope = (Fraction(format_rounded(value, 2)) for value in compute_textbook_line(xs, ys))
    fitted = [intercept + slope * x for x in xs[1:]]
    residuals = [y - value for y, value in zip(ys[1:], fitted, strict=True)]
    squares = [format_rounded(value**2, 2) for value in residuals]
    first_square = get_box(page, "residual2[2]").evaluate(
        "box => box.closest('tbody').rows[0].cells[box.closest('td').cellIndex].textContent.trim()"
    )
    total = str(sum(map(Decimal, [first_square, *squares])))
    values = {"b1": format_rounded(slope, 2), "b0": format_rounded(intercept, 2)}
    values |= build_cell_values("fitted", [format_rounded(value, 2) for value in fitted])
    values |= build_cell_values("residual", [format_rounded(value, 2) for value in residuals])
    values |= build_cell_values("residual2", squares) | {"sse": total}
    enter_values(page, values)
    expect(get_mark(page, "sse")).to_contain_text("rounding")
    expect(page.locator(".mark.wrong")).to_have_count(0)
    expect(page.locator("#score")).to_contain_text(f"{len(values)} of")
    assert "all 5 rows" not in extract_pdf_text(download_file(page, "Marked PDF"))


def format_lines(*columns):
    return "".join("\t".join(map(str, row)) + "\r\n" for row in zip(*columns, strict=True))


BOTH_COLUMNS = build_cell_values("dx", DX[1:]) | build_cell_values("dy", DY[1:])
PASTES = {
    "whole column": ("dy[2]", format_lines(DY), build_cell_values("dy", DY[1:])),
    "whole column into a later row": ("dy[4]", format_lines(DY), build_cell_values("dy", DY[1:])),
    "rows 2 to n": ("dx[2]", format_lines(DX[1:]), build_cell_values("dx", DX[1:])),
    "total": ("dx2[2]", format_lines([*DX2, 146]), build_cell_values("dx2", DX2[1:])),
    "rows 2 to n, total": ("dx2[2]", format_lines([*DX2[1:], 146]), build_cell_values("dx2", DX2[1:])),
    "rows 2 to n, total of 0": ("dy[2]", format_lines([*DY[1:], 0]), build_cell_values("dy", DY[1:])),
    "heading": ("dy[2]", format_lines(["y - 155.5", *DY]), build_cell_values("dy", DY[1:])),
    "heading, rows 2 to n": ("dy[2]", format_lines(["dy", *DY[1:]]), build_cell_values("dy", DY[1:])),
    "heading, gap, total": (
        "dx2[2]",
        format_lines(["(x-9)^2", *DX2, "", 146]),
        build_cell_values("dx2", DX2[1:]),
    ),
    "extra empty cell": ("dy[2]", format_lines([*DY, ""]), build_cell_values("dy", DY[1:])),
    "rows 2 to n, empty cell": ("dx2[2]", format_lines([*DX2[1:], ""]), build_cell_values("dx2", DX2[1:])),
    "last row empty": ("dy[2]", format_lines([*DY[:-1], ""]), build_cell_values("dy", DY[1:-1])),
    "part of a column": ("dy[4]", format_lines(DY[3:5]), build_cell_values("dy", DY[3:5], 4)),
    "two columns": ("dx[2]", format_lines(DX, DY), BOTH_COLUMNS),
    "x and y": ("dx[2]", format_lines(XS, YS, DX, DY), BOTH_COLUMNS),
    "x and y, totals": ("dx[2]", format_lines(XS, YS, DX, DY) + "54\t933\t0\t0\n", BOTH_COLUMNS),
    "y alone": ("dy[2]", format_lines(YS, DY), build_cell_values("dy", DY[1:])),
    "labelled block": (
        "dx[3]",
        "i\tx\ty\tdx\tdy\n" + format_lines(range(1, 7), XS, YS, DX, DY) + "Total\t54\t933\t0\t0\n",
        BOTH_COLUMNS,
    ),
    "one row with x and y": ("dx[2]", "12\t211\t3\t55.5\n", {"dx[4]": "3", "dy[4]": "55.5"}),
}


def test_paste_fills_its_own_rows_and_columns_and_can_be_undone(open_page):
    page = open_page(build_path())
    for case, (name, text, expected) in PASTES.items():
        get_box(page, name).focus()
        paste_text(page, text)
        page.locator("#paste-notice").wait_for()
        assert get_filled_boxes(page) == expected, case
        page.keyboard.press("ControlOrMeta+Z")
        assert get_filled_boxes(page) == {}, case


def test_deviations_from_a_mean_of_zero_are_not_taken_for_the_data(open_page):
    page = open_page(build_path([-2, -1, 0, 3], [1, 2, 4, 9]))
    get_box(page, "dx[2]").focus()
    paste_text(page, format_lines([-2, -1, 0, 3], [-3, -2, 0, 5]))
    expect(get_box(page, "dx[4]")).to_have_value("3")
    expect(get_box(page, "dy[4]")).to_have_value("5")


def test_undoing_a_paste_restores_the_values_and_marks_it_replaced(open_page):
    page = open_page(build_path())
    enter_values(page, {"dx2[3]": "-4"})
    get_box(page, "dx2[2]").focus()
    paste_text(page, format_lines(["square", *DX2, 146]))
    expect(page.locator("td .mark.correct")).to_have_count(5)
    expect(page.locator("#paste-notice")).to_contain_text("the heading, the total")
    page.get_by_role("button", name="Undo").click()
    expect(get_mark(page, "dx2[3]")).to_contain_text("wrong")
    assert get_filled_boxes(page) == {"dx2[3]": "-4"}
    page.keyboard.press("ControlOrMeta+Shift+Z")
    expect(page.locator("td .mark.correct")).to_have_count(5)


def test_answers_stay_with_their_own_data(open_page):
    page = open_page(build_path())
    enter_values(page, {"b1": "5.5"})
    navigate_to_view(page, "solve", "See the solution")
    page.locator("#data").fill(build_table_fields([1, 2, 4], [2, 4, 7])["data"])
    expect(page.locator("#output .answer")).to_contain_text(
        format_rounded(compute_textbook_line([1, 2, 4], [2, 4, 7])[1])
    )
    navigate_to_view(page, "check", "Try it yourself")
    expect(get_box(page, "b1")).to_have_value("")
    expect(page.locator("#score")).to_contain_text("Fill in any box")
    page.reload()
    expect(get_box(page, "b1")).to_have_value("")

    page.get_by_text("Use your own problem").click()
    page.locator("#data").fill(build_table_fields(XS, YS)["data"])
    expect(get_box(page, "b1")).to_have_value("5.5")
    expect(get_mark(page, "b1")).to_contain_text("correct")
    page.locator("#method").select_option("sums")
    expect(get_box(page, "sum_xy")).to_be_visible()
    expect(get_mark(page, "b1")).to_contain_text("correct")


def test_a_phone_shows_whole_values_and_the_row_numbers(open_page):
    page = open_page("/check", viewport=PHONE_VIEWPORT)
    enter_values(page, {"b1": "147.0625/22.96875", "dy[2]": "-12.6250", "dxdy[2]": "-12345.678901"})
    for name in ("b1", "dy[2]", "dxdy[2]"):
        assert get_box(page, name).evaluate("box => box.scrollWidth <= box.clientWidth"), name
    scroller = page.locator(".scroll", has=get_box(page, "dxdy[2]"))
    scroller.evaluate("element => element.scrollLeft = element.scrollWidth")
    assert scroller.evaluate("element => element.scrollLeft") > 0
    expect(scroller.locator("tbody tr:nth-child(3) td").first).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_VIEWPORT["width"]


@pytest.mark.parametrize("viewport", [PHONE_VIEWPORT, {"width": 1280, "height": 800}])
def test_another_problem_is_shown_from_its_start(open_page, viewport):
    page = open_page("/check", viewport=viewport)
    enter_values(page, {"b0": "1"})
    page.get_by_role("button", name="Another problem").click()
    expect(get_box(page, "b0")).to_have_value("")
    expect(page.locator("#output h1")).to_be_in_viewport(ratio=1)
