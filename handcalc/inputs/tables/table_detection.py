"""Finding the table among the rows of a source."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from operator import itemgetter

from handcalc.errors import InputError, format_list
from handcalc.inputs.limits import (
    format_quoted_list,
    quote_text,
    validate_cell_count,
    validate_column_count,
    validate_row_count,
)
from handcalc.inputs.model import ExcludedRow
from handcalc.inputs.numbers import is_missing_value, is_number
from handcalc.inputs.tables.column_labels import (
    VARIABLE_ROLE,
    build_column,
    get_lookup_keys,
    normalize_heading,
)
from handcalc.inputs.tables.footer_detection import find_appendix_start, find_note_rows
from handcalc.inputs.tables.grid import Grid
from handcalc.inputs.tables.header_detection import (
    HeaderRows,
    Row,
    find_header_rows,
    get_cell,
    is_malformed_value,
)
from handcalc.inputs.tables.orientation import orient_by_columns
from handcalc.inputs.tables.sample_layouts import orient_samples
from handcalc.inputs.tables.stacked_tables import find_matching_tables
from handcalc.inputs.tables.summary_detection import find_summary_rows
from handcalc.inputs.tables.table import Table, TableColumn, TableLayout
from handcalc.inputs.tables.times import is_time


def get_min_column_count(layout: TableLayout) -> int:
    """Return how many columns of values a table in `layout` has at least."""
    return 1 if layout in ("sample", "labelled") else 2


def find_table(grid: Grid, requested_names: Sequence[str] = (), layout: TableLayout = "paired") -> Table:
    """Assign every row of `grid` to the data, to the titles and header, or to `excluded_rows`."""
    matches = find_matching_tables(grid, requested_names)
    first, *others = (
        _build_table(part, requested_names, excluded_rows, layout) for part, excluded_rows in matches
    )
    keys = [normalize_heading(name) for name in requested_names] or ["x", "y"]

    def get_named_cells(table: Table) -> list[Sequence[str]]:
        return [column.cells for name in keys for column in table.columns if name in get_lookup_keys(column)]

    # A table of working repeats the data, and leaves no doubt.
    if any(
        not get_named_cells(first) or get_named_cells(other) != get_named_cells(first) for other in others
    ):
        starts = format_list(f"{grid.row_noun} {part.row_numbers[0]}" for part, _ in matches)
        raise InputError(
            f"The tables at {starts} each have the columns {format_quoted_list(requested_names or keys)}: "
            "keep one table, or delete the repeated headers to join them."
        )
    return first


def _build_table(
    grid: Grid, requested_names: Sequence[str], excluded_rows: list[ExcludedRow], layout: TableLayout
) -> Table:
    orient_grid = orient_samples if layout in ("sample", "groups") else orient_by_columns
    grid, orientation_rows = orient_grid(grid, requested_names)
    validate_column_count(max(map(len, grid.rows)))
    masked = _mask_times(grid, get_min_column_count(layout))
    numeric_columns = _find_numeric_columns(masked)
    grid, masked = (
        _insert_row_name_heading(grid, numeric_columns),
        _insert_row_name_heading(masked, numeric_columns),
    )
    header_rows = find_header_rows(masked, numeric_columns, requested_names)
    rows, row_numbers = (
        masked.rows[header_rows.data_start_index :],
        grid.row_numbers[header_rows.data_start_index :],
    )
    appendix_start = find_appendix_start(
        rows, row_numbers, numeric_columns, header_rows.data_start_index != 1
    )
    appendix_rows = [
        ExcludedRow(f"{grid.row_noun} {number}", "it stands below the table")
        for number in row_numbers[appendix_start:]
    ]
    rows, row_numbers = rows[:appendix_start], row_numbers[:appendix_start]
    summaries = find_summary_rows(
        rows,
        row_numbers,
        numeric_columns,
        header_rows.header,
        lambda: grid.decimal_separator or "point",
        has_group_labels=layout == "labelled",
    )
    notes = find_note_rows(rows, row_numbers, numeric_columns, header_rows.header, summaries)
    excluded_rows += orientation_rows + _list_rows_above(grid, header_rows, numeric_columns)
    rows = grid.rows[header_rows.data_start_index :][:appendix_start]
    for index in sorted({*summaries, *notes}):
        if index in notes:
            _validate_row_delimiter(grid, header_rows.data_start_index + index, numeric_columns)
        label, reason = ("", "it is a note") if index in notes else summaries[index]
        excluded_rows.append(
            ExcludedRow(f"{grid.row_noun} {row_numbers[index]} ({label})".removesuffix(" ()"), reason)
        )
    if summaries or notes:
        kept = [index for index in range(len(rows)) if index not in summaries and index not in notes]
        rows, row_numbers = [rows[index] for index in kept], [row_numbers[index] for index in kept]
    if (
        grid.delimiter.strip(" ") and len(numeric_columns) > 1 and 1 in map(len, rows)
    ):  # 4,9 can pass for one number
        for index in range(header_rows.data_start_index, len(grid.rows)):
            if len(grid.rows[index]) == 1:
                _validate_row_delimiter(grid, index, numeric_columns)
    if not rows:
        raise InputError("The table has a header but no rows of data: add at least one.")
    validate_row_count(len(rows))
    if len(header_rows.header) == 1 and is_malformed_value(header_rows.header[0]):
        heading = quote_text(header_rows.header[0])
        raise InputError(
            f"{heading} above the values is not a number: correct it, or write a heading in words."
        )
    _validate_row_lengths(grid, rows, row_numbers, header_rows.header, numeric_columns)
    return Table(
        _build_columns(rows, header_rows),
        row_numbers,
        grid.row_noun,
        (*excluded_rows, *appendix_rows),
        grid.infer_decimal_separator,
        may_contain_totals=True,
        has_unparsed_header=not header_rows.header
        and _may_have_unparsed_header(grid, header_rows.data_start_index),
    )


def _mask_times(grid: Grid, min_column_count: int) -> Grid:
    """Return `grid` with 0 for its dates and durations if it has too few columns of numbers without them."""
    number_counts: Counter[int] = Counter()
    time_counts: Counter[int] = Counter()
    for row in _sample_rows(grid):
        number_counts.update(column for column, text in enumerate(row[:100]) if is_number(text))
        time_counts.update(column for column, text in enumerate(row[:100]) if is_time(text))
    largest = max((number_counts | time_counts).values(), default=0)
    columns = {column for column, count in time_counts.items() if 2 * count > largest}
    if not columns or sum(2 * count >= largest for count in number_counts.values()) >= min_column_count:
        return grid
    rows = [
        ["0" if column in columns and is_time(text) else text for column, text in enumerate(row)]
        for row in grid.rows
    ]
    return replace(grid, rows=rows)


def _sample_rows(grid: Grid) -> list[Row]:
    return [*grid.rows[:150], *grid.rows[150 :: len(grid.rows) // 50 + 1]]


def _list_rows_above(
    grid: Grid, header_rows: HeaderRows, numeric_columns: Sequence[int]
) -> list[ExcludedRow]:
    """Return the rows above the data that are neither the header nor a title, since they hold a number."""
    excluded_rows = []
    for index, row in enumerate(grid.rows[: header_rows.data_start_index]):
        if row not in (header_rows.header, header_rows.units, header_rows.upper_header):
            if not header_rows.header:
                _validate_row_delimiter(grid, index, numeric_columns)
            if any(map(is_number, row)) or _is_unsplit_data(grid, index, numeric_columns):
                excluded_rows.append(
                    ExcludedRow(f"{grid.row_noun} {grid.row_numbers[index]}", "it stands above the table")
                )
    return excluded_rows


def _is_unsplit_data(grid: Grid, index: int, numeric_columns: Sequence[int]) -> bool:
    """Return whether another separator would turn the only cell of row `index` into a row of data."""
    if len(filled := list(filter(None, grid.rows[index]))) > 1:
        return False
    widths = (numeric_columns[-1] + 1, max(map(len, grid.rows[:10])))
    for separator in ("\t+", ";", r"\|", ",", r"\s+", r"[\s,;|]+"):
        cells = [text.strip() for text in re.split(separator, filled[0], maxsplit=1000)]
        matches_columns = len(cells) in widths and all(
            is_number(get_cell(cells, column)) for column in numeric_columns
        )
        if sum(map(is_number, cells)) > 1 and (
            matches_columns or (all(map(is_number, cells)) and not is_number(filled[0]))
        ):
            return cells[0] != "#"
    return False


def _validate_row_delimiter(grid: Grid, index: int, numeric_columns: Sequence[int]) -> None:
    if _is_unsplit_data(grid, index, numeric_columns):
        raise InputError(
            f"The values in {grid.row_noun} {grid.row_numbers[index]}, "
            f"{quote_text(''.join(grid.rows[index]))}, have "
            "another separator than the other rows: separate them in the same way."
        )


def _may_have_unparsed_header(grid: Grid, start: int) -> bool:
    """`test score hours` above two columns is no title, and puts y first."""
    if not start:
        return False
    adjoins = grid.row_numbers[start - 1] + 1 == grid.row_numbers[start]
    return adjoins or (grid.delimiter == " " and " " in grid.rows[start - 1][0])


def _find_numeric_columns(grid: Grid) -> list[int]:
    """Return the columns that are mostly numbers, and far fuller than a calculation at the side would be."""
    numbers: Counter[int] = Counter()
    texts: Counter[int] = Counter()
    for row in _sample_rows(grid):
        number_indexes = {index for index, text in enumerate(row) if is_number(text)}
        if number_indexes:
            numbers.update(number_indexes)
            texts.update(
                index
                for index, text in enumerate(row)
                if index not in number_indexes and not is_missing_value(text)
            )
    max_count = max(numbers.values(), default=0)
    numeric_columns = [
        index for index, count in numbers.items() if count >= texts[index] and 2 * count >= max_count
    ]
    if not numbers:
        last = quote_text((grid.delimiter or " ").join(grid.rows[-1]))
        raise InputError(f"There are no rows of numbers, and the last row is {last}: add the data.")
    return sorted(numeric_columns or numbers)


def _insert_row_name_heading(grid: Grid, numeric_columns: Sequence[int]) -> Grid:
    """R writes no heading for its row names. Between commas, the extra cell could be half of 1,200."""
    if grid.delimiter not in ("\t", ";") or len(grid.rows) < 2:
        return grid
    header, *below = grid.rows[:100]
    if (
        numeric_columns[-1] == len(header) > 1
        and all(header)
        and all(len(row) == len(header) + 1 for row in below)
        and not any(map(is_number, header))
        and (numeric_columns[0] > 0 or _are_increasing_integers([row[0] for row in below]))
    ):
        return replace(grid, rows=[["", *header], *grid.rows[1:]])
    return grid


def _are_increasing_integers(cells: Sequence[str]) -> bool:
    whole = all(text.isdecimal() and len(text) < 10 for text in cells)
    return whole and all(int(first) < int(second) for first, second in pairwise(cells))


def _validate_row_lengths(
    grid: Grid, rows: Sequence[Row], row_numbers: Sequence[int], header: Row, numeric_columns: Sequence[int]
) -> None:
    """A cell too many or too few would put a row's numbers under the wrong headings."""
    if grid.misaligned_rows and (misaligned_rows := grid.misaligned_rows.intersection(row_numbers)):
        row = rows[row_numbers.index(min(misaligned_rows))]
        raise InputError(
            f"The values in {grid.row_noun} {min(misaligned_rows)}, {quote_text(' '.join(row))}, "
            f"do not match the columns: "
            "give it one value for each, with NA for a missing one."
        )
    width = len(header) or Counter(map(len, rows)).most_common(1)[0][0]
    if not grid.delimiter or max(map(len, rows)) <= width:
        return
    for row, number in zip(rows, row_numbers, strict=True):
        if len(row) > width and any(
            is_number(text) for text in row[width - (width - 1 not in numeric_columns) :]
        ):
            advice = 'put "quotes" round a value that has a comma' if grid.delimiter == "," else "correct it"
            cells = quote_text(grid.delimiter.join(row))
            raise InputError(
                f"There are {len(row)} cells in {grid.row_noun} {number}, {cells}, but {width} columns: "
                f"{advice}, or give every column a heading."
            )


