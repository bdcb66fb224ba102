"""Builds solutions with one error variant, whose value the later steps carry forward."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from handcalc.core.result import Result
from handcalc.engine.columns import Column
from handcalc.engine.formula import collect_function_names, list_operands
from handcalc.engine.functions import ARITHMETIC_FUNCTIONS
from handcalc.engine.layout import format_ascii_number
from handcalc.engine.layout_nodes import Number
from handcalc.engine.real import Real
from handcalc.engine.rounding import get_decimal_exponent
from handcalc.engine.rules import ErrorVariant, Rule
from handcalc.engine.steps import Step
from handcalc.generation.rng import PortableRandom
from handcalc.inputs.numbers import list_interpretations

MIN_RELATIVE_ERROR = Decimal("0.05")


@dataclass(frozen=True)
class InjectedError:
    name: str  # of the erroneous step
    error_variant: ErrorVariant
    result: Result  # with the error carried forward

    @property
    def work(self) -> dict[str, str]:
        """Every printed value, by the name that the checker uses."""
        return {
            name: format_ascii_number(Number(step.display_value))
            for name, step in _iter_printed_values(self.result)
        }


def _iter_printed_values(result: Result) -> Iterator[tuple[str, Step]]:
    for name, step in result.steps.items():
        if step.rule and isinstance(step.value, Real):
            yield name, step
        elif step.rule and isinstance(step.value, Column):
            yield from (
                (f"{name}[{index + 1}]", step.get_cell_step(index)) for index in range(len(step.value))
            )


def _list_visible_error_variants(step: Step, result: Result) -> list[ErrorVariant]:
    """Return the error variants of `step` that a reader can verify: arithmetic on earlier printed values."""
    names = list(result.steps)
    earlier_names = names[: names.index(step.name)]
    return [
        error_variant
        for error_variant in (step.rule.error_variants if step.rule else ())
        if not error_variant.is_convention
        and collect_function_names(error_variant.formula) <= ARITHMETIC_FUNCTIONS.keys()
        and all(operand.name in earlier_names for operand in list_operands(error_variant.formula))
    ]


def _propagate_error(result: Result, step: Step, error_variant: ErrorVariant) -> InjectedError | None:
    """Return None if `error_variant` makes a later step undefined."""
    assert step.rule
    rules = {name: [other.rule] for name, other in result.steps.items() if other.rule}
    rules[step.name] = [Rule(step.name, error_variant.source, step.rule.section)]
    calculation = result.model.create_calculation(result.calculation.round_steps)
    calculation.planner = replace(calculation.planner, rules=rules)
    if not all(calculation.compute_step(name) for name in result.steps):
        return None
    steps = {name: calculation.steps[name] for name in result.steps}
    empty_result = result.model.topic.create_empty_result(result.model)
    erroneous_result = replace(empty_result, calculation=calculation, steps=steps, requests=result.requests)
    return InjectedError(step.name, error_variant, erroneous_result)


def get_result_steps(result: Result) -> list[Step]:
    """Return the steps whose corrected values the sheet asks for."""
    names = result.model.topic.generation_hooks.list_answer_names(result)
    return [result.steps[name] for name in dict.fromkeys(names) if name in result.steps]


def inject_error(result: Result, rng: PortableRandom) -> InjectedError | None:
    """Choose a step uniformly, then one of its error variants. Return None if no variant is suitable.

    The error must change every final answer, so that a sheet's boxes do not reveal where it is.
    """
    answer_names = [step.name for step in get_result_steps(result)]
    for step in rng.shuffle_items(result.steps.values()):
        for error_variant in rng.shuffle_items(_list_visible_error_variants(step, result)):
            injected_error = _propagate_error(result, step, error_variant)
            if (
                injected_error
                and all(
                    _differs_beyond_rounding(name, result, injected_error.result)
                    for name in (step.name, *answer_names)
                )
                and _is_uniquely_diagnosed(injected_error)
            ):
                return injected_error
    return None


def _differs_beyond_rounding(name: str, result: Result, erroneous_result: Result) -> bool:
    """Return whether `name` differs by more than MIN_RELATIVE_ERROR and by more than its last digit."""
    step, erroneous_step = result.steps[name], erroneous_result.steps[name]
    # The error of a limit is relative to the margin, which can be tiny beside the limit itself.
    interval = result.model.sheet.interval_by_part.get(name)
    margin_step = result.steps.get(interval.margin) if interval and interval.margin else None
    for index in range(len(step.value) if isinstance(step.value, Column) else 1):
        expected = step.get_cell_step(index).display_value
        actual = erroneous_step.get_cell_step(index).display_value
        last_digit = Decimal(1).scaleb(min(get_decimal_exponent(expected), get_decimal_exponent(actual)))
        scale = margin_step.display_value if margin_step else abs(expected)
        if abs(expected - actual) > max(last_digit, MIN_RELATIVE_ERROR * scale):
            return True
    return False


def _is_uniquely_diagnosed(injected_error: InjectedError) -> bool:
    """Return whether the checker finds only this error. With few digits, it can find others or miss it."""
    # Every worksheet imports this module, and few need the grader.
    from handcalc.checking.grader import grade_work
    from handcalc.checking.parsing.work_loader import parse_work_strictly
    from handcalc.checking.reference_solution import ReferenceSolution

    reference = ReferenceSolution(injected_error.result.model.problem)
    check_result = grade_work(reference, parse_work_strictly(injected_error.work, reference))
    wrong_results = [result for result in check_result.value_results.values() if result.verdict == "wrong"]
    if {result.submitted.name for result in wrong_results} != {injected_error.name}:
        return False
    return injected_error.error_variant.id in wrong_results[0].error_ids


def identify_injected_error(work: Mapping[str, str], result: Result) -> InjectedError | None:
    """Return the error variant that reproduces a pack's `work`, or None if there is none."""
    step = _find_first_difference(work, result)
    if step is None:
        return None
    for error_variant in _list_visible_error_variants(step, result):
        injected_error = _propagate_error(result, step, error_variant)
        if injected_error and _find_first_difference(work, injected_error.result) is None:
            return injected_error
    return None


def _find_first_difference(work: Mapping[str, str], result: Result) -> Step | None:
    """Return the first step of `result` with a printed value that `work` lacks or contradicts."""
    for name, step in _iter_printed_values(result):
        numbers = list_interpretations(work.get(name, ""), "point")
        if not numbers or step.number.round_to_exponent(numbers[0].decimal_exponent or 0) != numbers[0].value:
            return result.steps[step.name]
    return None
