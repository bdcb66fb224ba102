"""A worksheet as text for the data box, from which the library reads the same table."""

import csv
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import BytesIO, StringIO
from itertools import chain

from handcalc.errors import InputError
from handcalc.inputs.loader import preview_table
from handcalc.inputs.model import InputSpec, Upload
from handcalc.inputs.numbers import StoredNumberText, is_number
from handcalc.inputs.sources import describe_file
from handcalc.inputs.tables.grid import Grid
from handcalc.inputs.tables.table import Table
from handcalc.inputs.tables.table_loader import read_grid
from handcalc.web.page import to_upload

_DECIMALS = re.compile(r"\.\d++(?![eE])")
_AMBIGUOUS_NUMBER = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,eE])")


def list_sheet_names(workbook_file: Upload) -> list[str]:
    """Return the names of the visible worksheets. Raises InputError if the workbook cannot be read."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    try:
        read_grid(workbook_file, "1")  # applies the size limits, and reports a damaged file
    except InputError as error:
        if error.option != "sheet":
            raise
    with load_workbook(BytesIO(workbook_file.content)) as workbook:
        return [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]


def find_sheet_name(
    workbook_file: Upload, sheet_names: list[str], table: Table, input_specs: Sequence[InputSpec]
) -> str:
    """Return the name of the sheet from which the library chose to read `table`."""
    for name in sheet_names[:-1]:
        with suppress(InputError):
            if preview_table(workbook_file, {"sheet": name}, input_specs) == table:
                return name
    return sheet_names[-1]


def append_zero(number: str) -> str:
    """Return 1.1250 for 1.125, whose decimal mark could otherwise be read as a thousands separator."""
    return _AMBIGUOUS_NUMBER.sub(r"\g<0>0", number)


def _append_exponent(number: str) -> str:
    """Return 1.125e0 for 1.125. Like a stored number, it is no evidence of the other cells' decimal mark."""
    return _DECIMALS.sub(r"\g<0>e0", number)


def format_sheet(
    workbook_file: Upload, sheet_name: str, table: Table, input_specs: Sequence[InputSpec]
) -> str:
    """Return the sheet as tab-separated text that reads as `table` under every decimal mark."""
    grid = read_grid(workbook_file, sheet_name)
    formatters = [_append_exponent] if _depends_on_decimal_mark(grid) else [append_zero, _append_exponent]
    for format_number in formatters:
        text = _format_grid(grid, format_number)
        with suppress(InputError):
            if _get_layout(preview_table(to_upload(text), {}, input_specs)) == _get_layout(table):
                return text
    raise InputError(
        f"{describe_file(workbook_file)} has a layout that the page cannot show as text: "
        "paste the cells of its table, or run the handcalc command."
    )


def _depends_on_decimal_mark(grid: Grid) -> bool:
    """Return whether a text cell is a number with a decimal comma, or with two readings."""
    text_cells = {cell for cell in chain.from_iterable(grid.rows) if not isinstance(cell, StoredNumberText)}
    return any(("," in cell or _AMBIGUOUS_NUMBER.search(cell)) and is_number(cell) for cell in text_cells)


def _format_grid(grid: Grid, format_number: Callable[[str], str]) -> str:
    """Empty lines keep the sheet's row numbers, which messages and "Left out" notes cite."""
    output = StringIO()
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    previous_number = 0
    for number, row in zip(grid.row_numbers, grid.rows, strict=True):
        output.write("\n" * (number - previous_number - 1))
        writer.writerow(
            format_number(cell) if isinstance(cell, StoredNumberText) and is_number(cell) else cell
            for cell in row
        )
        previous_number = number
    return output.getvalue().removesuffix("\n")


def _get_layout(table: Table | None) -> object:
    """Return what identifies `table`, whichever way its numbers are written."""
    assert table
    columns = [
        (is_number(column.heading) or column.heading, column.unit, column.is_numeric)
        for column in table.columns
    ]
    return columns, list(table.row_numbers), table.row_noun, len(table.excluded_rows)
