"""Reads tables whose rows have frequencies, and whose values may be classes."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import compress, filterfalse

from handcalc.errors import InputError
from handcalc.inputs.class_intervals import is_class, parse_classes, remove_class_spaces
from handcalc.inputs.model import ClassInterval, Dataset, ExcludedRow, InputSpec, Variable
from handcalc.inputs.numbers import DecimalSeparator, StoredNumberText, format_number, is_missing_value
from handcalc.inputs.tables.table import Table

FREQUENCY_HEADING = re.compile(
    r"(?i:f|f_?[iᵢ]|freq\.?|frequency|frequencies)|[^\d]+(?:\(f_?[iᵢ]?\)|\(f\)|, f)|(?i:frequency) f"
)
_ZERO = re.compile(r"[-+−]?0+(?:[.,]0*)?")


def get_frequency_spec(specs: Sequence[InputSpec]) -> InputSpec | None:
    return next((spec for spec in specs if spec.is_frequency), None)


def find_frequency_column(
    table: Table, specs: Sequence[InputSpec], named_indexes: Sequence[int]
) -> int | None:
    """Return the column that is evidently the frequencies, if the other inputs can do without it."""
    required_count = sum(not spec.is_optional for spec in specs)
    value_indexes = [
        index
        for index, column in enumerate(table.columns)
        if column.is_numeric or column.is_temporal or column.has_classes
    ]
    if len(value_indexes) <= required_count:
        return None
    free_indexes = [i for i in value_indexes if table.columns[i].is_numeric and i not in named_indexes]
    indexes = [index for index in free_indexes if FREQUENCY_HEADING.fullmatch(table.columns[index].heading)]
    if not indexes and required_count == 1 and any(table.columns[i].has_classes for i in value_indexes):
        is_class_chosen = all(table.columns[index].has_classes for index in named_indexes)
        indexes = free_indexes if is_class_chosen else []
    return indexes[0] if len(indexes) == 1 else None


def compact_typed_classes(value: object) -> object:
    """Return the typed `value` of an input without spaces inside its classes."""
    if isinstance(value, list | tuple) and value and isinstance(value[0], str):
        if all(type(item) is str and is_class(item.strip()) for item in value):
            return [item.replace(" ", "") for item in value]
        return [compact_typed_classes(item) for item in value]
    return remove_class_spaces(value) if type(value) is str else value


def read_grouped_dataset(
    table: Table,
    indexes: Mapping[str, Sequence[int]],
    specs: Sequence[InputSpec],
    decimal_separator: DecimalSeparator | None,
    read_columns: Callable[[Table], Dataset],
) -> Dataset:
    """Apply `read_columns` with each class replaced by its midpoint, and validate the frequencies."""
    for spec in specs:
        if spec.counts_pairs and spec.name in indexes:
            table = _exclude_zero_rows(table, indexes[spec.name][0])
    columns, classes_by_index = list(table.columns), {}
    for spec in specs:
        for index in indexes.get(spec.name, ()) if spec.accepts_classes else ():
            column = columns[index]
            if column.is_temporal or not any(map(is_class, column.cells[:200])):
                continue
            if column.is_numeric and not any(other.is_frequency and other.name in indexes for other in specs):
                continue  # a mistyped number, which the column parser reports
            classes = parse_classes(filterfalse(is_missing_value, column.cells), decimal_separator, spec.name)
            midpoints = {text: StoredNumberText(format_number(c.midpoint)) for text, c in classes.items()}
            columns[index] = replace(column, cells=[midpoints.get(text, text) for text in column.cells])
            classes_by_index[index] = {interval.midpoint: interval for interval in classes.values()}
    data = read_columns(replace(table, columns=tuple(columns)) if classes_by_index else table)
    inputs = {
        name: tuple(
            _attach_classes(variable, classes_by_index.get(index))
            for variable, index in zip(variables, indexes[name], strict=True)
        )
        for name, variables in data.inputs.items()
    }
    if (frequency_spec := get_frequency_spec(specs)) and frequency_spec.name in inputs:
        (frequencies,) = inputs[frequency_spec.name]
        _validate_frequencies(frequencies, frequency_spec.name)
        if frequency_spec.counts_pairs:
            _validate_counts(frequencies, frequency_spec.name)
        inputs[frequency_spec.name] = (replace(frequencies, name="", unit=""),)
    return replace(data, inputs=inputs)


def _exclude_zero_rows(table: Table, frequency_index: int) -> Table:
    """A pair that never occurs must not count towards a range, a plot or the distinct values."""
    is_kept = [not _ZERO.fullmatch(text) for text in table.columns[frequency_index].cells]
    if all(is_kept) or not any(is_kept):
        return table
    excluded_rows = (
        ExcludedRow(table.describe_row(row), "its frequency is 0")
        for row, kept in enumerate(is_kept)
        if not kept
    )
    return replace(
        table,
        columns=tuple(
            replace(column, cells=list(compress(column.cells, is_kept))) for column in table.columns
        ),
        row_numbers=list(compress(table.row_numbers, is_kept)),
        excluded_rows=(*table.excluded_rows, *excluded_rows),
    )


def _validate_counts(frequencies: Variable, option: str) -> None:
    for numerator in frequencies.numerators:
        if numerator % frequencies.denominator:
            value = format_number(Fraction(numerator, frequencies.denominator))
            raise InputError(f"--{option} has {value}, but a frequency must be a whole number.", option)


def _attach_classes(variable: Variable, classes: Mapping[Fraction, ClassInterval] | None) -> Variable:
    if classes is None:
        return variable
    midpoints = (Fraction(numerator, variable.denominator) for numerator in variable.numerators)
    return replace(variable, classes=tuple(classes[midpoint] for midpoint in midpoints))


def _validate_frequencies(frequencies: Variable, option: str) -> None:
    if (least := min(frequencies.numerators)) < 0:
        value = format_number(Fraction(least, frequencies.denominator))
        raise InputError(f"--{option} has {value}, but a frequency cannot be negative.", option)
    if not any(frequencies.numerators):
        raise InputError(f"Every value of --{option} is 0, so there are no data.", option)
