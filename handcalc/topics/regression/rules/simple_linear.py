"""One predictor: the slope, the intercept and the correlation, by each textbook method."""

from collections.abc import Iterator

from handcalc.engine.rules import ErrorVariant, Rule
from handcalc.topics.regression.rules.sums import get_variance_divisors
from handcalc.topics.regression.variant import RegressionVariant

SLOPE_NUMERATOR = "(n*sum_xy - sum_x*sum_y)"
X_DENOMINATOR = "(n*sum_xx - sum_x^2)"
Y_DENOMINATOR = "(n*sum_yy - sum_y^2)"


def build_rules(variant: RegressionVariant) -> Iterator[Rule]:
    if variant.predictor_count == 1:
        yield from _build_correlation_rules(variant)
    if variant.kind == "origin":
        error_variants = [
            ErrorVariant("upside-down", "sum_xx/sum_xy"),
            ErrorVariant("ratio-of-sums", "sum_y/sum_x"),
        ]
        yield Rule(
            "b1",
            "sum_xy/sum_xx",
            "slope-origin",
            error_variants=[*error_variants, ErrorVariant("with-intercept", "sxy/sxx")],
        )
    if variant.kind == "line":
        yield from _build_slope_rules(variant)
        yield from _build_intercept_rules()
        yield from _build_x_on_y_rules()
        yield from _build_inverse_rules()


def _build_slope_rules(variant: RegressionVariant) -> Iterator[Rule]:
    x, y = variant.get_fitted_column_name("x"), variant.get_fitted_column_name("y")
    centred_row_numbers = f"(positions({y}) - (n + 1)/2)"
    yield Rule(
        "b1",
        "sxy/sxx",
        "slope",
        error_variants=[
            ErrorVariant("upside-down", "sxx/sxy"),
            ErrorVariant("x-and-y-swapped", "sxy/syy"),
            ErrorVariant("raw-for-centred", "sum_xy/sum_xx"),
            ErrorVariant(
                "row-numbers-for-x", f"total({centred_row_numbers}*{y})/total({centred_row_numbers}^2)"
            ),
            ErrorVariant("end-points", f"(last({y}) - first({y}))/(last({x}) - first({x}))"),
        ],
    )
    yield Rule(
        "b1",
        "r*(sd_y/sd_x)",
        "slope-from-r",
        ["correlation", "z-scores"],
        error_variants=[
            ErrorVariant("x-and-y-swapped", "r*(sd_x/sd_y)"),
            ErrorVariant("variances-for-sds", "r*(sd_y^2/sd_x^2)"),
            ErrorVariant("r-left-out", "sd_y/sd_x"),
        ],
    )
    yield Rule(
        "b1",
        "cov/var_x",
        "slope-from-cov",
        ["covariance"],
        error_variants=[
            ErrorVariant("upside-down", "var_x/cov"),
            ErrorVariant("sd-for-variance", "cov/sqrt(var_x)"),
            ErrorVariant("mixed-divisors", "(sxy/n)/(sxx/(n - 1))"),
            ErrorVariant("mixed-divisors", "(sxy/(n - 1))/(sxx/n)"),
        ],
    )
    sums_error_variants = [
        ErrorVariant("upside-down", f"{X_DENOMINATOR}/{SLOPE_NUMERATOR}"),
        ErrorVariant("x-and-y-swapped", f"{SLOPE_NUMERATOR}/{Y_DENOMINATOR}"),
        ErrorVariant("sum-not-squared", f"{SLOPE_NUMERATOR}/(n*sum_xx - sum_x)"),
        ErrorVariant("n-left-out", "(sum_xy - sum_x*sum_y)/(sum_xx - sum_x^2)"),
    ]
    yield Rule(
        "b1",
        f"{SLOPE_NUMERATOR}/{X_DENOMINATOR}",
        "slope-from-sums",
        ["sums"],
        error_variants=sums_error_variants,
    )
    yield Rule("b1", f"{SLOPE_NUMERATOR}/{X_DENOMINATOR}", "slope-by-elimination", ["normal-equations"])
    yield Rule("b1", "r*sqrt(syy/sxx)", "slope-from-r")


