"""Revises the meaning of a line by the other lines of the work, from the formula sheet's declarations."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import product

from handcalc.checking.parsing.entry_parser import ParseResult, WorkLine, parse_item
from handcalc.checking.parsing.label_normalization import strip_question_wording
from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import FunctionCall
from handcalc.engine.real import Real

_INPUT_EXPONENTS = (-2, -3, -4)  # the usual roundings of a computed input, such as 2.58 or 2.576


def resolve_critical_values(
    items: Sequence[WorkLine | UncheckedItem],
    results: list[ParseResult],
    fixed_labels: Collection[str],
    reference: ReferenceSolution,
) -> list[ParseResult]:
    """Parse a bare `t` beside an interval's values as its critical value, if that is the nearer one."""
    sheet, results = reference.model.sheet, list(results)
    names = [submitted.name for result in results if isinstance(result, list) for submitted in result]
    margins = (sheet.interval_by_part[name].margin for name in names if name in sheet.interval_by_part)
    critical_names = [
        name
        for margin in dict.fromkeys(filter(None, margins))
        for rule in reference.primary.convention_rules.forward_rules.get(margin, ())
        for name in rule.inputs
        if sheet.get_quantity(name).role == "critical-value"
    ]
    for test in sheet.tests:
        statistic = test.statistic
        critical = next((name for name in critical_names if name.startswith(f"{statistic}_")), None)
        # The only t beside a p-value, or beside the critical value itself, is the statistic.
        is_statistic = names.count(statistic) == 1 and (test.p_value in names or critical in names)
        if critical is None or is_statistic or statistic in fixed_labels:
            continue
        values = [reference.calculation.compute_number(name) for name in (statistic, critical)]
        for index, (item, result) in enumerate(zip(items, results, strict=True)):
            if not (isinstance(item, WorkLine) and isinstance(result, list)):
                continue
            if strip_question_wording(item.name) != statistic or result[0].name != statistic:
                continue
            distances = [abs(abs(result[0].value) - abs(value)) for value in values if value is not None]
            if len(distances) == len(values) and distances[1] < distances[0]:
                results[index] = parse_item(item._replace(name=critical), reference)
    return results


def resolve_values_before_ceiling(
    submitted_values: list[SubmittedValue], reference: ReferenceSolution
) -> list[SubmittedValue]:
    """Grade the argument of a `ceil` as its ceiling if that is submitted too; else set `error_id`."""
    written_values = [(submitted.name, submitted.value) for submitted in submitted_values]
    revised_values = []
    for submitted in submitted_values:
        if submitted.value != submitted.value.ceil() and any(
            map(submitted.is_acceptable_for, _iter_ceiling_arguments(submitted.name, reference))
        ):
            if (submitted.name, submitted.value.ceil()) in written_values:
                submitted = replace(
                    submitted,
                    value=submitted.value.ceil(),
                    decimal_exponent=0,
                    arithmetic=None,
                    remark="before-rounding-up",
                )
            else:
                submitted = replace(submitted, error_id="not-rounded-up", arithmetic=None)
        revised_values.append(submitted)
    return revised_values


def _iter_ceiling_arguments(name: str, reference: ReferenceSolution) -> Iterator[Real]:
    """Yield the argument of the `ceil` that defines `name`, from exact and from rounded critical values."""
    if name in reference.model.known:
        return
    for rule in reference.primary.convention_rules.rules.get(name, ()):
        if not (isinstance(rule.formula, FunctionCall) and rule.formula.function == "ceil"):
            continue
        choices = []
        for input_name in rule.inputs:
            value = reference.calculation.compute_number(input_name)
            candidates = [] if value is None else [value]
            if value is not None and reference.model.sheet.get_quantity(input_name).role == "critical-value":
                candidates += (Real.from_number(value.round_to_exponent(e)) for e in _INPUT_EXPONENTS)
                # Interpolation in a z table gives 2.575 for 2.5758.
                candidates.append(Real.from_number(value.round_to_exponent(-3, truncate=True)))
            choices.append(candidates)
        for values in product(*choices):
            inputs = dict(zip(rule.inputs, values, strict=True))
            if (argument := evaluate_or_none(rule.formula.arguments[0], inputs)) is not None:
                yield argument
