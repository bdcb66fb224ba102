"""Reads the table of any data source, in the layout that the topic expects."""

from collections.abc import Sequence
from dataclasses import replace

from handcalc.errors import InputError
from handcalc.inputs.class_intervals import remove_class_spaces
from handcalc.inputs.numbers import DecimalSeparator
from handcalc.inputs.sources import Source, TextFile, is_file, open_file, validate_no_sheet_option
from handcalc.inputs.tables.column_labels import get_lookup_keys, normalize_heading
from handcalc.inputs.tables.grid import Grid
from handcalc.inputs.tables.in_memory_tables import build_table_from_object
from handcalc.inputs.tables.sample_layouts import parse_decimal_comma_column
from handcalc.inputs.tables.table import Table, TableLayout
from handcalc.inputs.tables.table_detection import find_table, get_min_column_count
from handcalc.inputs.tables.table_loader import read_grid
from handcalc.inputs.tables.text_tables import validate_text_size
from handcalc.inputs.tables.two_way_tables import parse_two_way_table


def read_table(
    source: Source | TextFile,
    sheet: str | None = None,
    requested_names: Sequence[str] = (),
    decimal_separator: DecimalSeparator | None = None,
    layout: TableLayout = "paired",
    accepts_classes: bool = False,
    accepts_two_way_table: bool = False,
) -> Table:
    """`requested_names` are the column names in the options, which help to find the sheet and the header."""
    if not is_file(source):
        validate_no_sheet_option(sheet)
        return build_table_from_object(source, decimal_separator, layout)
    file, grid = open_file(source), None
    if isinstance(file, TextFile):
        validate_text_size(file.text)
    if accepts_classes and isinstance(file, TextFile):
        file = replace(file, text=remove_class_spaces(file.text))
    if layout == "sample" and isinstance(file, TextFile) and sheet is None:
        grid = parse_decimal_comma_column(file.text, requested_names, decimal_separator)
    if grid is None:
        grid = read_grid(
            file, sheet, decimal_separator, lambda grid: _rank_grid(grid, requested_names, layout)
        )
    if accepts_two_way_table and (table := parse_two_way_table(grid, requested_names)):
        return table
    return find_table(grid, requested_names, layout)


def _rank_grid(grid: Grid, requested_names: Sequence[str], layout: TableLayout) -> int:
    try:
        table = find_table(grid, requested_names, layout)
    except InputError:
        return 0
    min_column_count = get_min_column_count(layout)
    if sum(column.is_numeric or column.is_temporal for column in table.columns) < min_column_count:
        return 0
    keys = {key for column in table.columns for key in get_lookup_keys(column)}
    has_numbers = sum(column.is_numeric for column in table.columns) >= min_column_count
    has_requested_names = all(normalize_heading(name) in keys for name in requested_names)
    return 1 + int(has_numbers) + 2 * int(has_requested_names)
