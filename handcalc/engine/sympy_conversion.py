"""Converts a formula to a SymPy expression, and an expression back to a formula in textbook form."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import reduce
from typing import Any

from handcalc.engine import lazy_sympy as sympy
from handcalc.engine.domains import Domain
from handcalc.engine.formula import (
    Formula,
    FormulaError,
    FunctionCall,
    Name,
    NumberLiteral,
    build_signed_sum,
)
from handcalc.engine.functions import FUNCTIONS

# A count is not assumed to be an integer, since one computed from rounded values need not be.
_ASSUMPTIONS: dict[Domain, dict[str, bool]] = {
    "real": {"real": True},
    "correlation": {"real": True},
    "nonnegative": {"nonnegative": True},
    "probability": {"nonnegative": True},
    "count": {"nonnegative": True},
    "positive": {"positive": True},
}
_FUNCTION_NAMES = {spec.sympy_form: name for name, spec in FUNCTIONS.items() if spec.sympy_form}


def to_sympy(formula: Formula, domains: Mapping[str, Domain] | None = None) -> Any:
    """Convert `formula`. With `domains` its symbols have assumptions (real by default); without, none.

    A matrix entry is an Indexed, and a function that SymPy lacks is an undefined function of the same name.
    """
    if isinstance(formula, NumberLiteral):
        return sympy.Rational(*formula.value.as_integer_ratio())
    if isinstance(formula, FunctionCall):
        return build_call(formula.function, [to_sympy(argument, domains) for argument in formula.arguments])
    if formula.matrix_index:
        return sympy.IndexedBase(formula.name)[formula.matrix_index]
    assumptions = {} if domains is None else _ASSUMPTIONS[domains.get(formula.name, "real")]
    return sympy.Symbol(formula.name, **assumptions)


def build_call(function: str, arguments: Sequence[Any]) -> Any:
    """Apply the SymPy form of the formula function `function` to SymPy `arguments`."""
    form = FUNCTIONS[function].sympy_form or sympy.Function(function)
    return (getattr(sympy, form) if isinstance(form, str) else form)(*arguments)


def from_sympy(expression: Any, name_order: Sequence[str] = ()) -> Formula:
    """Convert a scalar `expression`, with positive terms first, one fraction bar and one radical per term.

    Symbols follow `name_order`, then the alphabet. Raise FormulaError if no formula is equivalent.
    """
    return _FormulaBuilder(name_order).build_formula(sympy.sympify(expression, strict=True))


class _FormulaBuilder:
    def __init__(self, name_order: Sequence[str]) -> None:
        self.name_order = list(name_order)

    def build_formula(self, expression: Any) -> Formula:
        if expression.is_Symbol:
            return Name(expression.name)
        if isinstance(expression, sympy.Indexed):
            row, column = map(int, expression.indices)
            return Name(expression.base.name, (row, column))
        if expression.is_Integer:
            return NumberLiteral(Decimal(int(expression)))
        if expression.is_Float:
            return NumberLiteral(Decimal(sympy.sstr(expression, full_prec=False)))
        if expression is sympy.E:
            return FunctionCall("exp", (NumberLiteral(Decimal(1)),))
        if expression is sympy.pi:
            return FunctionCall("pi", ())
        if isinstance(expression, sympy.UnevaluatedExpr):
            return self.build_formula(expression.args[0])
        if expression.is_Add:
            return self._build_sum(expression.args)
        if expression.is_Mul or expression.is_Pow or expression.is_Rational:
            return self._build_signed_product(expression)
        function = _FUNCTION_NAMES.get(expression.func.__name__, expression.func.__name__)
        arguments = tuple(map(self.build_formula, expression.args))
        if function == "sign":
            return FunctionCall("signed", (NumberLiteral(Decimal(1)), *arguments))
        if function not in FUNCTIONS:
            raise FormulaError(f"expression '{expression}' has no equivalent formula")
        return FunctionCall(function, arguments)

    def _get_symbol_key(self, expression: Any) -> list[tuple[int, str]]:
        return sorted(
            (self.name_order.index(name) if name in self.name_order else len(self.name_order), name)
            for name in map(str, expression.free_symbols)
        )

    def _build_sum(self, terms: Sequence[Any]) -> Formula:
        def get_sort_key(term: Any) -> tuple[Any, ...]:
            return _is_negative(term), term.is_number, len(term.free_symbols), self._get_symbol_key(term)

        signed_terms: list[tuple[Formula, Formula | None]] = []
        for term in sorted(terms, key=get_sort_key):
            if _is_negative(term):
                signed_terms.append((FunctionCall("neg", (self.build_formula(-term),)), None))
            else:
                signed_terms.append((self.build_formula(term), None))
        return build_signed_sum(signed_terms)

    def _build_signed_product(self, expression: Any) -> Formula:
        coefficient, product = expression.as_coeff_Mul(rational=True)
        powers = [_split_power(factor) for factor in sympy.Mul.make_args(product) if factor != 1]
        is_negative = self._orient_brackets(powers, bool(coefficient < 0))
        constants = [
            (sympy.Integer(abs(coefficient.p)), sympy.S.One),
            (sympy.Integer(coefficient.q), -sympy.S.One),
        ]
        magnitude = self._build_quotient([power for power in constants if power[0] != 1] + powers)
        return FunctionCall("neg", (magnitude,)) if is_negative else magnitude

    def _orient_brackets(self, powers: list[tuple[Any, Any]], is_negative: bool) -> bool:
        """Negate sums in `powers` so that a minus sign moves into a bracket. Return the remaining sign.

        SymPy writes (a − b)/c as −(b − a)/c, and (a − b)/(1 − b) as (b − a)/(b − 1).
        """
        differences = []
        for index, (base, exponent) in enumerate(powers):
            if not (base.is_Add and exponent.is_Integer and any(map(_is_negative, base.args))):
                continue
            if all(map(_is_negative, base.args)):
                powers[index] = -base, exponent
                is_negative ^= exponent.is_odd
            elif exponent.is_odd:
                differences.append(index)
        differences.sort(key=lambda index: self._get_symbol_key(powers[index][0]))
        negated = []
        if len(differences) > 1:
            symbolic_terms = [term for term in powers[differences[0]][0].args if not term.is_number]
            if symbolic_terms and _is_negative(min(symbolic_terms, key=self._get_symbol_key)):
                negated.append(differences[0])
                is_negative = not is_negative
        if is_negative and differences:
            negated.append(differences[-1])
            is_negative = False
        for index in negated:
            powers[index] = -powers[index][0], powers[index][1]
        return is_negative

    def _build_quotient(self, powers: list[tuple[Any, Any]]) -> Formula:
        """Build the product of the (base, exponent) pairs in `powers`."""
        if len(powers) > 1 and {abs(exponent) for _, exponent in powers} == {2}:
            base = self._build_quotient([(base, exponent / 2) for base, exponent in powers])
            return FunctionCall("^", (base, NumberLiteral(Decimal(2))))
        numerator: list[Formula] = []
        denominator: list[Formula] = []
        radicands = []
        for base, exponent in sorted(powers, key=self._get_factor_key):
            if exponent in (sympy.S.Half, -sympy.S.Half):
                radicands.append((base, 2 * exponent))
            elif _is_negative(exponent):
                denominator.append(self._build_power(base, -exponent))
            else:
                numerator.append(self._build_power(base, exponent))
        if any(exponent > 0 for _, exponent in radicands):
            numerator.append(FunctionCall("sqrt", (self._build_quotient(radicands),)))
        elif radicands:
            radicand = self._build_quotient([(base, -exponent) for base, exponent in radicands])
            denominator.append(FunctionCall("sqrt", (radicand,)))
        if not denominator:
            return _multiply_factors(numerator)
        return FunctionCall("/", (_multiply_factors(numerator), _multiply_factors(denominator)))

    def _get_factor_key(self, power: tuple[Any, Any]) -> tuple[Any, ...]:
        base, exponent = power
        return not exponent.is_number, not base.is_Number, not base.is_Symbol, self._get_symbol_key(base)

    def _build_power(self, base: Any, exponent: Any) -> Formula:
        if exponent == 1:
            return self.build_formula(base)
        return FunctionCall("^", (self.build_formula(base), self.build_formula(exponent)))


def _is_negative(term: Any) -> bool:
    return bool(term.as_coeff_Mul()[0] < 0)


def _split_power(factor: Any) -> tuple[Any, Any]:
    """Return the base and exponent of `factor`, where √(1/a) has the base a."""
    if not factor.is_Pow:
        return factor, sympy.S.One
    base, exponent = factor.args
    return (base.base, -exponent) if base.is_Pow and base.exp == -1 else (base, exponent)


def _multiply_factors(factors: Sequence[Formula]) -> Formula:
    if not factors:
        return NumberLiteral(Decimal(1))
    return reduce(lambda left, right: FunctionCall("*", (left, right)), factors)
