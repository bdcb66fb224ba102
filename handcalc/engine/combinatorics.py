"""Factorials and binomial coefficients, of numbers or of each cell of a column."""

import math
from collections.abc import Callable

from handcalc.engine.columns import Column
from handcalc.engine.domains import to_count
from handcalc.engine.real import Real

MAX_COUNT = 100_000  # the largest argument; its factorial has 456,574 digits


def _apply_to_counts(function: Callable[..., int], *arguments: Real | Column) -> Real | Column:
    def compute_cell(index: int) -> Real:
        cells = (argument[index] if isinstance(argument, Column) else argument for argument in arguments)
        return Real.from_number(function(*(to_count(cell, MAX_COUNT) for cell in cells)))

    row_counts = [len(argument) for argument in arguments if isinstance(argument, Column)]
    return Column.from_values(map(compute_cell, range(min(row_counts)))) if row_counts else compute_cell(0)


def compute_factorial(count: Real | Column) -> Real | Column:
    return _apply_to_counts(math.factorial, count)


def compute_combinations(total: Real | Column, chosen: Real | Column) -> Real | Column:
    return _apply_to_counts(math.comb, total, chosen)