def _build_columns(rows: Sequence[Row], header_rows: HeaderRows) -> tuple[TableColumn, ...]:
    width = max(len(header_rows.header), max(map(len, rows)))
    validate_cell_count(width * len(rows))
    shortest = min(map(len, rows))
    columns: list[TableColumn] = []
    for index in range(width):
        cells = (
            list(map(itemgetter(index), rows)) if index < shortest else [get_cell(row, index) for row in rows]
        )
        heading, upper = get_cell(header_rows.header, index), get_cell(header_rows.upper_header, index)
        if not heading and not any(cells):
            continue
        if VARIABLE_ROLE.fullmatch(normalize_heading(upper)) or VARIABLE_ROLE.fullmatch(
            normalize_heading(heading)
        ):
            column = build_column(heading or upper, cells, get_cell(header_rows.units, index), [upper])
        else:
            column = build_column(heading or upper, cells, get_cell(header_rows.units, index))
        columns.append(column)
    if header_rows.header and not columns[0].heading and _has_index_column(columns):
        columns[0] = replace(columns[0], is_index=True)
    return tuple(columns)


def _has_index_column(columns: Sequence[TableColumn]) -> bool:
    """Row numbers, even of a table since sorted or filtered; but not the years beside a lone column."""
    cells = columns[0].cells
    if not all(map(str.isdecimal, cells)) or len(set(cells)) < len(cells):
        return False
    return cells[0] in ("0", "1") or sum(column.is_numeric for column in columns) > 2
