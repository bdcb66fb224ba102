"""Detects correct values in the wrong cells: swapped rows, swapped columns, and a missing row."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, combinations

from handcalc.checking.parsing.answer_parser import parse_answer
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.columns import Column
from handcalc.engine.real import Real
from handcalc.errors import InputError

MAX_ROW_COUNT = 200  # of a table that is searched; longer ones are not filled in by hand
MIN_CELL_COUNT = 3  # fewer cells match another column by chance


def find_missing_row(
    texts_by_column: Mapping[str, Sequence[str]], reference: ReferenceSolution
) -> int | None:
    """Return the row (from 1) that columns with one cell too few skip, or None if the cells do not tell."""
    row_count, *other_counts = {reference.get_row_count(name) for name in texts_by_column} or {0}
    if other_counts or not 2 < row_count <= MAX_ROW_COUNT:
        return None
    scores = [0] * row_count
    for name, texts in texts_by_column.items():
        if (column := _find_column(name, reference)) is not None:
            aligned = [_matches_value(text, column[index], reference) for index, text in enumerate(texts)]
            shifted = [_matches_value(text, column[index + 1], reference) for index, text in enumerate(texts)]
            gains = (above - below for above, below in zip(aligned, shifted, strict=True))
            for index, score in enumerate(accumulate(gains, initial=sum(shifted))):
                scores[index] += score
    best_score, index = max((score, index) for index, score in enumerate(scores))
    return index + 1 if 2 * best_score > len(texts_by_column) * (row_count - 1) else None


def _matches_value(text: str, value: Real, reference: ReferenceSolution) -> bool:
    with suppress(InputError):
        return parse_answer("", text, value, reference).is_acceptable_for(value)
    return False


def count_matches(name: str, texts: Sequence[str], reference: ReferenceSolution) -> int:
    """Return how many of `texts` show the expected value in the same row of column `name`."""
    column = _find_column(name, reference)
    pairs = zip(texts[:MAX_ROW_COUNT], column or (), strict=False)
    return sum(_matches_value(text, value, reference) for text, value in pairs)


def _find_column(name: str, reference: ReferenceSolution) -> Column | None:
    step = reference.calculation.compute_step(name)
    return step.value if step is not None and isinstance(step.value, Column) else None


def tag_misplaced_cells(
    submitted_values: Sequence[SubmittedValue], reference: ReferenceSolution
) -> list[SubmittedValue]:
    """Return `submitted_values` with `error_id` set on each cell of a swapped row or column."""
    if reference.row_count > MAX_ROW_COUNT:
        return list(submitted_values)
    columns: dict[str, list[SubmittedValue]] = {}
    for submitted in submitted_values:
        if submitted.row is not None:
            columns.setdefault(submitted.name, []).append(submitted)
    tagged = {
        cell: replace(cell, error_id=error_id, source_row=source_row)
        for name in columns
        for cell, error_id, source_row in _find_misplaced_cells(name, columns, reference)
    }
    return [tagged.get(submitted, submitted) for submitted in submitted_values]


def _find_misplaced_cells(
    name: str, columns: Mapping[str, list[SubmittedValue]], reference: ReferenceSolution
) -> Iterator[tuple[SubmittedValue, str, int | None]]:
    cells, column = columns[name], reference.get_value(name)
    wrong_cells = [
        cell for cell in cells[:MAX_ROW_COUNT] if not cell.is_acceptable_for(cell.select_value(column))
    ]
    if len(wrong_cells) < 2:
        return
    sources = [
        other
        for other in sorted(reference.primary.convention_rules.column_names)
        if _matches_column(cells, other, reference)
    ]
    if sources:
        is_swap = any(_matches_column(columns.get(source, []), name, reference) for source in sources)
        yield from ((cell, "columns-swapped" if is_swap else "other-column", None) for cell in wrong_cells)
    elif 2 * len(wrong_cells) <= len(cells) or len(wrong_cells) == 2:
        for first, second in combinations(wrong_cells, 2):
            if first.is_acceptable_for(second.select_value(column)) and second.is_acceptable_for(
                first.select_value(column)
            ):
                yield first, "rows-swapped", second.row
                yield second, "rows-swapped", first.row


def _matches_column(cells: Sequence[SubmittedValue], name: str, reference: ReferenceSolution) -> bool:
    column = _find_column(name, reference) if len(cells) >= MIN_CELL_COUNT else None
    return column is not None and all(
        (cell.row or 0) <= len(column) and cell.is_acceptable_for(cell.select_value(column)) for cell in cells
    )
