"""Data laid out in rows, as textbooks print them, turned into columns."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from handcalc.errors import InputError
from handcalc.inputs.class_intervals import is_class
from handcalc.inputs.limits import MAX_NON_DATA_ROWS, quote_text, validate_cell_count, validate_row_count
from handcalc.inputs.model import ExcludedRow
from handcalc.inputs.numbers import is_empty_or_na, is_number, resembles_number
from handcalc.inputs.tables.column_labels import build_column, get_lookup_keys, normalize_heading
from handcalc.inputs.tables.grid import Grid
from handcalc.inputs.tables.times import is_time


def orient_by_columns(grid: Grid, requested_names: Sequence[str]) -> tuple[Grid, list[ExcludedRow]]:
    """Return the grid with a variable in each column, and the rows that did not fit into it.

    `requested_names` are the names that the user chose x and y by.
    """
    if len(grid.rows) > MAX_NON_DATA_ROWS:
        return grid, []
    counts = [sum(map(is_number, row[:100])) for row in grid.rows]
    if sum(count > 1 for count in counts) < 2:
        counts = [
            sum(is_number(text) or is_time(text) or is_class(text) for text in row[:100]) for row in grid.rows
        ]
    block = [index for index, count in enumerate(counts) if count and 2 * count >= max(counts)]
    if len(block) < 2:
        return grid, []
    rows = [grid.rows[index] for index in block]
    label_index = min(next(index for index, text in enumerate(row) if text) for row in rows)
    width = max(_count_filled_cells(row) for row in rows)
    above = grid.rows[block[0] - 1] if block[0] else []
    header = above if _count_filled_cells(above) >= max(2, width - 1) else []
    if not _is_row_oriented(
        [row[label_index:] for row in rows], header[label_index:], width, requested_names
    ):
        return grid, []

    validate_row_count(width, MAX_NON_DATA_ROWS)
    for index in block:
        if len(grid.rows[index]) != len(rows[0]):
            first, other = (
                _describe_row_length(grid, row_index, label_index) for row_index in (block[0], index)
            )
            raise InputError(
                f"The rows must pair up, but {first} and {other}: add what is missing, or write NA for it."
            )
    data_rows = [row for row in grid.rows[block[0] :] if 2 * _count_filled_cells(row) > width or row in rows]
    validate_cell_count((len(data_rows) + 1) * max(map(len, [header, *data_rows])))
    source_rows = [header, *data_rows] if header else data_rows
    transposed_rows = list(enumerate(zip_longest(*source_rows, fillvalue=""), 1))
    kept = [(number, row) for number, row in transposed_rows if any(row)]
    excluded_rows = [
        ExcludedRow(f"row {grid.row_numbers[index]}", "it is a note")
        for index, row in enumerate(grid.rows)
        if row is not header and row not in data_rows and (index > block[0] or counts[index])
    ]
    return Grid(
        [row for _, row in kept], [number for number, _ in kept], grid.delimiter, row_noun="column"
    ), excluded_rows


def _is_row_oriented(
    rows: list[Sequence[str]], header: Sequence[str], width: int, requested_names: Sequence[str]
) -> bool:
    if not rows[0][0] and len(rows) > 2:  # years or numbers head the cases, beside an empty corner
        rows, header = rows[1:], rows[0]
        if not {"y", *map(normalize_heading, requested_names)} & _collect_heading_keys(
            row[0] for row in rows if not is_number(row[0])
        ):
            return False
    labels = [row[0] for row in rows]
    if any(is_empty_or_na(label) or resembles_number(label) or is_time(label) for label in labels):
        return (
            len(rows) == 2 < width
            and not header
            and set(requested_names) <= {"1", "2"}
            and all(map(is_number, labels))
        )
    row_keys = _collect_heading_keys(labels)
    column_keys = _collect_heading_keys((header or rows[0])[1:200])
    names = {normalize_heading(name) for name in requested_names}
    if any(not name.isdecimal() or len(name) > 2 for name in names):
        return bool(names & row_keys) and not names <= column_keys
    if "y" in column_keys or "y" in row_keys:
        return "y" not in column_keys and bool({"x", "x1"} & row_keys or len(rows) == 2)
    if header:  # a few long rows under the names of the cases
        return len(rows) <= 3 and width >= 2 * len(rows) and not names
    return width > len(rows)


def _collect_heading_keys(headings: Iterable[str]) -> set[str]:
    return {key for heading in headings for key in get_lookup_keys(build_column(heading, ()))}


def _count_filled_cells(row: Sequence[str]) -> int:
    return len(row) - row.count("")


def _describe_row_length(grid: Grid, index: int, label_index: int) -> str:
    row = grid.rows[index][label_index:]
    if is_number(row[0]):
        return f"row {grid.row_numbers[index]} has {len(row):,} values"
    return f"{quote_text(row[0])} has {len(row) - 1:,} values"
