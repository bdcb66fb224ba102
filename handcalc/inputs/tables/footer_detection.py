"""Notes below the data and comments among them."""

import re
from collections.abc import Container, Sequence
from operator import itemgetter

from handcalc.inputs.limits import MAX_NON_DATA_ROWS
from handcalc.inputs.numbers import is_empty_or_na, is_missing_value, is_number, resembles_number
from handcalc.inputs.tables.header_detection import Row, get_cell
from handcalc.inputs.tables.summary_labels import get_statistic

_NOTE = re.compile(r"#(?: |$)|\*+ ?[^\W\d]|(?:notes?|sources?|n\.?b\.?) ?:", re.IGNORECASE)
_CONTINUATION = re.compile(r"\d|\bcont(?:inued|'?d|\.)", re.IGNORECASE)


def find_note_rows(
    rows: Sequence[Row],
    row_numbers: Sequence[int],
    numeric_columns: Sequence[int],
    header: Row,
    summaries: Container[int],
) -> set[int]:
    """Return the indexes of notes and comments. `numeric_columns` are the columns of numbers."""
    notes = set()
    end = _find_end_of_data(rows, row_numbers, numeric_columns, header, summaries)
    for index in reversed(range(max(1, end - MAX_NON_DATA_ROWS), len(rows))):
        if index in summaries:
            continue
        is_apart = row_numbers[index] > row_numbers[index - 1] + 1 or _is_text_row(
            rows[index - 1], numeric_columns
        )
        if index < end and not _is_note_row(rows[index], numeric_columns, is_apart, len(rows[0])):
            break
        notes.add(index)
    firsts = list(map(itemgetter(0), rows))
    for index, text in enumerate(firsts if "#" in "".join(firsts) else ()):
        if text.partition(" ")[0] == "#" and not (
            numeric_columns[0] and is_number(get_cell(rows[index], numeric_columns[-1]))
        ):
            notes.add(index)
    return notes


def find_appendix_start(
    rows: Sequence[Row], row_numbers: Sequence[int], numeric_columns: Sequence[int], has_title: bool
) -> int:
    """Return the index where a trailing block of statistics or a second, titled table starts, or len(rows).

    If the first table `has_title` too, a title may name a group of the same data, and starts no appendix.
    """
    for index in range(max(len(rows) // 2 + 1, len(rows) - MAX_NON_DATA_ROWS), len(rows) - 1):
        row = rows[index]
        if not _is_text_row(row, numeric_columns):
            continue
        labels = list(filter(None, row))
        if len(labels) > 1 and all(map(get_statistic, labels)) and index >= len(rows) - 3:
            return index
        follows_first_gap = row_numbers[index] - row_numbers[0] > index and (
            row_numbers[index - 1] - row_numbers[0] == index - 1
        )
        is_title = labels == [get_cell(row, numeric_columns[0])] and not (
            is_missing_value(labels[0]) or _NOTE.match(labels[0]) or _CONTINUATION.search(labels[0])
        )
        has_values = all(is_number(get_cell(rows[index + 1], column)) for column in numeric_columns)
        if is_title and has_values and follows_first_gap and not has_title:
            return index
    return len(rows)


def _find_end_of_data(
    rows: Sequence[Row],
    row_numbers: Sequence[int],
    numeric_columns: Sequence[int],
    header: Row,
    summaries: Container[int],
) -> int:
    """Return the index of the first row with text that follows an empty row and has no data below it."""
    columns = {*numeric_columns, *(column for column, heading in enumerate(header) if heading)}
    end = len(rows)
    # Where the data have no names, a label marks a remark, whatever its numbers.
    margin = [
        column
        for column in range(numeric_columns[0])
        if not any(get_cell(row, column) for row in (header, *rows[:3]))
    ]
    for index in reversed(range(max(1, len(rows) - MAX_NON_DATA_ROWS), len(rows))):
        row = rows[index]
        cells = [get_cell(row, column) for column in columns]
        value_count = sum(resembles_number(text) or (bool(text) and is_missing_value(text)) for text in cells)
        is_labelled = index in summaries or any(get_cell(row, column) for column in margin)
        if not is_labelled and value_count >= min(2, len(numeric_columns)) and any(map(is_number, cells)):
            break
        has_text = not all(is_number(text) or is_missing_value(text) for text in row)
        if has_text and row_numbers[index] > row_numbers[index - 1] + 1:
            end = index
    return end


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_text_row(row: Row, numeric_columns: Sequence[int]) -> bool:
    return not any(resembles_number(get_cell(row, column)) for column in numeric_columns)


def _is_note_row(row: Row, numeric_columns: Sequence[int], is_apart: bool, width: int) -> bool:
    filled = [text for text in row if text]
    if _NOTE.match(filled[0]):
        return True
    if (
        is_apart
        and filled[0][0].isalpha()
        and not any(is_number(get_cell(row, column)) for column in numeric_columns)
    ):
        return not all(map(is_empty_or_na, filled))
    if not _is_text_row(row, numeric_columns) or all(map(is_missing_value, filled)):
        return False
    if all(_has_digit(get_cell(row, column)) for column in numeric_columns) and len(numeric_columns) > 1:
        return False
    if is_apart:
        return True
    if numeric_columns[0] and len(row) == width and len(filled[0].split()) < 4 and ":" not in filled[0]:
        return False  # a name with no values is a row with gaps
    return len(filled) == 1 or any(" " in text for text in filled)
