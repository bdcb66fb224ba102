"""Parses the degrees of freedom in APA notation: `t(7) = −1.72`, `F(2, 15) = 9.26`."""

import re
from collections.abc import Iterator
from decimal import Decimal

from handcalc.checking.arithmetic_matching import evaluate_in_calculation
from handcalc.checking.parsing.entry_parser import WorkLine
from handcalc.checking.parsing.name_matching import resolve_label
from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.engine.formula import Formula, FunctionCall, Name
from handcalc.engine.real import Real

_DEGREES = r"(?!0\.)\d{1,9}(?:\.\d{1,9})?"  # the 0.025 of t(0.025, 7) is a tail area
REPORTED_STATISTIC = rf"\b([tFr]) ?\(({_DEGREES}(?:, ?{_DEGREES})?)\)(?= ?[=≈])"


def iter_reported_degrees(text: str, reference: ReferenceSolution) -> Iterator[WorkLine | UncheckedItem]:
    """Yield a line for each df in `text`, or an UncheckedItem if the test has no quantity for it."""
    for match in re.finditer(REPORTED_STATISTIC, text):
        arguments, numbers = _list_degrees(match[1], reference), re.split(", ?", match[2])
        if not arguments:
            continue
        if len(arguments) != len(numbers):
            reason = "The count of numbers in brackets does not fit this test’s degrees of freedom."
            yield UncheckedItem.from_text(match[0], reason)
            continue
        for argument, number in zip(arguments, numbers, strict=True):
            if isinstance(argument, Name):
                yield WorkLine(argument.name, number, match[0])
            elif evaluate_in_calculation(argument, reference.calculation) != Real.from_number(
                Decimal(number)
            ):
                reason = f"{number} is not this test’s degrees of freedom."
                yield UncheckedItem.from_text(match[0], reason)


def _list_degrees(label: str, reference: ReferenceSolution) -> tuple[Formula, ...]:
    """Return the df arguments in the p-value's formula, for the test whose statistic is `label`."""
    names = {name for name, _ in resolve_label(label, reference)}
    for test in reference.model.sheet.tests:
        if test.statistic in names:
            for rule in reference.primary.convention_rules.forward_rules.get(test.p_value, ()):
                if arguments := _find_tail_arguments(rule.formula):
                    return arguments
    return ()


def _find_tail_arguments(formula: Formula) -> tuple[Formula, ...]:
    if not isinstance(formula, FunctionCall):
        return ()
    if formula.function.endswith(("_above", "_below")):
        return tuple(formula.arguments[1:])
    return next(filter(None, map(_find_tail_arguments, formula.arguments)), ())
