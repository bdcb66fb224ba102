"""Splits a grid of work into tables, printouts, and labels with values beside them."""

import re
from collections.abc import Iterator
from typing import Any

from handcalc.checking.parsing.answer_parser import EQUALS_SIGN
from handcalc.checking.parsing.entry_parser import WorkLine, validate_value_count
from handcalc.checking.parsing.name_matching import has_non_numeric_value, resolve_label
from handcalc.checking.parsing.printout_parser import parse_printout_row
from handcalc.checking.parsing.table_body import (
    MEAN_LABEL,
    ROW_NUMBER_HEADING,
    TOTAL_LABEL,
    Row,
    is_value,
    parse_table_body,
    strip_heading_formula,
)
from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.numbers import is_empty_or_na
from handcalc.inputs.tables.grid import Grid
from handcalc.inputs.tables.table_loader import read_grid


def _is_statement(cell: str) -> bool:
    return bool(EQUALS_SIGN.search(cell) and re.search(r"(?<![\w^])\d", EQUALS_SIGN.split(cell)[-1]))


def parse_work_table(source: Any, reference: ReferenceSolution) -> Iterator[WorkLine | UncheckedItem]:
    def rank_grid(grid: Grid) -> int:
        """Score a split of the text, or a worksheet, by the number of quantities that it names."""
        cells = {
            cell for row in grid.rows[:50] for cell in row[:50] if cell[:1].isalpha() or cell[:1] in "(Σ∑"
        }
        return len(
            {name for cell in cells for name, _ in resolve_label(cell, reference)}
            - reference.model.known.keys()
        )

    return _parse_grid(
        read_grid(source, None, reference.model.problem.options.get("decimal_mark"), rank_grid), reference
    )


def _parse_grid(grid: Grid, reference: ReferenceSolution) -> Iterator[WorkLine | UncheckedItem]:
    validate_value_count(len(grid.rows))
    header: Row = ()
    body: list[Row] = []
    has_values_below = False
    for number, row in zip(grid.row_numbers, grid.rows, strict=True):
        if not any(is_value(cell) or _is_statement(cell) for cell in row):
            if not (body and any(TOTAL_LABEL.fullmatch(cell) for cell in row)):
                has_values_below = has_values_below or _has_word_for_value(row, reference)
                yield from (
                    parse_table_body(header, body, reference)
                    if body
                    else _report_text_row(header, has_values_below, reference)
                )
                header, body, has_values_below = row, [], False
            continue
        has_values_below = True
        is_body_row = body and (is_value(row[0]) or TOTAL_LABEL.match(row[0]) or MEAN_LABEL.fullmatch(row[0]))
        if not is_body_row and (items := parse_printout_row(header, row, reference)):
            yield from items
            continue
        width = _get_table_width(header)
        if body and (summary_row := _align_summary_row(row, width)):
            body.append(summary_row)
            yield from _parse_name_value_pairs(
                _drop_equals_signs(row)[width + 1 :], f"{grid.row_noun} {number}"
            )
            continue
        label = next((cell for cell in row[:width] if not is_empty_or_na(cell)), "")
        is_named = _is_statement(label) or (
            not is_value(label) and resolve_label(label.rstrip(":= "), reference)
        )
        is_listed = not any(resolve_label(strip_heading_formula(cell), reference) for cell in header if cell)
        if TOTAL_LABEL.match(label) and not is_listed and sum(map(bool, row[:width])) > 2:
            is_named = False
        filled = [cell for cell in row if cell]
        if is_listed and len(filled) == 2 and is_value(filled[0]) and resolve_label(filled[1], reference):
            yield WorkLine(filled[1], filled[0])
        elif (
            not label
            or is_named
            or (is_listed and not is_value(label))
            or (
                not is_value(label)
                and ROW_NUMBER_HEADING.fullmatch(header[0]) is None
                and _is_name_value_row(row, header, reference)
            )
        ):
            yield from _parse_name_value_pairs(row, f"{grid.row_noun} {number}")
        else:
            body.append(row[:width])
            yield from _parse_name_value_pairs(row[width:], f"{grid.row_noun} {number}")
    yield from (
        parse_table_body(header, body, reference)
        if body
        else _report_text_row(header, has_values_below, reference)
    )


def _drop_equals_signs(row: Row) -> Row:
    return [cell for cell in row if not EQUALS_SIGN.fullmatch(cell)]


def _align_summary_row(row: Row, width: int) -> Row | None:
    """If `row` is a Total or Mean label followed by `width` values, return the values and then the label."""
    label, *cells = _drop_equals_signs(row)
    is_summary = TOTAL_LABEL.fullmatch(label) or MEAN_LABEL.fullmatch(label)
    if is_summary and len(cells) >= width and is_value(cells[width - 1]):
        return [*cells[:width], label]
    return None


def _has_word_for_value(row: Row, reference: ReferenceSolution) -> bool:
    words = [cell for cell in row if not is_empty_or_na(cell)]
    return (
        len(words) == 2
        and bool(resolve_label(words[0], reference))
        and has_non_numeric_value(words[0], words[1], reference)
    )


def _report_text_row(
    row: Row, has_values_below: bool, reference: ReferenceSolution
) -> Iterator[WorkLine | UncheckedItem]:
    """Report a row without numbers that is no table's header. The headings of a list are no work."""
    words = [cell for cell in row if not is_empty_or_na(cell)]
    if _has_word_for_value(row, reference):
        yield WorkLine(words[0], words[1])  # `mean,six` is reported as a non-numeric value
    elif any(map(str.isalnum, "".join(words))) and not (has_values_below and len(words) > 1):
        yield UncheckedItem.from_text(" ".join(row))


def _get_table_width(header: Row) -> int:
    """Return the index of the first empty heading that follows a non-empty one."""
    return next(
        (index for index in range(1, len(header)) if header[index - 1] and not header[index]), len(header)
    )


def _is_name_value_row(row: Row, header: Row, reference: ReferenceSolution) -> bool:
    """Return whether `row` has a label other than Total or Mean in a column of numbers."""
    index, label = next((index, cell) for index, cell in enumerate(row) if not is_empty_or_na(cell))
    return not (TOTAL_LABEL.fullmatch(strip_heading_formula(label)) or MEAN_LABEL.fullmatch(label)) and bool(
        resolve_label(strip_heading_formula(header[index]), reference)
    )


def _parse_name_value_pairs(row: Row, location: str) -> Iterator[WorkLine | UncheckedItem]:
    name, values = "", list[str]()
    for cell in (*(cell for cell in row if cell and not EQUALS_SIGN.fullmatch(cell)), "end"):
        if is_value(cell):
            values.append(cell)
            continue
        if values and not name:
            message = (
                f"{quote_text(values[0])} in {location} of the work has no name: put one beside or above it."
            )
            yield UncheckedItem.from_text(" ".join(values), InputError(message, "work"))
        elif values:
            yield WorkLine(name, values[0] if len(values) == 1 else values)
        if _is_statement(cell):
            yield WorkLine(*EQUALS_SIGN.split(cell, 1))
            cell = ""
        name, values = cell.rstrip(":=≈ "), []
