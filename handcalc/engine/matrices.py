"""Small matrices, inverted by SymPy, and the minimizer of a quadratic form."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from handcalc.engine import lazy_sympy as sympy
from handcalc.engine.real import ZERO, Real, UndefinedError


@dataclass(frozen=True)
class Matrix:
    rows: tuple[tuple[Real, ...], ...]

    @staticmethod
    def from_rows(rows: Iterable[Iterable[Real]]) -> Matrix:
        return Matrix(tuple(map(tuple, rows)))

    @property
    def entries(self) -> list[Real]:
        return [entry for row in self.rows for entry in row]

    def map_entries(self, function: Callable[[Real], Real]) -> Matrix:
        return Matrix.from_rows(map(function, row) for row in self.rows)

    def transpose(self) -> Matrix:
        return Matrix.from_rows(zip(*self.rows, strict=True))

    def __mul__(self, other: Matrix | Real) -> Matrix:
        if isinstance(other, Real):
            return self.map_entries(lambda entry: entry * other)
        columns = other.transpose().rows
        return Matrix.from_rows((compute_dot_product(row, column) for column in columns) for row in self.rows)

    __rmul__ = __mul__

    def _to_domain_matrix(self) -> Any:
        rows = [[_to_rational(entry) for entry in row] for row in self.rows]
        return sympy.polys.matrices.DomainMatrix(rows, (len(rows), len(rows[0])), sympy.QQ)

    def compute_inverse(self) -> Matrix:
        # Fraction-free elimination avoids a gcd in every operation.
        scale, integers = self._to_domain_matrix().clear_denoms(convert=True)
        try:
            numerators, denominator = integers.inv_den(method="rref")
        except sympy.polys.matrices.exceptions.DMNonInvertibleMatrixError:
            raise UndefinedError("matrix is singular") from None
        inverse = Matrix.from_rows(
            (Real.from_number(int(entry * scale.element), int(denominator)) for entry in row)
            for row in numerators.to_list()
        )
        if all(entry.is_exact for entry in self.entries):
            return inverse
        return inverse.map_entries(lambda entry: Real.from_approximation(entry.to_decimal()))

    def find_dependent_columns(self) -> list[int]:
        """Return the column indexes of one linear dependency, or none if the matrix is invertible."""
        combinations = self._to_domain_matrix().nullspace().to_list()
        return [index for index, weight in enumerate(combinations[0]) if weight] if combinations else []


def compute_dot_product(left: Sequence[Real], right: Sequence[Real]) -> Real:
    return sum((a * b for a, b in zip(left, right, strict=True)), ZERO)


def _to_rational(value: Real) -> Any:
    return sympy.QQ.dtype(*value.to_integer_ratio())


def _to_real(ratio: Any, *sources: Matrix) -> Real:
    is_exact = all(entry.is_exact for source in sources for entry in source.entries)
    value = Real(int(ratio.numerator), int(ratio.denominator))
    return value if is_exact else Real.from_approximation(value.to_decimal())


class QuadraticForm:
    """c − 2·m′b + b′Ab as a SymPy polynomial in the unknowns b."""

    def __init__(self, square: Matrix, moments: Matrix, constant: Real) -> None:
        self._sources = square, moments
        self._ring, *self._unknowns = sympy.ring(f"b:{len(square.rows)}", sympy.QQ)
        self.polynomial = self._ring(_to_rational(constant))
        for first, row, moment in zip(self._unknowns, square.rows, moments.entries, strict=True):
            self.polynomial -= 2 * _to_rational(moment) * first
            for second, entry in zip(self._unknowns, row, strict=True):
                self.polynomial += _to_rational(entry) * first * second
        self.derivatives = [self.polynomial.diff(unknown) for unknown in self._unknowns]

    def list_terms(self, polynomial: Any) -> list[tuple[Real, tuple[int, ...]]]:
        """Return each coefficient of `polynomial` with the exponents of the unknowns, lowest degree first."""
        ordered = sorted(polynomial.terms(), key=lambda term: sum(term[0]))
        return [(_to_real(coefficient, *self._sources), powers) for powers, coefficient in ordered]

    def find_minimizer(self) -> Matrix:
        solution = sympy.polys.solvers.solve_lin_sys(self.derivatives, self._ring)
        if solution is None or len(solution) < len(self._unknowns):
            raise UndefinedError("quadratic form has no unique minimizer")
        return Matrix.from_rows(
            [_to_real(self._ring(solution[b]).LC, *self._sources)] for b in self._unknowns
        )