def _build_intercept_rules() -> Iterator[Rule]:
    yield Rule(
        "b0",
        "mean_y - b1*mean_x",
        "intercept",
        error_variants=[
            ErrorVariant("plus-for-minus", "mean_y + b1*mean_x"),
            ErrorVariant("means-swapped", "mean_x - b1*mean_y"),
            ErrorVariant("sums-for-means", "sum_y - b1*sum_x"),
            ErrorVariant("subtracted-first", "(mean_y - b1)*mean_x"),
        ],
    )
    yield Rule(
        "b0",
        "(sum_y - b1*sum_x)/n",
        "intercept-by-substitution",
        ["normal-equations"],
        is_method_specific=True,
    )


def _build_correlation_rules(variant: RegressionVariant) -> Iterator[Rule]:
    divisor, other_divisor = get_variance_divisors(variant)
    yield Rule(
        "r",
        "sxy/sqrt(sxx*syy)",
        "r",
        error_variants=[
            ErrorVariant("no-root", "sxy/(sxx*syy)"),
            ErrorVariant("mixed-divisors", "sxy/sqrt(sxx*syy)*(n - 1)/n"),
            ErrorVariant("mixed-divisors", "sxy/sqrt(sxx*syy)*n/(n - 1)"),
            ErrorVariant("r2-for-r", "sxy^2/(sxx*syy)"),
            ErrorVariant("r2-for-r", "sxy*abs(sxy)/(sxx*syy)"),
        ],
    )
    no_root = ErrorVariant("no-root", f"{SLOPE_NUMERATOR}/({X_DENOMINATOR}*{Y_DENOMINATOR})")
    yield Rule(
        "r",
        f"{SLOPE_NUMERATOR}/sqrt({X_DENOMINATOR}*{Y_DENOMINATOR})",
        "r",
        ["sums"],
        error_variants=[no_root],
    )

    for v in "xy":
        yield Rule(
            f"z{v}",
            f"d{v}/sd_{v}",
            "z-scores",
            error_variants=[ErrorVariant("variances-for-sds", f"d{v}/sd_{v}^2")],
        )
    yield Rule("zxzy", "zx*zy", "z-scores", error_variants=[ErrorVariant("signs-dropped", "abs(zx*zy)")])
    yield Rule(
        "sum_zxzy",
        "total(zxzy)",
        "r-from-z",
        error_variants=[ErrorVariant("signs-dropped", "total(abs(zxzy))")],
    )
    mixed_divisors = ErrorVariant("mixed-divisors", f"sum_zxzy/{other_divisor}")
    yield Rule("r", f"sum_zxzy/{divisor}", "r-from-z", ["z-scores"], error_variants=[mixed_divisors])

    yield Rule(
        "cov",
        f"sxy/{divisor}",
        "variances",
        error_variants=[ErrorVariant("other-divisor", f"sxy/{other_divisor}", True)],
    )
    no_root = ErrorVariant("no-root", "cov/(var_x*var_y)")
    yield Rule("r", "cov/sqrt(var_x*var_y)", "r", ["covariance"], error_variants=[no_root])
    yield Rule("r", "cov/(sd_x*sd_y)", "r")
    yield Rule("cov", "r*sd_x*sd_y", "rearranged", direction="inverse")
    yield Rule("sxy", f"{divisor}*cov", "from-spread", direction="inverse")
    yield Rule("sxy", "r*sqrt(sxx*syy)", "rearranged", direction="inverse")


def _build_x_on_y_rules() -> Iterator[Rule]:
    error_variants = [ErrorVariant("x-and-y-swapped", "sxy/sxx"), ErrorVariant("line-inverted", "sxx/sxy")]
    yield Rule("b_xy", "sxy/syy", "x-on-y", error_variants=error_variants)
    yield Rule("b_xy", "r*(sd_x/sd_y)", "x-on-y", ["correlation", "z-scores"])
    yield Rule("b_xy", "cov/var_y", "x-on-y", ["covariance"])
    yield Rule("b_xy", "r2/b1", "x-on-y")
    error_variants = [
        ErrorVariant("plus-for-minus", "mean_x + b_xy*mean_y"),
        ErrorVariant("means-swapped", "mean_y - b_xy*mean_x"),
    ]
    yield Rule("a_xy", "mean_x - b_xy*mean_y", "x-on-y", error_variants=error_variants)


