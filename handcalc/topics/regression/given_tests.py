"""Decides whether given p-values are two-sided, and whether given standard errors are robust."""

import re
from dataclasses import replace

from handcalc.core.contradictions import find_contradiction
from handcalc.engine.real import Real
from handcalc.errors import InputError
from handcalc.topics.regression.model import RegressionModel


def interpret_given_tests(model: RegressionModel) -> RegressionModel:
    """Return the first consistent interpretation of the given p-values and standard errors.

    A p-value is two-sided, as software prints it, unless only a one-sided one fits the other givens. A
    standard error is the usual one, unless only a robust one fits.
    """
    candidates = [model]
    p_names = [name for name in model.givens if re.fullmatch(r"p_(r|b[1-9]\d*)", name)]
    if p_names and model.variant.tail != "two":
        candidates.insert(0, _rename_two_sided_p_values(model, p_names))
    if any(name.startswith("se_b") for name in model.givens):
        candidates += [candidate.replace_variant(has_robust_errors=True) for candidate in candidates]
    if len(candidates) == 1:
        return model
    consistent = (candidate for candidate in candidates if not find_contradiction(candidate))
    return next(consistent, candidates[0])


def _rename_two_sided_p_values(model: RegressionModel, p_names: list[str]) -> RegressionModel:
    """Return `model` with each given of `p_names` renamed to two_sided_<name>."""
    calculation, tail_sign = model.create_calculation(), 1 if model.variant.tail == "greater" else -1
    directions = []
    for name in p_names:
        tested = name.removeprefix("p_")
        statistic = calculation.compute_number(f"t_{tested}")
        if statistic is None and (estimate := calculation.compute_number(tested)) is not None:
            statistic = (
                estimate
                if tested == "r"
                else estimate - Real.from_number(model.problem.parsed_options["null_slope"])
            )
        if statistic is None:
            raise InputError(
                f"--tail {model.variant.tail} needs the sign of {tested} to convert the two-sided {name}. "
                f"Add {tested} or t_{tested} with --given.",
                "given",
            )
        directions.append((name, statistic.sign != -tail_sign))
    new_names = {name: f"two_sided_{name}" for name in p_names}
    return replace(
        model.replace_variant(two_sided_p_values=tuple(directions)),
        known={new_names.get(name, name): value for name, value in model.known.items()},
        givens={new_names.get(name, name): value for name, value in model.givens.items()},
    )
