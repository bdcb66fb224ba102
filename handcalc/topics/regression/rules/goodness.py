"""Residuals, and the partition of the variation of y into regression and error."""

from collections.abc import Iterator

from handcalc.engine.rules import ErrorVariant, Rule
from handcalc.topics.regression.variant import RegressionVariant


def build_rules(variant: RegressionVariant) -> Iterator[Rule]:
    yield from _build_residual_rules(variant, "", variant.coefficient_prefix)
    if variant.kind == "line":
        error_variants = [
            ErrorVariant("r-for-r2", "r"),
            ErrorVariant("r-for-r2", "abs(r)"),
            ErrorVariant("negative-square", "r*abs(r)"),
        ]
        if variant.is_log_transformed("y"):
            source = "1 - total(curve_residual^2)/total((y - total(y)/n)^2)"
            error_variants.append(ErrorVariant("original-scale", source, is_convention=True))
        yield Rule("r2", "r^2", "r2", error_variants=error_variants)
    if variant.has_reference_line:
        yield from _build_residual_rules(variant, "ls_", "")
    else:
        yield from _build_variation_rules(variant)
        yield from _build_mean_square_rules(variant)


def build_line_error_variants(variant: RegressionVariant, variable: str, prefix: str) -> list[ErrorVariant]:
    """Return the error variants of substituting `variable` into the fitted line."""
    if not variant.has_intercept:
        return []
    error_variants = [
        ErrorVariant("intercept-left-out", variant.format_linear_form(variable, prefix).partition(" + ")[2])
    ]
    if variant.kind == "line":
        b0, b1, x = f"{prefix}b0", f"{prefix}b1", variable.format("x")
        error_variants += [
            ErrorVariant("coefficients-exchanged", f"{b1} + {b0}*{x}"),
            ErrorVariant("slope-sign-lost", f"{b0} - {b1}*{x}"),
            ErrorVariant("added-first", f"({b0} + {b1})*{x}"),
        ]
    return error_variants


def _build_residual_rules(variant: RegressionVariant, name_prefix: str, prefix: str) -> Iterator[Rule]:
    section, y = f"{name_prefix}residuals".replace("_", "-"), variant.get_fitted_column_name("y")
    variable = "log_{}" if variant.is_log_transformed("x") else "{}"
    fitted, residual = f"{name_prefix}fitted", f"{name_prefix}residual"
    yield Rule(
        fitted,
        variant.format_linear_form(variable, prefix),
        section,
        error_variants=build_line_error_variants(variant, variable, prefix),
    )
    yield Rule(
        residual,
        f"{y} - {fitted}",
        section,
        error_variants=[ErrorVariant("residual-reversed", f"{fitted} - {y}")],
    )
    signed_square = f"{residual}*abs({residual})"
    yield Rule(
        f"{residual}2",
        f"{residual}^2",
        section,
        error_variants=[ErrorVariant("negative-square", signed_square)],
    )
    error_variants = [
        ErrorVariant("negative-square", f"total({signed_square})"),
        ErrorVariant("not-squared", f"total(abs({residual}))"),
    ]
    yield Rule(f"{name_prefix}sse", f"total({residual}2)", section, error_variants=error_variants)


