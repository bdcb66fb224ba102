"""Givens that are insufficient, or outside the domain of their quantity."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

from handcalc.engine.calculation import Calculation
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import parse_formula
from handcalc.engine.real import ONE, ZERO, Real
from handcalc.errors import InputError, format_list
from handcalc.topics.regression.formula_sheet import is_scalar_name
from handcalc.topics.regression.rules.corrections import TERM_BY_TOTAL

if TYPE_CHECKING:
    from handcalc.topics.regression.model import RegressionModel

SAME_SIGN_NAMES = ("b1", "r", "sxy", "cov", "b_xy")
COMMON_GIVEN_NAME = re.compile(r"n|r|cov|det|b\d+|(sum|mean|sd|var)_[xy\d]+|s[xy][xy\d]+")


def describe_missing_givens(name: str, model: RegressionModel) -> str:
    """Return which givens would determine `name`, as in "b0 needs b1 and mean_x; b1 needs sxy, or cov"."""
    planner = model.planner
    if model.variant.has_corrections:
        unknown_totals = [
            total for total in ("n", *TERM_BY_TOTAL) if planner.find_plan(total, model.known) is None
        ]
        subsets = (subset for size in range(1, 7) for subset in combinations(unknown_totals, size))
        for subset in subsets:
            if planner.find_plan(name, dict.fromkeys(subset, ONE) | model.known) is not None:
                return f"{name} needs the uncorrected {format_list(subset)}"
    scalar_names = {other for other in model.names if is_scalar_name(other, model.variant)} - {name}
    common_names = set(filter(COMMON_GIVEN_NAME.fullmatch, scalar_names))
    clauses = []
    if (
        name in model.variant.coefficient_names
        and model.variant.slope_count > 1
        and not model.variant.has_two_predictor_formulas
    ):
        totals = dict.fromkeys(
            other for matrix in ("xtx", "xty") for other in planner.rules[matrix][0].inputs
        )
        return (
            f"{name} needs "
            f"{format_list(other for other in totals if planner.find_plan(other, model.known) is None)}"
        )
    while choices := planner.find_missing_inputs(
        name, model.known, common_names
    ) or planner.find_missing_inputs(name, model.known, scalar_names):
        if name == "r" and planner.find_plan("r2", model.known) is not None:
            return "r2 gives the size of r but not its sign, which needs b1, or sxy, or cov"
        short_choices = [set(choice) for choice in choices if len(choice) <= len(choices[0]) + 1]
        if name == "r" and ("sxx", "syy") in choices and planner.find_plan("sd_x", model.known) is not None:
            return "r needs n too; or, if sxy is the covariance, give it as cov"
        minimal_choices = [
            format_list(other)
            for other in choices[: len(short_choices)]
            if not any(subset < set(other) for subset in short_choices)
        ]
        clauses.append(f"{name} needs {', or '.join(minimal_choices[:3])}")
        name = next((other for other in choices[0] if other.startswith(("b", "det", "se_", "df", "t_"))), "")
        common_names.discard(name)
        scalar_names.discard(name)
        if len(clauses) == 3:
            break
    return "; ".join(clauses) or f"{name} needs the data themselves"


@dataclass(frozen=True)
class DomainViolation:
    reason: str  # a key of notes.impossible in the wording
    names: tuple[str, ...]
    value: Real


def find_domain_violations(model: RegressionModel) -> list[DomainViolation]:
    """Return the first violation of each kind, since one invalid given propagates to its dependents."""
    violations = {
        violation.reason: violation
        for violation in reversed(list(_iter_domain_violations(model, model.create_calculation())))
    }
    if violations.keys() & {"negative", "correlation", "predictor-correlation", "signs"}:
        violations.pop("share", None)
    return list(violations.values())[::-1]


def _iter_domain_violations(model: RegressionModel, calculation: Calculation) -> Iterator[DomainViolation]:
    variables = [*model.variant.predictor_names, "y"]
    dispersion_names = [
        name.format(v) for v in variables for name in ("sd_{}", "var_{}", "s{0}{0}", "sum_{0}{0}")
    ]
    nonnegative_names = [*dispersion_names, "sst", "ssr", "sse", "mse", "msr", "s", "f", "se_b1", "sum_d2"]
    has_violation = False
    signed_values = {
        name: calculation.compute_number(name) or ZERO for name in SAME_SIGN_NAMES if name in model.known
    }
    if model.variant.kind == "line" and {1, -1} <= {value.sign for value in signed_values.values()}:
        has_violation = True
        yield DomainViolation(
            "signs",
            (
                max(signed_values, key=signed_values.__getitem__),
                min(signed_values, key=signed_values.__getitem__),
            ),
            ZERO,
        )
    for name in "r", "spearman":
        if (value := calculation.compute_number(name)) is not None and abs(value) > ONE:
            has_violation = True
            yield DomainViolation("correlation", (name,), value)
    for u, v in combinations(variables, 2) if model.variant.predictor_count > 1 else ():
        if all(calculation.compute_step(name) for name in (f"s{u}{v}", f"s{u}{u}", f"s{v}{v}")):
            value = evaluate_or_none(parse_formula(f"s{u}{v}/sqrt(s{u}{u}*s{v}{v})"), calculation.values)
            if value is not None and abs(value) > ONE:
                has_violation = True
                yield DomainViolation("predictor-correlation", (u, v), value)
    for name in sorted(nonnegative_names, key=lambda name: name not in model.givens):
        if has_violation and name not in model.givens:
            break
        if (value := calculation.compute_number(name)) is not None and value.sign < 0:
            yield DomainViolation("negative", (name,), value)
    if (value := calculation.compute_number("r2")) is not None and not ZERO <= value <= ONE:
        yield DomainViolation("share", ("r2",), value)
    for v in variables:
        low, high = calculation.compute_number(f"{v}_min"), calculation.compute_number(f"{v}_max")
        if low is not None and high is not None:
            if high < low:
                raise InputError(f"{v}_min is greater than {v}_max. Swap them.", "given")
            mean = None if model.variant.is_log_transformed(v) else calculation.compute_number(f"mean_{v}")
            if mean is not None and not low <= mean <= high:
                yield DomainViolation("outside-range", (f"mean_{v}",), mean)
