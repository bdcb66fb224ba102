"""Reads the chosen columns of a table as variables, without the rows that have a missing value."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from math import gcd

from handcalc.errors import InputError, format_list
from handcalc.inputs.limits import quote_text, validate_input_column_count
from handcalc.inputs.model import Dataset, ExcludedRow, InputSpec, Variable
from handcalc.inputs.numbers import DecimalSeparator, is_missing_value
from handcalc.inputs.tables.column_parser import ColumnParser
from handcalc.inputs.tables.table import Table
from handcalc.inputs.tables.times import convert_unit

_REFERENCE_RUN_LABEL = re.compile("control|baseline|blank|initial|start|final", re.IGNORECASE)
_MAX_CHANCE_TOTAL = 20  # in units of the last digit: 1, 2, 3, 4, 10 is a plausible sample


def read_dataset(
    table: Table, column_indexes: Mapping[str, Sequence[int]], decimal_separator: DecimalSeparator | None
) -> Dataset:
    """Read paired inputs. `column_indexes` are by input name."""
    for name, indexes in column_indexes.items():
        validate_input_column_count(len(indexes), name)
    variables, excluded_rows = read_variables(table, list(chain(*column_indexes.values())), decimal_separator)
    iterator = iter(variables)
    inputs = {name: tuple(islice(iterator, len(indexes))) for name, indexes in column_indexes.items()}
    return Dataset(inputs, excluded_rows)


def read_variables(
    table: Table, chosen: Sequence[int], decimal_separator: DecimalSeparator | None
) -> tuple[list[Variable], tuple[ExcludedRow, ...]]:
    """Return the `chosen` columns without the rows that have a gap in any of them, and all excluded rows."""
    columns = [table.columns[index] for index in chosen]
    word = "row" if table.row_noun in ("column", "value") else "column"
    names = [column.heading or f"{word} {index + 1}" for index, column in zip(chosen, columns, strict=True)]
    readers = [
        ColumnParser(
            table, column, f"{word} {quote_text(name)}" if column.heading else name, decimal_separator
        )
        for column, name in zip(columns, names, strict=True)
    ]
    reasons: dict[int, list[str]] = {}
    for reader, name in zip(readers, names, strict=True):
        for row, text in enumerate(reader.column.cells if reader.missing_texts else ()):
            if text in reader.missing_texts:
                reasons.setdefault(row, []).append(f"{name} is {text or 'empty'}")
    rows = range(len(table.row_numbers))
    kept = [row for row in rows if row not in reasons] if reasons else rows
    if not kept:
        cause = (
            f"Every row has a gap ({format_list(reasons[0])} in the first)"
            if reasons
            else "There are no rows"
        )
        advice = "at least one complete row" if len(chosen) > 1 else "at least one value"
        raise InputError(f"{cause}, so there are no data: give {advice}.")
    variables = [
        reader.build_variable([reader.column.cells[row] for row in kept] if reasons else reader.column.cells)
        for reader in readers
    ]
    if table.may_contain_totals and (summary := _find_unlabelled_summary_row(table, kept, variables)):
        row, word = summary
        raise InputError(
            f"The values in {table.describe_row(row)} are the {word.lower()}s "
            f"of those before them: delete them or "
            f"label them {word} or, if they really are a data point, move them away from the end."
        )
    if table.may_contain_totals and len(kept) > 3:
        _validate_row_numbering(table, kept)
    gaps = tuple(ExcludedRow(table.describe_row(row), format_list(reasons[row])) for row in sorted(reasons))
    return variables, gaps + table.excluded_rows


def _validate_row_numbering(table: Table, rows: Sequence[int]) -> None:
    """Reject a word at either end of a column of row numbers: that row may be metadata."""
    cells = table.columns[0].cells
    for row, other_rows in ((rows[0], rows[1:]), (rows[-1], rows[:-1])):
        label = cells[row]
        if (
            re.fullmatch(r"[^\W\d]\D+", label)
            and not is_missing_value(label)
            and not _REFERENCE_RUN_LABEL.match(label)
            and all(cells[other].isdecimal() for other in other_rows)
            and all(cells[other] == str(number) for number, other in enumerate(other_rows[:3], 1))
        ):
            raise InputError(
                f"{quote_text(label)} in {table.describe_row(row, label)} is not numbered like the others: "
                "give it a number if it is a data point, or else delete it."
            )


def _find_unlabelled_summary_row(
    table: Table, rows: Sequence[int], variables: Sequence[Variable]
) -> tuple[int, str] | None:
    """One of the last two rows that holds the totals or the averages of the rest.

    Among few points, or points in exact proportion (1, 2, 3, 4, 10 and twice that), a total can be chance,
    and so can any average: those count only when the row is set apart, or the average has extra decimals.
    """
    columns = [variable.numerators for variable in variables]
    for count in range(max(len(rows) - 2, 2), len(rows)):
        totals, is_apart = [sum(column[:count]) for column in columns], table.is_row_separated(rows[count])
        for index in range(count, len(rows)):
            pairs = [(column[index], total) for column, total in zip(columns, totals, strict=True)]
            if all(cell == total != 0 for cell, total in pairs):
                points = zip(columns[0][:count], columns[-1][:count], strict=True)
                is_telling = count >= 4 and any(x * totals[-1] != y * totals[0] for x, y in points)
                if len(columns) == 1:
                    is_telling = count >= 3 and min(columns[0][:count]) > 0 and totals[0] > _MAX_CHANCE_TOTAL
                if is_apart or is_telling:
                    return rows[index], "Total"
            is_average = all(
                2 * abs(cell * count - total) <= count + abs(total) // 10**12 for cell, total in pairs
            )
            if is_average and (
                is_apart or (count >= 4 and any(_has_finer_resolution(v, index, count) for v in variables))
            ):
                return rows[index], "Average"
    return None


def _has_finer_resolution(variable: Variable, index: int, count: int) -> bool:
    """Return whether value `index` is finer than the first `count` values, by more than a single halving."""
    return 2 * variable.numerators[index] % gcd(variable.denominator, *variable.numerators[:count]) != 0


def relabel_dataset(data: Dataset, spec: InputSpec, field: str, texts: Sequence[str]) -> Dataset:
    """Return `data` with `texts` as the `field` ("name" or "unit") of the variables of `spec`."""
    if not texts:
        return data
    variables, option = data.inputs[spec.name], f"{spec.name}_{field}"
    if spec.kind != "columns":  # groups are measurements of one variable
        if len(set(texts)) > 1:
            advice = (
                "name the groups with --group-name"
                if spec.kind == "groups" and field == "name"
                else "keep one"
            )
            raise InputError(f"--{spec.name}-{field} takes one text, not {len(texts)}: {advice}.", option)
        texts = [texts[0]] * len(variables)
    if len(texts) != len(variables):
        noun = "column" if len(variables) == 1 else "columns"
        message = f"--{spec.name} has {len(variables)} {noun} but {len(texts)} --{spec.name}-{field}"
        raise InputError(f"{message}: give one for each, in order.", option)

    def relabel_variable(variable: Variable, text: str) -> Variable:
        if not text:
            return variable
        scale = variable.time_scale
        if field == "name":
            return replace(variable, name=text + scale.description if scale else text)
        return convert_unit(variable, scale, text, option) if scale else replace(variable, unit=text)

    return replace(data, inputs={**data.inputs, spec.name: tuple(map(relabel_variable, variables, texts))})
