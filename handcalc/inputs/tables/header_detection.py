"""What stands above the data: titles, the header and a row of units."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from handcalc.inputs.numbers import is_empty_or_na, is_missing_value, is_number, resembles_number
from handcalc.inputs.tables.column_labels import (
    VARIABLE_ROLE,
    build_column,
    get_lookup_keys,
    is_unit,
    normalize_heading,
)
from handcalc.inputs.tables.grid import Grid

Row = Sequence[str]
_QUALIFIED_VALUE = re.compile(
    r"-?inf(?:inity)?|absent|unknown|tbd|(?:about|approx\w*\.?|around|ca?\.|[~≈<>≤≥]) *-?\d.*", re.IGNORECASE
)


@dataclass(frozen=True)
class HeaderRows:
    data_start_index: int  # the first row of data
    header: Row = ()
    units: Row = ()
    upper_header: Row = ()  # a row of further names above the header


def get_cell(row: Row, index: int) -> str:
    return row[index] if index < len(row) else ""


def is_malformed_value(text: str) -> bool:
    """Return whether `text` is a value such as `2O`, `5 kg` or `about 5`, as opposed to a heading."""
    first_word, _, rest = text.partition(" ")
    is_measurement = is_number(first_word) and is_unit(rest)
    return resembles_number(text) or is_measurement or bool(_QUALIFIED_VALUE.fullmatch(text))


def find_header_rows(
    grid: Grid, numeric_columns: Sequence[int], requested_names: Sequence[str]
) -> HeaderRows:
    """`numeric_columns` are the columns of numbers, and `requested_names` the names that the user chose x and
    y by.
    """
    rows = grid.rows
    first = _find_first_data_row(rows, numeric_columns)
    index = next(
        (index for index in reversed(range(first)) if _is_header(rows[index], numeric_columns)), None
    )
    if index is None or not _is_definite_header(grid, index, first, numeric_columns, requested_names):
        if _has_numbers_as_names(rows[first:], numeric_columns, requested_names):
            return HeaderRows(first + 1, rows[first])
        if (
            first
            and not _are_rows_adjacent(grid, index, first)
            and _is_mixed_header(rows[first - 1], numeric_columns)
        ):
            return HeaderRows(first, rows[first - 1])
    if index is None:
        while first and any(
            resembles_number(get_cell(rows[first - 1], column)) for column in numeric_columns
        ):
            if (
                _is_word(get_cell(rows[first - 1], numeric_columns[0]))
                and grid.row_numbers[first] > grid.row_numbers[first - 1] + 1
            ):
                break  # such as "Rows: 8" among the details of an export
            first -= 1
        return HeaderRows(first)

    while (
        index
        and _is_header(rows[index - 1], numeric_columns)
        and _is_malformed_data_row(rows[index], rows[index - 1], numeric_columns, requested_names)
    ):
        index -= 1
    lower = rows[index]
    upper = rows[index - 1] if index and sum(map(bool, rows[index - 1])) > 1 else ()
    if upper and _is_header(upper, numeric_columns) and _is_units_under_header(lower, upper, requested_names):
        return HeaderRows(index + 1, upper, lower)
    upper = upper if grid.row_numbers[index] == grid.row_numbers[index - 1] + 1 else ()
    only_letters = upper and all(
        VARIABLE_ROLE.fullmatch(normalize_heading(get_cell(lower, column))) and get_cell(upper, column)
        for column in numeric_columns
    )
    if only_letters and (
        _contains_requested_name(upper, requested_names) or grid.delimiter not in (",", " ")
    ):  # else perhaps a title
        lower, upper = upper, lower
    if index + 1 < first and _is_units_row(rows[index + 1], numeric_columns):
        return HeaderRows(index + 2, lower, rows[index + 1], upper)
    return HeaderRows(index + 1, lower, (), upper)


def _is_definite_header(
    grid: Grid, index: int, first: int, numeric_columns: Sequence[int], requested_names: Sequence[str]
) -> bool:
    """Return whether a row of text is the header beyond doubt, and not a title or a row of group names."""
    names = [get_cell(grid.rows[index], column) for column in numeric_columns]
    distinct = len(set(names)) == len(names) and all(names[numeric_columns[0] == 0 :])
    return distinct and (
        _are_rows_adjacent(grid, index, first)
        or not requested_names
        or _contains_requested_name(grid.rows[index], requested_names)
    )


def _are_rows_adjacent(grid: Grid, index: int | None, first: int) -> bool:
    """Return whether no empty row lies between the two."""
    return index is not None and grid.row_numbers[first] - grid.row_numbers[index] == first - index


def _find_first_data_row(rows: Sequence[Row], numeric_columns: Sequence[int]) -> int:
    partial = None
    for index, row in enumerate(rows):
        cells = [get_cell(row, column) for column in numeric_columns]
        count = sum(map(is_number, cells))
        if count >= min(2, len(numeric_columns)) and count + sum(map(is_missing_value, cells)) == len(
            numeric_columns
        ):
            return index
        if count and partial is None:
            partial = index
    return partial or 0


def _is_word(text: str) -> bool:
    return not is_empty_or_na(text) and not resembles_number(text)


def _is_header(row: Row, numeric_columns: Sequence[int]) -> bool:
    """Text above the columns of numbers. A title has only one cell."""
    cells = [get_cell(row, column) for column in numeric_columns]
    texts = [text for text in cells if not is_empty_or_na(text)]
    if any(map(is_number, texts)):
        return False
    return len(texts) > 1 or (len(texts) == 1 and len(numeric_columns) < 3 and bool(cells[-1]))


def _is_mixed_header(row: Row, numeric_columns: Sequence[int]) -> bool:
    """Such as `Dose, 10, 20` or `2019, 2020, Change`."""
    cells = [get_cell(row, column) for column in numeric_columns]
    numbers = list(filter(is_number, cells))
    has_names = _is_word(cells[0]) or (any(map(_is_word, cells)) and all(map(_is_year, numbers)))
    return all(cells[1:]) and bool(numbers) and has_names


def _is_malformed_data_row(
    row: Row, above: Row, numeric_columns: Sequence[int], requested_names: Sequence[str]
) -> bool:
    """Such as `2O, 9 kg` or `absent, absent`: these are to be refused, not taken for names."""
    texts = [get_cell(row, column) for column in numeric_columns if get_cell(row, column)]
    if _is_units_row(row, numeric_columns):
        return False
    is_named_case = (
        numeric_columns[0] > 0 and row[0] and above[0] and not row[0].casefold().startswith("unit")
    )
    if (
        is_named_case
        and _contains_requested_name(above, requested_names or ["y"])
        and not _contains_requested_name(row, requested_names or ["y"])
    ):
        return True
    if any(re.fullmatch("absent|missing|unknown|error|tbd", text.casefold()) for text in texts):
        return True
    return all(re.match(r"\W*\d", text) or not _is_word(text) for text in texts) or len(
        set(texts)
    ) == 1 < len(texts)


def _is_units_row(row: Row, numeric_columns: Sequence[int]) -> bool:
    """A dash can mean "no unit", but beside a name, dashes stand for missing values."""
    texts = [get_cell(row, column) for column in numeric_columns if get_cell(row, column)]
    is_named = numeric_columns[0] > 0 and row[0][:1].isalpha() and not row[0].casefold().startswith("unit")
    return bool(texts) and all(map(is_unit, texts)) and not (is_named and not "".join(texts).strip("-–—"))


def _is_year(text: str) -> bool:
    return bool(re.fullmatch(r"(?:18|19|20)[0-9]{2}", text))


def _has_numbers_as_names(
    rows: Sequence[Row], numeric_columns: Sequence[int], requested_names: Sequence[str]
) -> bool:
    """Return whether the first row holds the names that were asked for, or years above other numbers."""
    first, *below = rows[:100]
    names = [name for name in requested_names if not (name.isdecimal() and int(name[:9]) <= len(first))]
    if names and all(name in first for name in names):
        return True
    years = [column for column in numeric_columns if _is_year(get_cell(first, column))]
    if len({first[column] for column in years}) < max(
        2, sum(bool(get_cell(first, column)) for column in numeric_columns)
    ):
        return False
    return 2 * sum(_is_year(get_cell(row, column)) for row in below for column in years) < len(below) * len(
        years
    )


def _contains_requested_name(row: Row, requested_names: Sequence[str]) -> bool:
    return any(
        normalize_heading(name) in get_lookup_keys(build_column(text, ()))
        for text in row[:1000]
        for name in requested_names[:25]
    )


def _is_units_under_header(lower: Row, upper: Row, requested_names: Sequence[str]) -> bool:
    filled = [index for index, text in enumerate(lower) if text]
    if _contains_requested_name(lower, requested_names) and not _contains_requested_name(
        upper, requested_names
    ):
        return False
    if any(
        VARIABLE_ROLE.fullmatch(normalize_heading(lower[index])) or not get_cell(upper, index)
        for index in filled
    ):
        return False
    if _contains_requested_name(upper, requested_names) and not _contains_requested_name(
        lower, requested_names
    ):
        return True
    return 2 * sum(is_unit(lower[index]) for index in filled) >= len(filled)
