"""Reads a two-way frequency table as three columns: its two variables and the frequency of each pair."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import filterfalse

from handcalc.errors import InputError
from handcalc.inputs.class_intervals import is_class, is_year_range
from handcalc.inputs.limits import quote_text
from handcalc.inputs.numbers import is_number, parse_by_separator
from handcalc.inputs.tables.column_labels import build_column
from handcalc.inputs.tables.grid import Grid
from handcalc.inputs.tables.table import Table

_CORNER = re.compile(r"([^\\]+?) *\\ *([^\\]+)|([^/()]+?) */ *([^/()]+)")  # the rows' name, then the columns'
_TOTAL_LABEL = re.compile(r"(?i)totals?|sum|all|f_?[xy]?")
_COUNT = re.compile(r"([0-9]{1,15})(?:\.0+)?|[-–—−.·]?")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")


def _is_value(text: str) -> bool:
    return is_number(text) or (is_class(text) and not is_year_range(text))


def parse_two_way_table(grid: Grid, requested_names: Sequence[str]) -> Table | None:
    """Return one row for each non-empty cell of `grid`, or None if it is not a two-way table."""
    start = next((index for index, row in enumerate(grid.rows) if sum(map(bool, row)) > 1), len(grid.rows))
    if len(grid.rows) - start < 3:
        return None
    header, body = list(grid.rows[start]), grid.rows[start + 1 :]
    if header[0] and _is_value(header[0]) and all(len(row) == len(header) + 1 for row in body):
        header.insert(0, "")  # an empty corner leaves no cell in aligned text
    while not header[-1]:
        header.pop()
    corner, labels = header[0], header[1:]
    has_total_column = bool(_TOTAL_LABEL.fullmatch(labels[-1]))
    column_values = labels[:-1] if has_total_column else labels
    if "\\" in corner and not requested_names and any(map(_is_value, column_values)):
        for text in filterfalse(_is_value, column_values):
            raise InputError(
                f"The heading {quote_text(text)} of the two-way table is not a number or a class: correct it."
            )
    if len(column_values) < 2 or _is_value(corner) or not all(map(_is_value, column_values)):
        return None
    has_total_row = bool(_TOTAL_LABEL.fullmatch(body[-1][0]))
    row_values = [row[0] for row in (body[:-1] if has_total_row else body)]
    if not any(map(_is_value, row_values)) or not _has_two_way_header(corner, column_values, requested_names):
        return None
    is_unmarked = not (corner or has_total_row or has_total_column)
    if is_unmarked and _is_headerless_data(column_values, row_values, requested_names):
        return None

    row_numbers = grid.row_numbers[start + 1 :]
    counts = [
        _parse_counts(row, number, len(labels), grid) for row, number in zip(body, row_numbers, strict=True)
    ]
    if has_total_column:
        _validate_totals(counts, [f"row {quote_text(row[0])}" for row in body])
    if has_total_row:
        _validate_totals(list(zip(*counts, strict=True)), [f"column {quote_text(text)}" for text in labels])
    cells = [
        (column_value, row_value, str(count), number)
        for row_value, row_counts, number in zip(row_values, counts, row_numbers, strict=False)
        for column_value, count in zip(column_values, row_counts, strict=False)
        if count
    ]
    if not cells:
        raise InputError("Every frequency in the two-way table is 0, so there are no data.")
    across, down, frequencies, numbers = zip(*cells, strict=True)
    match = _CORNER.fullmatch(corner)
    down_name, across_name = filter(None, match.groups()) if match else (corner or "y", "x")
    if not match and corner.lower() == "x":
        across_name = "y"
    columns = (
        build_column(across_name, across),
        build_column(down_name, down),
        build_column("f", frequencies),
    )
    return Table(columns, numbers, infer_decimal_separator=grid.infer_decimal_separator)


def _has_two_way_header(corner: str, column_values: Sequence[str], requested_names: Sequence[str]) -> bool:
    """Numbers also head ordinary columns: years, and the 0, 1, 2 that pandas writes."""
    if "\\" in corner or any(not is_number(text) for text in column_values):
        return True
    if all(map(_YEAR.fullmatch, column_values)) or set(requested_names).intersection(column_values):
        return False
    is_default_header = list(column_values) == [str(index) for index in range(len(column_values))]
    return bool(_CORNER.fullmatch(corner)) or not (corner or is_default_header)


def _is_headerless_data(
    column_values: Sequence[str], row_values: Sequence[str], requested_names: Sequence[str]
) -> bool:
    """Return whether an empty corner is a missing value: the labels of a two-way table are sorted."""
    if not all(map(is_number, [*column_values, *row_values])):
        return False
    has_positions = any(name.isdecimal() for name in requested_names)
    return has_positions or not (_is_strictly_monotonic(column_values) and _is_strictly_monotonic(row_values))


def _is_strictly_monotonic(texts: Sequence[str]) -> bool:
    numbers = (next(iter(parse_by_separator(text).values())) for text in texts)
    values = [Fraction(number.numerator, number.denominator) for number in numbers]
    return sorted(set(values)) in (values, values[::-1])


def _parse_counts(row: Sequence[str], row_number: int, count: int, grid: Grid) -> list[int]:
    cells = list(row[1:])
    if any(cells[count:]) or (grid.delimiter == " " and len(cells) < count):
        raise InputError(
            f"Row {row_number} of the two-way table has {len(cells)} cells for {count} columns: "
            "give one for each, with 0 for an empty cell."
        )
    counts = []
    for text in (cells + [""] * count)[:count]:
        if not (match := _COUNT.fullmatch(text)):
            raise InputError(
                f"{quote_text(text)} in row {row_number} of the two-way table is not a frequency: "
                "give a whole number from 0 up."
            )
        counts.append(int(match[1] or 0))
    return counts


def _validate_totals(lines: Sequence[Sequence[int]], locations: Sequence[str]) -> None:
    """Each of `lines` ends in its total, which is 0 if the cell is empty."""
    for (*counts, total), location in zip(lines, locations, strict=True):
        if total and total != sum(counts):
            raise InputError(
                f"The frequencies in {location} add up to {sum(counts)}, but its total is {total}: "
                "correct one of them."
            )
