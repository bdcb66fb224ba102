"""The means of xy, x² and y², from which some books find the slope and the correlation."""

from collections.abc import Iterator

from handcalc.engine.rules import ErrorVariant, Rule
from handcalc.topics.regression.variant import RegressionVariant


def build_rules(variant: RegressionVariant) -> Iterator[Rule]:
    if variant.predictor_count > 1:
        return
    for u, v in "xy", "xx", "yy":
        mean, total = f"mean_{u}{v}", f"sum_{u}{v}"
        error_variants = [
            ErrorVariant("mean-over-n-1", f"{total}/(n - 1)"),
            ErrorVariant("product-of-means", f"mean_{u}*mean_{v}"),
        ]
        yield Rule(mean, f"{total}/n", "product-means", error_variants=error_variants)
        yield Rule(total, f"n*{mean}", "from-means", direction="inverse")
    if variant.kind == "line":
        covariance = "(mean_xy - mean_x*mean_y)"
        x_variance, y_variance = (f"(mean_{v}{v} - mean_{v}^2)" for v in "xy")
        yield Rule("b1", f"{covariance}/{x_variance}", "rearranged", direction="inverse", extra_cost=2)
        yield Rule(
            "r",
            f"{covariance}/sqrt({x_variance}*{y_variance})",
            "rearranged",
            direction="inverse",
            extra_cost=2,
        )
