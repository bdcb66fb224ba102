"""Solves the model of a topic file."""

from collections.abc import Mapping, Sequence

from handcalc.core.result import Result
from handcalc.engine.steps import Step
from handcalc.errors import InputError
from handcalc.topics.declarative.model import DeclaredModel
from handcalc.topics.option_errors import (
    build_too_few_figures_error,
    reject_unused_option,
)


def solve_model(model: DeclaredModel) -> Result:
    requests, exact_calculation = model.parse_requests(), model.create_calculation()
    requested_names = [name for name, _ in requests]
    for name in requested_names:
        if not exact_calculation.can_plan(name):
            raise build_too_few_figures_error(model.describe_missing_givens(name))
    targets = requested_names or _select_default_targets(model)
    undefined_names = [name for name in targets if exact_calculation.compute_step(name) is None]
    if all(name in undefined_names or name in model.known for name in targets) and undefined_names:
        cause = "it meets a division by zero, or a root or logarithm that does not exist"
        raise InputError(f"{undefined_names[0]} has no value for these numbers: {cause}.", "given")

    calculation = exact_calculation
    if model.problem.options["round_steps"]:
        calculation = model.create_calculation(round_steps=True)
        for name in targets:
            if calculation.compute_step(name) is None and name not in undefined_names:
                raise InputError(f"With --round-steps, {name} has no value: keep more digits.", "round_steps")
    steps = calculation.list_required_steps(targets, model.get_step_order())
    printed_steps = {step.name: step for step in [*map(calculation.steps.__getitem__, model.givens), *steps]}
    return Result(
        model,
        calculation,
        printed_steps,
        requests,
        undefined_names,
        _find_unused_options(model, printed_steps),
    )


def _select_default_targets(model: DeclaredModel) -> list[str]:
    """Return the usual targets as far as they can be found. The answer must be among them."""
    can_plan, sheet = model.create_calculation().can_plan, model.sheet
    answer_names = [name for name in sheet.answer_names or sheet.default_targets if name not in model.known]
    if answer_names and not any(map(can_plan, answer_names)):
        raise build_too_few_figures_error(model.describe_missing_givens(answer_names[0]))
    return list(filter(can_plan, dict.fromkeys(sheet.default_targets)))


def _find_unused_options(model: DeclaredModel, steps: Mapping[str, Step]) -> Sequence[str]:
    """Return the stored options on which no step depends. Raise InputError for one that the caller set."""
    used_names = set(steps)
    for step in steps.values():
        if step.rule:
            used_names |= model.sheet.get_option_uses(step.rule)
    unused_options = sorted(model.variant.explicit_options - used_names)
    for option in unused_options:
        reject_unused_option(option, model.problem)
    return unused_options
