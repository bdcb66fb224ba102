"""The shape of a problem's counts, and the names of its rows, columns and cells."""

from collections.abc import Sequence
from typing import TypeVar

from handcalc.inputs.model import Problem
from handcalc.options.declaration import to_list
from handcalc.topics.chi_square.statistic import get_counts_text

CellT = TypeVar("CellT")


def get_shape(problem: Problem) -> tuple[int, int]:
    """Return the numbers of rows and columns. Counts by category are one row."""
    data = problem.data
    return (data.table_row_count, len(data) // data.table_row_count) if data else (0, 0)


def split_rows(cells: Sequence[CellT], problem: Problem) -> list[Sequence[CellT]]:
    _, width = get_shape(problem)
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def _complete_names(names: object, count: int, template: str) -> list[str]:
    texts = to_list(names) or [""] * count
    return [text or template.format(number=number) for number, text in enumerate(texts[:count], 1)]


def list_categories(problem: Problem) -> list[str]:
    row_count, width = get_shape(problem)
    template = get_counts_text("column") if row_count > 1 else "{number}"
    return _complete_names(problem.options.get("category"), width, template)


def list_row_names(problem: Problem) -> list[str]:
    return _complete_names(problem.options.get("group_name"), get_shape(problem)[0], get_counts_text("row"))


def list_cell_labels(problem: Problem) -> list[str]:
    return [f"{row}, {column}" for row in list_row_names(problem) for column in list_categories(problem)]
