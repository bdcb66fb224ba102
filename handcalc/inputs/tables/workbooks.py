"""A sheet of an xlsx, xls or ods workbook as rows of text cells."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from io import BytesIO
from typing import TYPE_CHECKING, Any

from handcalc.errors import InputError
from handcalc.inputs.limits import (
    MAX_NON_DATA_ROWS,
    format_quoted_list,
    quote_text,
    validate_byte_count,
    validate_cell_count,
    validate_row_count,
)
from handcalc.inputs.model import Upload
from handcalc.inputs.numbers import StoredNumberText, is_number, to_cell_text
from handcalc.inputs.sources import describe_file
from handcalc.inputs.tables.column_labels import normalize_heading
from handcalc.inputs.tables.grid import Grid, build_grid
from handcalc.inputs.tables.times import is_time
from handcalc.inputs.tables.xls_validation import validate_xls

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

# A formula's rounding error fills the last digits of a float: 8.2 − 7.1 = 1.0999999999999996.
SIGNIFICANT_FIGURES = 14
_DAMAGE_ERRORS = (EOFError, OSError, RuntimeError, ValueError, KeyError, SyntaxError)


def read_workbook_grid(file: Upload, sheet: str | None, rank_grid: Callable[[Grid], int]) -> Grid:
    import zipfile
    import zlib

    from python_calamine import CalamineError, PasswordError, load_workbook

    try:
        if file.content.startswith(b"PK"):
            with zipfile.ZipFile(BytesIO(file.content)) as archive:
                validate_byte_count(
                    sum(part.file_size for part in archive.infolist()), f"{describe_file(file)}, unpacked,"
                )
                for part in archive.infolist():  # reading also shows up a part that understates its size
                    _validate_sheet_extent(archive.read(part))
        else:
            validate_xls(file.content)
        with load_workbook(BytesIO(file.content)) as workbook:
            return _select_sheet_grid(workbook, file.content, sheet, rank_grid)
    except InputError:
        raise
    except PasswordError:
        raise InputError(f"{describe_file(file)} has a password: save a copy without one.") from None
    except BaseException as error:
        library_errors = (CalamineError, zipfile.BadZipFile, zlib.error)
        is_panic = type(error).__name__ == "PanicException"  # a Rust panic; the class cannot be imported
        if not (is_panic or isinstance(error, library_errors + _DAMAGE_ERRORS)):
            raise
        raise InputError(
            f"{describe_file(file)} is damaged or is not a workbook: save it again as xlsx, ods or CSV."
        ) from None


def _validate_sheet_extent(xml: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell in a tiny file would cost gigabytes."""
    from handcalc.inputs.tables.workbook_formats import get_column_index

    if b"<table:table-row" in xml:
        for table in xml.split(b"<table:table "):
            _validate_ods_extent(table)
        return
    cells = re.findall(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^<>]{0,200}(?<!/)>\s*<(?!/)', xml)
    if cells:
        letters = max({letters for letters, _ in cells}, key=lambda letters: (len(letters), letters))
        width = get_column_index(letters.decode()) + 1
        rows = {row for _, row in cells}
        validate_cell_count(width * max(map(int, rows)))


def _validate_ods_extent(table: bytes) -> None:
    rows = widest = 0
    for row in table.split(b"<table:table-row")[1:]:
        repeated = re.search(rb'rows-repeated="([0-9]{1,12})"', row)
        rows += int(repeated[1]) if repeated else 1
        if (last := row.rfind(b"value-type=")) >= 0:
            filled = row[: row.find(b">", last)]
            repeats = map(int, re.findall(rb'columns-repeated="([0-9]{1,12})"', filled))
            widest = max(widest, filled.count(b"<table:table-cell") + sum(repeats))
            validate_cell_count(rows * widest)


