"""Finds the fewest guard digits with which a printed substitution reproduces its result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from handcalc.engine.formula import Formula, NumberLiteral
from handcalc.engine.real import Real
from handcalc.engine.rounding import round_and_trim, to_exact_formula

MAX_GUARD_DIGITS = 250  # data may span 200 powers of ten
KeyT = TypeVar("KeyT")


@dataclass(frozen=True)
class Operand:
    value: Real
    decimal_exponent: int | None  # of its last displayed digit; None if it is never rounded

    def to_formula(self, guard_digits: int | None) -> Formula:
        """Return the value with `guard_digits` extra digits, or its exact form if that is None."""
        if self.decimal_exponent is None or guard_digits is None:
            return to_exact_formula(self.value)
        return NumberLiteral(round_and_trim(self.value, self.decimal_exponent - guard_digits))


def minimize_guard_digits(
    operands: Mapping[KeyT, Operand],
    is_sufficient: Callable[[dict[KeyT, Formula]], bool],
    is_rounding_tie: bool = False,
) -> dict[KeyT, Formula]:
    """Return the printed form of each of `operands`, shortened while `is_sufficient` holds.

    If `is_rounding_tie`, no digit count is reliable, so exact forms are used.
    """
    needs_exact_forms = is_rounding_tie and all(operand.value.is_exact for operand in operands.values())
    levels = range(1 if needs_exact_forms else MAX_GUARD_DIGITS)
    digit_count: int | None
    for digit_count in (*levels, None):
        printed = {key: operand.to_formula(digit_count) for key, operand in operands.items()}
        if is_sufficient(printed):
            break
    digit_counts = dict.fromkeys(operands, digit_count)

    def try_shorten_operand(key: KeyT, reduced_count: int) -> bool:
        candidate = printed | {key: operands[key].to_formula(reduced_count)}
        if candidate != printed and not is_sufficient(candidate):
            return False
        printed[key], digit_counts[key] = candidate[key], reduced_count
        return True

    # Rounding errors can cancel, so shortening one operand can let an earlier one be shortened.
    previous = None
    while previous != printed:
        previous = dict(printed)
        for key in operands:
            if digit_counts[key] != 0 and not try_shorten_operand(key, 0):
                for reduced_count in reversed(range(digit_counts[key] or 0)):
                    if not try_shorten_operand(key, reduced_count):
                        break
    return printed
