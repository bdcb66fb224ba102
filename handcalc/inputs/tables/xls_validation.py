"""Rejects an xls file for which calamine would allocate memory without bound."""

from io import StringIO
from struct import unpack_from

from handcalc.inputs.limits import validate_cell_count

# BIFF record types. A cell record starts with its row and column index.
_BOF, _DIMENSIONS, _FILEPASS = 0x0809, 0x0200, 0x002F
_CELL_RECORDS = {0x0006, 0x00BD, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E}
_MAX_ROW_COUNT, _MAX_COLUMN_COUNT = 65_536, 256  # of the format


def validate_xls(content: bytes) -> None:
    """Raise ValueError if `content` is corrupt, and InputError if its sheets span too many cells."""
    try:
        cell_count = _count_spanned_cells(_read_workbook_stream(content))
    except Exception as error:  # xlrd raises assertion, index and struct errors for a damaged file
        raise ValueError("The xls file is corrupt.") from error
    validate_cell_count(cell_count)


def _read_workbook_stream(content: bytes) -> bytes:
    """Return the BIFF records; none for another compound file, such as an encrypted xlsx."""
    from xlrd.compdoc import CompDoc

    document = CompDoc(content, logfile=StringIO(), ignore_workbook_corruption=True)
    for entry in document.dirlist:
        if entry.name in ("Workbook", "Book"):
            table = document.SSAT if entry.tot_size < document.min_size_std_stream else document.SAT
            sector = entry.first_SID
            for _ in table:
                if sector >= 0:
                    sector = table[sector]
            if sector >= 0:
                raise ValueError(f"The sector chain of stream {entry.name!r} is cyclic.")
            return bytes(document.get_named_stream(entry.name) or b"")
    return b""


def _count_spanned_cells(stream: bytes) -> int:
    """Return the total area of the sheets, from A1: calamine loads all of them as full rectangles."""
    offset = cell_count = height = width = 0
    while offset + 4 <= len(stream):
        record_type, length = unpack_from("<HH", stream, offset)
        if record_type in _CELL_RECORDS:
            row, column = unpack_from("<HH", stream, offset + 4)
            height, width = max(height, row + 1), max(width, column + 1)
        elif record_type == _BOF:
            cell_count, height, width = cell_count + height * width, 0, 0
        elif record_type == _DIMENSIONS and length == 14:
            first_row, end_row, first_column, end_column = unpack_from("<IIHH", stream, offset + 4)
            if max(first_row, end_row) > _MAX_ROW_COUNT or max(first_column, end_column) > _MAX_COLUMN_COUNT:
                raise ValueError(f"A sheet declares {end_row} rows and {end_column} columns.")
        elif record_type == _FILEPASS:  # the other records are encrypted
            break
        offset += 4 + length
    return cell_count + height * width
