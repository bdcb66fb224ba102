"""Tables that come from no file: typed values, lists, arrays, Series, DataFrames and mappings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text, validate_cell_count, validate_input_column_count
from handcalc.inputs.model import InputSpec
from handcalc.inputs.numbers import (
    DecimalSeparator,
    detect_decimal_separator,
    get_default_separator,
    is_number,
    to_cell_text,
)
from handcalc.inputs.tables.column_labels import build_column, counts_from_one
from handcalc.inputs.tables.table import Table, TableColumn, TableLayout
from handcalc.inputs.value_lists import is_collection, list_items, split_values


def has_columns(value: object) -> bool:
    """Return whether it is a mapping of columns or a DataFrame."""
    return isinstance(value, Mapping) or hasattr(value, "columns")


def list_named_columns(frame: Any) -> list[tuple[str, object]]:
    """Return the (heading, values) of each column of a mapping or DataFrame."""
    validate_cell_count(getattr(frame, "size", 0))
    pairs = frame.items() if hasattr(frame, "items") else ((name, frame[name]) for name in frame.columns)
    return [(to_cell_text(name), values) for name, values in pairs]


def _convert_to_columns(rows: Any, layout: TableLayout) -> dict[str, object]:
    """Return the columns of an array, a list of rows, or a list of values or groups, by name or position."""
    if names := getattr(getattr(rows, "dtype", None), "names", None):
        return {name: rows[name] for name in names}
    points = list_items(rows)
    if layout == "sample" and points and not any(map(is_collection, points)):
        return {_get_series_name(rows) or "1": points}
    if layout == "groups" and not hasattr(rows, "ndim") and points and all(map(is_collection, points)):
        names = [_get_series_name(group) for group in points]
        if not all(names) or len(set(names)) < len(names):
            names = [str(number) for number in range(1, len(points) + 1)]
        return dict(zip(names, points, strict=True))
    cells = [list_items(point) for point in points if is_collection(point) and not has_columns(point)]
    if not cells or len(cells) < len(points) or len(set(map(len, cells))) > 1:
        raise InputError("For the data, pass a path, a DataFrame, a dict of columns or rows of equal length.")
    return {str(index): column for index, column in enumerate(zip(*cells, strict=True), 1)}


def build_table_from_object(
    source: object, decimal_separator: DecimalSeparator | None, layout: TableLayout
) -> Table:
    named_columns = list_named_columns(source if has_columns(source) else _convert_to_columns(source, layout))
    table = _build_table(named_columns, decimal_separator, allow_ragged=layout in ("sample", "groups"))
    names = [name for name, _ in named_columns]
    if counts_from_one(names):  # default column labels
        return replace(table, columns=tuple(replace(column, name="") for column in table.columns))
    return table


def build_table_from_values(
    specs: Sequence[InputSpec],
    values: Mapping[str, object],
    decimal_separator: DecimalSeparator | None,
    allow_single_point: bool,
) -> tuple[Table, dict[str, list[int]]]:
    """Return the table of the paired `values`, and the column indexes of each input.

    With `allow_single_point`, `--x 2 --x 10 --y 243` is one row.
    """
    for spec in specs:
        if spec.name not in values and not spec.is_optional:
            message = (
                f"--{next(iter(values))} needs a data file, or typed values with --{spec.name} beside it."
            )
            raise InputError(message, spec.name)
    specs = [spec for spec in specs if spec.name in values]
    columns_by_input: dict[str, list[tuple[str, object]]] = {}
    row_count = 0
    for spec in sorted(specs, key=lambda spec: spec.kind != "column"):  # a single column fixes `row_count`
        columns = _split_into_columns(values[spec.name], row_count if spec.kind == "columns" else 0)
        if spec.kind == "column":
            _validate_single_column(spec, len(columns))
            row_count = len(_to_cell_texts(columns[0][1], decimal_separator)[0])
        elif allow_single_point and row_count == 1 == len(columns) and isinstance(columns[0][1], list):
            columns = [("", [value]) for value in columns[0][1]] or columns
        validate_input_column_count(len(columns), spec.name)
        columns_by_input[spec.name] = columns
    _validate_pandas_indexes(values)

    named_columns: list[tuple[str, object]] = []
    default_headings: list[tuple[str, str]] = []
    indexes: dict[str, list[int]] = {}
    for spec in specs:
        columns = columns_by_input[spec.name]
        indexes[spec.name] = list(range(len(named_columns), len(named_columns) + len(columns)))
        named_columns += columns
        for number in range(1, len(columns) + 1):
            default_headings.append((spec.name, f"{spec.name}{number}" if len(columns) > 1 else spec.name))
    return _build_table(named_columns, decimal_separator, default_headings), indexes


def build_sample_tables(
    spec: InputSpec, value: object, decimal_separator: DecimalSeparator | None
) -> list[Table]:
    """Return a table of one column for each typed sample in `value`."""
    if isinstance(value, list | tuple) and any(map(_has_multiple_values, value)):
        columns = [(_get_series_name(item), item) for item in value]
    else:
        columns = _split_into_columns(value, 1)
    if spec.kind == "column":
        _validate_single_column(spec, len(columns))
    validate_input_column_count(len(columns), spec.name)
    tables = []
    for number, (name, values) in enumerate(columns, 1):
        heading = f"group {number}" if spec.kind == "groups" else spec.name
        table = _build_table([(name, values)], decimal_separator, [(spec.name, heading)])
        tables.append(replace(table, has_headings=bool(name)))
    return tables


def _validate_single_column(spec: InputSpec, column_count: int) -> None:
    if column_count != 1:
        raise InputError(f"--{spec.name} takes one column of values, not {column_count}.", spec.name)


def _validate_pandas_indexes(values: Mapping[str, Any]) -> None:
    names = [name for name, value in values.items() if hasattr(getattr(value, "index", None), "equals")]
    for first, second in pairwise(names):
        if len(values[first]) == len(values[second]) and not values[first].index.equals(values[second].index):
            raise InputError(
                f"{first} and {second} have different pandas indexes: align them, or pass their .values.",
                first,
            )


def _split_into_columns(value: Any, count: int) -> list[tuple[str, object]]:
    """One column or several. Nested lists are columns, unless only as rows do they have `count` values."""
    if has_columns(value):
        return list_named_columns(value)
    if getattr(value, "ndim", 1) == 2:
        return [("", column) for column in value.T]
    if isinstance(value, str):
        return [("", value)]
    items = list_items(value)
    if not items or not all(map(_has_multiple_values, items)):
        return [
            (_get_series_name(value), items[0] if len(items) == 1 and isinstance(items[0], str) else items)
        ]
    items = [item if isinstance(item, str) or _get_series_name(item) else list_items(item) for item in items]
    lengths = {len(item) if isinstance(item, list) else None for item in items}
    if len(items) == (count or len(items)) > 1 and len(lengths) == 1 and not lengths & {count, None}:
        return [("", list(column)) for column in zip(*map(list_items, items), strict=True)]
    return [(_get_series_name(item), item) for item in items]


def _has_multiple_values(item: object) -> bool:
    if not isinstance(item, str):
        return is_collection(item)
    return " " in item.strip() or (any(sign in item for sign in ",;\t\n") and not is_number(item))


def _get_series_name(values: object) -> str:
    name = getattr(values, "name", "")
    return name if isinstance(name, str) else ""


def _to_cell_texts(
    values: object, decimal_separator: DecimalSeparator | None
) -> tuple[list[str], DecimalSeparator | None]:
    if type(values) is str:
        return split_values(values, decimal_separator)
    return list(map(to_cell_text, list_items(values))), None


def _build_table(
    named_columns: Sequence[tuple[str, object]],
    decimal_separator: DecimalSeparator | None,
    default_headings: Sequence[tuple[str, str]] = (),
    allow_ragged: bool = False,
) -> Table:
    """`default_headings` has (option, heading) for each of `named_columns` if the values were typed."""
    columns: list[TableColumn] = []
    implied: set[DecimalSeparator] = set()
    for index, (heading, values) in enumerate(named_columns):
        cells, implied_separator = _to_cell_texts(values, decimal_separator)
        if implied_separator:
            implied.add(implied_separator)
        column = build_column(heading, cells)
        if default_headings:
            option, default_heading = default_headings[index]
            if type(values) is str and len(cells) < 4 and not any(map(str.isdigit, values)):
                raise InputError(
                    f"--{option} {quote_text(values)} names a column, but no data file is given.", option
                )
            column = replace(column, heading=column.heading or default_heading)
        columns.append(column)
    if not columns:
        raise InputError("The data have no columns: give at least one.")
    if allow_ragged:
        row_count = max(len(column.cells) for column in columns)
        validate_cell_count(row_count * len(columns))
        columns = [
            replace(column, cells=[*column.cells, *[""] * (row_count - len(column.cells))])
            for column in columns
        ]
    for column in columns:
        if len(column.cells) != len(columns[0].cells):
            raise InputError(
                f"{columns[0].heading} has {len(columns[0].cells):,} values but {column.heading} has "
                f"{len(column.cells):,}: they must pair up, so add the missing values or write NA for them.",
                default_headings[-1][0] if default_headings else None,
            )

    def infer_decimal_separator(text: str) -> DecimalSeparator | None:
        detected_separator = detect_decimal_separator(
            cell for column in columns for cell in column.cells[:1000]
        )
        return detected_separator or (
            next(iter(implied)) if len(implied) == 1 else get_default_separator(text)
        )

    return Table(
        tuple(columns), range(1, len(columns[0].cells) + 1), infer_decimal_separator=infer_decimal_separator
    )
