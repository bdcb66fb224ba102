"""Reads the inputs that a topic declares, from a table or from typed values."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from handcalc.errors import InputError
from handcalc.inputs.frequencies import (
    compact_typed_classes,
    find_frequency_column,
    get_frequency_spec,
    read_grouped_dataset,
)
from handcalc.inputs.limits import quote_text, validate_input_column_count
from handcalc.inputs.model import Dataset, InputSpec
from handcalc.inputs.numbers import to_cell_text
from handcalc.inputs.probability_columns import read_paired_inputs
from handcalc.inputs.problem_files import ProblemSpec
from handcalc.inputs.sources import Source, TextFile, validate_no_sheet_option
from handcalc.inputs.tables.column_choice import (
    choose_paired_columns,
    choose_sample_columns,
    find_column_index,
)
from handcalc.inputs.tables.datasets import relabel_dataset
from handcalc.inputs.tables.in_memory_tables import build_sample_tables, build_table_from_values
from handcalc.inputs.tables.samples import (
    read_labelled_groups,
    read_samples,
    rename_groups,
    validate_group_units,
)
from handcalc.inputs.tables.table import Table, TableLayout
from handcalc.inputs.unknown_cells import read_with_unknown
from handcalc.inputs.value_lists import is_collection, list_items
from handcalc.options.declaration import format_flag, to_list

if TYPE_CHECKING:
    from handcalc.core.topic import Topic


def load_dataset(
    problem_spec: ProblemSpec, options: Mapping[str, Any], topic: Topic, get_table: Callable[[Topic], Table]
) -> tuple[Dataset | None, Table | None]:
    """Return the data, if there are any, and the table that they were read from."""
    if problem_spec.data is None:
        validate_no_sheet_option(options.get("sheet"))
        if "by" in options:
            message = f"--by {quote_text(options['by'])} names a column, but no data file is given."
            raise InputError(message, "by")
    if topic.inputs and topic.inputs[0].has_counts:
        data, table = _read_counts(problem_spec.data, options, topic.inputs[0]), None
    elif problem_spec.data is None:
        data, table = _read_typed_values(options, topic.inputs)
    elif not topic.inputs:
        raise InputError(f"--topic {topic.name} takes no data: state the problem with --given.", "topic")
    else:
        table = get_table(topic)
        data = _read_table_columns(table, options, topic.inputs)
    if data is None:
        return None, None
    for spec in topic.inputs:
        if spec.name in data.inputs:
            data = _apply_label_options(data, spec, options)
    return replace(data, excluded_rows=problem_spec.excluded_rows + data.excluded_rows), table


def _read_counts(
    source: Source | TextFile | None, options: Mapping[str, Any], spec: InputSpec
) -> Dataset | None:
    from handcalc.inputs.tables.counts import build_typed_table, read_counts

    if source is not None:
        table = load_table(source, options, [spec])
        return read_counts(table, spec, _parse_column_names(options, spec.name), options)
    if spec.name not in options:
        return None
    return read_counts(build_typed_table(options[spec.name], spec, options), spec, [], options)


def load_table(
    source: Source | TextFile, options: Mapping[str, Any], input_specs: Sequence[InputSpec]
) -> Table:
    if input_specs and input_specs[0].has_counts:
        from handcalc.inputs.tables.counts import load_count_table

        return load_count_table(source, input_specs[0], options)
    # Typed problems need none of the file readers.
    from handcalc.inputs.tables.table_reader import read_table

    option_names = [spec.name for spec in input_specs] or ["x", "y"]
    requested_names = [
        name for option in (*option_names, "by") for name in _parse_column_names(options, option)
    ]
    layout = _get_layout(input_specs, options)
    accepts_classes = any(spec.accepts_classes for spec in input_specs)
    return read_table(
        source,
        options.get("sheet"),
        requested_names,
        options.get("decimal_mark"),
        layout,
        accepts_classes,
        accepts_two_way_table=any(spec.counts_pairs for spec in input_specs),
    )


def choose_input_columns(
    table: Table, input_specs: Sequence[InputSpec], options: Mapping[str, Any]
) -> dict[str, list[int]]:
    """Return the indexes of each input's columns: those that `options` name, or else the evident ones."""
    names = {spec.name: _parse_column_names(options, spec.name) for spec in input_specs}
    for name in names:
        if not names[name] and (letter := options.get(f"{name}_letter")):
            headings = [column.heading for column in table.columns if column.name.split(", ")[-1] == letter]
            names[name] = headings[:1]
    if input_specs and input_specs[0].has_counts:
        from handcalc.inputs.tables.counts import choose_count_columns

        return choose_count_columns(table, input_specs[0], names[input_specs[0].name], options)
    if (frequency_spec := get_frequency_spec(input_specs)) and not names[frequency_spec.name]:
        named_indexes = [find_column_index(table, name, option) for option in names for name in names[option]]
        index = find_frequency_column(table, input_specs, named_indexes)
        if index is None:
            input_specs = [spec for spec in input_specs if spec is not frequency_spec]
        else:
            names[frequency_spec.name] = [table.labels[index]]
    if _get_layout(input_specs, options) == "paired" or get_frequency_spec(input_specs):
        return choose_paired_columns(table, input_specs, names)
    spec = input_specs[0]
    return {spec.name: choose_sample_columns(table, spec, names[spec.name], options.get("by"))}


