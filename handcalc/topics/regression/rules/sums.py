"""Totals, means, deviations, and the sums of squares and products."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, groupby

from handcalc.engine.rules import ErrorVariant, Rule
from handcalc.topics.regression.variant import RegressionVariant, Term, format_power

RAW_SUM_METHODS = ("sums", "corrected-sums", "normal-equations", "matrix")
MAX_TABULATED_TERMS = 4  # beyond a cubic, the table of products exceeds the page width


def list_variable_pairs(variant: RegressionVariant) -> list[tuple[str, str]]:
    """Return the pairs of variables in the order of the table's columns."""
    if variant.predictor_count == 1:
        return [("x", "y"), ("x", "x"), ("y", "y")]
    among_xs = sorted(
        combinations_with_replacement(variant.predictor_names, 2), key=lambda pair: pair[0] != pair[1]
    )
    return [*among_xs, *((x, "y") for x in variant.predictor_names), ("y", "y")]


def get_deviation_product_name(u: str, v: str) -> str:
    return f"d{u}2" if u == v and len(u) == 1 else f"d{u}d{v}"


def get_raw_sum_name(product: Term) -> str:
    return "sum_" + "".join(product) if product else "n"


def list_raw_products(variant: RegressionVariant) -> list[Term]:
    powers = [("x",) * power for power in range(3, 2 * variant.degree + 1)]
    with_y = [("x",) * power + ("y",) for power in range(2, variant.degree + 1)]
    return [*list_variable_pairs(variant), *powers, *with_y]


def has_product_table(variant: RegressionVariant) -> bool:
    return variant.predictor_count <= 2 and variant.slope_count < MAX_TABULATED_TERMS


def build_rules(variant: RegressionVariant) -> Iterator[Rule]:
    yield Rule("n", "count(y)", "means", is_unrounded=True)
    for v in (*variant.predictor_names, "y"):
        yield from _build_variable_rules(v, variant)
    for product in list_raw_products(variant):
        yield from _build_raw_sum_rules(product, variant)
    for u, v in list_variable_pairs(variant):
        yield from (
            _build_sum_of_squares_rules(u, variant) if u == v else _build_sum_of_products_rules(u, v, variant)
        )


def _build_variable_rules(v: str, variant: RegressionVariant) -> Iterator[Rule]:
    column = variant.get_fitted_column_name(v)
    if variant.is_log_transformed(v):
        other_log = "log10" if variant.log_base == "e" else "ln"
        yield Rule(
            column,
            variant.format_log(v),
            "logs",
            error_variants=[ErrorVariant("other-log", f"{other_log}({v})", True)],
        )
    yield Rule(f"sum_{v}", f"total({column})", "means")
    yield Rule(f"sum_{v}", f"n*mean_{v}", "from-means", direction="inverse")
    yield Rule(
        f"mean_{v}", f"sum_{v}/n", "means", error_variants=[ErrorVariant("mean-over-n-1", f"sum_{v}/(n - 1)")]
    )
    yield Rule("n", f"sum_{v}/mean_{v}", "count", direction="inverse", is_integer=True)
    reversed_deviation = ErrorVariant("deviation-reversed", f"mean_{v} - {column}")
    yield Rule(f"d{v}", f"{column} - mean_{v}", "deviations", error_variants=[reversed_deviation])
    yield Rule(f"{v}_min", f"least({v})", "range", is_unrounded=True)
    yield Rule(f"{v}_max", f"greatest({v})", "range", is_unrounded=True)


def _build_raw_sum_rules(product: Term, variant: RegressionVariant) -> Iterator[Rule]:
    source = "*".join(
        format_power(variant.get_fitted_column_name(v), len(list(repetitions)))
        for v, repetitions in groupby(product)
    )
    if has_product_table(variant):
        yield Rule("".join(product), source, "products")
        source = "".join(product)
    error_variants = []
    if len(product) == 2:
        u, v = product
        error_variants = [
            ErrorVariant("square-of-sum", f"sum_{u}^2")
            if u == v
            else ErrorVariant("product-of-sums", f"sum_{u}*sum_{v}")
        ]
    yield Rule(get_raw_sum_name(product), f"total({source})", "raw-sums", error_variants=error_variants)


