"""The ways to miscopy a number. Each function yields error ids with the resulting numbers."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise, takewhile

DECIMAL_POINT_SHIFTS = (1, -1, 2, -2, 3, -3)
MAX_NUMBER_LENGTH = 16  # in characters; a longer number is not copied by hand


def iter_digit_errors(number: Decimal) -> Iterator[tuple[str, Decimal]]:
    text = f"{number:f}"
    if len(text) > MAX_NUMBER_LENGTH:
        return
    digit_indexes = [index for index, character in enumerate(text) if character.isdigit()]
    for index, next_index in pairwise(digit_indexes):
        if text[index] != text[next_index]:
            swapped = text[next_index] + text[index + 1 : next_index] + text[index]
            yield "digits-swapped", Decimal(text[:index] + swapped + text[next_index + 1 :])
    for index in digit_indexes:
        if len(digit_indexes) > 1:
            yield "digit-dropped", Decimal(text[:index] + text[index + 1 :])
        yield "digit-doubled", Decimal(text[:index] + text[index] + text[index:])
    for index in digit_indexes:
        for digit in "0123456789".replace(text[index], ""):
            yield "digit-miscopied", Decimal(text[:index] + digit + text[index + 1 :])


def iter_transpositions(number: Decimal) -> Iterator[tuple[str, Decimal]]:
    return takewhile(lambda error: error[0] == "digits-swapped", iter_digit_errors(number))


def iter_all_errors(number: Decimal) -> Iterator[tuple[str, Decimal]]:
    if number and len(f"{number:f}") <= MAX_NUMBER_LENGTH:
        yield "sign-lost", number.copy_negate()
        for shift in DECIMAL_POINT_SHIFTS:
            yield "decimal-point", number.scaleb(shift)
    yield from iter_digit_errors(number)
