"""Reads counts by category, and two-way tables of counts: typed, tabulated, or tallied from labels."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from unicodedata import normalize

from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_INPUT_COLUMNS, format_quoted_list, quote_text
from handcalc.inputs.model import Dataset, ExcludedRow, InputSpec, Variable
from handcalc.inputs.numbers import is_empty_or_na, is_number, parse_number, to_cell_text
from handcalc.inputs.sources import Source, TextFile, is_file
from handcalc.inputs.tables.column_choice import find_column_index
from handcalc.inputs.tables.count_layouts import (
    EXPECTED_HEADING,
    OBSERVED_HEADING,
    find_count_table,
    parse_whole_number,
    remove_totals,
)
from handcalc.inputs.tables.grid import Grid, build_grid
from handcalc.inputs.tables.in_memory_tables import has_columns
from handcalc.inputs.tables.table import Table, TableColumn
from handcalc.inputs.tables.table_loader import read_grid
from handcalc.inputs.value_lists import is_collection, list_items, split_values

MAX_CATEGORIES, MAX_COUNT = 100, 10**12
_ROW_SEPARATOR = re.compile(r"[\n;]|(?<=\d),? +(?=[^\W\d])")  # or the start of the next label
_LABELLED_ROW = re.compile(r"([^:=]{1,100})[:=]\s(.*)|([^\W\d][^\d:=]{0,100}?)[\s:=,;]+(\d.*)", re.DOTALL)


def load_count_table(source: Source | TextFile, spec: InputSpec, options: Mapping[str, Any]) -> Table:
    is_one_way = spec.kind == "counts"
    if is_file(source):
        grid = read_grid(source, options.get("sheet"), options.get("decimal_mark"), _rank_grid)
        return find_count_table(grid, is_one_way, has_header="by" in options)
    if isinstance(source, Mapping) and not any(map(is_collection, source.values())):
        grid = build_grid(
            [["", "Count"], *([str(key), to_cell_text(value)] for key, value in source.items())]
        )
    elif has_columns(source):
        grid = read_grid(source)
        index = getattr(source, "index", None)
        if index is not None and len(index) == len(grid.rows) - 1 and (index.name or index.dtype.kind == "O"):
            labels = ["", *map(to_cell_text, index)]
            grid = build_grid([label, *row] for label, row in zip(labels, grid.rows, strict=True))
    else:
        return build_typed_table(source, spec, options)
    return find_count_table(grid, is_one_way, has_header=True)


def _rank_grid(grid: Grid) -> int:
    """Return 0 for a single column of text, such as a sheet of notes, and otherwise 1."""
    return int(any(len(row) - row.count("") > 1 for row in grid.rows) or any(map(is_number, grid.rows[-1])))


def build_typed_table(value: Any, spec: InputSpec, options: Mapping[str, Any]) -> Table:
    """`value` is one list of counts, or a list for each row. A typed row may start with its label."""
    if has_columns(value):
        return load_count_table(value, spec, options)
    items = list_items(value)
    if len(items) == 1 and isinstance(items[0], str):
        items = [line for line in _ROW_SEPARATOR.split(items[0]) if line.strip()]
    if all(not is_collection(item) and _is_one_count(to_cell_text(item), spec, len(items)) for item in items):
        items = [items]
    labels, rows = [], []
    for item in items:
        match = _LABELLED_ROW.fullmatch(item.strip()) if isinstance(item, str) else None
        labels.append((match[1] or match[3]).strip() if match else "")
        if isinstance(item, str):
            rows.append(
                _split_counts(
                    (match[2] or match[4] or "") if match else item, spec.kind == "counts" and len(items) > 1
                )
            )
        else:
            rows.append(list(map(to_cell_text, list_items(item))))
    if not any(any(map(str.isdigit, text)) for row in rows for text in row):
        message = f"--{spec.name} {quote_text(items[0] if items and items[0] else '')} has no counts"
        raise InputError(f"{message}, and no data file is given.", spec.name)
    if spec.kind == "counts" and len(rows) == 1:
        labels, rows = [""] * len(rows[0]), [[text] for text in rows[0]]
    if spec.kind == "counts" and max(map(len, rows)) > 1:
        message = f"--{spec.name} takes one list of counts, not {len(rows)}"
        raise InputError(f"{message}: for a two-way table, use --topic independence.", spec.name)
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            message = f"Row 1 has {len(rows[0])} counts, but row {number} has {len(row)}"
            raise InputError(f"{message}: give every row a count for each column.", spec.name)
        for text in row:
            _parse_count(text, f"{'category' if spec.kind == 'counts' else 'row'} {number}")
    row_names, headings = _list_names(options, "group_name"), _list_names(options, "category")
    if len(row_names) == len(rows):
        labels = row_names
    if spec.kind == "counts" or len(headings) != len(rows[0]):
        headings = [""] * len(rows[0])
    columns = [TableColumn("", labels, is_index=True), *map(TableColumn, headings, zip(*rows, strict=True))]
    table = Table(tuple(columns if any(labels) else columns[1:]), range(1, len(rows) + 1))
    return remove_totals(table, spec.kind == "counts")


def _is_one_count(text: str, spec: InputSpec, item_count: int) -> bool:
    """Return whether `text` is a number, and not a list such as 18,7."""
    return is_number(text) and (not re.search("[, ]", text) or (spec.kind == "counts" and item_count > 1))


def _split_counts(text: str, is_single: bool) -> list[str]:
    """Commas separate thousands only if something else separates the counts, or `is_single`."""
    has_only_commas = not is_single and not re.search(r"[\s;]", text.strip())
    return text.strip(" ,").split(",") if has_only_commas else split_values(text, "point")[0]


def choose_count_columns(
    table: Table, spec: InputSpec, names: Sequence[str], options: Mapping[str, Any]
) -> dict[str, list[int]]:
    """Return the column indexes of the input and, if two columns of labels are tallied, of `by`."""
    indexes = list(dict.fromkeys(find_column_index(table, name, spec.name) for name in names))
    numeric = [index for index, column in enumerate(table.columns) if column.is_numeric]
    textual = [i for i, column in enumerate(table.columns) if i not in numeric and not column.is_index]
    if spec.kind == "counts":
        numeric = [index for index in numeric if index != _find_expected_index(table, options)]
        observed = [index for index in numeric if OBSERVED_HEADING.fullmatch(table.columns[index].heading)]
        return {
            spec.name: _require_single_column(indexes or observed or numeric or textual, table, spec.name)
        }
    if "by" in options:
        by_index = find_column_index(table, options["by"], "by")
    elif len(textual) > 1 and len(numeric) < 2:
        by_index = _require_single_column(
            [i for i in textual if i not in indexes][: 1 if len(textual) == 2 else None], table, "by"
        )[0]
    else:
        return {spec.name: indexes or numeric}
    if by_index in indexes:
        raise InputError(f"--{spec.name} and --by name the same column: choose two columns.", "by")
    indexes = indexes or [i for i in textual if i != by_index] or [i for i in numeric if i != by_index]
    if len(indexes) < 2 or not set(indexes) <= set(numeric):
        indexes = _require_single_column(indexes, table, spec.name)
    return {spec.name: indexes, "by": [by_index]}


def _require_single_column(indexes: list[int], table: Table, option: str) -> list[int]:
    if not table.labels:
        raise InputError("The table has no column of counts or labels below its header: add one.", option)
    if len(indexes) != 1:
        labels = format_quoted_list([table.labels[index] for index in indexes] or table.labels, "or")
        raise InputError(f"Give --{option} one column of the table: {labels}.", option)
    return indexes


def _find_expected_index(table: Table, options: Mapping[str, Any]) -> int | None:
    value = options.get("expected")
    if isinstance(value, str) and (value in table.labels or not re.search(r"\d", value)):
        return find_column_index(table, value, "expected")
    indexes = [i for i, column in enumerate(table.columns) if EXPECTED_HEADING.fullmatch(column.heading)]
    return _require_single_column(indexes, table, "expected")[0] if indexes and value is None else None


def read_counts(table: Table, spec: InputSpec, names: Sequence[str], options: Mapping[str, Any]) -> Dataset:
    """The labels in `table` become `implied_options`. Options that the user set take precedence."""
    selection = choose_count_columns(table, spec, names, options)
    columns = [table.columns[index] for index in selection[spec.name]]
    by_columns = [table.columns[index] for index in selection.get("by", ())]
    excluded_rows = list(table.excluded_rows)
    implied: dict[str, Any] = {}
    if len(columns) == 1 and (by_columns or not columns[0].is_numeric):
        name, implied["by_name"] = columns[0].heading, by_columns[0].heading if by_columns else ""
        tally = _tally_labels(table, [*by_columns, *columns], excluded_rows)
        row_names = list(dict.fromkeys(key[0] for key in tally)) if by_columns else []
        categories = list(dict.fromkeys(key[-1] for key in tally))
        _validate_shape(spec, len(row_names), len(categories))
        prefixes: list[tuple[str, ...]] = [(row_name,) for row_name in row_names] or [()]
        rows = [[tally[(*prefix, category)] for category in categories] for prefix in prefixes]
    else:
        name, row_names = _read_row_labels(table, by_columns, columns if spec.kind == "counts" else ())
        rows = [
            [_parse_count(column.cells[index], table.describe_row(index)) for column in columns]
            for index in range(len(table.row_numbers))
        ]
        categories = [column.heading for column in columns]
        if spec.kind == "counts":
            rows, categories, row_names = [[count for (count,) in rows]], row_names, []
        else:
            implied["by_name"], _, name = (text.strip() for text in name.partition("\\"))
        _validate_shape(spec, len(rows), len(rows[0]))
    for option, labels, count in ("category", categories, len(rows[0])), ("group_name", row_names, len(rows)):
        if option in options:
            labels = _list_names(options, option)
            if len(labels) != count:
                message = f"--{option.replace('_', '-')} has {len(labels)} names, but {count} are needed"
                raise InputError(f"{message}: give one for each, in order.", option)
        implied[option] = labels if any(labels) else None
    if spec.kind == "counts":
        implied["expected"] = _read_expected_text(table, options)
    implied["by_name"] = options.get("by_name") or implied.get("by_name")
    variable = Variable(name, "", [count for row in rows for count in row], 1)
    data = Dataset({spec.name: (variable,)}, tuple(excluded_rows), table_row_count=len(rows))
    return replace(data, implied_options={key: value for key, value in implied.items() if value})


def _list_names(options: Mapping[str, Any], option: str) -> list[str]:
    """One text may list all the names, with semicolons or commas between them."""
    names = list(map(to_cell_text, list_items(options.get(option))))
    if len(names) == 1:
        names = names[0].split(";" if ";" in names[0] else ",")
    return [name.strip() for name in names]


def _read_row_labels(
    table: Table, by_columns: Sequence[TableColumn], count_columns: Sequence[TableColumn]
) -> tuple[str, list[str]]:
    """Return the heading and cells of the label column. Beside `count_columns`, it may hold numbers."""
    columns = by_columns or [column for column in table.columns if not column.is_numeric]
    columns = [column for column in columns if not EXPECTED_HEADING.fullmatch(column.heading)]
    first = table.columns[0]
    if (
        not columns
        and count_columns
        and first is not count_columns[0]
        and not EXPECTED_HEADING.fullmatch(first.heading)
    ):
        columns = [first]
    column = max(columns, key=lambda column: len(set(column.cells)), default=None)
    return (column.heading, list(map(str, column.cells))) if column else ("", [])


def _read_expected_text(table: Table, options: Mapping[str, Any]) -> str:
    index, value = _find_expected_index(table, options), options.get("expected")
    if index is None:
        return value if isinstance(value, str) else " ".join(map(to_cell_text, list_items(value)))
    column = table.columns[index]
    if not all(column.cells):
        location = table.describe_row(list(column.cells).index(""))
        raise InputError(f"{quote_text(column.heading)} is empty in {location}: fill it in.", "expected")
    suffix = "%" if re.search(r"(?i)%|per ?cent", column.heading) else ""
    separator = ":" if re.search(r"(?i)\bratio", column.heading) else " "
    return separator.join(cell.replace(" ", "").removesuffix(suffix) + suffix for cell in column.cells)


def _tally_labels(
    table: Table, columns: Sequence[TableColumn], excluded_rows: list[ExcludedRow]
) -> Counter[tuple[str, ...]]:
    """Count each combination of labels, ignoring case. A column of frequencies weights the rows."""
    others = [c for c in table.columns if c.is_numeric and all(c is not column for column in columns)]
    weights = next((column for column in others if OBSERVED_HEADING.fullmatch(column.heading)), None)
    spellings: list[dict[str, str]] = [{} for _ in columns]
    tally: Counter[tuple[str, ...]] = Counter()
    for index, labels in enumerate(zip(*(column.cells for column in columns), strict=True)):
        if any(is_empty_or_na(label) and label.lower() != "none" for label in labels):
            excluded_rows.append(ExcludedRow(f"row {table.row_numbers[index]}", "a label is missing"))
            continue
        pairs = zip(spellings, labels, strict=True)
        key = tuple(
            spelling.setdefault(normalize("NFKC", label).casefold(), str(label)) for spelling, label in pairs
        )
        tally[key] += _parse_count(weights.cells[index], table.describe_row(index)) if weights else 1
    if not weights and others and set(tally.values()) == {1}:
        raise InputError(
            f"No two rows have the same labels. If {quote_text(others[-1].heading)} holds the counts, "
            "head it Count."
        )
    return tally


def _parse_count(text: str, location: str) -> int:
    if not text:
        raise InputError(f"A count is missing in {location}: write 0 if there is none.")
    count = parse_whole_number(text)
    number = None if count is not None else parse_number(text, None, f" in {location}")
    value = number.value if number else count or 0
    if value != int(value) or not 0 <= value <= MAX_COUNT or (number and number.unit):
        raise InputError(
            f"{quote_text(text)} in {location} is not a count: give whole numbers from 0 to {MAX_COUNT:,}, "
            "not percentages or measurements."
        )
    return int(value)


def _validate_shape(spec: InputSpec, row_count: int, column_count: int) -> None:
    if spec.kind == "counts":
        if not 2 <= column_count <= MAX_CATEGORIES:
            message = f"The test takes from 2 to {MAX_CATEGORIES} categories, not {column_count:,}."
            raise InputError(message, spec.name)
    elif not (2 <= row_count <= MAX_INPUT_COLUMNS and 2 <= column_count <= MAX_INPUT_COLUMNS):
        raise InputError(
            f"The table of counts is {row_count:,} × {column_count:,}, but it must have from 2 to "
            f"{MAX_INPUT_COLUMNS} rows, and from 2 to {MAX_INPUT_COLUMNS} columns.",
            spec.name,
        )
