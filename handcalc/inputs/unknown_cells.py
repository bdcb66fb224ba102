"""Reads data in which some cells contain the letter of --unknown."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from handcalc.errors import InputError
from handcalc.inputs.class_intervals import is_class
from handcalc.inputs.limits import quote_text
from handcalc.inputs.model import Dataset
from handcalc.inputs.numbers import is_missing_value
from handcalc.inputs.tables.table import Table


def read_with_unknown(
    table: Table, indexes: Mapping[str, Sequence[int]], letter: str, read_columns: Callable[[Table], Dataset]
) -> Dataset:
    """Apply `read_columns` with 1 in each cell that has `letter`; `symbolic_cells` keeps those columns."""
    if len(letter) != 1 or not letter.isalpha():
        raise InputError(f"--unknown takes one letter, not {quote_text(letter)}.", "unknown")
    columns, symbolic_cells = list(table.columns), {}
    for name, (index, *_) in indexes.items():
        cells = columns[index].cells
        if any(map(is_missing_value, cells)):
            raise InputError(f"With --unknown, --{name} may have no empty cells: fill them in.", name)
        if any(letter in text for text in cells) and not any(map(is_class, cells)):
            symbolic_cells[name] = tuple(cells)
            columns[index] = replace(
                columns[index], cells=["1" if letter in text else text for text in cells]
            )
    data = read_columns(replace(table, columns=tuple(columns), may_contain_totals=False))
    return replace(data, symbolic_cells=symbolic_cells)
