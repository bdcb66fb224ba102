"""The operators and functions that a formula may use. Adding one takes one entry of FUNCTIONS."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from operator import methodcaller
from typing import Any, Literal, TypeAlias

from handcalc.engine import combinatorics, count_tables, discrete_distributions, distributions
from handcalc.engine import function_layouts as layouts
from handcalc.engine import lazy_sympy as sympy
from handcalc.engine import order_statistics as order
from handcalc.engine import table_formats as tables
from handcalc.engine.columns import Column
from handcalc.engine.matrices import Matrix, QuadraticForm
from handcalc.engine.rank_distribution import compute_spearman_critical
from handcalc.engine.real import MAX_EXACT_BITS, PI, Real
from handcalc.engine.trigonometry import evaluate_trigonometric

# "arithmetic" has a calculator key, "lookup" needs a statistical table, "aggregate" reads a whole column.
FunctionKind: TypeAlias = Literal["arithmetic", "lookup", "aggregate", "matrix"]
ValueType: TypeAlias = Literal["scalar", "column", "matrix"]


@dataclass(frozen=True)
class FunctionSpec:
    arity: int | None  # None for one or more arguments
    kind: FunctionKind
    evaluator: Callable[..., Any]
    layout: Callable[..., layouts.LayoutFragment] | None = None  # the default is name(arguments)
    # A string names a SymPy function. The default is an undefined function of the same name.
    sympy_form: Callable[..., Any] | str | None = None
    # By argument index, the candidate formulas for that argument in terms of the call's `result` and its
    # arguments `arg0`, `arg1`…. Each candidate is verified by substitution. SymPy solves + − × ÷ itself.
    inverses: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    result_type: ValueType = "scalar"  # arithmetic instead has the type of its arguments
    is_operator: bool = False
    is_hidden: bool = False  # a solution prints only the result of a formula that uses it
    table_format: tables.TableFormat = tables.AREA_TABLE  # of a lookup, with --tables


def _build_sympy_power(base: Any, exponent: Any) -> Any:
    """Return `base` to the power `exponent`, unevaluated if SymPy would compute an enormous integer."""
    bit_count = max((max(abs(atom.p), atom.q).bit_length() for atom in base.atoms(sympy.Rational)), default=1)
    if exponent.is_Rational and abs(exponent) * bit_count > MAX_EXACT_BITS:
        return base ** sympy.UnevaluatedExpr(exponent)
    return base**exponent


def _build_sympy_list(*items: Any) -> Any:
    return sympy.ImmutableMatrix.vstack(*items) if items[0].is_Matrix else sympy.ImmutableMatrix([items])


TRIGONOMETRIC_NAMES = ("sin", "cos", "tan", "asin", "acos", "atan")


def _build_trigonometric_specs(suffix: str, half_turn: str, full_turn: str) -> dict[str, FunctionSpec]:
    """The `suffix` d selects degrees. The inverses of a ratio are its two angles in one turn."""
    inverses = {
        "sin": (f"asin{suffix}(result)", f"{half_turn} - asin{suffix}(result)"),
        "cos": (f"acos{suffix}(result)", f"{full_turn} - acos{suffix}(result)"),
        "tan": (f"atan{suffix}(result)", f"{half_turn} + atan{suffix}(result)"),
    }
    lay_out_ratio: Callable[..., layouts.LayoutFragment] = layouts.lay_out_call
    if suffix:
        lay_out_ratio = layouts.lay_out_ratio_of_degrees
    return {
        name + suffix: FunctionSpec(
            1,
            "arithmetic",
            partial(evaluate_trigonometric, name, bool(suffix)),
            partial(lay_out_ratio, name)
            if name in inverses
            else partial(layouts.lay_out_call, f"arc{name[1:]}"),
            inverses={0: inverses.get(name, (f"{name[1:]}{suffix}(result)",))},
        )
        for name in TRIGONOMETRIC_NAMES
    }


FUNCTIONS: Mapping[str, FunctionSpec] = {
    "+": FunctionSpec(
        2, "arithmetic", operator.add, partial(layouts.lay_out_sum, "+"), operator.add, is_operator=True
    ),
    "-": FunctionSpec(
        2, "arithmetic", operator.sub, partial(layouts.lay_out_sum, "−"), operator.sub, is_operator=True
    ),
    "*": FunctionSpec(2, "arithmetic", operator.mul, layouts.lay_out_product, operator.mul, is_operator=True),
    "/": FunctionSpec(
        2, "arithmetic", operator.truediv, layouts.lay_out_quotient, operator.truediv, is_operator=True
    ),
    "neg": FunctionSpec(
        1, "arithmetic", operator.neg, layouts.lay_out_negation, operator.neg, is_operator=True
    ),
    "^": FunctionSpec(
        2,
        "arithmetic",
        operator.pow,
        layouts.lay_out_power,
        _build_sympy_power,
        inverses={
            0: ("result^(1/arg1)", "-result^(1/arg1)", "-(-result)^(1/arg1)"),
            1: ("ln(result)/ln(arg0)",),
        },
        is_operator=True,
    ),
    "abs": FunctionSpec(
        1, "arithmetic", abs, partial(layouts.lay_out_delimited, "|"), "Abs", {0: ("result", "-result")}
    ),
    "sqrt": FunctionSpec(
        1, "arithmetic", methodcaller("sqrt"), layouts.lay_out_root, "sqrt", {0: ("result^2",)}
    ),
    "exp": FunctionSpec(
        1, "arithmetic", methodcaller("exp"), layouts.lay_out_exponential, "exp", {0: ("ln(result)",)}
    ),
    "ln": FunctionSpec(1, "arithmetic", methodcaller("ln"), None, "log", {0: ("exp(result)",)}),
    "log10": FunctionSpec(
        1,
        "arithmetic",
        methodcaller("log10"),
        partial(layouts.lay_out_call, "log"),
        lambda value: sympy.log(value, 10),
        {0: ("10^result",)},
    ),
    **_build_trigonometric_specs("", "pi", "2*pi"),
    **_build_trigonometric_specs("d", "180", "360"),
    "ceil": FunctionSpec(
        1, "arithmetic", methodcaller("ceil"), partial(layouts.lay_out_delimited, "⌈"), "ceiling"
    ),
    # A constant is a function without arguments, and is written without brackets.
    "pi": FunctionSpec(0, "arithmetic", lambda: PI, layouts.lay_out_pi, lambda: sympy.pi),
    "factorial": FunctionSpec(1, "arithmetic", combinatorics.compute_factorial, layouts.lay_out_factorial),
    "comb": FunctionSpec(
        2, "arithmetic", combinatorics.compute_combinations, partial(layouts.lay_out_call, "C")
    ),
    "floor": FunctionSpec(
        1,
        "arithmetic",
        lambda value: -(-value).ceil(),
        partial(layouts.lay_out_call, "floor"),
        "floor",
    ),
    "min": FunctionSpec(2, "arithmetic", min, None, "Min"),
    "signed": FunctionSpec(
        2,
        "arithmetic",
        lambda magnitude, source: magnitude * Real.from_number(source.sign),
        layouts.lay_out_signed,
        lambda magnitude, source: magnitude * sympy.sign(source),
        {0: ("abs(result)",)},
    ),
    # The second inverse of a lower tail serves an approximate area so small that 1 − area rounds to 1.
    "z_above": FunctionSpec(
        1,
        "lookup",
        distributions.compute_z_tail,
        partial(layouts.lay_out_tail_area, "Z", ">"),
        inverses={0: ("z_critical(result)",)},
        table_format=tables.Z_AREA_TABLE,
    ),
    "z_below": FunctionSpec(
        1,
        "lookup",
        lambda z: distributions.compute_z_tail(-z),
        partial(layouts.lay_out_tail_area, "Z", "<"),
        inverses={0: ("z_critical(1 - result)", "-z_critical(result)")},
        table_format=tables.Z_AREA_TABLE,
    ),
    "z_critical": FunctionSpec(
        1,
        "lookup",
        distributions.compute_z_critical,
        partial(layouts.lay_out_subscripted, "z"),
        inverses={0: ("z_above(result)",)},
        table_format=tables.Z_VALUE_TABLE,
    ),
    "z_quantile": FunctionSpec(
        1,
        "lookup",
        lambda area: -distributions.compute_z_critical(area),
        layouts.lay_out_normal_quantile,
        inverses={0: ("z_below(result)",)},
        table_format=tables.Z_VALUE_TABLE,
    ),
    "t_above": FunctionSpec(
        2,
        "lookup",
        distributions.compute_t_tail,
        partial(layouts.lay_out_tail_area, "T", ">"),
        inverses={0: ("t_critical(result, arg1)",)},
        table_format=tables.T_AREA_TABLE,
    ),
    "t_below": FunctionSpec(
        2,
        "lookup",
        lambda t, df: distributions.compute_t_tail(-t, df),
        partial(layouts.lay_out_tail_area, "T", "<"),
        inverses={0: ("t_critical(1 - result, arg1)", "-t_critical(result, arg1)")},
        table_format=tables.T_AREA_TABLE,
    ),
    "t_critical": FunctionSpec(
        2,
        "lookup",
        distributions.compute_t_critical,
        partial(layouts.lay_out_subscripted, "t"),
        inverses={0: ("t_above(result, arg1)",)},
        table_format=tables.CRITICAL_VALUE_TABLE,
    ),
    "f_above": FunctionSpec(
        3,
        "lookup",
        distributions.compute_f_tail,
        partial(layouts.lay_out_tail_area, "F", ">"),
        inverses={0: ("f_critical(result, arg1, arg2)",)},
    ),
    "f_critical": FunctionSpec(
        3,
        "lookup",
        distributions.compute_f_critical,
        partial(layouts.lay_out_subscripted, "F"),
        inverses={0: ("f_above(result, arg1, arg2)",)},
        table_format=tables.F_VALUE_TABLE,
    ),
    "chi2_above": FunctionSpec(
        2,
        "lookup",
        distributions.compute_chi2_tail,
        layouts.lay_out_chi2_tail_area,
        inverses={0: ("chi2_critical(result, arg1)",)},
    ),
    "chi2_critical": FunctionSpec(
        2,
        "lookup",
        distributions.compute_chi2_critical,
        layouts.lay_out_chi2,
        inverses={0: ("chi2_above(result, arg1)",)},
        table_format=tables.CRITICAL_VALUE_TABLE,
    ),
    "binomial_sum": FunctionSpec(
        4, "lookup", discrete_distributions.compute_binomial_sum, layouts.lay_out_binomial_sum
    ),
    "poisson_sum": FunctionSpec(
        3, "lookup", discrete_distributions.compute_poisson_sum, layouts.lay_out_poisson_sum
    ),
    "poisson_tail": FunctionSpec(
        2,
        "lookup",
        lambda first, mean: discrete_distributions.compute_poisson_sum(first, None, mean),
        lambda first, mean: layouts.lay_out_poisson_sum(first, layouts.INFINITY, mean),
    ),
    "spearman_critical": FunctionSpec(
        2, "lookup", compute_spearman_critical, partial(layouts.lay_out_subscripted, "r")
    ),
    "total": FunctionSpec(1, "aggregate", Column.compute_sum, layouts.lay_out_total),
    "count": FunctionSpec(1, "aggregate", lambda column: Real.from_number(len(column)), is_hidden=True),
    "least": FunctionSpec(1, "aggregate", Column.find_min, partial(layouts.lay_out_call, "min")),
    "greatest": FunctionSpec(1, "aggregate", Column.find_max, partial(layouts.lay_out_call, "max")),
    "extreme": FunctionSpec(
        1, "aggregate", lambda column: max(column.find_max(), column.find_min(), key=abs), is_hidden=True
    ),
    "first": FunctionSpec(1, "aggregate", operator.itemgetter(0)),
    "last": FunctionSpec(1, "aggregate", operator.itemgetter(-1)),
    "rank": FunctionSpec(1, "aggregate", Column.compute_ranks, result_type="column"),
    "positions": FunctionSpec(
        1, "aggregate", lambda column: Column(range(1, len(column) + 1)), result_type="column"
    ),
    "fill": FunctionSpec(
        2,
        "matrix",
        lambda value, column: Column.from_values([value] * len(column)),
        lambda value, _: value,
        result_type="column",
    ),
    "row_total": FunctionSpec(3, "matrix", count_tables.compute_row_total, is_hidden=True),
    "column_total": FunctionSpec(3, "matrix", count_tables.compute_column_total, is_hidden=True),
    "margin_products": FunctionSpec(
        None,
        "matrix",
        count_tables.compute_margin_products,
        layouts.lay_out_margin_product,
        result_type="column",
    ),
    "column": FunctionSpec(
        None, "matrix", lambda *cells: Column.from_values(cells), result_type="column", is_hidden=True
    ),
    "ordered": FunctionSpec(2, "matrix", order.find_ordered_value, layouts.lay_out_order_statistic),
    "tabulated": FunctionSpec(
        3,
        "matrix",
        order.find_tabulated_value,
        lambda values, _, position: layouts.lay_out_order_statistic(values, position),
    ),
    "listed": FunctionSpec(2, "matrix", order.get_listed_value, layouts.lay_out_listed_value),
    "cell": FunctionSpec(2, "matrix", order.get_listed_value, is_hidden=True),
    "cumulative": FunctionSpec(
        2, "matrix", order.compute_cumulative_frequencies, result_type="column", is_hidden=True
    ),
    "interpolated": FunctionSpec(4, "matrix", order.interpolate_in_classes, is_hidden=True),
    "outlier_count": FunctionSpec(None, "matrix", order.count_outliers, is_hidden=True),
    "nth_outlier": FunctionSpec(None, "matrix", order.find_outlier, is_hidden=True),
    "nth_mode": FunctionSpec(None, "matrix", order.find_mode, is_hidden=True),
    "completed": FunctionSpec(
        3, "matrix", lambda base, factors, value: base + factors * value, result_type="column", is_hidden=True
    ),
    "list": FunctionSpec(
        None,
        "matrix",
        lambda *items: items if isinstance(items[0], Real) else Matrix(items),
        layouts.lay_out_list,
        _build_sympy_list,
        result_type="matrix",
    ),
    "inverse": FunctionSpec(
        1,
        "matrix",
        Matrix.compute_inverse,
        layouts.lay_out_matrix_inverse,
        result_type="matrix",
        is_hidden=True,
    ),
    "form": FunctionSpec(
        2,
        "matrix",
        lambda vector, matrix: (vector.transpose() * matrix * vector).entries[0],
        layouts.lay_out_quadratic_form,
    ),
    "minimum": FunctionSpec(
        3,
        "matrix",
        lambda *terms: QuadraticForm(*terms).find_minimizer(),
        result_type="matrix",
        is_hidden=True,
    ),
}

ARITHMETIC_FUNCTIONS = {name: spec for name, spec in FUNCTIONS.items() if spec.kind == "arithmetic"}
LOOKUP_FUNCTIONS = {name: spec for name, spec in FUNCTIONS.items() if spec.kind == "lookup"}
# Those that reduce a column to one number.
AGGREGATE_FUNCTIONS = {
    name: spec
    for name, spec in FUNCTIONS.items()
    if spec.kind == "aggregate" and spec.result_type == "scalar"
}
HIDDEN_FUNCTIONS = {name: spec for name, spec in FUNCTIONS.items() if spec.is_hidden}