def _build_inverse_rules() -> Iterator[Rule]:
    """Yield the rules for summary statistics. Unlike derived inverses, they have their own wording."""
    yield Rule(
        "r",
        "b1*(sd_x/sd_y)",
        "r-from-slope",
        direction="either",
        error_variants=[ErrorVariant("x-and-y-swapped", "b1*(sd_y/sd_x)")],
    )
    yield Rule("r", "b1*sqrt(sxx/syy)", "r-from-slope", direction="either")
    error_variants = [ErrorVariant("root-sign-lost", "sqrt(r2)"), ErrorVariant("r2-for-r", "r2")]
    for sign_source in "b1", "sxy", "cov", "b_xy":
        variants = [*error_variants, ErrorVariant("r2-for-r", f"signed(r2, {sign_source})")]
        yield Rule(
            "r", f"signed(sqrt(r2), {sign_source})", "r-from-r2", direction="either", error_variants=variants
        )
    yield Rule("mean_x", "(a_xy + b_xy*b0)/(1 - b_xy*b1)", "crossing", direction="inverse")
    yield Rule("mean_y", "b0 + b1*mean_x", "through-means", direction="inverse")
    yield Rule("mean_x", "(mean_y - b0)/b1", "through-means", direction="inverse")
    yield Rule("b1", "(mean_y - b0)/mean_x", "through-means", direction="inverse")
    yield Rule("b1", "r2/b_xy", "rearranged", direction="inverse")
    yield Rule("b1", "ssr/sxy", "rearranged", direction="inverse")
    yield Rule("sd_y", "b1*sd_x/r", "rearranged", direction="inverse")
    yield Rule("sd_x", "r*sd_y/b1", "rearranged", direction="inverse")
    yield Rule("var_x", "cov/b1", "rearranged", direction="inverse")
    yield Rule("sd_y", "cov/(r*sd_x)", "rearranged", direction="inverse")
    yield Rule("sd_x", "cov/(r*sd_y)", "rearranged", direction="inverse")
    yield Rule("cov", "b1*var_x", "rearranged", direction="inverse")
    yield Rule("sxy", "b1*sxx", "rearranged", direction="inverse")
    yield Rule("sxy", "ssr/b1", "rearranged", direction="inverse")
    yield Rule("sxx", "sxy/b1", "rearranged", direction="inverse")
    yield Rule("sxx", "sxy^2/ssr", "rearranged", direction="inverse")
    yield Rule("syy", "sst", "rearranged", direction="inverse")
    yield from _build_inverse_x_on_y_rules()


def _build_inverse_x_on_y_rules() -> Iterator[Rule]:
    """Yield the rules that work back from a given line of x on y."""
    yield Rule(
        "r",
        "b_xy*(sd_y/sd_x)",
        "rearranged",
        direction="inverse",
        error_variants=[ErrorVariant("x-and-y-swapped", "b_xy*(sd_x/sd_y)")],
    )
    yield Rule("r", "b_xy*sqrt(syy/sxx)", "rearranged", direction="inverse")
    yield Rule("sxy", "b_xy*syy", "rearranged", direction="inverse")
    yield Rule("syy", "sxy/b_xy", "rearranged", direction="inverse")
    yield Rule("cov", "b_xy*var_y", "rearranged", direction="inverse")
    yield Rule("var_y", "cov/b_xy", "rearranged", direction="inverse")
    yield Rule("sd_x", "b_xy*sd_y/r", "rearranged", direction="inverse")
    yield Rule("sd_y", "r*sd_x/b_xy", "rearranged", direction="inverse")
    yield Rule("mean_x", "a_xy + b_xy*mean_y", "rearranged", direction="inverse")
    yield Rule("mean_y", "(mean_x - a_xy)/b_xy", "rearranged", direction="inverse")
    yield Rule("b_xy", "(mean_x - a_xy)/mean_y", "rearranged", direction="inverse")
