"""Reads a column of probabilities, whose cells may be percentages or contain the letter of --unknown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.model import Dataset, InputSpec, Variable
from handcalc.inputs.tables.datasets import read_dataset
from handcalc.inputs.tables.table import Table

_TERM_WITH_LETTER = re.compile(r"[\d.]*([a-z])(?:/\d+)?")


def read_paired_inputs(
    table: Table, indexes: Mapping[str, Sequence[int]], specs: Sequence[InputSpec], options: Mapping[str, Any]
) -> Dataset:
    """As `read_dataset`, but an input that is declared as probabilities has no name and no unit."""
    name = next((spec.name for spec in specs if spec.is_probability), None)
    if name is None:
        return read_dataset(table, indexes, options.get("decimal_mark"))
    column = table.columns[indexes[name][0]]
    if "unknown" in options:
        other_indexes = {other: value for other, value in indexes.items() if other != name}
        data = read_dataset(table, other_indexes, options.get("decimal_mark"))
        data = replace(data, symbolic_cells={name: tuple(column.cells)})
    else:
        if match := next(filter(None, map(_TERM_WITH_LETTER.fullmatch, column.cells)), None):
            raise InputError(f"--{name} has {quote_text(match[0])}: add --unknown {match[1]}.", "unknown")
        data = read_dataset(table, indexes, options.get("decimal_mark"))
        (variable,) = data.inputs[name]
        denominator = variable.denominator * (100 if variable.unit == "%" else 1)
        data = replace(
            data, inputs={**data.inputs, name: (Variable("", "", variable.numerators, denominator),)}
        )
    if len(data) < len(column.cells):
        raise InputError(f"Each value needs its probability, but {data.excluded_rows[0].reason}.", name)
    return data
