"""Back-transformed curves, given and coded lines, and forward and inverse predictions."""

from collections.abc import Iterator

from handcalc.core.name_resolution import list_index_suffixes
from handcalc.engine.rules import ErrorVariant, Rule
from handcalc.topics.regression.rules.goodness import build_line_error_variants
from handcalc.topics.regression.variant import RegressionVariant


def build_rules(variant: RegressionVariant) -> Iterator[Rule]:
    yield from _build_general_form_rules(variant)
    if variant.has_curve_constants:
        yield from _build_curve_rules(variant)
    if variant.coded_variables:
        yield from _build_decoding_rules(variant)
    for suffix in list_index_suffixes(variant.prediction_count):
        variable = f"at_{{}}{suffix}"
        is_plain_line = variant.model_type == "linear" and not variant.coded_variables
        error_variants = (
            build_line_error_variants(variant, variable, variant.coefficient_prefix) if is_plain_line else []
        )
        if variant.is_log_transformed("y"):
            linearized_variable = (
                variant.format_log(variable) if variant.is_log_transformed("x") else variable
            )
            error_variants = [
                ErrorVariant("not-transformed-back", variant.format_linear_form(linearized_variable))
            ]
        source = format_prediction_formula(variant, variable)
        if "y" in variant.logged_variables:
            source = variant.format_antilog(variant.format_logged_form(variable))
            error_variants = [ErrorVariant("not-transformed-back", variant.format_logged_form(variable))]
        if variant.coded_variables:
            error_variants = [
                ErrorVariant("not-decoded", variant.format_linear_form(variable, variant.coefficient_prefix))
            ]
        yield Rule(
            f"pred{suffix}",
            source,
            "prediction",
            error_variants=error_variants,
        )
    if variant.prediction_count == 2:
        yield Rule("pred_diff", "pred[2] - pred", "difference")
    for suffix in list_index_suffixes(variant.inverse_prediction_count):
        yield from _build_inverse_prediction_rules(suffix, variant)


def format_prediction_formula(variant: RegressionVariant, variable: str = "{}") -> str:
    """Return the prediction formula in the original units, with `variable` as each predictor's template."""
    x = variable.format("x")
    if variant.coded_variables:
        return variant.format_linear_form(variable, "decoded_")
    if variant.logged_variables and variant.predictor_count > 1:
        source = variant.format_logged_form(variable)
        return variant.format_antilog(source) if variant.is_log_transformed("y") else source
    if variant.is_log_transformed("y"):
        return f"curve_a*{x}^curve_b" if variant.is_log_transformed("x") else f"curve_a*curve_b^{x}"
    return variant.format_linear_form(
        variant.format_log(variable) if variant.is_log_transformed("x") else variable,
        variant.coefficient_prefix,
    )


def _build_general_form_rules(variant: RegressionVariant) -> Iterator[Rule]:
    """Yield the rules that solve a line given as p·x + q·y = c for y or for x."""
    if "y" in variant.solved_for:
        yield Rule(f"{variant.coefficient_prefix}b1", "-first_p/first_q", "solve-for-y")
        yield Rule(f"{variant.coefficient_prefix}b0", "first_c/first_q", "solve-for-y")
    if "x" in variant.solved_for:
        yield Rule("b_xy", "-second_q/second_p", "solve-for-x")
        yield Rule("a_xy", "second_c/second_p", "solve-for-x")


def _build_curve_rules(variant: RegressionVariant) -> Iterator[Rule]:
    def build_back_transform_rule(name: str, coefficient: str) -> Rule:
        other_base = f"10^{coefficient}" if variant.log_base == "e" else f"exp({coefficient})"
        error_variants = [
            ErrorVariant("not-transformed-back", coefficient),
            ErrorVariant("wrong-base", other_base),
        ]
        return Rule(name, variant.format_antilog(coefficient), "curve", error_variants=error_variants)

    yield build_back_transform_rule("curve_a", "b0")
    yield (
        Rule("curve_b", "b1", "curve")
        if variant.is_log_transformed("x")
        else build_back_transform_rule("curve_b", "b1")
    )
    if variant.is_log_transformed("x"):
        yield Rule("elasticity", "b1", "elasticity")
    else:
        error_variants = [ErrorVariant("factor-for-change", "100*curve_b")]
        if variant.log_base == "e":
            error_variants.append(ErrorVariant("approximate-percentage", "100*b1", is_convention=True))
        yield Rule("percent_change", "100*(curve_b - 1)", "percent-change", error_variants=error_variants)
    yield Rule("curve_fitted", variant.format_antilog("fitted"), "curve-residuals")
    reversed_residual = ErrorVariant("residual-reversed", "curve_fitted - y")
    yield Rule("curve_residual", "y - curve_fitted", "curve-residuals", error_variants=[reversed_residual])


def _build_decoding_rules(variant: RegressionVariant) -> Iterator[Rule]:
    """Yield the rules that undo each coding, coded = (original − shift)/scale."""
    b0, b1 = f"{variant.coefficient_prefix}b0", f"{variant.coefficient_prefix}b1"
    slope, intercept = b1, b0
    if "x" in variant.coded_variables:
        slope, intercept = f"{b1}/scale_x", f"{b0} - {b1}*shift_x/scale_x"
    if "y" in variant.coded_variables:
        slope, intercept = f"scale_y*({slope})", f"shift_y + scale_y*({intercept})"
    yield Rule("decoded_b1", slope, "decode", error_variants=[ErrorVariant("not-decoded", b1)])
    yield Rule("decoded_b0", intercept, "decode", error_variants=[ErrorVariant("not-decoded", b0)])


def _build_inverse_prediction_rules(suffix: str, variant: RegressionVariant) -> Iterator[Rule]:
    prefix = "decoded_" if variant.coded_variables else variant.coefficient_prefix
    y = variant.format_log(f"at_y{suffix}") if variant.is_log_transformed("y") else f"at_y{suffix}"
    format_back_transform = variant.format_antilog if variant.is_log_transformed("x") else str
    source = format_back_transform(
        f"({y} - {prefix}b0)/{prefix}b1" if variant.has_intercept else f"{y}/{prefix}b1"
    )
    error_variants = []
    if variant.has_intercept:
        error_variants.append(ErrorVariant("plus-for-minus", source.replace(" - ", " + ")))
    yield Rule(f"pred_x{suffix}", source, "solve-line", error_variants=error_variants)
    if variant.kind == "line" and not variant.coded_variables:
        error_variants = [ErrorVariant("line-inverted", source)]
        yield Rule(
            f"pred_x_on_y{suffix}",
            format_back_transform(f"a_xy + b_xy*{y}"),
            "by-x-on-y",
            error_variants=error_variants,
        )
