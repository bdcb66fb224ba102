"""Solves a formula for one of its inputs with `sympy.solve`.

SymPy has no timeout, so it receives only small equations of bounded degree. Each subexpression without the
unknown becomes one symbol, and each function around the unknown is removed through its declared inverse.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from handcalc.engine import lazy_sympy as sympy
from handcalc.engine.domains import Domain
from handcalc.engine.formula import (
    Formula,
    FormulaError,
    FunctionCall,
    Name,
    NumberLiteral,
    iter_nodes,
    list_operands,
    parse_formula,
    substitute_names,
)
from handcalc.engine.functions import FUNCTIONS
from handcalc.engine.layout import format_calculator_syntax
from handcalc.engine.sympy_conversion import build_call, from_sympy, to_sympy

MAX_NODE_COUNT = 60  # of the formula
MAX_DEGREE = 2  # of the polynomial that is solved
MAX_UNEXPANDED_DEGREE = 4  # as estimated before the polynomial is expanded
MAX_PARAMETER_COUNT = 6  # of an equation in which the unknown occurs more than once
MAX_EQUATION_COUNT = 40  # per formula, since each nested power or abs multiplies the candidates

_RATIONAL_OPERATORS = ("+", "-", "*", "/", "neg")


def is_invertible(formula: Formula, unknown: Name) -> bool:
    """Return whether every function around `unknown` has an inverse. This calls no solver."""
    if not isinstance(formula, FunctionCall):
        return True
    inverses = FUNCTIONS[formula.function].inverses
    return all(
        (formula.function in _RATIONAL_OPERATORS or index in inverses) and is_invertible(argument, unknown)
        for index, argument in enumerate(formula.arguments)
        if unknown in iter_nodes(argument)
    )


def solve_formula(
    result: Name, formula: Formula, unknown: Name, domains: Mapping[str, Domain]
) -> list[Formula]:
    """Return the candidate roots of `result` = `formula` for `unknown`, or none beyond the limits above.

    Roots that are provably outside the domain of `unknown` are omitted. The caller must verify the others by
    substitution, since squaring introduces extraneous roots.
    """
    if sum(1 for _ in iter_nodes(formula)) > MAX_NODE_COUNT:
        return []
    solver = _EquationSolver(unknown, domains)
    formula = solver.encapsulate_constants(formula)
    constant_names = [name.name for name in list_operands(formula) if name in solver.literal_names]
    name_order = [*constant_names, result.name, *(name.name for name in list_operands(formula))]
    is_nonnegative = to_sympy(unknown, domains).is_nonnegative
    try:
        candidates = list(solver.iter_roots(formula, solver.convert_formula(result)))
    except NotImplementedError:  # a limit is exceeded, or SymPy has no method
        return []
    roots = []
    for root in candidates:
        if is_nonnegative and root.is_negative:
            continue
        try:
            roots.append(substitute_names(from_sympy(root, name_order), solver.restore_constant))
        except FormulaError:  # the root is imaginary or infinite
            continue
    return list(dict.fromkeys(roots))


class _EquationSolver:
    def __init__(self, unknown: Name, domains: Mapping[str, Domain]) -> None:
        self.unknown, self.domains = unknown, dict(domains)
        self.constants: dict[Name, Formula] = {}
        self.literal_names: set[Name] = set()
        self.equation_count = 0

    def convert_formula(self, formula: Formula) -> Any:
        return to_sympy(formula, self.domains)

    def _has_unknown(self, formula: Formula) -> bool:
        return self.unknown in iter_nodes(formula)

    def encapsulate_constants(self, formula: Formula) -> Formula:
        """Replace by a name what SymPy would rewrite: 1.96 as 49/25, and log10(a) as ln(a)/ln(10)."""
        if isinstance(formula, FunctionCall):
            is_algebraic = FUNCTIONS[formula.function].is_operator or formula.function == "sqrt"
            if is_algebraic or self._has_unknown(formula):
                return FunctionCall(
                    formula.function, tuple(map(self.encapsulate_constants, formula.arguments))
                )
        elif isinstance(formula, Name) or formula.value == formula.value.to_integral_value():
            return formula
        name = Name(format_calculator_syntax(formula))
        self.constants[name] = formula
        if isinstance(formula, NumberLiteral):
            self.literal_names.add(name)
            self.domains[name.name] = "positive"
        return name

    def restore_constant(self, name: Name) -> Formula:
        return self.constants.get(name, name)

    def iter_roots(self, formula: Formula, result: Any) -> Iterator[Any]:
        """Yield the values of the unknown for which `formula` may equal the SymPy expression `result`."""
        self.equation_count += 1
        if self.equation_count > MAX_EQUATION_COUNT:
            raise NotImplementedError
        subterms = set(self._iter_nonrational_subterms(formula))
        if len(subterms) > 1:
            yield from self._solve_algebraic(formula, self.unknown, result)
            return
        (subterm,) = subterms
        for value in self._solve_algebraic(formula, subterm, result):
            if isinstance(subterm, FunctionCall):
                yield from self._invert_call(subterm, value)
            else:
                yield value

    def _iter_nonrational_subterms(self, formula: Formula) -> Iterator[Formula]:
        """Yield the outermost subterms that contain the unknown and are not one of + − × ÷."""
        if isinstance(formula, FunctionCall) and formula.function in _RATIONAL_OPERATORS:
            for argument in formula.arguments:
                yield from self._iter_nonrational_subterms(argument)
        elif self._has_unknown(formula):
            yield formula

    def _invert_call(self, call: FunctionCall, result: Any) -> Iterator[Any]:
        index, *other_indexes = (
            index for index, node in enumerate(call.arguments) if self._has_unknown(node)
        )
        if other_indexes:
            return
        values = {
            f"arg{position}": self.convert_formula(node) for position, node in enumerate(call.arguments)
        }
        for source in FUNCTIONS[call.function].inverses.get(index, ()):
            value = _build_expression(parse_formula(source), values | {"result": result})
            yield from self.iter_roots(call.arguments[index], value)

    def _solve_algebraic(self, formula: Formula, subterm: Formula, result: Any) -> list[Any]:
        """Solve `formula` = `result` for `subterm`, if that is a polynomial equation within the limits."""
        variable, result_symbol = sympy.Dummy("x"), sympy.Dummy("y", real=True)
        parameters: dict[Formula, Any] = {}

        def build_skeleton(node: Formula) -> tuple[Any, int]:
            """Return `node` with a symbol for each constant, and an upper bound on its degree."""
            if node == subterm:
                return variable, 1
            match node:
                case FunctionCall("^", (base, NumberLiteral(exponent))) if self._has_unknown(base):
                    expression, degree = build_skeleton(base)
                    if not 0 < degree * exponent <= MAX_UNEXPANDED_DEGREE:
                        raise NotImplementedError
                    return expression ** int(exponent), degree * int(exponent)
                case FunctionCall(function, arguments) if self._has_unknown(node):
                    if function not in (*_RATIONAL_OPERATORS, "sqrt"):
                        raise NotImplementedError
                    expressions, degrees = zip(*map(build_skeleton, arguments), strict=True)
                    return build_call(function, expressions), sum(degrees)
            return parameters.setdefault(node, sympy.Dummy(f"c{len(parameters)}", real=True)), 0

        skeleton, degree = build_skeleton(formula)
        if degree > MAX_UNEXPANDED_DEGREE or (degree > 1 and len(parameters) > MAX_PARAMETER_COUNT):
            raise NotImplementedError
        roots = _solve_polynomial(skeleton - result_symbol, variable)
        values = {symbol: self.convert_formula(node) for node, symbol in parameters.items()}
        values[result_symbol] = result
        # Factoring shortens y/(1 − a), but lengthens y/a + 1.
        forms = [min(sympy.factor(root), root, sympy.expand(root), key=_count_symbols) for root in roots]
        return [form.xreplace(values) for form in sorted(forms, key=lambda form: str(form).count("-"))]


def _count_symbols(expression: Any) -> int:
    return sum(node.is_Symbol for node in sympy.preorder_traversal(expression))


def _solve_polynomial(equation: Any, variable: Any) -> list[Any]:
    """Solve `equation` = 0 after clearing its denominators and at most one radical."""
    radicals = {power.base for power in equation.atoms(sympy.Pow) if not power.exp.is_Integer}
    if len(radicals) > 1:
        return []
    polynomial = equation.as_numer_denom()[0]
    if radicals:
        polynomial, substitution = sympy.solvers.solvers.unrad(polynomial, variable) or (polynomial, [])
        if substitution:
            return []
    if not polynomial.is_polynomial(variable) or not 0 < sympy.degree(polynomial, variable) <= MAX_DEGREE:
        return []
    return list(sympy.solve(polynomial, variable, check=False, simplify=False))


def _build_expression(formula: Formula, values: Mapping[str, Any]) -> Any:
    """Convert `formula` with the SymPy `values` of its names. Unlike `xreplace`, this limits powers."""
    if isinstance(formula, FunctionCall):
        return build_call(formula.function, [_build_expression(node, values) for node in formula.arguments])
    return values[formula.name] if isinstance(formula, Name) else to_sympy(formula)
