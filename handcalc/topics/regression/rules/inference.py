"""Standard errors, tests and intervals."""

from collections.abc import Iterator
from fractions import Fraction

from handcalc.core.name_resolution import list_index_suffixes
from handcalc.engine.literals import format_literal
from handcalc.engine.rules import ErrorVariant, Rule
from handcalc.topics.regression.rules.linear_systems import format_matrix_literal
from handcalc.topics.regression.variant import RegressionVariant, format_power


def build_rules(variant: RegressionVariant) -> Iterator[Rule]:
    if variant.has_reference_line:
        return
    yield from _build_critical_value_rules(variant)
    yield from _build_standard_error_rules(variant)
    for name in variant.coefficient_names:
        yield from _build_coefficient_rules(name, variant)
    yield Rule("p_f", "f_above(f, k, df)", "anova")
    yield Rule("f_crit", f"f_critical({format_literal(variant.alpha)}, k, df)", "anova")
    if variant.kind == "line":
        yield from _build_correlation_test_rules(variant)
    if not variant.coded_variables and not (variant.logged_variables and variant.predictor_count > 1):
        for suffix in list_index_suffixes(variant.prediction_count):
            yield from _build_response_interval_rules(suffix, variant)


def _build_critical_value_rules(variant: RegressionVariant) -> Iterator[Rule]:
    def build_critical_rule(name: str, area: Fraction, other_area: Fraction, section: str) -> Rule:
        error_variants = [
            ErrorVariant("z-for-t", f"z_critical({format_literal(area)})"),
            ErrorVariant("wrong-tails", f"t_critical({format_literal(other_area)}, df)"),
            ErrorVariant("wrong-df", f"t_critical({format_literal(area)}, n)"),
            ErrorVariant("wrong-df", f"t_critical({format_literal(area)}, df + 1)"),
        ]
        return Rule(name, f"t_critical({format_literal(area)}, df)", section, error_variants=error_variants)

    areas = (
        (variant.alpha / 2, variant.alpha) if variant.tail == "two" else (variant.alpha, variant.alpha / 2)
    )
    yield build_critical_rule(variant.test_t_name, *areas, "critical")
    if variant.interval_t_name != variant.test_t_name:
        yield build_critical_rule(
            variant.interval_t_name, (1 - variant.confidence) / 2, 1 - variant.confidence, "interval-t"
        )


def _build_standard_error_rules(variant: RegressionVariant) -> Iterator[Rule]:
    if variant.kind == "line":
        error_variants = [
            ErrorVariant("no-root", "s/sxx"),
            ErrorVariant("variances-for-sds", "mse/sqrt(sxx)"),
        ]
        yield Rule(
            "se_b1",
            "s/sqrt(sxx)",
            "se",
            error_variants=[*error_variants, ErrorVariant("raw-for-centred", "s/sqrt(sum_xx)")],
        )
        yield Rule("se_b1", "abs(b1)/sqrt(f)", "se", extra_cost=5)
        leverage = "(1/n + mean_x^2/sxx)"
        yield Rule(
            "se_b0", f"s*sqrt{leverage}", "se", error_variants=[ErrorVariant("no-root", f"s*{leverage}")]
        )
        yield Rule("sxx", "(s/se_b1)^2", "rearranged", direction="inverse")
        yield Rule("s", "se_b1*sqrt(sxx)", "rearranged", direction="inverse")
        yield Rule("f", "(b1/se_b1)^2", "anova", extra_cost=5)
    elif variant.kind == "origin":
        yield Rule("se_b1", "s/sqrt(sum_xx)", "se", error_variants=[ErrorVariant("no-root", "s/sum_xx")])
    elif variant.has_two_predictor_formulas:
        yield Rule(
            "se_b1", "s*sqrt(sx2x2/det)", "se", error_variants=[ErrorVariant("no-root", "s*(sx2x2/det)")]
        )
        yield Rule(
            "se_b2", "s*sqrt(sx1x1/det)", "se", error_variants=[ErrorVariant("no-root", "s*(sx1x1/det)")]
        )
        yield Rule("se_b0", f"s*sqrt({_format_two_predictor_leverage('mean_x1', 'mean_x2')})", "se")
    for i, name in enumerate(variant.coefficient_names):
        error_variants = [ErrorVariant("no-root", f"s*xtx_inverse[{i}, {i}]")]
        methods = [] if variant.slope_count == 1 else ["matrix", "normal-equations"]
        yield Rule(
            f"se_{name}", f"s*sqrt(xtx_inverse[{i}, {i}])", "se", methods, error_variants=error_variants
        )


