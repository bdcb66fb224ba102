"""The margins of a two-way table, whose cells are one column in row-major order."""

from handcalc.engine.columns import Column
from handcalc.engine.real import Real, UndefinedError


def _to_width(column_count: Real, length: int) -> int:
    width, denominator = column_count.to_integer_ratio() if column_count.is_rational else (0, 1)
    if denominator != 1 or not 0 < width < length:
        raise UndefinedError(f"column_count {column_count!r} does not fit {length} values")
    return width


def _select_cells(cells: Column, column_count: Real, number: Real, is_row: bool) -> Column:
    width, index = _to_width(column_count, len(cells)), int(float(number)) - 1
    indexes = [i for i in range(len(cells)) if (i // width if is_row else i % width) == index]
    if len(cells) % width or not indexes:
        raise UndefinedError(f"{len(cells)} cells in {width} columns have no row or column {number!r}")
    return cells.select_rows(indexes)


def compute_row_total(cells: Column, column_count: Real, row_number: Real) -> Real:
    return _select_cells(cells, column_count, row_number, is_row=True).compute_sum()


def compute_column_total(cells: Column, column_count: Real, column_number: Real) -> Real:
    return _select_cells(cells, column_count, column_number, is_row=False).compute_sum()


def compute_margin_products(column_count: Real, *totals: Real) -> Column:
    """Return row total × column total for each cell. `totals` are those of the rows, then of the columns."""
    width = _to_width(column_count, len(totals))
    return Column.from_values(row * column for row in totals[:-width] for column in totals[-width:])
