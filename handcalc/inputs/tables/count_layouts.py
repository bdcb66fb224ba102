"""Finds a table of counts or of labels in a grid: its header, its row labels and its totals."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text, validate_cell_count, validate_row_count
from handcalc.inputs.model import ExcludedRow
from handcalc.inputs.numbers import is_number, resembles_number
from handcalc.inputs.tables.grid import Grid
from handcalc.inputs.tables.summary_labels import TOTAL_REASON, TOTAL_WORD
from handcalc.inputs.tables.table import Table, TableColumn

OBSERVED_HEADING = re.compile(
    r"(?i)(?!.*(expected|relative|%))(.*\b(obs|observed|counts?|freq|frequenc\w+)\b.*|[ofn])"
)
EXPECTED_HEADING = re.compile(r"(?i).*\b(expected|claimed|ratio|probability)\b.*|e|exp")
_TOTAL_LABEL = re.compile(rf"(?i)(?:(?:row|col\.?|column|grand)[ _]?)?{TOTAL_WORD}:?|[σ∑]")
# These may also name a category, so they mark a total only if the counts add up to it.
_POSSIBLE_TOTAL_LABEL = re.compile(rf"(?i).*\b(?:{TOTAL_WORD}|all|overall|combined)\b.*|n|tot\.?")
_WHOLE_NUMBER = re.compile(r"\d{1,15}|[1-9]\d{0,2}(?:[, \u00a0\u202f]\d{3}){1,4}")
_YEARS = range(1900, 2101)


def find_count_table(grid: Grid, is_one_way: bool, has_header: bool = False) -> Table:
    """A one-way table gets a row for each category. Totals go to `excluded_rows`."""
    validate_row_count(len(grid.rows), 1)
    validate_cell_count(len(grid.rows) * max(map(len, grid.rows)))
    rows, row_numbers, excluded_rows = _remove_notes(grid)
    header_length = 1 if has_header else _count_header_rows(rows)
    header = [next(filter(None, reversed(cells)), "") for cells in zip(*rows[:header_length], strict=True)]
    rows, row_numbers = rows[header_length:], row_numbers[header_length:]
    if not rows:
        raise InputError("The table has a header but no rows of counts: add them.")
    row_noun = "row"
    if is_one_way and _has_category_per_column(header, rows):
        columns = [header or [""] * len(rows[0]), *rows]
        rows = [list(cells) for cells in zip(*columns, strict=True)]
        has_labels = not is_number(rows[0][1])
        row_noun, row_numbers = "column", list(range(1 + has_labels, len(rows) + 1))
        header = rows.pop(0) if has_labels else []
    table_columns = [
        TableColumn(heading, cells)
        for heading, cells in zip_longest(header, zip(*rows, strict=True), fillvalue="")
        if any(cells)
    ]
    if header and len(table_columns) > 1 and table_columns[0].is_numeric:
        first = table_columns[0]
        has_other_labels = not all(column.is_numeric for column in table_columns)
        if not first.heading or (not has_other_labels and _are_category_numbers(first.cells)):
            table_columns[0] = TableColumn(first.heading, first.cells, is_index=True)
    table = Table(
        tuple(table_columns), row_numbers, row_noun, tuple(excluded_rows), has_headings=bool(header)
    )
    return remove_totals(table, is_one_way)


def _remove_notes(grid: Grid) -> tuple[list[list[str]], list[int], list[ExcludedRow]]:
    """Return rows of equal length, without the lines of text above and below them."""
    width = max(map(len, grid.rows))
    indexes = [
        index
        for index, row in enumerate(grid.rows)
        if sum(map(bool, row)) > 1 or any(map(is_number, row)) or width == 1
    ] or list(range(len(grid.rows)))
    start, end = indexes[0], indexes[-1] + 1
    rows = [list(row) for row in grid.rows[start:end]]
    if start and any(map(is_number, rows[0])) and (header := _recover_header(grid, start)):
        start, rows = start - 1, [header, *rows]
    if len(rows[0]) == width - 1 and not any(map(is_number, rows[0])) and any(map(is_number, rows[-1])):
        rows[0].insert(0, "")  # the header has no corner cell
    rows = [[*row, *[""] * (width - len(row))] for row in rows]
    indent = min(next(index for index, text in enumerate(row) if text) for row in rows)
    notes = [ExcludedRow(f"row {number}", "it stands below the table") for number in grid.row_numbers[end:]]
    return [row[indent:] for row in rows], list(grid.row_numbers[start:end]), notes


def _recover_header(grid: Grid, index: int) -> list[str]:
    """Return the row above row `index` if it is a header, although it has only one filled cell."""
    above, row = list(grid.rows[index - 1]), grid.rows[index]
    if sum(map(bool, row)) == 1 or (len(above) == len(row) == 2 and not above[0]):
        return above
    words = " ".join(above).split()
    return words if grid.delimiter == " " and 1 < len(words) == len(row) - 1 else []


def _count_header_rows(rows: Sequence[Sequence[str]]) -> int:
    corner, *cells = rows[0]
    first_count_index = next((index for index, row in enumerate(rows[:3]) if any(map(is_number, row))), 1)
    if first_count_index or len(rows) == 1:
        return first_count_index
    if not corner or any(text and not resembles_number(text) for text in cells):
        return 1
    if is_number(corner):  # no row has a label, unless a heading such as 3+ follows
        return int(not all(map(is_number, filter(None, cells))) and _are_category_numbers(rows[0]))
    if len(rows) > 1 and OBSERVED_HEADING.fullmatch(rows[1][0]) and not EXPECTED_HEADING.fullmatch(corner):
        return 1
    return int(_are_category_numbers(cells) or (any(cells) and not any(map(is_number, cells))))


def _are_category_numbers(cells: Sequence[str]) -> bool:
    """Return whether `cells` are years, or consecutive numbers such as the faces of a die."""
    texts = [text.removesuffix("+") for text in cells if text and not _TOTAL_LABEL.fullmatch(text)]
    if len(texts) < 2 or not all(text.isdecimal() and len(text) < 5 for text in texts):
        return False
    numbers = list(map(int, texts))
    steps = {second - first for first, second in pairwise(numbers)}
    if all(number in _YEARS for number in numbers):
        return min(steps) > 0
    return steps == {1} and (numbers[0] <= 1 or len(numbers) > 3)


def _has_category_per_column(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    if len(rows) > 3 or len(rows[0]) < 2 or any(map(OBSERVED_HEADING.fullmatch, header[1:])):
        return False
    return len(rows) == 1 or any(OBSERVED_HEADING.fullmatch(row[0]) for row in rows)


def parse_whole_number(text: str) -> int | None:
    """A count has no decimals, so 1,234 is not ambiguous."""
    return int(re.sub(r"\D", "", text)) if _WHOLE_NUMBER.fullmatch(text) else None


def _compare_with_sums(totals: Sequence[str], lines: Sequence[Sequence[str]]) -> list[tuple[int, int]]:
    """Return (stated total, sum) for each of `lines` that holds only whole numbers."""
    pairs = []
    for total, line in zip(totals, lines, strict=True):
        stated, *numbers = map(parse_whole_number, [total, *line])
        if stated is not None and None not in numbers:
            pairs.append((stated, sum(filter(None, numbers))))
    return pairs


def _is_total(label: str, pairs: Sequence[tuple[int, int]], location: str) -> bool:
    mismatch = next((pair for pair in pairs if pair[0] != pair[1]), None)
    if not _TOTAL_LABEL.fullmatch(label):
        return bool(pairs and not mismatch and _POSSIBLE_TOTAL_LABEL.fullmatch(label))
    if mismatch:
        raise InputError(
            f"The {location} {quote_text(label)} has {mismatch[0]}, but its counts add up to {mismatch[1]}: "
            "correct the counts or the total."
        )
    return True


def remove_totals(table: Table, is_one_way: bool) -> Table:
    """Remove a first or last row or column of totals. Raise InputError if a stated total is wrong."""
    count_columns = [column for column in table.columns if column.is_numeric]
    label_columns = [column for column in table.columns if not column.is_numeric]
    if not count_columns:
        return table
    row_count = len(table.row_numbers)
    total_row = total_column = None
    has_unlabelled_row = has_unlabelled_column = False
    for index in (row_count - 1, 0) if row_count > 1 else ():
        label = next(filter(None, (column.cells[index] for column in label_columns)), "")
        lines = [[*column.cells[:index], *column.cells[index + 1 :]] for column in count_columns]
        pairs = _compare_with_sums([column.cells[index] for column in count_columns], lines)
        if total_row is None and _is_total(label, pairs, table.row_noun):
            total_row = index
        elif index > 1 and not label and pairs and all(stated == total for stated, total in pairs):
            has_unlabelled_row = True
    for column in (count_columns[-1], count_columns[0]) if not is_one_way and count_columns[2:] else ():
        other_rows = list(zip(*(other.cells for other in count_columns if other is not column), strict=True))
        pairs = _compare_with_sums(column.cells, other_rows)
        if total_column is None and _is_total(column.heading, pairs, "column"):
            total_column = column
        elif column is count_columns[-1] and not column.heading and pairs:
            has_unlabelled_column = all(stated == total for stated, total in pairs)

    # Sums without a label may be a coincidence, unless the other lines have labels or there are two margins.
    has_both = (has_unlabelled_row or total_row is not None) and (has_unlabelled_column or total_column)
    if has_unlabelled_row and (has_both or any(any(column.cells) for column in label_columns)):
        total_row = row_count - 1
    if has_unlabelled_column and (has_both or count_columns[0].heading):
        total_column = count_columns[-1]
    if not is_one_way and has_unlabelled_row and total_row is None:
        raise _build_ambiguous_total_error("row", "--group-name")
    if has_unlabelled_column and total_column is None:
        raise _build_ambiguous_total_error("column", "--category")

    excluded_rows = list(table.excluded_rows)
    if total_row is not None:
        excluded_rows.append(ExcludedRow(table.describe_row(total_row), TOTAL_REASON))
    if total_column:
        number = next(number for number, column in enumerate(table.columns, 1) if column is total_column)
        location = f"column {number} ({total_column.heading})".removesuffix(" ()")
        excluded_rows.append(ExcludedRow(location, TOTAL_REASON))
    indexes = [index for index in range(row_count) if index != total_row]
    columns = tuple(
        TableColumn(column.heading, [column.cells[index] for index in indexes], is_index=column.is_index)
        for column in table.columns
        if column is not total_column
    )
    row_numbers = [table.row_numbers[index] for index in indexes]
    return Table(columns, row_numbers, table.row_noun, tuple(excluded_rows), has_headings=table.has_headings)


def _build_ambiguous_total_error(noun: str, flag: str) -> InputError:
    return InputError(
        f"The last {noun} is the sum of the others: leave it out if it holds totals, "
        f"or else name every {noun}, in the table or with {flag}."
    )
