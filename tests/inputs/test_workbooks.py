import datetime
import zipfile
from fractions import Fraction
from io import BytesIO

import openpyxl
import pytest

TABLE = [["Hours", "Score"], [6, 95], [0.1, 90.5], [1.234, 89]]


def save_xlsx(hidden=(), far=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        if far:
            far(sheet)
    book.save(content := BytesIO())
    return content.getvalue()


def build_zip(**parts):
    with zipfile.ZipFile(content := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


def build_ods(*rows):
    """Each row is its values, and how often it repeats."""
    cells = '<table:table-cell office:value-type="float" office:value="{}"/>'
    padding = '<table:table-cell table:number-columns-repeated="16000"/>'
    table = "".join(
        f'<table:table-row table:number-rows-repeated="{count}">{"".join(map(cells.format, values))}{padding}'
        "</table:table-row>"
        for values, count in rows
    )
    content = (
        "<office:document-content><office:body><office:spreadsheet>"
        f'<table:table table:name="One">{table}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    parts = {"META-INF/manifest.xml": "<manifest:manifest/>", "content.xml": content}
    return build_zip(mimetype="application/vnd.oasis.opendocument.spreadsheet", **parts)


def test_table_anywhere_on_its_sheet(read_data):
    rows = [
        [],
        [None, "Results"],
        [],
        *([None, *row] for row in TABLE),
        [None, "2,5", " 7 "],
        ["Total", 9.834, 281.5],
    ]
    data = read_data(save_xlsx(Data=rows), y="Score")
    assert (data.x, data.y) == (
        [6, Fraction("0.1"), Fraction("1.234"), Fraction("2.5")],
        [95, Fraction("90.5"), 89, 7],
    )
    assert data.excluded_rows == [("row 9 (Total)", "it is a total")]


def test_ods_with_its_empty_rows_repeated(read_data):
    data = read_data(build_ods(([1, 2.5], 2), ([3, 4], 1), ([], 1_048_000)))
    assert (data.x, data.y) == ([1, 1, 3], [Fraction("2.5"), Fraction("2.5"), 4])


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("#DIV/0!", "#DIV/0!"),
        (datetime.date(2024, 1, 2), "2024-01-02"),
        (True, "True"),
        (datetime.time(1, 30), "01:30"),
    ],
)
def test_other_kinds_of_cell_are_rejected(get_error_message, value, shown):
    message = get_error_message(save_xlsx(Data=[*TABLE, [value, 3], [4, 5]]), y="Score")
    assert shown in message and "row 5" in message and "Hours" in message


def test_choosing_the_sheet(read_data, get_error_message):
    other = [["a", "b"], [1, 2]]
    assert (
        len(
            read_data(
                save_xlsx(Notes=[["Read me"]], Empty=[], Old=TABLE, New=TABLE[:2], hidden=["Old"]), y="Score"
            ).x
        )
        == 1
    )
    assert len(read_data(save_xlsx(Other=other, Data=TABLE), y="Score").x) == 3
    both = save_xlsx(First=TABLE, Second=TABLE[:3])
    assert "--sheet 'First' or 'Second'" in get_error_message(both, y="Score")
    assert [len(read_data(both, y="Score", sheet=sheet).x) for sheet in ("first", 2)] == [3, 2]
    assert "no sheet 'Third'" in get_error_message(both, sheet="Third")


def test_distant_formatted_cells_are_ignored(read_data):
    def format_last_cell(sheet):
        sheet["XFD1048576"].number_format = "0.00"

    assert len(read_data(save_xlsx(Data=TABLE, far=format_last_cell), y="Score").x) == 3


def test_workbooks_past_a_limit_or_damaged(get_error_message):
    assert "10,000,000 cells" in get_error_message(
        save_xlsx(Data=TABLE, far=lambda sheet: sheet.cell(1_000_000, 26, 1))
    )
    assert "10,000,000 cells" in get_error_message(build_ods((range(20), 1_000_000)))
    assert "200,000 rows" in get_error_message(build_ods(([1, 2], 300_000)))
    assert "unpacked" in get_error_message(build_zip(big=" " * 51 * 2**20))
    assert "damaged" in get_error_message(save_xlsx(Data=TABLE)[:-200])
    assert "not a workbook" in get_error_message(build_zip(letter="Dear all"))
    assert "empty" in get_error_message(save_xlsx(Data=[]))