def _format_two_predictor_leverage(u: str, v: str) -> str:
    return f"1/n + (sx2x2*{u}^2 + sx1x1*{v}^2 - 2*sx1x2*{u}*{v})/det"


def format_p_value(statistic: str, tail: str, df: str | None) -> str:
    """Return the formula for the p-value of `statistic`: from t with `df`, or from z if `df` is None."""
    distribution, parameters = ("z", "") if df is None else ("t", f", {df}")
    if tail == "two":
        return f"2*{distribution}_above(abs({statistic}){parameters})"
    return f"{distribution}_{'above' if tail == 'greater' else 'below'}({statistic}{parameters})"


def build_wrong_tails_variant(statistic: str, tail: str, df: str) -> ErrorVariant:
    one_tail = f"t_above(abs({statistic}), {df})"
    return ErrorVariant("wrong-tails", one_tail if tail == "two" else f"2*{one_tail}")


def _build_p_value_rule(name: str, statistic: str, tail: str, section: str) -> Rule:
    error_variants = [
        build_wrong_tails_variant(statistic, tail, "df"),
        ErrorVariant("z-for-t", format_p_value(statistic, tail, None)),
    ]
    return Rule(name, format_p_value(statistic, tail, "df"), section, error_variants=error_variants)


def _build_p_rules(name: str, t: str, tail: str, section: str, variant: RegressionVariant) -> Iterator[Rule]:
    """Yield the rules for the p-value `name`, which is converted from a two-sided one if that is given."""
    is_in_tail = dict(variant.two_sided_p_values).get(name)
    if is_in_tail is None:
        yield _build_p_value_rule(name, t, tail, section)
        return
    two_sided = f"two_sided_{name}"
    source = f"{two_sided}/2" if is_in_tail else f"1 - {two_sided}/2"
    yield Rule(name, source, section, error_variants=[ErrorVariant("wrong-tails", two_sided)])
    yield _build_p_value_rule(two_sided, t, "two", section)


def _build_coefficient_rules(coefficient: str, variant: RegressionVariant) -> Iterator[Rule]:
    is_shifted = variant.has_null_slope and coefficient != "b0"
    distance, se, t = (
        f"({coefficient} - null_slope)" if is_shifted else coefficient,
        f"se_{coefficient}",
        variant.interval_t_name,
    )
    error_variants = [ErrorVariant("upside-down", f"{se}/{distance}")]
    if is_shifted:
        error_variants.append(ErrorVariant("null-left-out", f"{coefficient}/{se}"))
    yield Rule(f"t_{coefficient}", f"{distance}/{se}", "t-test", error_variants=error_variants)
    yield from _build_p_rules(
        f"p_{coefficient}",
        f"t_{coefficient}",
        "two" if coefficient == "b0" else variant.tail,
        "t-test",
        variant,
    )
    yield Rule(se, f"{distance}/t_{coefficient}", "rearranged", direction="inverse")
    null_term = "null_slope + " if is_shifted else ""
    yield Rule(coefficient, f"{null_term}t_{coefficient}*{se}", "rearranged", direction="inverse")
    yield Rule(
        f"{coefficient}_margin", f"{t}*{se}", "intervals", error_variants=[ErrorVariant("t-left-out", se)]
    )
    for limit, sign in ("low", "-"), ("high", "+"):
        error_variants = [ErrorVariant("t-left-out", f"{coefficient} {sign} {se}")]
        yield Rule(
            f"{coefficient}_{limit}",
            f"{coefficient} {sign} {t}*{se}",
            "intervals",
            error_variants=error_variants,
        )
        yield Rule(f"{coefficient}_{limit}", f"{coefficient} {sign} {coefficient}_margin", "intervals")


