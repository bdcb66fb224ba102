"""Assigns the columns of a pasted table to the topic's inputs, and previews the table."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from handcalc.errors import InputError
from handcalc.inputs.loader import choose_input_columns, preview_table
from handcalc.inputs.model import Upload
from handcalc.inputs.tables.stacked_tables import find_matching_tables
from handcalc.inputs.tables.table import Table, TableColumn
from handcalc.inputs.tables.table_detection import find_table
from handcalc.inputs.tables.table_loader import read_grid
from handcalc.web.page import Form, Page
from handcalc.web.problem_layout import ProblemLayout, has_list_per_line

PREVIEW_ROWS, PREVIEW_COLUMNS = 50, 200
KNOWN_COLUMNS_FIELD = "known_columns"  # the usable columns of the table that the choice was made for


@dataclass(frozen=True)
class PreviewColumn:
    label: str  # the value that selects it
    name: str
    is_usable: bool  # as an input
    option: str  # the option that it is assigned to, if any


@dataclass(frozen=True)
class TablePreview:
    columns: list[PreviewColumn]
    rows: list[tuple[str, ...]]
    row_count: int
    other_labels: dict[str, list[str]]  # by option: columns of stacked tables, which select their table


def read_column_options(
    page: Page, layout: ProblemLayout, data: Upload, options: dict[str, Any]
) -> dict[str, Any]:
    """Return the options that name the columns of `data`, and put its preview in `page`."""
    table = preview_table(data, options, layout.topic.inputs)
    assert table
    key_name = next(spec.name for spec in reversed(layout.topic.inputs) if not spec.is_frequency)
    has_counts = layout.topic.inputs[0].has_counts  # they may be tallied from a column of text
    stacked_labels = _list_stacked_labels(data, options) if table.excluded_rows and not has_counts else []
    key_label = page.form.get(key_name)
    if key_label in stacked_labels and key_label not in table.labels:
        table = preview_table(data, options | {key_name: key_label}, layout.topic.inputs) or table
    selection = _read_selection(page.form, layout, table)
    try:
        selection |= _complete_selection(layout, table, selection)
    finally:  # an incomplete choice is completed in the preview's menus
        other_labels = [label for label in stacked_labels if label not in table.labels]
        page.template_values["table"] = _build_preview(table, selection, {key_name: other_labels}, has_counts)
    return _to_options(layout, selection)


def _read_selection(form: Form, layout: ProblemLayout, table: Table) -> dict[str, list[str]]:
    """Drop the choices that `table` lacks. A column that is chosen twice stays with its first field."""
    available_labels = set(table.labels)
    selection = {}
    for name, field in layout.column_fields.items():
        labels = [label for label in dict.fromkeys(form.getlist(name)) if label in available_labels]
        selection[name] = labels if field.is_multiple else labels[:1]
        available_labels -= set(selection[name])
    for spec in filter(has_list_per_line, layout.topic.inputs):
        if selection[spec.name] and not selection.get("by") and KNOWN_COLUMNS_FIELD in form:
            # A column that was just added or renamed is another group.
            new_labels = available_labels - set(form.getlist(KNOWN_COLUMNS_FIELD))
            selection[spec.name] = [
                label
                for label, column in zip(table.labels, table.columns, strict=True)
                if label in selection[spec.name] or (label in new_labels and column.is_numeric)
            ]
    return selection


def _complete_selection(
    layout: ProblemLayout, table: Table, selection: dict[str, list[str]]
) -> dict[str, list[str]]:
    """Return the columns that the library reads for each input, given `selection`."""
    indexes = choose_input_columns(table, layout.topic.inputs, _to_options(layout, selection))
    labels = table.labels
    return {name: [labels[index] for index in indexes[name]] for name in indexes}


def _to_options(layout: ProblemLayout, selection: dict[str, list[str]]) -> dict[str, Any]:
    return {
        name: labels if layout.column_fields[name].is_multiple else labels[0]
        for name, labels in selection.items()
        if labels
    }


def _build_preview(
    table: Table, selection: dict[str, list[str]], other_labels: dict[str, list[str]], accepts_text: bool
) -> TablePreview:
    option_by_label = {label: name for name, labels in selection.items() for label in labels}
    columns, cell_lists = [], []
    for index, (label, column) in enumerate(zip(table.labels, table.columns, strict=True)):
        option = option_by_label.get(label, "")
        if option or index < PREVIEW_COLUMNS:
            name = column.heading or f"Column {index + 1}"
            columns.append(
                PreviewColumn(label, name, accepts_text or bool(option) or _is_usable(column), option)
            )
            cell_lists.append(column.cells)
    rows = list(islice(zip(*cell_lists, strict=True), PREVIEW_ROWS))
    return TablePreview(columns, rows, len(table.row_numbers), other_labels)


def _list_stacked_labels(data: Upload, options: dict[str, Any]) -> list[str]:
    """Return the headings of the numeric columns of every table in `data`."""
    grid = read_grid(data, decimal_separator=options.get("decimal_mark"))
    labels: list[str] = []
    for table_grid, _ in find_matching_tables(grid, ["1"]):  # a column position matches every table
        with suppress(InputError):
            labels += (column.heading for column in find_table(table_grid).columns if _is_usable(column))
    return list(dict.fromkeys(filter(None, labels)))[:PREVIEW_COLUMNS]


def _is_usable(column: TableColumn) -> bool:
    return column.is_numeric or column.is_temporal