def _build_sum_of_squares_rules(v: str, variant: RegressionVariant) -> Iterator[Rule]:
    cells, centred, raw = get_deviation_product_name(v, v), f"s{v}{v}", f"sum_{v}{v}"
    signed_square = f"d{v}*abs(d{v})"
    yield Rule(
        cells, f"d{v}^2", "deviations", error_variants=[ErrorVariant("negative-square", signed_square)]
    )
    yield Rule(
        centred,
        f"total({cells})",
        "centred",
        error_variants=[ErrorVariant("negative-square", f"total({signed_square})")],
    )
    yield Rule(
        centred,
        f"{raw} - sum_{v}^2/n",
        "corrected",
        RAW_SUM_METHODS,
        error_variants=[
            ErrorVariant("no-division-by-n", f"{raw} - sum_{v}^2"),
            ErrorVariant("sum-not-squared", f"{raw} - sum_{v}/n"),
            ErrorVariant("correction-alone", f"sum_{v}^2/n"),
            ErrorVariant("raw-for-centred", raw),
            ErrorVariant("n-times-centred", f"n*{raw} - sum_{v}^2", is_convention=True),
        ],
    )
    yield Rule(centred, f"{raw} - n*mean_{v}^2", "corrected")
    yield Rule(raw, f"{centred} + sum_{v}^2/n", "uncorrected", direction="inverse")

    divisor, other_divisor = get_variance_divisors(variant)
    variance_error_variants = [
        ErrorVariant("other-divisor", f"{centred}/{other_divisor}", is_convention=True)
    ]
    yield Rule(f"var_{v}", f"{centred}/{divisor}", "variances", error_variants=variance_error_variants)
    yield Rule(f"var_{v}", f"sd_{v}^2", "square-of-sd", direction="either")
    yield Rule(
        f"sd_{v}",
        f"sqrt({centred}/{divisor})",
        "sd",
        error_variants=[
            ErrorVariant("no-root", f"{centred}/{divisor}"),
            ErrorVariant("other-divisor", f"sqrt({centred}/{other_divisor})", is_convention=True),
        ],
    )
    yield Rule(f"sd_{v}", f"sqrt(var_{v})", "sd", ["covariance"])
    yield Rule(centred, f"{divisor}*var_{v}", "from-spread", direction="inverse")
    yield Rule(centred, f"{divisor}*sd_{v}^2", "from-spread", direction="inverse")


def _build_sum_of_products_rules(u: str, v: str, variant: RegressionVariant) -> Iterator[Rule]:
    cells, centred, raw = get_deviation_product_name(u, v), f"s{u}{v}", f"sum_{u}{v}"
    unsigned = f"abs(d{u}*d{v})"
    yield Rule(cells, f"d{u}*d{v}", "deviations", error_variants=[ErrorVariant("signs-dropped", unsigned)])
    yield Rule(
        centred,
        f"total({cells})",
        "centred",
        error_variants=[ErrorVariant("signs-dropped", f"total({unsigned})")],
    )
    yield Rule(
        centred,
        f"{raw} - sum_{u}*sum_{v}/n",
        "corrected",
        RAW_SUM_METHODS,
        error_variants=[
            ErrorVariant("no-division-by-n", f"{raw} - sum_{u}*sum_{v}"),
            ErrorVariant("correction-alone", f"sum_{u}*sum_{v}/n"),
            ErrorVariant("raw-for-centred", raw),
            ErrorVariant("n-times-centred", f"n*{raw} - sum_{u}*sum_{v}", is_convention=True),
        ],
    )
    yield Rule(centred, f"{raw} - n*mean_{u}*mean_{v}", "corrected")
    yield Rule(raw, f"{centred} + sum_{u}*sum_{v}/n", "uncorrected", direction="inverse")


def get_variance_divisors(variant: RegressionVariant) -> tuple[str, str]:
    """Return the divisor of a variance in `variant`, and that of the other convention."""
    return ("n", "(n - 1)") if variant.divisor == "n" else ("(n - 1)", "n")
