"""What calamine does not report about a sheet: percent formats, and the merged cells of an ods file."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO, StringIO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from handcalc.inputs.limits import validate_cell_count

_BUILT_IN_PERCENT_FORMATS = {"9", "10"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


@dataclass
class SheetFormats:
    """Positions are zero-based, from A1."""

    percent_cells: list[tuple[int, int]] = field(default_factory=list)  # row, column
    merged_spans: list[tuple[int, int, int]] = field(default_factory=list)  # first row, last row, column


def is_ods(content: bytes) -> bool:
    return content.startswith(b"PK") and "content.xml" in ZipFile(BytesIO(content)).namelist()


def read_formats(content: bytes, sheet_name: str) -> SheetFormats:
    """Return the formats of one sheet. The cells are scanned only if the workbook has such a format."""
    if not content.startswith(b"PK"):
        return SheetFormats(_find_xls_percent_cells(content, sheet_name))
    with ZipFile(BytesIO(content)) as archive:
        if is_ods(content):
            return _read_ods_formats(archive.read("content.xml"), sheet_name)
        return SheetFormats(list(_find_xlsx_percent_cells(archive, sheet_name)))


@lru_cache(maxsize=1024)
def get_column_index(letters: str) -> int:
    """Return 0 for A and 26 for AA."""
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _is_percent_format(code: str) -> bool:
    """A quoted or escaped % is only a suffix, and does not scale the value."""
    return "%" in _LITERAL.sub("", code)


def _get_attribute(element: Element, local_name: str, default: str = "") -> str:
    values = (value for name, value in element.items() if name.rpartition("}")[2] == local_name)
    return next(values, default)


def _find_xls_percent_cells(content: bytes, sheet_name: str) -> list[tuple[int, int]]:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=content,
            formatting_info=True,
            on_demand=True,
            logfile=StringIO(),
            ignore_workbook_corruption=True,
        )
        codes = {key: entry.format_str or "" for key, entry in book.format_map.items()}
        styles = {xf.xf_index for xf in book.xf_list if _is_percent_format(codes.get(xf.format_key, ""))}
        if not styles:
            return []
        sheet = book.sheet_by_name(sheet_name)
    except Exception as error:  # xlrd raises assertion, index and struct errors for a damaged file
        raise ValueError(f"The formats of sheet {sheet_name!r} are unreadable.") from error
    cells = ((row, column) for row in range(sheet.nrows) for column in range(sheet.ncols))
    return [position for position in cells if sheet.cell_xf_index(*position) in styles]


def _find_xlsx_percent_cells(archive: ZipFile, sheet_name: str) -> Iterator[tuple[int, int]]:
    if not {"xl/styles.xml", "xl/workbook.xml"} <= set(archive.namelist()):
        return
    styles = fromstring(archive.read("xl/styles.xml"))
    codes = {entry.get("numFmtId"): entry.get("formatCode", "") for entry in styles.iterfind("{*}numFmts/*")}
    formats = (_BUILT_IN_PERCENT_FORMATS - set(codes)) | {
        key for key in codes if _is_percent_format(codes[key])
    }
    percent_styles = {
        str(index)
        for index, xf in enumerate(styles.iterfind("{*}cellXfs/*"))
        if xf.get("numFmtId") in formats
    }
    if not percent_styles:
        return
    row = -1
    for _, element in iterparse(archive.open(_find_sheet_part(archive, sheet_name))):
        if element.tag.endswith("}row"):
            row, column = int(element.get("r", row + 2)) - 1, -1
            for cell in element:
                letters = cell.get("r", "").rstrip("0123456789")
                column = get_column_index(letters) if letters else column + 1
                if cell.get("s", "0") in percent_styles and len(cell):
                    yield row, column
            element.clear()


def _find_sheet_part(archive: ZipFile, sheet_name: str) -> str:
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*")
    relation = {sheet.get("name"): _get_attribute(sheet, "id") for sheet in sheets}[sheet_name]
    relations = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {entry.get("Id"): entry.get("Target", "") for entry in relations}[relation]
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _read_ods_formats(xml: bytes, sheet_name: str) -> SheetFormats:
    formats = SheetFormats()
    if not re.search(rb'value-type="percentage"|rows-spanned="(?!1")', xml):
        return formats
    tables = fromstring(xml).iterfind(".//{*}spreadsheet/{*}table")
    table = {_get_attribute(table, "name"): table for table in tables}[sheet_name]
    row = 0
    for element in table.iterfind(".//{*}table-row"):
        rows = range(row, row := row + int(_get_attribute(element, "number-rows-repeated", "1")))
        column = 0
        for cell in element:
            columns = range(
                column, column := column + int(_get_attribute(cell, "number-columns-repeated", "1"))
            )
            value_type = _get_attribute(cell, "value-type")
            if value_type == "percentage":
                validate_cell_count(len(formats.percent_cells) + len(rows) * len(columns))
                formats.percent_cells += [(at_row, at_column) for at_row in rows for at_column in columns]
            if value_type and (span := int(_get_attribute(cell, "number-rows-spanned", "1"))) > 1:
                formats.merged_spans += [(rows[0], rows[0] + span - 1, at_column) for at_column in columns]
    return formats