def _build_correlation_test_rules(variant: RegressionVariant) -> Iterator[Rule]:
    error_variants = [
        ErrorVariant("no-root", "r*sqrt(df)/(1 - r^2)"),
        ErrorVariant("r-for-r2", "r*sqrt(df)/sqrt(1 - r)"),
        *(ErrorVariant("wrong-df", f"r*sqrt({df})/sqrt(1 - r^2)") for df in ("n", "n - 1")),
    ]
    yield Rule("t_r", "r*sqrt(df)/sqrt(1 - r^2)", "r-test", error_variants=error_variants)
    yield from _build_p_rules("p_r", "t_r", variant.tail, "r-test", variant)
    yield Rule("r_crit", f"{variant.test_t_name}/sqrt({variant.test_t_name}^2 + df)", "r-test")


def _build_response_interval_rules(suffix: str, variant: RegressionVariant) -> Iterator[Rule]:
    input_template = f"at_{{}}{suffix}"
    x = (
        variant.format_log(input_template.format("x"))
        if variant.is_log_transformed("x")
        else input_template.format("x")
    )
    if variant.kind == "line":
        leverage = f"1/n + ({x} - mean_x)^2/sxx"
    elif variant.kind == "origin":
        leverage = f"{x}^2/sum_xx"
    else:
        leverage = f"leverage{suffix}"
        if variant.has_two_predictor_formulas:
            u, v = (
                f"({input_template.format(predictor)} - mean_{predictor})"
                for predictor in variant.predictor_names
            )
            yield Rule(leverage, _format_two_predictor_leverage(u, v), "response")
        terms = variant.terms.values()
        point = format_matrix_literal(
            [format_power(input_template.format(term[0]), len(term)) if term else "1"] for term in terms
        )
        yield Rule(f"point{suffix}", point, "response")
        yield Rule(leverage, f"form(point{suffix}, xtx_inverse)", "response", ["matrix", "normal-equations"])

    mean_source, prediction_source = f"s*sqrt({leverage})", f"s*sqrt(1 + {leverage})"
    yield Rule(
        f"se_fit{suffix}",
        mean_source,
        "response",
        error_variants=[ErrorVariant("one-plus-added", prediction_source)],
    )
    yield Rule(
        f"se_pred{suffix}",
        prediction_source,
        "response",
        error_variants=[ErrorVariant("one-plus-left-out", mean_source)],
    )
    yield Rule(f"se_pred{suffix}", f"sqrt(s^2 + se_fit{suffix}^2)", "response")

    centre = f"pred{suffix}"
    if variant.is_log_transformed("y"):
        centre = f"log_pred{suffix}"
        yield Rule(centre, f"b0 + b1*{x}", "response")
    format_back_transform = variant.format_antilog if variant.is_log_transformed("y") else str
    for interval, standard_error, other_standard_error, error_id in (
        ("ci", "se_fit", "se_pred", "one-plus-added"),
        ("pi", "se_pred", "se_fit", "one-plus-left-out"),
    ):
        for limit, sign in ("low", "-"), ("high", "+"):
            bound = format_back_transform(f"{centre} {sign} {variant.interval_t_name}*{{}}{suffix}")
            error_variants = [ErrorVariant(error_id, bound.format(other_standard_error))]
            yield Rule(
                f"{interval}_{limit}{suffix}",
                bound.format(standard_error),
                "response",
                error_variants=error_variants,
            )
        if not variant.is_log_transformed("y"):  # transformed back, an interval is no longer symmetric
            margin, source = f"{interval}_margin{suffix}", f"{variant.interval_t_name}*{{}}{suffix}"
            yield Rule(
                margin,
                source.format(standard_error),
                "response",
                error_variants=[ErrorVariant(error_id, source.format(other_standard_error))],
            )
            yield Rule(f"{interval}_low{suffix}", f"{centre} - {margin}", "response")
            yield Rule(f"{interval}_high{suffix}", f"{centre} + {margin}", "response")
