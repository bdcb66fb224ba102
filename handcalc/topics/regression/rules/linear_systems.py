"""Any number of terms: two predictors by the hand formulas, the matrix form, and the normal equations."""

from collections.abc import Iterable, Iterator

from handcalc.engine.rules import ErrorVariant, Rule
from handcalc.topics.regression.rules.sums import get_raw_sum_name
from handcalc.topics.regression.variant import RegressionVariant

MAX_EXPANDED_COEFFICIENTS = 4  # with more, a row-by-column product needs several lines


def build_rules(variant: RegressionVariant) -> Iterator[Rule]:
    if variant.has_two_predictor_formulas:
        yield from _build_two_predictor_rules()
    yield from _build_matrix_rules(variant)


def _build_two_predictor_rules() -> Iterator[Rule]:
    error_variants = [
        ErrorVariant("plus-for-minus", "sx1x1*sx2x2 + sx1x2^2"),
        ErrorVariant("not-squared", "sx1x1*sx2x2 - sx1x2"),
    ]
    yield Rule("det", "sx1x1*sx2x2 - sx1x2^2", "determinant", error_variants=error_variants)
    for j, predictor, other_predictor in (1, "x1", "x2"), (2, "x2", "x1"):
        first, second = f"s{other_predictor}{other_predictor}*s{predictor}y", f"sx1x2*s{other_predictor}y"
        yield Rule(
            f"b{j}",
            f"({first} - {second})/det",
            "two-slopes",
            error_variants=[
                ErrorVariant("plus-for-minus", f"({first} + {second})/det"),
                ErrorVariant(
                    "predictors-swapped",
                    f"(s{predictor}{predictor}*s{other_predictor}y - sx1x2*s{predictor}y)/det",
                ),
                ErrorVariant("other-predictor-ignored", f"s{predictor}y/s{predictor}{predictor}"),
            ],
        )
    yield Rule(
        "b0",
        "mean_y - b1*mean_x1 - b2*mean_x2",
        "intercept-two",
        error_variants=[
            ErrorVariant("plus-for-minus", "mean_y + b1*mean_x1 + b2*mean_x2"),
            ErrorVariant("plus-for-minus", "mean_y - b1*mean_x1 + b2*mean_x2"),
            ErrorVariant("sums-for-means", "sum_y - b1*sum_x1 - b2*sum_x2"),
        ],
    )


def format_matrix_literal(rows: Iterable[Iterable[str]]) -> str:
    return "[" + ", ".join("[" + ", ".join(row) + "]" for row in rows) + "]"


def _build_matrix_rules(variant: RegressionVariant) -> Iterator[Rule]:
    terms = list(variant.terms.values())
    normal_matrix = [
        [get_raw_sum_name(terms[min(i, j)] + terms[max(i, j)]) for j in range(len(terms))]
        for i in range(len(terms))
    ]
    moments = [get_raw_sum_name((*term, "y")) for term in terms]
    yield Rule("xtx", format_matrix_literal(normal_matrix), "matrices")
    yield Rule("xty", format_matrix_literal([moment] for moment in moments), "matrices")

    # Textbooks prefer the formulas for a line, and those for two predictors.
    matrix_cost = 9 if variant.has_two_predictor_formulas or variant.kind == "line" else 0
    if len(terms) == 2:
        (a, b), (_, d) = normal_matrix
        yield Rule("xtx_det", f"{a}*{d} - {b}^2", "inverse-2")
        yield Rule(
            "xtx_inverse", f"(1/xtx_det)*[[{d}, -{b}], [-{b}, {a}]]", "inverse-2", extra_cost=matrix_cost
        )
    else:
        yield Rule("xtx_inverse", "inverse(xtx)", "inverse", extra_cost=matrix_cost)

    yield Rule("product", "xtx_inverse*xty", "matrix-solution")
    yield Rule(
        "minimum",
        "minimum(xtx, xty, sum_yy)",
        "normal-solution",
        extra_cost=matrix_cost,
    )
    for i, name in enumerate(variant.coefficient_names):
        row_by_column = " + ".join(f"xtx_inverse[{i}, {j}]*{moment}" for j, moment in enumerate(moments))
        source = row_by_column if len(terms) <= MAX_EXPANDED_COEFFICIENTS else f"product[{i}, 0]"
        yield Rule(name, source, "matrix-solution", ["matrix"])
        yield Rule(name, f"minimum[{i}, 0]", "normal-solution", ["normal-equations"])
