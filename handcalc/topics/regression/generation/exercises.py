"""Converts a sample to the `solve` options of each kind of exercise."""

from fractions import Fraction
from typing import Any

from handcalc.engine.real import Real
from handcalc.engine.rounding import Precision, to_exact_decimal
from handcalc.generation.hooks import PackRequest
from handcalc.generation.rng import PortableRandom
from handcalc.inputs.loader import load_problem
from handcalc.inputs.numbers import format_number
from handcalc.options.practice import ExerciseKind
from handcalc.topics.regression.generation.sampling import CORRELATION_RANGES, Sample, SampleSpec
from handcalc.topics.regression.model_builder import build_model

TARGETS_BY_KIND = {
    "inference": ["b1", "b0", "s", "se_b1", "t_crit", "t_b1", "p_b1", "b1_low", "b1_high"],
    "mistake": ["b1", "b0"],
}
RAW_SUM_NAMES = ("n", "sum_x", "sum_y", "sum_xx", "sum_yy", "sum_xy")
CENTRED_SUM_NAMES = ("n", "mean_x", "mean_y", "sxx", "syy", "sxy")
MAX_GIVEN_DECIMALS = 2


def build_exercise_options(
    kind: ExerciseKind, request: PackRequest, sample: Sample, spec: SampleSpec, rng: PortableRandom
) -> dict[str, Any] | None:
    """Return None if `kind` is summary and the givens of `sample` are not terminating decimals."""
    scenario = spec.scenario
    text = (
        f"{scenario.text} {scenario.second_predictor.text}"
        if scenario.second_predictor and spec.scales[1:]
        else scenario.text
    )
    options: dict[str, Any] = {
        "title": scenario.title,
        "story": text,
        "x_name": [scale.name for scale in spec.scales],
        "x_unit": [scale.unit for scale in spec.scales],
        "y_name": scenario.y.name,
        "y_unit": scenario.y.unit,
        "find": TARGETS_BY_KIND.get(kind),
        "predict": None if kind == "inference" else [_choose_prediction_point(sample, spec, rng)],
    }
    data = {"x": [list(map(format_number, x)) for x in sample.xs], "y": list(map(format_number, sample.ys))}
    if kind != "summary":
        return options | data
    givens = _build_summary_givens(data, request, spec, rng)
    return None if givens is None else options | {"given": givens}


def _choose_prediction_point(sample: Sample, spec: SampleSpec, rng: PortableRandom) -> list[str]:
    """Return a point inside the range of the data, if possible not a data value or the mean."""
    point = []
    for x, scale in zip(sample.xs, spec.scales, strict=True):
        interior_ticks = range(int(min(x) / scale.step) + 1, int(max(x) / scale.step))
        used_ticks = {value / scale.step for value in (*x, sum(x) / len(x))}
        point.append(
            format_number(
                rng.choose_item([t for t in interior_ticks if t not in used_ticks] or interior_ticks)
                * scale.step
            )
        )
    return point


def _build_summary_givens(
    data: dict[str, Any], request: PackRequest, spec: SampleSpec, rng: PortableRandom
) -> dict[str, str] | None:
    """Return the givens that the method of `request` starts from."""
    method = request.solve_options.get("method")
    calculation = build_model(load_problem(None, data, lambda _: request.topic)).create_calculation()

    def compute_values(*names: str) -> dict[str, Real]:
        return {name: value for name in names if (value := calculation.compute_number(name)) is not None}

    if method in ("correlation", "covariance"):
        givens = compute_values("n", "mean_x", "mean_y")
        spreads = _choose_sds_and_correlation(
            compute_values("sd_x")["sd_x"], compute_values("b1")["b1"], spec, rng
        )
        if spreads is None:
            return None
        sd_x, sd_y, r = spreads
        if method == "correlation":
            givens |= {"sd_x": sd_x, "sd_y": sd_y, "r": r}
        else:
            givens |= {"var_x": sd_x * sd_x, "var_y": sd_y * sd_y, "cov": r * sd_x * sd_y}
    else:
        givens = compute_values(*(CENTRED_SUM_NAMES if method == "deviations" else RAW_SUM_NAMES))
    decimals = {name: to_exact_decimal(value) for name, value in givens.items()}
    if spec.tidiness == "none":
        return {
            name: f"{decimals[name] or Precision(MAX_GIVEN_DECIMALS).round_for_display(givens[name]):f}"
            for name in givens
        }
    return None if None in decimals.values() else {name: f"{value:f}" for name, value in decimals.items()}


def _choose_sds_and_correlation(
    sd: Real, slope: Real, spec: SampleSpec, rng: PortableRandom
) -> tuple[Real, Real, Real] | None:
    """Return short decimals for sd_x, sd_y and r that give `slope`, since exact ones are roots."""
    sd_x = Real.from_number(Precision(figures=2).round_for_display(sd))
    low, high = (round(100 * end) for end in CORRELATION_RANGES[spec.strength])
    for percent in rng.shuffle_items(range(low, high + 1)):
        r = Real.from_number(Fraction(percent, 100) * slope.sign)
        sd_y = slope * sd_x / r
        rounded_sd_y = Real.from_number(sd_y.round_to_exponent(-MAX_GIVEN_DECIMALS))
        if rounded_sd_y == sd_y or spec.tidiness == "none":
            return sd_x, rounded_sd_y, r
    return None
