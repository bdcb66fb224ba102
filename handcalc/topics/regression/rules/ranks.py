"""Spearman's rank correlation."""

from collections.abc import Iterator

from handcalc.engine.literals import format_literal
from handcalc.engine.rules import ErrorVariant, Rule
from handcalc.topics.regression.rules.inference import build_wrong_tails_variant, format_p_value
from handcalc.topics.regression.variant import RegressionVariant

SPEARMAN_SHORTCUT = "1 - 6*sum_d2/(n*(n^2 - 1))"


def build_rules(variant: RegressionVariant) -> Iterator[Rule]:
    if variant.predictor_count > 1:
        return
    for v in "xy":
        descending_ranks = ErrorVariant("ranked-from-top", f"n + 1 - rank({v})", is_convention=True)
        yield Rule(f"rank_{v}", f"rank({v})", "ranks", is_unrounded=True, error_variants=[descending_ranks])
    reversed_difference = ErrorVariant("rank-difference-reversed", "rank_y - rank_x", is_convention=True)
    yield Rule("d", "rank_x - rank_y", "ranks", is_unrounded=True, error_variants=[reversed_difference])
    yield Rule("d2", "d^2", "ranks", is_unrounded=True)
    yield Rule(
        "sum_d2",
        "total(d2)",
        "ranks",
        is_unrounded=True,
        error_variants=[ErrorVariant("not-squared", "total(abs(d))")],
    )
    error_variants = [
        ErrorVariant("one-minus-left-out", SPEARMAN_SHORTCUT.removeprefix("1 - ")),
        ErrorVariant("six-left-out", SPEARMAN_SHORTCUT.replace("6*", "")),
    ]
    yield from _build_test_rules(variant)
    if not variant.has_ties:
        yield Rule("spearman", SPEARMAN_SHORTCUT, "spearman", error_variants=error_variants)
        return

    # With ties the shortcut is no longer the correlation of the ranks.
    yield Rule("spearman_shortcut", SPEARMAN_SHORTCUT, "spearman-shortcut", error_variants=error_variants)
    for u, v in "xx", "yy", "xy":
        product = f"rank_{u}^2" if u == v else "rank_x*rank_y"
        yield Rule(f"rank_{u}{v}", product, "ranks", is_unrounded=True)
        yield Rule(f"sum_rank_{u}{v}", f"total(rank_{u}{v})", "ranks", is_unrounded=True)
        yield Rule(f"rank_s{u}{v}", f"sum_rank_{u}{v} - n*((n + 1)/2)^2", "spearman-ties", is_unrounded=True)
    error_variants = [
        ErrorVariant("shortcut-with-ties", SPEARMAN_SHORTCUT, is_convention=True),
        *error_variants,
    ]
    yield Rule("spearman", "rank_sxy/sqrt(rank_sxx*rank_syy)", "spearman-ties", error_variants=error_variants)


def _build_test_rules(variant: RegressionVariant) -> Iterator[Rule]:
    """Yield the tests of the rank correlation: by t, with n − 2 df for any model, and by critical value."""
    yield Rule("t_spearman", "spearman*sqrt(n - 2)/sqrt(1 - spearman^2)", "spearman-test")
    df = "df" if variant.kind == "line" else "n - 2"
    normal_p_value = format_p_value("spearman*sqrt(n - 1)", variant.tail, None)
    error_variants = [
        build_wrong_tails_variant("t_spearman", variant.tail, df),
        ErrorVariant("normal-approximation", normal_p_value, is_convention=True),
    ]
    source = format_p_value("t_spearman", variant.tail, df)
    yield Rule("p_spearman", source, "spearman-test", error_variants=error_variants)
    areas = [format_literal(variant.alpha / 2), format_literal(variant.alpha)]
    area, other_area = areas if variant.tail == "two" else areas[::-1]
    error_variants = [
        ErrorVariant("wrong-tails", f"spearman_critical({other_area}, n)"),
        ErrorVariant("pearson-table", f"t_critical({area}, n - 2)/sqrt(t_critical({area}, n - 2)^2 + n - 2)"),
    ]
    yield Rule(
        "spearman_crit", f"spearman_critical({area}, n)", "spearman-critical", error_variants=error_variants
    )