def _get_layout(input_specs: Sequence[InputSpec], options: Mapping[str, Any]) -> TableLayout:
    input_specs = [spec for spec in input_specs if not spec.is_frequency]
    if len(input_specs) != 1 or input_specs[0].kind == "columns":
        return "paired"
    if input_specs[0].kind == "column":
        return "sample"
    return "labelled" if options.get("by") else "groups"


def _read_table_columns(
    table: Table, options: Mapping[str, Any], input_specs: Sequence[InputSpec]
) -> Dataset:
    indexes = choose_input_columns(table, input_specs, options)
    layout, separator = _get_layout(input_specs, options), options.get("decimal_mark")
    if layout == "paired" or len(indexes) > 1 or "unknown" in options:
        return _read_paired_columns(table, indexes, input_specs, options)
    spec = input_specs[0]
    if layout == "labelled":
        label_index = find_column_index(table, options["by"], "by")
        return read_labelled_groups(spec, table, indexes[spec.name][0], label_index, separator)
    return read_samples(spec, [(table, index) for index in indexes[spec.name]], separator)


def _read_paired_columns(
    table: Table, indexes: Mapping[str, Sequence[int]], specs: Sequence[InputSpec], options: Mapping[str, Any]
) -> Dataset:
    read_columns = partial(read_paired_inputs, indexes=indexes, specs=specs, options=options)

    def read_table(source: Table) -> Dataset:
        return read_grouped_dataset(source, indexes, specs, options.get("decimal_mark"), read_columns)

    if "unknown" in options and any(spec.accepts_unknown for spec in specs):
        return read_with_unknown(table, indexes, options["unknown"], read_table)
    return read_table(table)


def _read_typed_values(
    options: Mapping[str, Any], input_specs: Sequence[InputSpec]
) -> tuple[Dataset | None, Table | None]:
    values = {
        spec.name: compact_typed_classes(options[spec.name]) if spec.accepts_classes else options[spec.name]
        for spec in input_specs
        if spec.name in options
    }
    if not values:
        return None, None
    separator = options.get("decimal_mark")
    is_plain_sample = values.keys() == {input_specs[0].name} and "unknown" not in options
    if _get_layout(input_specs, options) == "paired" or not is_plain_sample:
        table, indexes = build_table_from_values(
            input_specs, values, separator, allow_single_point="line" in options
        )
        return _read_paired_columns(table, indexes, input_specs, options), table
    spec = input_specs[0]
    tables = build_sample_tables(spec, values[spec.name], separator)
    return read_samples(spec, [(table, 0) for table in tables], separator), None


def _apply_label_options(data: Dataset, spec: InputSpec, options: Mapping[str, Any]) -> Dataset:
    def list_texts(option: str) -> list[str]:
        return [str(text).strip() for text in to_list(options.get(option))]

    for field in ("name", "unit"):
        data = relabel_dataset(data, spec, field, list_texts(f"{spec.name}_{field}"))
    if spec.kind == "groups":
        data = rename_groups(data, spec.name, list_texts("group_name"))
        validate_group_units(data.inputs[spec.name], spec.name)
    return data


def _parse_column_names(options: Mapping[str, Any], option: str) -> list[str]:
    value = options.get(option)
    items = list_items(value)
    # A Series of small integers must not pass as positions.
    if hasattr(value, "iloc") or any(is_collection(item) or isinstance(item, float) for item in items):
        message = f"With a data file or table, {format_flag(option)} names a column and takes no values."
        raise InputError(message, option)
    validate_input_column_count(len(items), option)
    return [str(to_cell_text(item)) for item in items]
