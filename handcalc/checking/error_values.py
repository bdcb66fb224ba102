"""The value of each error variant of a solution, for the problem generator."""

from collections.abc import Iterator
from typing import NamedTuple

from handcalc.core.result import Result
from handcalc.engine.evaluation import Value, evaluate_or_none
from handcalc.engine.formula import list_operands
from handcalc.engine.rules import ErrorVariant
from handcalc.engine.steps import Step


class ErrorValue(NamedTuple):
    step: Step
    error_variant: ErrorVariant
    value: Value  # a Real, or a Column for a step that is one


def iter_error_values(result: Result) -> Iterator[ErrorValue]:
    """Yield in step order, without conventions and without variants that are undefined."""
    calculation = result.calculation.copy()
    for step in result.steps.values():
        for error_variant in step.rule.error_variants if step.rule else ():
            if not error_variant.is_convention and all(
                calculation.compute_step(operand.name) for operand in list_operands(error_variant.formula)
            ):
                value = evaluate_or_none(error_variant.formula, calculation.values)
                if value is not None:
                    yield ErrorValue(step, error_variant, value)