def _select_sheet_grid(
    workbook: "CalamineWorkbook", content: bytes, sheet: str | None, rank_grid: Callable[[Grid], int]
) -> Grid:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [item for item in workbook.sheets_metadata if item.typ == SheetTypeEnum.WorkSheet]
    visible = [item.name for item in sheets if item.visible == SheetVisibleEnum.Visible]
    if sheet is not None:
        named = [item.name for item in sheets if normalize_heading(item.name) == normalize_heading(sheet)]
        named += [name for index, name in enumerate(visible, 1) if str(index) == sheet]
        if not named:
            raise InputError(
                f"There is no sheet {quote_text(sheet)}: give --sheet {format_quoted_list(visible, 'or')}.",
                "sheet",
            )
        if not (grid := _read_sheet_grid(workbook, content, named[0])).rows:
            raise InputError(
                f"The sheet {quote_text(named[0])} is empty: choose another with --sheet.", "sheet"
            )
        return grid

    grids, cells = {}, 0
    for name in visible:
        if (grid := _read_sheet_grid(workbook, content, name)).rows:
            grids[name] = grid
            validate_cell_count(cells := cells + sum(map(len, grid.rows)))
    if not grids:
        raise InputError("The workbook is empty: save it again with the data in it.")
    ranks = {name: rank_grid(grid) if len(grids) > 1 else 0 for name, grid in grids.items()}
    best = [name for name, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) > 1:
        raise InputError(
            f"The workbook has several sheets: give --sheet {format_quoted_list(best, 'or')}.", "sheet"
        )
    return grids[best[0]]


def _read_sheet_grid(workbook: "CalamineWorkbook", content: bytes, name: str) -> Grid:
    from handcalc.inputs.tables.workbook_formats import is_ods, read_formats

    has_merge_ranges = not is_ods(content)
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=has_merge_ranges)
    if sheet.start is None:
        return build_grid([])
    validate_cell_count(sheet.height * sheet.width)
    values = _read_values(sheet)
    validate_row_count(sum(row.count("") < len(row) for row in values), MAX_NON_DATA_ROWS)
    floats = _format_floats({value for row in values for value in row if type(value) is float})
    rows = [
        [floats[value] if type(value) is float else _format_cell(value) for value in row] for row in values
    ]
    top, left = sheet.start
    row_range, column_range = range(top, top + len(rows)), range(left, left + sheet.width)
    formats = read_formats(content, name)
    for row, column in formats.percent_cells:
        if (
            row in row_range
            and column in column_range
            and type(values[row - top][column - left]) in (int, float)
        ):
            rows[row - top][column - left] = StoredNumberText(
                f"{Decimal(rows[row - top][column - left]).scaleb(2):f}%"
            )
    spans = formats.merged_spans
    if has_merge_ranges:
        spans = [(first, last, column) for (first, column), (last, _) in sheet.merged_cell_ranges]
    validate_cell_count(sum(min(abs(last - first), len(rows)) for first, last, _ in spans))
    for first, last, column in spans:
        # Merged text is a heading or a label, which would be misread if it were repeated.
        text = rows[first - top][column - left] if first in row_range and column in column_range else ""
        if is_number(text) or is_time(text):
            for cells in rows[first - top : last - top + 1]:
                cells[column - left] = text
    return build_grid(rows, first_row_number=top + 1)


def _read_values(sheet: "CalamineSheet") -> list[list[Any]]:
    try:
        return sheet.to_python(preserve_errors=True)
    except OverflowError:
        row_number = 1
        with suppress(OverflowError):
            for _ in sheet.iter_rows():
                row_number += 1
        raise InputError(
            f"A duration in row {row_number} of the sheet {quote_text(sheet.name)} is too large: "
            "correct it, or format the cell as a number."
        ) from None


def _format_floats(values: set[float]) -> dict[float, str]:
    """Return the text of each value, rounded to SIGNIFICANT_FIGURES where that removes rounding error.

    It does if the result ends in zeros, or equals that of another value. Other values keep all their digits.
    """
    texts: dict[float, str] = {
        value: StoredNumberText(int(value)) for value in values if value.is_integer() and abs(value) < 1e15
    }
    rounded = {value: f"{value:.{SIGNIFICANT_FIGURES}g}" for value in values.difference(texts)}
    counts = Counter(rounded.values())
    for value, text in rounded.items():
        digits = text.partition("e")[0].replace(".", "").strip("-0")
        texts[value] = StoredNumberText(
            text if len(digits) < SIGNIFICANT_FIGURES - 1 or counts[text] > 1 else value
        )
    return texts


def _format_cell(value: object) -> str:
    if type(value) is str:
        return value.strip()
    if isinstance(value, timedelta):
        hours, remainder = divmod(abs(value), timedelta(hours=1))
        sign = "-" if value < timedelta() else ""
        return f"{sign}{hours}{str(remainder).removeprefix('0')}"
    # Only an error cell has a value of its own: its text, such as #DIV/0!.
    return to_cell_text(getattr(value, "value", value))
