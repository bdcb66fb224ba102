"""A workbook gives the numbers that its CSV export would."""

import datetime
import zipfile
from fractions import Fraction
from io import BytesIO

import openpyxl
import pytest
import xlwt


def build_xlsx(rows, y_format="General", merged_range=None):
    book = openpyxl.Workbook()
    book.active.title = "Empty"
    sheet = book.create_sheet("Data")
    for row_number, row in enumerate(rows, 3):
        for column_number, value in enumerate(row, 2):
            sheet.cell(row_number, column_number, value)
        if y_format != "General":
            sheet.cell(row_number, 3).number_format = y_format
    if merged_range:
        sheet.merge_cells(merged_range)
    book.save(content := BytesIO())
    return content.getvalue()


def test_formula_results_are_read_to_14_figures(read_data):
    data = read_data(build_xlsx([["x", "y"], [1, 8.2 - 7.1], [123456789012345, 2.2 - 1.1], [3, 1e-7 * 3]]))
    assert data.y == [Fraction("1.1"), Fraction("1.1"), Fraction("3e-7")]
    assert data.x[1] == 123456789012345


def test_recurring_results_tie_and_measurements_keep_their_digits(read_data):
    data = read_data(build_xlsx([["x", "y"], [1, 1 / 3], [2, 4 / 3 - 1], [3, 1.234567890123456]]))
    assert data.y[0] == data.y[1]
    assert data.y[2] == Fraction("1.234567890123456")


@pytest.mark.parametrize(
    ("number_format", "values"),
    [("0%", ["87", "7.25"]), ("0.0%;[Red]-0.0%", ["87", "7.25"]), ('0.00"%"', ["0.87", "0.0725"])],
)
def test_xlsx_percentages(read_data, number_format, values):
    data = read_data(build_xlsx([["x", "y"], [1, 0.87], [2, 0.0725]], number_format))
    assert (data.x, data.y) == ([1, 2], list(map(Fraction, values)))


def test_xlsx_merged_cells(read_data):
    data = read_data(build_xlsx([["x", "y"], [1.125, 5], [None, 6], [2, 7], [None, 8]], merged_range="B4:B5"))
    assert (data.x, data.excluded_rows) == ([1.125, 1.125, 2], [("row 7", "x is empty")])


def test_xls_percentages_and_merged_cells(read_data):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    sheet.write_merge(1, 2, 0, 0, 10)
    sheet.write(3, 0, 20)
    for row, value in enumerate([0.87, 0.5, 0.07], 1):
        sheet.write(row, 1, value, xlwt.easyxf(num_format_str="0%"))
    book.save(content := BytesIO())
    data = read_data(content.getvalue())
    assert (data.x, data.y, data.units) == ([10, 10, 20], [87, 50, 7], ["", "%"])


def test_ods_percentages_and_merged_cells(read_data):
    percent = '<table:table-cell office:value-type="percentage" office:value="{}"/>'
    number = '<table:table-cell office:value-type="float" office:value="{}" table:number-rows-spanned="{}"/>'
    rows = [
        ("<table:table-cell/>", 2),
        (number.format(10, 2) + percent.format(0.87), 1),
        ("<table:covered-table-cell/>" + percent.format(0.5), 1),
        (number.format(20, 1) + percent.format(0.07), 2),
    ]
    table = "".join(
        f'<table:table-row table:number-rows-repeated="{count}">{cells}</table:table-row>'
        for cells, count in rows
    )
    with zipfile.ZipFile(content := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            '<office:document-content xmlns:office="o" xmlns:table="t"><office:body><office:spreadsheet>'
            f'<table:table table:name="One">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    data = read_data(content.getvalue())
    assert (data.x, data.y) == ([10, 10, 20, 20], [87, 50, 7, 7])


def test_dates_and_durations(read_data):
    rows = [["x", "y"], [datetime.date(2020, 2, 28), 1.5], [datetime.date(2020, 3, 1), 0.0625]]
    data = read_data(build_xlsx(rows, "[h]:mm"))
    assert (data.x, data.y, data.units) == ([0, 2], [36 * 60, 90], ["days", "minutes"])


def test_huge_duration_is_rejected_with_its_row(get_error_message):
    assert "row 5" in get_error_message(build_xlsx([["x", "y"], [1, 1.5], [2, 1e12], [3, 2]], "[h]:mm"))
