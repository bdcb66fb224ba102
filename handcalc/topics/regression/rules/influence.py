"""Single observations: the residual of a point, the largest residual, leverage and Cook's distance."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

from handcalc.core.name_resolution import list_index_suffixes
from handcalc.engine.rules import ErrorVariant, Rule
from handcalc.topics.regression.rules.goodness import build_line_error_variants
from handcalc.topics.regression.rules.prediction import format_prediction_formula
from handcalc.topics.regression.variant import RegressionVariant, format_power

MAX_LEVERAGE_TERMS = 6  # the formula has a term for each pair of the model's terms


def build_rules(variant: RegressionVariant) -> Iterator[Rule]:
    column = "curve_residual" if variant.has_curve_constants else "residual"
    error_variants = [
        ErrorVariant("sign-not-size", f"greatest({column})"),
        ErrorVariant("size-of-residual", f"abs(extreme({column}))", is_convention=True),
    ]
    yield Rule("largest_residual", f"extreme({column})", "largest-residual", error_variants=error_variants)
    for suffix in list_index_suffixes(variant.point_count):
        yield from _build_point_rules(suffix, variant)
    if not variant.has_reference_line and len(variant.terms) <= MAX_LEVERAGE_TERMS:
        variable = "log_{}" if variant.is_log_transformed("x") else "{}"
        yield _build_leverage_rule("row_leverage", variable, "leverage", variant)
        yield _build_cooks_rule("cooks_d", "residual", "row_leverage", "cooks", variant)


def _build_point_rules(suffix: str, variant: RegressionVariant) -> Iterator[Rule]:
    variable = f"point_{{}}{suffix}"
    fitted, observed, residual = (variable.format(part) for part in ("fitted", "y", "residual"))
    is_plain = variant.model_type == "linear" and not variant.coded_variables
    error_variants = (
        build_line_error_variants(variant, variable, variant.coefficient_prefix) if is_plain else []
    )
    yield Rule(fitted, format_prediction_formula(variant, variable), "point", error_variants=error_variants)
    reversed_residual = ErrorVariant("residual-reversed", f"{fitted} - {observed}")
    yield Rule(residual, f"{observed} - {fitted}", "point", error_variants=[reversed_residual])
    if is_plain and not variant.has_reference_line and len(variant.terms) <= MAX_LEVERAGE_TERMS:
        leverage = variable.format("leverage")
        yield _build_leverage_rule(leverage, variable, "point-influence", variant)
        yield _build_cooks_rule(variable.format("cooks_d"), residual, leverage, "point-influence", variant)


def _build_leverage_rule(name: str, variable: str, section: str, variant: RegressionVariant) -> Rule:
    """Return the rule for the leverage, with `variable` as the template of each predictor's name."""
    x = variable.format("x")
    if variant.kind == "line":
        distance = f"({x} - mean_x)^2/sxx"
        return Rule(
            name, f"1/n + {distance}", section, error_variants=[ErrorVariant("one-over-n-left-out", distance)]
        )
    if variant.kind == "origin":
        return Rule(name, f"{x}^2/sum_xx", section)
    terms = []
    for (i, first), (j, second) in combinations_with_replacement(enumerate(variant.terms.values()), 2):
        product = first + second
        factors = [format_power(variable.format(v), product.count(v)) for v in dict.fromkeys(product)]
        entry = f"xtx_inverse[{i}, {j}]"
        terms.append("*".join([entry if i == j else f"2*{entry}", *factors]))
    return Rule(name, " + ".join(terms), section)


def _build_cooks_rule(
    name: str, residual: str, leverage: str, section: str, variant: RegressionVariant
) -> Rule:
    template = f"{residual}^2*{leverage}/({{divisor}}*(1 - {leverage}){{power}})"
    divisor = f"{len(variant.terms)}*mse" if len(variant.terms) > 1 else "mse"
    error_variants = [ErrorVariant("square-left-out", template.format(divisor=divisor, power=""))]
    if len(variant.terms) > 1:
        source = template.format(divisor=f"{len(variant.terms) - 1}*mse", power="^2")
        error_variants.append(ErrorVariant("intercept-not-counted", source))
    return Rule(name, template.format(divisor=divisor, power="^2"), section, error_variants=error_variants)
