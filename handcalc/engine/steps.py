"""A recorded step: a value, with the rule and inputs needed to print its derivation."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, reduce

from handcalc.engine.columns import Column
from handcalc.engine.evaluation import Value, evaluate_formula, evaluate_or_none
from handcalc.engine.formula import (
    Formula,
    FunctionCall,
    Name,
    NumberLiteral,
    collect_function_names,
    list_operands,
    substitute_names,
)
from handcalc.engine.functions import ARITHMETIC_FUNCTIONS, LOOKUP_FUNCTIONS
from handcalc.engine.guard_digits import Operand, minimize_guard_digits
from handcalc.engine.real import Real
from handcalc.engine.rounding import (
    Precision,
    get_decimal_exponent,
    to_exact_decimal,
    to_exact_decimals,
    to_exact_formula,
)
from handcalc.engine.rules import Rule

MAX_EXPANDED_SUM_TERMS = 12


@dataclass(frozen=True)
class Substitution:
    """A formula with values substituted for its names."""

    formula: Formula
    is_exact: bool  # no operand was rounded
    result: Real  # the value of `formula`


@dataclass(frozen=True, eq=False)
class Step:
    name: str
    value: Value
    precision: Precision
    rule: Rule | None = None  # None for a given value
    inputs: Mapping[str, Step] = field(default_factory=dict, repr=False)
    was_rounded: bool = False  # the value itself, or one that it came from, by --round-steps or --tables
    other_roots: tuple[Real, ...] = ()  # further solutions of a rearranged formula, all within the domain

    @property
    def number(self) -> Real:
        assert isinstance(self.value, Real)
        return self.value

    @property
    def is_unrounded(self) -> bool:
        return self.rule is None or self.rule.is_unrounded or self.rule.has_integer_result

    @cached_property
    def display_value(self) -> Decimal:
        digits = to_exact_decimal(self.number) if self.is_unrounded else None
        return self.precision.round_for_display(self.number) if digits is None else digits

    @property
    def is_displayed_exactly(self) -> bool:
        return not self.was_rounded and Real.from_number(self.display_value) == self.number

    def round_cells_for_display(self, column: Column | None = None) -> list[Decimal]:
        """Return the displayed cells of this step's column, or of `column`, a selection from it."""
        column = self.column if column is None else column
        digits = to_exact_decimals(column) if self.is_unrounded else None
        return self.precision.round_column_for_display(column) if digits is None else digits

    @property
    def column(self) -> Column:
        assert isinstance(self.value, Column)
        return self.value

    def get_cell_step(self, index: int) -> Step:
        """Return row `index` of a column as a scalar step."""
        if not isinstance(self.value, Column):
            return self
        inputs = {name: step.get_cell_step(index) for name, step in self.inputs.items()}
        return replace(self, value=self.value[index], inputs=inputs)

    def to_operand(self, matrix_index: tuple[int, int] | None = None) -> Operand:
        value = evaluate_formula(Name(self.name, matrix_index), {self.name: self.value})
        return Operand(value, None if self.is_unrounded else self.precision.get_decimal_exponent(value))

    @cached_property
    def substitution(self) -> Substitution | None:
        """None where there is no arithmetic to print: a given, a long total, a matrix operation."""
        if (
            self.rule is None
            or not isinstance(self.value, Real)
            or not isinstance(self.rule.formula, FunctionCall)
        ):
            return None
        formula = self.rule.formula
        if formula.function == "total":
            return self._expand_sum(formula.arguments[0])
        if not collect_function_names(formula) <= ARITHMETIC_FUNCTIONS.keys() | LOOKUP_FUNCTIONS.keys():
            return None
        return self._substitute_with_guard_digits(self.resolve_signs(formula))

    def _expand_sum(self, term: Formula) -> Substitution | None:
        source = self.inputs[term.name] if isinstance(term, Name) else None
        if source is None or source.rule or not 1 < len(source.column) <= MAX_EXPANDED_SUM_TERMS:
            return None
        formula = reduce(
            lambda left, right: FunctionCall("+", (left, right)), map(to_exact_formula, source.column)
        )
        return Substitution(formula, True, source.column.compute_sum())

    def resolve_signs(self, formula: Formula) -> Formula:
        match formula:
            case FunctionCall("signed", (magnitude, Name(sign_source))):
                return (
                    FunctionCall("neg", (magnitude,))
                    if self.inputs[sign_source].number.sign < 0
                    else magnitude
                )
        return formula

    def _substitute_with_guard_digits(self, formula: Formula) -> Substitution:
        operands = {
            name: self.inputs[name.name].to_operand(name.matrix_index) for name in list_operands(formula)
        }
        decimal_exponent = min(
            self.precision.get_decimal_exponent(self.number), get_decimal_exponent(self.display_value)
        )
        if self.rule and self.rule.has_integer_result:
            decimal_exponent = 0
        expected = self.number.round_to_exponent(decimal_exponent)
        results: dict[Formula, Real | None] = {}
        uses_tables = self.rule is not None and self.rule.uses_tables

        def evaluate_substitution(printed: dict[Name, Formula]) -> Real | None:
            substituted = substitute_names(formula, printed.__getitem__)
            if substituted not in results:
                results[substituted] = evaluate_or_none(substituted, {}, uses_tables)
            return results[substituted]

        def reproduces_result(printed: dict[Name, Formula]) -> bool:
            result = evaluate_substitution(printed)
            return result is not None and result.round_to_exponent(decimal_exponent) == expected

        distance = abs(self.number - Real.from_number(expected))
        printed = minimize_guard_digits(
            operands,
            reproduces_result,
            distance == Real.from_number(Decimal((0, (5,), decimal_exponent - 1))),
        )
        is_exact = all(
            not isinstance(form, NumberLiteral) or Real.from_number(form.value) == operands[name].value
            for name, form in printed.items()
        ) and not any(step.was_rounded for step in self.inputs.values())
        result = evaluate_substitution(printed)
        assert result is not None
        return Substitution(substitute_names(formula, printed.__getitem__), is_exact, result)

    @property
    def calculator_formula(self) -> Formula | None:
        """The substituted formula, or None if it needs a statistical table."""
        substitution = self.substitution
        return (
            substitution.formula
            if substitution and collect_function_names(substitution.formula) <= ARITHMETIC_FUNCTIONS.keys()
            else None
        )
