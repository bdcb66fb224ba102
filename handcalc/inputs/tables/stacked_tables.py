"""Several tables below one another, of which the named headings choose one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from handcalc.inputs.limits import MAX_NON_DATA_ROWS
from handcalc.inputs.model import ExcludedRow
from handcalc.inputs.numbers import is_missing_value, is_number, resembles_number
from handcalc.inputs.tables.column_labels import build_column, get_lookup_keys, normalize_heading
from handcalc.inputs.tables.grid import Grid
from handcalc.inputs.tables.header_detection import Row, get_cell
from handcalc.inputs.tables.times import is_time

_MAX_SCANNED_COLUMNS = 100
_MAX_MATCHING_TABLES = 10


def find_matching_tables(grid: Grid, names: Sequence[str]) -> list[tuple[Grid, list[ExcludedRow]]]:
    """Return each table that has the headings `names` (by default x and y), with the others as left out.

    If none has them, return the nearest match, so that the message about columns lists its headings.
    """
    keys = {normalize_heading(name) for name in names} or {"x", "y"}
    tables = _split_by_row_labels(grid, keys) or _split_by_headers(grid, keys)
    if len(tables) < 2:
        return [(grid, [])]
    matches = [span for span, headings in tables.items() if keys <= headings]
    if not matches and names and all(name.isdecimal() for name in names):  # positions fit every table
        matches = list(tables)
    matches = matches or [max(tables, key=lambda span: (len(keys & tables[span]), len(span)))]
    return [
        (
            replace(
                grid,
                rows=grid.rows[span.start : span.stop],
                row_numbers=grid.row_numbers[span.start : span.stop],
            ),
            [
                ExcludedRow(_describe_span(grid, other), "it is another table")
                for other in tables
                if other != span
            ],
        )
        for span in matches[:_MAX_MATCHING_TABLES]
    ]


def _describe_span(grid: Grid, span: range) -> str:
    return f"{grid.row_noun}s {grid.row_numbers[span[0]]} to {grid.row_numbers[span[-1]]}"


def _is_value(text: str) -> bool:
    return is_number(text) or is_time(text)


def _count_values(row: Row) -> int:
    return sum(map(_is_value, row[:_MAX_SCANNED_COLUMNS]))


def _get_keys(headings: Sequence[str]) -> set[str]:
    return {name for text in headings[:1000] if text for name in get_lookup_keys(build_column(text, ()))}


def _split_by_row_labels(grid: Grid, keys: set[str]) -> dict[range, set[str]]:
    """Return the blocks between empty rows, if they are tables laid out in rows and one has all `keys`."""
    if len(grid.rows) > MAX_NON_DATA_ROWS:
        return {}
    breaks = [index for index in range(1, len(grid.rows)) if _follows_empty_row(grid, index)]
    tables, start = {}, 0
    for end in [*breaks, len(grid.rows)]:
        rows = [row for row in grid.rows[start:end] if _count_values(row) > 1]
        labels = [label for row in rows if not _is_value(label := next(filter(None, row)))]
        if len(labels) > 1:
            tables[range(start, end)], start = _get_keys(labels), end
    if not any(keys <= labels for labels in tables.values()):
        return {}
    last, last_labels = tables.popitem()
    return tables | {range(last.start, len(grid.rows)): last_labels}


def _split_by_headers(grid: Grid, keys: set[str]) -> dict[range, set[str]]:
    """Return the row indexes and the heading keys of each table."""
    rows = grid.rows
    data_indexes = (index for index, row in enumerate(rows) if len(row) > 1 and _count_values(row) > 1)
    first_data = next(data_indexes, len(rows))
    # Rows whose first value column ends in a digit are skipped at once: nearly all rows of a large file.
    column = next(
        (index for row in rows[first_data:][:1] for index, text in enumerate(row) if _is_value(text)), 0
    )
    suspects = [
        index for index, row in enumerate(rows) if len(row) <= column or not row[column][-1:].isdigit()
    ]
    starts = {0: _get_keys([text for row in rows[:first_data][-3:] for text in row])}
    end = first_data
    for start in suspects:
        if start <= end or _count_values(rows[start]):
            continue
        end = start
        while end < len(rows) and _count_values(rows[end]) < 2:
            end += 1
        if end < len(rows) and (headings := _find_headings(grid, start, end, keys)):
            starts[_find_title(grid, start, end)] = headings
    return {range(start, stop): starts[start] for start, stop in pairwise([*starts, len(rows)])}


def _follows_empty_row(grid: Grid, index: int) -> bool:
    return grid.row_numbers[index] > grid.row_numbers[index - 1] + 1


def _find_title(grid: Grid, start: int, end: int) -> int:
    """Return where the next table starts: text directly below the previous one is a note to that."""
    return next((index for index in range(start, end) if _follows_empty_row(grid, index)), start)


def _find_headings(grid: Grid, start: int, end: int, keys: set[str]) -> set[str]:
    """Return the heading keys of the header among rows `start` to `end`, if there is one.

    A row like `Bo, away, sick` is bad data unless an empty row or a title sets it apart.
    """
    columns = [column for column, text in enumerate(grid.rows[end][:_MAX_SCANNED_COLUMNS]) if _is_value(text)]
    for index in range(max(start, end - 3), end):
        texts = [text for column in columns if (text := get_cell(grid.rows[index], column))]
        is_words = not any(is_missing_value(text) or resembles_number(text) for text in texts)
        if not is_words or len(set(texts)) < 2:
            continue
        headings = _get_keys([text for row in grid.rows[index:end] for text in row])
        is_double_spaced = start > 1 and all(_follows_empty_row(grid, start - step) for step in (0, 1))
        has_title = any(sum(map(bool, row)) == 1 for row in grid.rows[start:index])
        has_empty_row = grid.row_numbers[index] - grid.row_numbers[start - 1] > index - start + 1
        top_keys = _get_keys(
            [text for row in grid.rows[: min(start, 5)] if not _count_values(row) for text in row]
        )
        is_repeated = (
            normalize_heading(get_cell(grid.rows[index], 0)) in top_keys and not headings <= top_keys
        )
        if has_title or (has_empty_row and not is_double_spaced) or keys <= headings or is_repeated:
            return headings
    return set()