def _build_variation_rules(variant: RegressionVariant) -> Iterator[Rule]:
    if variant.has_intercept:
        yield Rule("sst", "syy", "variation", error_variants=[ErrorVariant("raw-for-centred", "sum_yy")])
        r2_error_variants = []
    else:
        yield Rule(
            "sst", "sum_yy", "variation-origin", error_variants=[ErrorVariant("about-the-mean", "syy", True)]
        )
        r2_error_variants = [ErrorVariant("about-the-mean", "1 - sse/syy", is_convention=True)]
        if variant.kind == "origin":
            r2_error_variants.append(ErrorVariant("squared-correlation", "r^2"))
    section = "variation" if variant.has_intercept else "variation-origin"
    yield Rule("ssr", "sst - sse", section, error_variants=[ErrorVariant("sse-for-ssr", "sse")])
    yield Rule(
        "r2",
        "1 - sse/sst",
        "r2-from-sse",
        error_variants=[ErrorVariant("unexplained-share", "sse/sst"), *r2_error_variants],
    )
    yield Rule("r2", "ssr/sst", "r2-from-sse")
    if variant.kind == "several":
        yield Rule("r", "sqrt(r2)", "multiple-r")
        yield Rule("r2", "r^2", "r2")
    else:  # unlike r, it is never negative
        yield Rule("multiple_r", "sqrt(r2)", "printed-multiple-r")

    if variant.kind == "line":
        yield Rule("ssr", "sxy^2/sxx", section)
        yield Rule("ssr", "b1^2*sxx", section)
        yield Rule("r2", "b1*b_xy", "r2-from-slopes", direction="inverse")
    if variant.kind in ("line", "origin", "several"):
        sums = "s{}y" if variant.has_intercept else "sum_{}y"
        yield Rule(
            "ssr",
            " + ".join(f"b{j}*{sums.format(x)}" for j, x in enumerate(variant.predictor_names, 1)),
            section,
        )
    yield Rule("ssr", "r2*sst", section, extra_cost=1)
    yield Rule("sse", "sst - ssr", section, error_variants=[ErrorVariant("sse-for-ssr", "ssr")])
    yield Rule("sse", "(1 - r2)*sst", section, extra_cost=2)
    yield Rule("sst", "ssr + sse", section)
    yield Rule("sst", "ssr/r2", section)
    yield Rule("sst", "sse/(1 - r2)", section)


def _build_mean_square_rules(variant: RegressionVariant) -> Iterator[Rule]:
    parameter_count = (
        str(len(variant.terms)) if variant.slope_count == 1 else "k - 1" if variant.has_intercept else "k"
    )
    incorrect_dfs = ["n", "(n - 1)"] if len(variant.terms) > 1 else ["n", "(n - 2)"]
    if len(variant.terms) > 2:
        incorrect_dfs.append("(n - 2)")
    yield Rule(
        "df",
        f"n - {parameter_count}",
        "s",
        is_unrounded=True,
        error_variants=[ErrorVariant("wrong-df", df) for df in incorrect_dfs],
    )
    yield Rule(
        "n", f"df + {parameter_count.replace('-', '+')}", "count", direction="inverse", is_unrounded=True
    )
    yield Rule("df", "sse/mse", "count", direction="inverse", is_integer=True)
    error_variants = [
        *(ErrorVariant("wrong-df", f"sse/{df}") for df in incorrect_dfs),
        ErrorVariant("sd-of-y-for-s", "var_y"),
    ]
    yield Rule("mse", "sse/df", "s", error_variants=error_variants)
    error_variants = [
        ErrorVariant("no-root", "mse"),
        *(ErrorVariant("wrong-df", f"sqrt(sse/{df})") for df in incorrect_dfs),
    ]
    yield Rule("s", "sqrt(mse)", "s", error_variants=[*error_variants, ErrorVariant("sd-of-y-for-s", "sd_y")])
    yield Rule("rmse", "sqrt(sse/n)", "rmse", error_variants=[ErrorVariant("no-root", "sse/n")])
    yield Rule("msr", "ssr/k", "anova")
    yield Rule(
        "f",
        "msr/mse",
        "anova",
        error_variants=[ErrorVariant("upside-down", "mse/msr"), ErrorVariant("no-df", "ssr/sse")],
    )
    yield Rule("f", "(r2/k)/((1 - r2)/df)", "anova")
    total_df = "(n - 1)" if variant.has_intercept else "n"
    yield Rule(
        "adj_r2",
        f"1 - (1 - r2)*({total_df}/df)",
        "adj-r2",
        error_variants=[ErrorVariant("not-adjusted", "r2")],
    )

    yield Rule("mse", "s^2", "rearranged", direction="inverse")
    yield Rule("mse", "msr/f", "rearranged", direction="inverse")
    yield Rule("msr", "f*mse", "rearranged", direction="inverse")
    yield Rule("sse", "mse*df", "rearranged", direction="inverse")
    yield Rule("ssr", "msr*k", "rearranged", direction="inverse")
    yield Rule("r2", "k*f/(k*f + df)", "rearranged", direction="inverse", extra_cost=3)
    yield Rule("r2", f"1 - (1 - adj_r2)*(df/{total_df})", "rearranged", direction="inverse")
