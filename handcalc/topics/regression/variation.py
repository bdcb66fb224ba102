"""How a regression problem varies."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from math import log

from handcalc.engine.calculation import Calculation
from handcalc.generation.variation.spec import Fit, Scale, VariationSpec
from handcalc.topics.regression.model import RegressionModel
from handcalc.topics.regression.model_builder import build_model
from handcalc.topics.regression.variant import RegressionVariant

CORRECTION_OPTIONS = ("add_point", "remove_point")
POINT_OPTIONS = ("point", *CORRECTION_OPTIONS)


def build_variation_spec(model: RegressionModel) -> VariationSpec:
    variant, has_data = model.variant, model.problem.data is not None
    variables = [*variant.predictor_names, "y"]
    # With a code, the figures are in coded units and the options in the original ones.
    scales = [
        Scale(
            [f"mean_{v}", f"{v}_min", f"{v}_max"],
            [f"sd_{v}"],
            () if v in variant.coded_variables else ("predict_x" if v == "y" else "predict", *POINT_OPTIONS),
            [index],
        )
        for index, v in enumerate(variables)
    ]
    constant_names = ["line"] if has_data else []
    if has_data and (variant.model_type != "linear" or variant.coded_variables):
        constant_names.append("x")
    is_line = variant.slope_count == 1 and variant.model_type == "linear"
    return VariationSpec(
        scales=scales,
        base_names=[
            "n",
            *(name.format(v) for name in ("mean_{}", "sd_{}", "s{0}{0}") for v in variables),
            *(["r"] if is_line else (f"s{u}{v}" for u, v in combinations(variables, 2))),
        ],
        summary_model=_build_uncorrected_model(model) if variant.has_corrections else None,
        constant_names=constant_names,
        fit=Fit(partial(_list_terms, variant), variant.has_intercept, variant.is_log_transformed("y")),
        direction_names=[
            "r" if is_line else "r2",
            *(name for name in variant.coefficient_names if name != "b0"),
        ],
        conditions=[] if has_data else [partial(_fits_range, variable) for variable in variables],
        ordered_pairs=[] if has_data else [("x_min", "x_max"), ("y_min", "y_max")],
        total_names=[name for name in model.sheet.quantities if name.startswith("sum_")],
        tidy_names=["unknown"],
        chance_note_kinds=("conditions", "beyond-2s"),
    )


def _build_uncorrected_model(model: RegressionModel) -> RegressionModel:
    problem = model.problem
    return build_model(
        replace(
            problem,
            parsed_options={**problem.parsed_options, **dict.fromkeys(CORRECTION_OPTIONS, ())},
            explicit_options=problem.explicit_options.difference(CORRECTION_OPTIONS),
        )
    )


def _list_terms(variant: RegressionVariant, row: Sequence[float]) -> list[float]:
    values = [log(x) if variant.is_log_transformed("x") else x for x in row]
    return [value**power for value in values for power in range(1, variant.degree + 1)]


def _fits_range(variable: str, calculation: Calculation) -> bool:
    """Return whether data between the given extremes can have this mean and sum of squares."""
    names = (f"{variable}_min", f"{variable}_max", "n", f"mean_{variable}", f"s{variable}{variable}")
    if not all(name in calculation for name in names[:2]):
        return True
    numbers = [float(number) for number in map(calculation.compute_number, names) if number is not None]
    if len(numbers) < len(names):
        return True
    low, high, count, mean, sum_of_squares = numbers
    return (high - mean) ** 2 + (mean - low) ** 2 <= sum_of_squares <= count * (high - mean) * (mean - low)
