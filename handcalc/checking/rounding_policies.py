"""The ordinary rounding policies, and the two tolerances of the checker.

A policy is one precision for the cells, the steps or both, and optionally another for the coefficients.
"""

from typing import TypeAlias

from handcalc.checking.submitted_value import WHOLE_NUMBER_TOLERANCE
from handcalc.core.formula_sheet import RoundingClass
from handcalc.engine.real import Real
from handcalc.engine.rounding import Precision, Truncation

RoundingPolicy: TypeAlias = dict[RoundingClass, Precision | None]  # a class with no precision is not rounded

UNWRITTEN_ROUNDING_TOLERANCE = Real.from_number(1, 50)
MIN_DECIMALS, MIN_FIGURES, MAX_DIGITS = 1, 3, 10
LOOKUP_TABLE_PRECISION = Precision(decimals=3)  # of a printed table of critical values
LOOKUP_TABLE_POLICY: RoundingPolicy = {"lookup": LOOKUP_TABLE_PRECISION}

RESULT_CLASSES: tuple[RoundingClass, ...] = ("step", "primary", "secondary", "derived", "lookup")
COEFFICIENT_CLASSES: tuple[RoundingClass, ...] = ("primary", "secondary", "derived")
ALL_ROUNDING_CLASSES: tuple[RoundingClass, ...] = ("cell", "total", *RESULT_CLASSES)

POLICY_SCOPES: tuple[tuple[RoundingClass, ...], ...] = (
    ALL_ROUNDING_CLASSES,
    ("total", *RESULT_CLASSES),
    RESULT_CLASSES,
    ("cell",),
)
COEFFICIENT_SCOPES: tuple[tuple[RoundingClass, ...], ...] = (
    ("primary",),
    ("primary", "secondary"),
    ("derived",),
)

# From coarse to fine. Each level is one precision, as rounding and as truncation.
DECIMAL_LEVELS = tuple((Precision(d), Truncation(d)) for d in range(MIN_DECIMALS, MAX_DIGITS))
FIGURE_LEVELS = tuple((Precision(None, f), Truncation(None, f)) for f in range(MIN_FIGURES, MAX_DIGITS + 1))
COMMON_POLICIES: list[RoundingPolicy] = [
    dict.fromkeys(ALL_ROUNDING_CLASSES, level[0]) for level in DECIMAL_LEVELS[:4]
]
COMMON_POLICIES += [dict.fromkeys(RESULT_CLASSES, level[0]) for level in FIGURE_LEVELS[:2]]


def uses_lookup_table(policy: RoundingPolicy, rounding_class: RoundingClass) -> bool:
    """Return whether `policy` reads the values of `rounding_class` from a printed table."""
    return policy.get(rounding_class) is LOOKUP_TABLE_PRECISION


def exceeds_relative_tolerance(rounded_value: Real, exact_value: Real) -> bool:
    """Return whether `rounded_value` differs from `exact_value` by more than WHOLE_NUMBER_TOLERANCE."""
    return abs(exact_value) * WHOLE_NUMBER_TOLERANCE < abs(rounded_value - exact_value)


def is_within_rounding_tolerance(submitted_value: Real, reference_value: Real) -> bool:
    """Return whether rounding that is not written down may excuse the difference."""
    return abs(submitted_value - reference_value) <= abs(reference_value) * UNWRITTEN_ROUNDING_TOLERANCE
