"""The declarations of regression's quantities. The patterns match names without an instance number."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from handcalc.core.formula_sheet import (
    FormulaSheet,
    HypothesisTestSpec,
    IntervalSpec,
    QuantitySpec,
    Role,
    RoundingClass,
    Tail,
)
from handcalc.core.name_resolution import list_index_suffixes
from handcalc.engine.domains import Domain
from handcalc.engine.functions import ValueType
from handcalc.engine.layout_nodes import LayoutNode
from handcalc.topics.regression.formula_sheet import MATRIX_NAMES, build_rule_table, get_column_names
from handcalc.topics.regression.name_resolution import build_aliases
from handcalc.topics.regression.rules.levels import add_level
from handcalc.topics.regression.variant import RegressionVariant

ValueT = TypeVar("ValueT")

PROPORTION_NAMES = ("r", "r2", "adj_r2")
DOMAINS: dict[Domain, str] = {
    "nonnegative": r"(?:s|sum_|d)?(x\d*|y)d?\1|d[xy]?2|sum_d2|residual2"
    r"|(?:var|sd|se)_.*|ss[ert]|ms[er]|s|f|det|(point_)?cooks_d|(row|point)_leverage",
    "correlation": r"(decoded_)?(r|spearman)",
    "probability": r"r2|p_.*",
    "count": r"n|df|k",
}
ROUNDING_CLASSES: dict[RoundingClass, str] = {
    "exact": r"product|minimum|xtx|xty",
    "primary": r"b[1-9]\d*|b_xy|given_b1",
    "secondary": r"b0|a_xy|given_b0",
    "derived": r"(curve|decoded)_.*",
    "lookup": r"t_(crit|test|interval\w*)",
    "total": r"sum_.*",
}
ROLES: dict[Role, str] = {
    "internal": r"det|xtx_det|leverage|log_pred",
    "intermediate": r"n|df|sum_\w+|(rank_)?s(x\d*|y){2}",
    "p-value": r"p_.*",
    "critical-value": r"t_(crit|test|interval\w*)|(r|f|spearman)_crit",
}
EXCHANGED_NAMES = {"b0": "b1", "b1": "b0", "curve_a": "curve_b", "curve_b": "curve_a"}


def build_formula_sheet(
    variant: RegressionVariant, preset: str, symbols: Mapping[str, LayoutNode]
) -> FormulaSheet:
    rules, column_names = build_rule_table(variant), get_column_names(variant)
    names = dict.fromkeys([*rules, *variant.predictor_names, "y", "k", *symbols])
    aliases = build_aliases(names, preset)

    def declare_quantity(name: str) -> QuantitySpec:
        base_name = name.partition("[")[0].removeprefix("old_")
        value_type: ValueType = "scalar"
        rounding_class = _classify_name(base_name, ROUNDING_CLASSES, "step")
        if name in column_names:
            value_type, rounding_class = "column", "cell"
        elif base_name in MATRIX_NAMES:
            value_type = "matrix"
        is_deviation = name.removeprefix("d") in variant.predictor_names  # dx2, with two predictors
        has_exchange = name in EXCHANGED_NAMES and variant.slope_count == 1
        return QuantitySpec(
            name,
            symbols.get(name),
            tuple(aliases[name]),
            value_type,
            "real" if is_deviation else _classify_name(base_name, DOMAINS, "real"),
            rounding_class,
            _classify_name(base_name, ROLES, "result"),
            accepts_percent=name in PROPORTION_NAMES or name.startswith("p_"),
            confused_with=(EXCHANGED_NAMES[name],) if has_exchange else (),
        )

    tests = [test for test in _list_tests(variant) if test.p_value in rules]
    intervals = [interval for interval in _list_intervals(variant) if interval.low in rules]
    intervals += [_move_interval(interval, level) for level in variant.extra_levels for interval in intervals]
    return FormulaSheet(rules, {name: declare_quantity(name) for name in names}, tests, intervals)


def _move_interval(interval: IntervalSpec, level: Fraction) -> IntervalSpec:
    low, high, margin = (
        add_level(name or "", level) for name in (interval.low, interval.high, interval.margin)
    )
    return replace(interval, low=low, high=high, margin=margin or None, level=level)


def _classify_name(name: str, patterns: Mapping[ValueT, str], default: ValueT) -> ValueT:
    return next((value for value, pattern in patterns.items() if re.fullmatch(pattern, name)), default)


def _list_tests(variant: RegressionVariant) -> Iterator[HypothesisTestSpec]:
    tail = variant.tail
    for name in (*variant.coefficient_names, "r", "spearman"):
        own_tail: Tail = "two" if name == "b0" else tail
        critical_name = variant.test_t_name if own_tail == tail else None
        yield HypothesisTestSpec(f"t_{name}", f"p_{name}", critical_name, own_tail)
    yield HypothesisTestSpec("f", "p_f", "f_crit", "greater")


def _list_intervals(variant: RegressionVariant) -> Iterator[IntervalSpec]:
    for name in variant.coefficient_names:
        yield IntervalSpec(name, f"{name}_low", f"{name}_high", f"{name}_margin")
    for suffix in list_index_suffixes(variant.prediction_count):
        for kind in "ci", "pi":
            margin = None if variant.is_log_transformed("y") else f"{kind}_margin{suffix}"
            yield IntervalSpec(f"pred{suffix}", f"{kind}_low{suffix}", f"{kind}_high{suffix}", margin)
