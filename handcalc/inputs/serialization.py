"""Problems as the text of a problem file or pack, which reads back as exactly the same."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import tomli_w

from handcalc.inputs.model import Dataset, InputSpec, Pack, ParsedNumber, Problem, Variable
from handcalc.inputs.numbers import format_number
from handcalc.inputs.problem_files import FORMAT_VERSION
from handcalc.inputs.tables.column_parser import DATE_LIKE_FRACTION
from handcalc.options.common import ProblemOptions
from handcalc.options.declaration import ValueKind, get_declared_options, to_list

_SOURCE_OPTIONS = ("by", "sheet", "pick")


def serialize_problem(problem: Problem) -> str:
    """A problem file that holds the data themselves, and every option that was stated."""
    return tomli_w.dumps({"format": FORMAT_VERSION} | build_problem_table(problem))


def serialize_pack(pack: Pack) -> str:
    """A pack, with each entry under its own [[problem]] line."""
    parts = [tomli_w.dumps({"format": FORMAT_VERSION} | ({} if pack.seed is None else {"seed": pack.seed}))]
    for entry in pack.entries:
        table: dict[str, Any] = {"student": entry.student} if entry.student else {}
        table |= build_problem_table(entry.problem) | ({"work": dict(entry.work)} if entry.work else {})
        # Written as one table and then relabelled, since tomli_w would put a short entry inline.
        parts.append(tomli_w.dumps({"problem": table}).replace("[problem]\n", "", 1))
    return "\n[[problem]]\n".join(parts)


def build_givens_value(texts: dict[str, str]) -> dict[str, str] | list[str]:
    """Return a table, or a list if a name in it would be read as a misplaced option, as x would."""
    if get_declared_options(ProblemOptions).keys().isdisjoint(texts):
        return texts
    return [f"{name}={text}" for name, text in texts.items()]


def build_problem_table(problem: Problem) -> dict[str, Any]:
    options: dict[str, Any] = dict(problem.options)
    uses_decimal_comma = options.get("decimal_mark") == "comma"

    def format_value(value: Fraction, decimal_exponent: int | None = None) -> str:
        formatted_text = format_number(value, decimal_exponent)
        return formatted_text.replace(".", ",") if uses_decimal_comma else formatted_text

    def format_given(number: ParsedNumber) -> str:
        value = number.value
        digits = (
            f"{value.numerator}/{value.denominator}"
            if number.decimal_exponent is None
            else format_value(value, number.decimal_exponent)
        )
        return digits + number.unit

    def format_variable(variable: Variable) -> list[str] | str:
        if variable.classes:
            return " ".join(interval.label.replace(" ", "") for interval in variable.classes)
        cells = [format_value(Fraction(numerator, variable.denominator)) for numerator in variable.numerators]
        cells = [
            f"+{cell}" if DATE_LIKE_FRACTION.fullmatch(cell) else cell for cell in cells
        ]  # the fraction 3/2021
        return " ".join(cells) if len(cells) > 1 else cells

    formatters: dict[ValueKind, Callable[[Any], object]] = {
        "number": format_value,
        "numbers": lambda values: list(map(format_value, values)),
        "points": lambda points: [" ".join(map(format_value, point)) for point in points],
        "observations": lambda points: [" ".join(map(format_value, point)) for point in points],
        "equations": lambda equations: [equation.text for equation in equations],
        "rows": list,
        "levels": lambda levels: "; ".join(f"{format_value(100 * level)}%" for level in levels),
    }
    normalized_values = {
        "given": build_givens_value({name: format_given(number) for name, number in problem.givens.items()}),
        "alpha": format_value(problem.alpha),
        "topic": problem.topic.option_value,
    }
    source_options = {*_SOURCE_OPTIONS, *(spec.name for spec in problem.topic.inputs)}
    table: dict[str, Any] = {}
    for name, option in get_declared_options(ProblemOptions).items():
        if name not in problem.explicit_options or name in source_options:
            continue
        if option.value_kind:
            table[name] = formatters[option.value_kind](problem.parsed_options[name])
        elif name in normalized_values:
            table[name] = normalized_values[name]
        else:
            table[name] = list(map(str, to_list(options[name]))) if option.is_repeatable else options[name]
    if "%" in str(options.get("null", "")):
        table["null"] += "%"
    if data := problem.data:
        table |= _build_label_options(data, problem.topic.inputs)
        for name, variables in data.inputs.items():
            if data.table_row_count > 1:
                cells, width = variables[0].numerators, len(data) // data.table_row_count
                rows = (cells[start : start + width] for start in range(0, len(data), width))
                variables = tuple(Variable("", "", row, 1) for row in rows)
            columns = list(map(format_variable, variables))
            table[name] = columns if len(columns) > 1 else columns[0]
        table |= {name: list(cells) for name, cells in data.symbolic_cells.items()}
    return table


def _build_label_options(data: Dataset, input_specs: Sequence[InputSpec]) -> dict[str, Any]:
    group_inputs = {spec.name for spec in input_specs if spec.kind == "groups"}
    labels: dict[str, Any] = {"left_out": [[row.location, row.reason] for row in data.excluded_rows]}
    for field in ("name", "unit"):
        for name, variables in data.inputs.items():
            texts = [getattr(variable, field) for variable in variables]
            if name in group_inputs:  # groups share one name and one unit
                texts = texts[:1]
            labels[f"{name}_{field}"] = any(texts) and (texts if len(texts) > 1 else texts[0])
    if any(variable.group for variable in data.variables):
        labels["group_name"] = [variable.group for variable in data.variables]
    return {name: value for name, value in labels.items() if value}
