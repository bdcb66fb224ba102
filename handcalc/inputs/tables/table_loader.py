"""One reader from any container to rows of text cells: for data, hand work, rosters and class answers."""

from collections.abc import Callable
from itertools import zip_longest

from handcalc.errors import InputError
from handcalc.inputs.model import Upload
from handcalc.inputs.numbers import DecimalSeparator, to_cell_text
from handcalc.inputs.sources import Source, TextFile, is_file, open_file, validate_no_sheet_option
from handcalc.inputs.tables.grid import Grid, build_grid
from handcalc.inputs.tables.in_memory_tables import has_columns, list_named_columns
from handcalc.inputs.tables.text_tables import parse_text_grid
from handcalc.inputs.tables.workbooks import read_workbook_grid
from handcalc.inputs.value_lists import list_items


def read_grid(
    source: Source | TextFile,
    sheet: str | None = None,
    decimal_separator: DecimalSeparator | None = None,
    rank_grid: Callable[[Grid], int] = lambda grid: 0,
) -> Grid:
    """The rows of a path, "-", Upload, TextFile, DataFrame or mapping of columns, header and titles included.

    Without `sheet`, a workbook gives its one visible sheet with content, or the one that `rank_grid` ranks
    above all others. `decimal_separator` is the user's --decimal-mark. An empty source is refused.
    """
    file = open_file(source) if is_file(source) else None
    if isinstance(file, Upload):
        return read_workbook_grid(file, sheet, rank_grid)
    validate_no_sheet_option(sheet)
    if file is not None:
        return parse_text_grid(file, decimal_separator)
    if not has_columns(source):
        raise InputError("For a table, pass a path, a DataFrame or a dict of columns.")
    columns = [[name, *map(to_cell_text, list_items(values))] for name, values in list_named_columns(source)]
    if not (grid := build_grid(zip_longest(*columns, fillvalue=""))).rows:
        raise InputError("The table is empty: give it some rows.")
    return grid
