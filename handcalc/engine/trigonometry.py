"""Trigonometric functions of a number or a column, in radians or degrees."""

from collections.abc import Callable
from decimal import Decimal

from mpmath import MPContext

from handcalc.engine.columns import Column
from handcalc.engine.real import ONE, WORKING_CONTEXT, ZERO, Real, UndefinedError

MAX_ANGLE = Real.from_number(10**9)  # beyond it, an approximate angle has too few reliable decimals
_MP = MPContext()
_MP.dps = WORKING_CONTEXT.prec + 20
_TOLERANCE = _MP.mpf("1e-45")


def evaluate_trigonometric(name: str, uses_degrees: bool, argument: Real | Column) -> Real | Column:
    """`name` is sin, cos, tan, asin, acos or atan. Raise UndefinedError outside its domain."""
    compute: Callable[[str, bool, Real], Real] = _compute_angle if name.startswith("a") else _compute_ratio
    if isinstance(argument, Column):
        return Column.from_values(compute(name, uses_degrees, cell) for cell in argument)
    return compute(name, uses_degrees, argument)


def _compute_ratio(name: str, uses_degrees: bool, angle: Real) -> Real:
    if abs(angle) > MAX_ANGLE:
        raise UndefinedError(f"{name} argument {angle!r} exceeds MAX_ANGLE")
    if name == "tan":
        return _compute_ratio("sin", uses_degrees, angle) / _compute_ratio("cos", uses_degrees, angle)
    radians = _MP.mpf(str(angle.to_decimal())) * (_MP.pi / 180 if uses_degrees else 1)
    ratio = getattr(_MP, name)(radians)
    # At a multiple of 30° or 45° the ratio is ±√k/2, which stays exact.
    twelfths = radians * 12 / _MP.pi
    count = int(_MP.nint(twelfths))
    if abs(twelfths - count) <= _TOLERANCE * abs(count) and (count % 2 == 0 or count % 3 == 0):
        magnitude = Real.from_number(int(_MP.nint(4 * ratio**2)), 4).sqrt()
        return -magnitude if ratio < 0 else magnitude
    return Real.from_approximation(WORKING_CONTEXT.plus(Decimal(str(ratio))))


def _compute_angle(name: str, uses_degrees: bool, ratio: Real) -> Real:
    if name != "atan" and abs(ratio) > ONE:
        raise UndefinedError(f"{name} argument {ratio!r} is outside [-1, 1]")
    number = _MP.mpf(str(ratio.to_decimal()))
    if name != "atan" and abs(ratio) == ONE:  # an approximation may exceed 1 in its last digits
        number = _MP.sign(number)
    angle = getattr(_MP, name)(number) * (180 / _MP.pi if uses_degrees else 1)
    if not angle:
        return ZERO
    if uses_degrees and abs(angle - _MP.nint(angle)) < _TOLERANCE * abs(angle):
        return Real.from_number(int(_MP.nint(angle)))
    return Real.from_approximation(WORKING_CONTEXT.plus(Decimal(str(angle))))
