"""Layouts that only samples have: rows of unequal length, and one column with decimal commas."""

import re
from collections.abc import Sequence
from itertools import compress, islice, zip_longest

from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_NON_DATA_ROWS, quote_text, validate_cell_count, validate_row_count
from handcalc.inputs.model import ExcludedRow
from handcalc.inputs.numbers import DecimalSeparator, is_missing_value, is_number, resembles_number
from handcalc.inputs.tables.column_labels import (
    GROUP_HEADING,
    ROW_NUMBER_HEADING,
    build_column,
    counts_from_one,
    get_lookup_keys,
    normalize_heading,
)
from handcalc.inputs.tables.grid import Grid, build_grid
from handcalc.inputs.tables.header_detection import Row
from handcalc.inputs.tables.times import is_time

_LABEL_WITH_VALUE = re.compile(r"([^\W\d].*?) ?(?:[:=]|<-) ?(\S+)")
_LABEL_WITH_LIST = re.compile(r"([^\W\d]\D*?)((?: +-?[\d.]+){2,})")


def parse_decimal_comma_column(
    text: str, requested_names: Sequence[str], decimal_separator: DecimalSeparator | None
) -> Grid | None:
    """Return lines like `4,5` as one column if `decimal_separator` or a single heading says that they are."""
    if "," not in text:
        return None
    lines = [line.strip() for line in text.split("\n")]
    top_indexes = islice(compress(range(len(lines)), lines), MAX_NON_DATA_ROWS + 1)
    start = next((index for index in top_indexes if is_number(lines[index])), len(lines))
    heading = next(filter(None, reversed(lines[:start])), "")
    has_single_heading = bool(heading) and not re.search(r"[;\t|]|,(?! ?\w{1,3}$)|,\w|^\W*\d", heading)
    if decimal_separator != "comma" and (not has_single_heading or "2" in requested_names):
        return None
    values = [line for line in lines[start:] if any(map(str.isdigit, line))]
    if len(values) < 2 or not all(is_number(line) and not re.search(r"\d \d", line) for line in values):
        return None
    return build_grid([line] for line in lines)


def orient_samples(grid: Grid, requested_names: Sequence[str]) -> tuple[Grid, list[ExcludedRow]]:
    """Return `grid` with a sample in each column, and the rows that a transposition excluded."""
    if len(grid.rows) > MAX_NON_DATA_ROWS:
        return grid, []
    indent = min(next(index for index, text in enumerate(row) if text) for row in grid.rows)
    rows = [_split_label(row[indent:], grid.delimiter) for row in grid.rows]
    counts = [sum(map(_is_value, row[1:200])) for row in rows]
    start = next((index for index, count in enumerate(counts) if count > 1), None)
    if start is None:
        return grid, []
    header_index = _find_header_index(rows, start, counts)
    indexes = [index for index in range(start, len(rows)) if counts[index] and index != header_index]
    header = () if header_index is None else rows[header_index]
    if not _has_sample_per_row([rows[index] for index in indexes], header, requested_names):
        if not header:
            _validate_complete_labels(grid, rows, indexes)
        return grid, []

    used_indexes = {*indexes, header_index}
    if len(indexes) == 1:
        label = rows[start][0]
        if (
            grid.delimiter in (",", ";")
            and not header
            and re.search(r"\s\d\S*$", label)
            and label == grid.rows[start][indent]
        ):
            raise InputError(
                f"{quote_text(label)} could be a name, or a name and a value: put a colon after the name."
            )
        if start and not rows[indexes[0]][0] and not header and not any(rows[start - 1][1:]):
            rows[start] = [rows[start - 1][0], *rows[start][1:]]  # the heading is on the line above
    excluded_rows = [
        ExcludedRow(f"row {grid.row_numbers[index]}", "it is a note")
        for index in range(len(rows))
        if index not in used_indexes and (index > start or counts[index])
    ]
    columns = [rows[index] for index in indexes]
    if header and not all(map(_is_value, filter(None, header[1:]))):
        columns.insert(0, header)
    row_count = max(map(len, columns))
    validate_row_count(row_count, MAX_NON_DATA_ROWS)
    validate_cell_count(row_count * len(columns))
    transposed = build_grid(zip_longest(*columns, fillvalue=""), grid.delimiter, first_row_number=0)
    return Grid(transposed.rows, transposed.row_numbers, grid.delimiter, row_noun="value"), excluded_rows


def _is_value(text: str) -> bool:
    return is_number(text) or is_time(text)


def _split_label(row: Row, delimiter: str) -> list[str]:
    """Return the label of `row`, which is empty if it has none, followed by its other cells."""
    first, *cells = row
    if (
        resembles_number(first)
        or is_time(first)
        or (is_missing_value(first) and first.lower() not in ("", "none"))
    ):
        return ["", first, *cells]
    match = _LABEL_WITH_VALUE.fullmatch(first[:200])
    if match and _is_value(match[2]):
        return [match[1], match[2], *cells]
    if delimiter == " ":  # rows of unequal length are split less reliably than columns
        match = None if cells else _LABEL_WITH_LIST.fullmatch(first[:1000])
        if match:
            return [match[1], *match[2].split()]
        while first and any(map(_is_value, cells)) and cells[0].isalpha() and not is_missing_value(cells[0]):
            first = f"{first} {cells.pop(0)}"
    return [first, *cells]


def _find_header_index(rows: Sequence[Row], start: int, counts: Sequence[int]) -> int | None:
    """Return the index of the row that names or numbers the columns. `start` is the first row of values."""
    label, *cells = rows[start]
    is_numbering_label = not label or GROUP_HEADING.fullmatch(label) or ROW_NUMBER_HEADING.fullmatch(label)
    has_labels_below = any(rows[index][0] and counts[index] for index in range(start + 1, len(rows)))
    if is_numbering_label and has_labels_below and counts_from_one(list(filter(_is_value, cells))):
        return start
    for index in reversed(range(start)):
        if not counts[index] and sum(map(bool, rows[index])) >= max(2, counts[start] - 1):
            return index
    return None


def _has_sample_per_row(rows: Sequence[Row], header: Row, requested_names: Sequence[str]) -> bool:
    labels = [row[0] for row in rows]
    if len(rows) == 1:
        return bool(labels[0]) or not header
    if not all(labels) or len(set(labels)) < len(labels):
        return False
    if requested_names:
        keys = {key for label in labels for key in get_lookup_keys(build_column(label, ()))}
        return all(normalize_heading(name) in keys for name in requested_names)
    return not header or bool(GROUP_HEADING.fullmatch(header[0])) or any(map(is_number, header))


def _validate_complete_labels(grid: Grid, rows: Sequence[Row], indexes: Sequence[int]) -> None:
    """Below a labelled list, an unlabelled row may continue the list or be another one."""
    for index in indexes:
        if rows[indexes[0]][0] and not rows[index][0]:
            raise InputError(
                f"Row {grid.row_numbers[index]} has no label, unlike row {grid.row_numbers[indexes[0]]}: "
                "write each sample on one line, or give the columns headings."
            )
