"""The algebra of formulas: conversion to and from SymPy, equivalence, and derived inverse rules."""

from collections.abc import Collection, Mapping
from decimal import Decimal
from functools import cached_property
from random import Random

from handcalc.engine.columns import Column
from handcalc.engine.domains import Domain, is_in_domain
from handcalc.engine.evaluation import Value, evaluate_or_none, infer_value_type
from handcalc.engine.formula import (
    Formula,
    Name,
    collect_function_names,
    list_operands,
    parse_formula,
)
from handcalc.engine.functions import ARITHMETIC_FUNCTIONS, FUNCTIONS, LOOKUP_FUNCTIONS
from handcalc.engine.layout import format_calculator_syntax
from handcalc.engine.real import Real, UndefinedError
from handcalc.engine.rearrangement import is_invertible, solve_formula
from handcalc.engine.rules import Rule, RuleResult
from handcalc.engine.sympy_conversion import from_sympy, to_sympy

__all__ = ["InverseRule", "are_equivalent", "derive_inverse_rules", "from_sympy", "to_sympy"]

INVERSE_RULE_COST = 1000  # exceeds the length of any forward derivation
RELATIVE_TOLERANCE = Real.from_number(Decimal("1e-30"))  # approximate values have about 50 correct digits
SAMPLE_COUNT, SAMPLE_ROW_COUNT = 24, 5

_REVERSIBLE_FUNCTIONS = (ARITHMETIC_FUNCTIONS.keys() | LOOKUP_FUNCTIONS.keys()) - {"ceil"}


class InverseRule(Rule):
    """`original_rule` solved for its input `name`, on first use of `formula`, `source` or `evaluate`."""

    original_rule: Rule
    domains: Mapping[str, Domain]

    def __init__(self, original_rule: Rule, name: str, domains: Mapping[str, Domain], section: str) -> None:
        # Rule.__init__ would need `source`, and a frozen dataclass rejects assignment.
        vars(self).update(
            name=name,
            section=section,
            direction="inverse",
            extra_cost=INVERSE_RULE_COST + original_rule.extra_cost,
            inputs=(original_rule.name, *(other for other in original_rule.inputs if other != name)),
            original_rule=original_rule,
            domains=domains,
        )

    def __repr__(self) -> str:
        return f"InverseRule({self.name!r} from {self.original_rule.name} = {self.original_rule.source})"

    @cached_property
    def roots(self) -> list[Formula]:
        original = self.original_rule
        return solve_formula(Name(original.name), original.formula, Name(self.name), self.domains)

    @cached_property
    def formula(self) -> Formula:
        """The principal root. Without a closed form it is 0/0, whose evaluation raises UndefinedError."""
        return self.roots[0] if self.roots else parse_formula("0/0")

    @cached_property
    def source(self) -> str:
        return format_calculator_syntax(self.formula)

    def evaluate(self, values: Mapping[str, Value]) -> RuleResult:
        """Select the first root that is in the domain and satisfies `original_rule` for `values`."""
        inputs = {name: values[name] for name in self.inputs}
        if not all(isinstance(value, Real) for value in inputs.values()):
            raise UndefinedError(f"an input of {self!r} is not a scalar")
        solutions: list[tuple[Formula, Real]] = []
        for root in self.roots:
            value = evaluate_or_none(root, inputs)
            is_new = value is not None and not any(_are_close(value, other) for _, other in solutions)
            if is_new and self._is_solution(value, inputs):
                solutions.append((root, value))
        if not solutions:
            raise UndefinedError(f"{self!r} has no solution for {inputs}")
        is_count = self.domains.get(self.name) == "count"
        counts = [solution for solution in solutions if is_count and is_in_domain(solution[1], "count")]
        (root, value), *other_solutions = counts or solutions
        rule = InverseRule(self.original_rule, self.name, self.domains, self.section)
        vars(rule).update(roots=[root], is_unrounded=bool(counts))
        return RuleResult(rule, value, tuple(other for _, other in other_solutions))

    def _is_solution(self, value: Real, inputs: Mapping[str, Value]) -> bool:
        domain = self.domains.get(self.name, "real")
        # A count from rounded inputs need not be an integer, and only the topic knows which way to round it.
        if not is_in_domain(value, "nonnegative" if domain == "count" else domain):
            return False
        result = evaluate_or_none(self.original_rule.formula, {**inputs, self.name: value})
        return _are_close(result, inputs[self.original_rule.name])


def derive_inverse_rules(rule: Rule, domains: Mapping[str, Domain], section: str) -> list[Rule]:
    """Return one lazy InverseRule for each input of `rule` that can be isolated. This calls no solver.

    A rule that aggregates, rounds or uses a matrix has none. `rearrangement` states the solver's limits.
    """
    operands = list_operands(rule.formula)
    if (
        rule.is_integer
        or not collect_function_names(rule.formula) <= _REVERSIBLE_FUNCTIONS
        or any(operand.matrix_index or operand.name == rule.name for operand in operands)
    ):
        return []
    return [
        InverseRule(rule, operand.name, domains, section)
        for operand in operands
        if is_invertible(rule.formula, operand)
    ]


def are_equivalent(
    left: Formula,
    right: Formula,
    domains: Mapping[str, Domain] | None = None,
    column_names: Collection[str] = (),
) -> bool:
    """Return whether `left` and `right` are equal wherever both are defined within `domains`.

    If their SymPy forms differ, they are compared at seeded random points, because `sympy.simplify` has no
    time limit and cannot see through look-ups or totals. `column_names` are sampled as columns. Matrix
    formulas are compared by their SymPy forms only.
    """
    domains = domains or {}
    if to_sympy(left, domains) == to_sympy(right, domains):
        return True
    functions = collect_function_names(left) | collect_function_names(right)
    if any(FUNCTIONS[function].kind == "matrix" for function in functions):
        return False
    operands = dict.fromkeys((*list_operands(left), *list_operands(right)))
    if any(operand.matrix_index for operand in operands):
        return False
    for formula in left, right:
        infer_value_type(formula, lambda name: "column" if name in column_names else "scalar")
    rng, match_count = Random(0), 0
    for _ in range(SAMPLE_COUNT):
        values: dict[str, Value] = {}
        for name, _ in operands:
            cells = [_sample_value(domains.get(name, "real"), rng) for _ in range(SAMPLE_ROW_COUNT)]
            values[name] = Column.from_values(cells) if name in column_names else cells[0]
        left_value, right_value = evaluate_or_none(left, values), evaluate_or_none(right, values)
        if left_value is not None and right_value is not None:
            if not _are_close(left_value, right_value):
                return False
            match_count += 1
    return match_count > 0


def _sample_value(domain: Domain, rng: Random) -> Real:
    if domain == "count":
        return Real.from_number(rng.randint(3, 60))
    # Half of the values are below 1, so that √(1 − a) is often defined; none exceeds 5.1, so that a tail
    # area is not lost in 1 − area.
    denominator = 1009 if domain in ("probability", "correlation") else rng.choice((1009, 199))
    sign = rng.choice((1, 1, -1)) if domain in ("real", "correlation") else 1
    return Real.from_number(sign * rng.randint(1, 1008), denominator)


def _are_close(left: Value | None, right: Value) -> bool:
    if isinstance(left, Column) and isinstance(right, Column):
        return all(map(_are_close, left, right))
    if isinstance(left, Real) and isinstance(right, Real):
        return abs(left - right) <= abs(right) * RELATIVE_TOLERANCE
    return False
