"""Reads one sample, or several groups that may differ in length."""

from collections.abc import Sequence
from dataclasses import replace
from math import gcd
from unicodedata import normalize

from handcalc.errors import InputError
from handcalc.inputs.limits import format_quoted_list, validate_input_column_count
from handcalc.inputs.model import Dataset, ExcludedRow, InputSpec, Variable
from handcalc.inputs.numbers import DecimalSeparator, is_empty_or_na, is_missing_value
from handcalc.inputs.tables.column_labels import is_unit
from handcalc.inputs.tables.datasets import read_variables
from handcalc.inputs.tables.table import Table


def read_samples(
    spec: InputSpec, selections: Sequence[tuple[Table, int]], decimal_separator: DecimalSeparator | None
) -> Dataset:
    """Read each (table, column index) of `selections` independently of the others."""
    validate_input_column_count(len(selections), spec.name)
    variables: list[Variable] = []
    excluded_rows: list[ExcludedRow] = []
    for table, index in selections:
        (variable,), rows = read_variables(_trim_padding(table, index), [index], decimal_separator)
        variables.append(variable)
        excluded_rows += rows
    if spec.kind == "groups":
        headings = [table.columns[index].heading if table.has_headings else "" for table, index in selections]
        variables = _name_groups(variables, headings)
    return Dataset({spec.name: tuple(variables)}, tuple(dict.fromkeys(excluded_rows)))


def read_labelled_groups(
    spec: InputSpec,
    table: Table,
    value_index: int,
    label_index: int,
    decimal_separator: DecimalSeparator | None,
) -> Dataset:
    """Split column `value_index` by the labels in column `label_index`, in order of first appearance."""
    # The column is parsed whole, so that all groups share its decimal mark, unit and time scale.
    (variable,), missing_rows = read_variables(table, [value_index], decimal_separator)
    numerators = iter(variable.numerators)
    numerators_by_label: dict[str, list[int]] = {}
    spellings: dict[str, str] = {}  # the first of the Unicode forms of each label
    unlabelled_rows = []
    labels = _forward_fill_labels(table.columns[label_index].cells)
    for row_index, (label, text) in enumerate(zip(labels, table.columns[value_index].cells, strict=True)):
        if is_missing_value(text):
            continue
        numerator = next(numerators)
        if is_empty_or_na(label) and label.lower() != "none":  # None is a usual name for a control group
            unlabelled_rows.append(ExcludedRow(table.describe_row(row_index), "it has no group"))
        else:
            numerators_by_label.setdefault(
                spellings.setdefault(normalize("NFKC", label), str(label)), []
            ).append(numerator)
    if not numerators_by_label:
        raise InputError(f"--by {format_quoted_list([table.labels[label_index]])} has no labels.", "by")
    validate_input_column_count(len(numerators_by_label), "by")
    groups = tuple(_build_group(variable, *item) for item in numerators_by_label.items())
    return Dataset({spec.name: groups}, (*unlabelled_rows, *missing_rows))


def rename_groups(data: Dataset, input_name: str, group_names: Sequence[str]) -> Dataset:
    if not group_names:
        return data
    variables = data.inputs[input_name]
    if len(group_names) != len(variables):
        message = f"The data have {len(variables)} groups but {len(group_names)} --group-name"
        raise InputError(f"{message}: give one for each, in order.", "group_name")
    renamed = tuple(
        replace(variable, group=name or variable.group)
        for variable, name in zip(variables, group_names, strict=True)
    )
    return replace(data, inputs={**data.inputs, input_name: renamed})


def validate_group_units(variables: Sequence[Variable], input_name: str) -> None:
    if len({variable.time_scale.origin for variable in variables if variable.time_scale}) > 1:
        raise InputError(
            "The groups are dates: put them in one column, and name the groups' column with --by.", "by"
        )
    units = list(dict.fromkeys(variable.unit for variable in variables if variable.unit))
    if len(units) > 1:
        message = f"The groups have different units, {format_quoted_list(units)}"
        raise InputError(
            f"{message}: write all in one unit, and name it with --{input_name}-unit.", f"{input_name}_unit"
        )


def _name_groups(variables: Sequence[Variable], headings: Sequence[str]) -> list[Variable]:
    """A heading names its group, not the variable. In `Diet (A)` and `Diet (B)` the brackets are no unit."""
    units = {variable.unit for variable in variables if variable.unit}
    is_shared = len({variable.unit for variable in variables}) == 1
    if is_shared or all(map(is_unit, units)):
        unit = next(iter(units), "")
        return [
            replace(variable, name="", group=variable.name or heading, unit=variable.unit or unit)
            for variable, heading in zip(variables, headings, strict=True)
        ]
    return [
        replace(variable, name="", group=heading, unit="")
        for variable, heading in zip(variables, headings, strict=True)
    ]


def _build_group(variable: Variable, label: str, numerators: Sequence[int]) -> Variable:
    divisor = gcd(variable.denominator, *numerators)
    reduced = [numerator // divisor for numerator in numerators]
    return replace(variable, group=label, numerators=reduced, denominator=variable.denominator // divisor)


def _forward_fill_labels(labels: Sequence[str]) -> Sequence[str]:
    """Repeat each label over the empty cells below it, if every label is written only once."""
    written_labels = list(filter(None, labels))
    if len(set(written_labels)) < len(written_labels):
        return labels
    filled_labels = list(labels)
    for index in range(1, len(labels)):
        filled_labels[index] = labels[index] or filled_labels[index - 1]
    return filled_labels


def _trim_padding(table: Table, column_index: int) -> Table:
    """Remove the empty cells below a short column, which are padding and not missing values."""
    cells = table.columns[column_index].cells
    length = next(
        (index + 1 for index in reversed(range(len(cells))) if not is_missing_value(cells[index])), 0
    )
    if length in (0, len(cells)) or len(table.columns) == 1 or table.row_names:
        return table
    columns = tuple(replace(column, cells=column.cells[:length]) for column in table.columns)
    return replace(table, columns=columns, row_numbers=table.row_numbers[:length])
