"""Finds a summary figure that disagrees with the others by more than rounding allows."""

from collections.abc import Mapping
from dataclasses import dataclass

from handcalc.core.model import Model
from handcalc.engine.evaluation import Value, evaluate_formula, evaluate_or_none
from handcalc.engine.formula import Name
from handcalc.engine.planner import Plan
from handcalc.engine.real import ZERO, Real
from handcalc.engine.rounding import Precision, get_half_unit
from handcalc.errors import InputError, format_list


@dataclass(frozen=True)
class Contradiction:
    name: str
    implied_value: Real
    source_names: list[str]  # the givens from which `implied_value` follows


def validate_givens_consistency(model: Model) -> None:
    if contradiction := find_contradiction(model):
        name, round_for_display = contradiction.name, Precision().round_for_display
        given_value = round_for_display(Real.from_number(model.givens[name].value))
        sources = format_list(contradiction.source_names or ["the rest of the problem"])
        is_critical_value = model.sheet.get_quantity(name).role == "critical-value"
        advice = "State its level with --confidence or --alpha" if is_critical_value else "Check them"
        raise InputError(
            f"The givens contradict each other: {name} is given as {given_value:f}, but from {sources} "
            f"it is {round_for_display(contradiction.implied_value):f}. {advice}, or leave one out.",
            "given",
        )


def find_contradiction(model: Model) -> Contradiction | None:
    """Recompute each given from the others, with each of those anywhere within its rounding."""
    specs, planner = {name: model.sheet.get_quantity(name) for name in model.givens}, model.planner
    half_units = {
        name: Real.from_number(get_half_unit(given.decimal_exponent))
        for name, given in model.givens.items()
        if given.decimal_exponent is not None and specs[name].domain != "count"
    }
    for name in sorted(
        specs, key=lambda name: (specs[name].domain == "count", specs[name].role != "critical-value")
    ):
        other_values = {other: value for other, value in model.known.items() if other != name}
        plan = planner.find_plan(name, other_values)
        if not plan:
            continue
        source_names = [other for other in specs if other != name and _uses_input(plan, other)]
        shifts = {other: half_units[other] for other in source_names if other in half_units}
        if result_range := _compute_result_range(plan, name, other_values, shifts):
            low, implied_value, high = result_range
            given_value, half_unit = Real.from_number(model.givens[name].value), half_units.get(name, ZERO)
            if given_value + half_unit < low or high < given_value - half_unit:
                return Contradiction(name, implied_value, source_names)
    return None


def _uses_input(plan: Plan, name: str) -> bool:
    return any(name in rule.inputs for rule in plan.values())


def _compute_result_range(
    plan: Plan, name: str, known: Mapping[str, Value], half_units: Mapping[str, Real]
) -> tuple[Real, Real, Real] | None:
    """Return the least, stated and greatest result; None if it is undefined or not monotonic in an input."""

    def evaluate_with_shifts(shifts: Mapping[str, Real]) -> Real | None:
        values = {
            **known,
            **{key: shift + evaluate_formula(Name(key), known) for key, shift in shifts.items()},
        }
        for rule in plan.values():
            values[rule.name] = evaluate_or_none(rule.formula, values)
            if values[rule.name] is None:
                return None
        result = values[name]
        return result if isinstance(result, Real) else None

    stated, upward_shifts = evaluate_with_shifts({}), {}
    for key, half_unit in half_units.items():
        above, below = evaluate_with_shifts({key: half_unit}), evaluate_with_shifts({key: -half_unit})
        if (
            stated is None
            or above is None
            or below is None
            or (above - stated).sign * (below - stated).sign > 0
        ):
            return None
        upward_shifts[key] = half_unit if below < above else -half_unit
    low = evaluate_with_shifts({key: -shift for key, shift in upward_shifts.items()})
    high = evaluate_with_shifts(upward_shifts)
    if low is None or stated is None or high is None or not low <= stated <= high:
        return None
    return low, stated, high
