"""The values that a quantity can take, whatever the data."""

from typing import Literal, TypeAlias

from handcalc.engine.real import ONE, ZERO, Real, UndefinedError

Domain: TypeAlias = Literal["real", "nonnegative", "positive", "probability", "correlation", "count"]


def is_in_domain(value: Real, domain: Domain) -> bool:
    match domain:
        case "nonnegative":
            return value.sign >= 0
        case "positive":
            return value.sign > 0
        case "probability":
            return ZERO <= value <= ONE
        case "correlation":
            return abs(value) <= ONE
        case "count":
            return value.sign >= 0 and value.is_rational and value.to_integer_ratio()[1] == 1
    return True


def to_count(value: Real, max_count: int) -> int:
    if not is_in_domain(value, "count") or value.to_integer_ratio()[0] > max_count:
        raise UndefinedError(f"{value!r} is not an integer from 0 to {max_count}")
    return value.to_integer_ratio()[0]
