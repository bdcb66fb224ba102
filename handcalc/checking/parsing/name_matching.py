"""Resolves a label in student work to the quantities that it may mean."""

import re
from decimal import Decimal

from handcalc.checking.parsing.hooks import Meaning, get_parsing_hooks
from handcalc.checking.parsing.label_normalization import (
    MAX_LABEL_LENGTH,
    SQUARED_TOTAL,
    strip_question_wording,
)
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text


def resolve_label(text: str, reference: ReferenceSolution) -> list[Meaning]:
    """Return each quantity or cell that `text` may mean, likeliest first."""
    if len(text) > MAX_LABEL_LENGTH or SQUARED_TOTAL.fullmatch(text.strip()):
        return []
    return get_parsing_hooks(reference).resolve_label(text.strip())


def build_unknown_label_error(text: str, reference: ReferenceSolution) -> InputError:
    if SQUARED_TOTAL.fullmatch(text[:MAX_LABEL_LENGTH]):
        advice = "enter the total itself, or write the square into the arithmetic of its step"
        return InputError(f"{quote_text(text)} is only part of a formula: {advice}.", "work")
    return get_parsing_hooks(reference).build_unknown_label_error(text)


def has_non_numeric_value(label: str, text: str, reference: ReferenceSolution) -> bool:
    """Return whether `text` is a word in place of a number, as opposed to a definition or a formula."""
    meanings = resolve_label(strip_question_wording(label), reference)
    is_variable = any(name in reference.model.known for name, _ in meanings)
    is_formula = re.search(r"[-−+*/×·^√Σ∑]", text) or resolve_label(text, reference)
    return any(map(str.isalpha, text)) and not is_variable and not is_formula


def compute_relative_distance(
    submitted_values: list[SubmittedValue], reference: ReferenceSolution
) -> Decimal:
    """Return the sum of |value − expected| / (|value| + |expected|) over the values that do not match."""
    total = Decimal()
    for submitted in submitted_values:
        expected = reference.get_expected(submitted)
        if not submitted.matches_rounded(expected):
            value, expected_value = submitted.value.to_decimal(), expected.to_decimal()
            total += abs(value - expected_value) / (abs(value) + abs(expected_value) or 1)
    return total
