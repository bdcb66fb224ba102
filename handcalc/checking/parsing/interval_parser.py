"""Parses an interval: `95% CI = (3.95, 8.85)` or `CI = 6.4 ± 2.45`."""

import re
from collections.abc import Sequence
from fractions import Fraction

from handcalc.checking.parsing.answer_parser import EQUALS_SIGN, parse_answer
from handcalc.checking.parsing.hooks import get_parsing_hooks
from handcalc.checking.parsing.label_normalization import MAX_LABEL_LENGTH
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.core.formula_sheet import IntervalSpec
from handcalc.engine.real import Real
from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_LINE_LENGTH, quote_text
from handcalc.inputs.numbers import list_interpretations

CONFIDENCE_LEVEL = re.compile(r"(\d[\d.]*) ?%")
_PLUS_OR_MINUS = re.compile(r"±|\+/?[-−]")


def resolve_interval(text: str, reference: ReferenceSolution) -> IntervalSpec | None:
    return (
        get_parsing_hooks(reference).resolve_interval(text.strip()) if len(text) <= MAX_LABEL_LENGTH else None
    )


def resolve_interval_bounds(text: str, reference: ReferenceSolution) -> list[str]:
    """Return the names of both limits, or [] if `text` names no interval of this problem."""
    interval = resolve_interval(text, reference)
    return [interval.low, interval.high] if interval else []


def parse_interval(
    label: str, interval: IntervalSpec, content: str | Sequence[str], reference: ReferenceSolution
) -> list[SubmittedValue]:
    """Return the two limits in `content`, or the centre and the margin."""
    validate_confidence_level(label, reference, interval.level)
    names, texts = [interval.low, interval.high], content
    if isinstance(content, str):
        result_text = EQUALS_SIGN.split(content[:MAX_LINE_LENGTH])[-1].strip()
        if not _PLUS_OR_MINUS.search(result_text):
            texts = _split_limits(result_text)
        elif interval.margin:
            names, texts = [interval.centre, interval.margin], _PLUS_OR_MINUS.split(result_text)
        else:
            raise InputError(f"{quote_text(label)} is not symmetric: write both ends.", "work")
    if len(texts) != len(names):
        raise InputError(f"{quote_text(label)} is an interval: write both ends, as in (3.95, 8.85).", "work")
    return [
        parse_answer(name, text.strip(), reference.get_number(name), reference)
        for name, text in zip(names, texts, strict=True)
    ]


def _split_limits(text: str) -> list[str]:
    text = re.sub(r"(?<=[)\]])[^\d()\[\]]+$", "", text).strip("()[]")  # a unit may follow the bracket
    limits = re.split(r"\s+(?:to|and|[-–])\s+|[,;]\s+|;", text)
    return limits if len(limits) > 1 else text.split("," if text.count(",") == 1 else None)


def list_possible_values(number_text: str) -> list[Real]:
    """Return each interpretation of `number_text`; `1,234` has two."""
    return [Real.from_number(number.value) for number in list_interpretations(number_text)]


def validate_confidence_level(
    label: str, reference: ReferenceSolution, confidence: Fraction | None = None
) -> None:
    """Raise InputError if `label` states another level than `confidence` (default: the problem's)."""
    level = CONFIDENCE_LEVEL.search(label)
    if level and Real.from_number(
        100 * (confidence or reference.model.problem.confidence)
    ) not in list_possible_values(level[1]):
        advice = f"to check it, add --confidence {level[1]}"
        raise InputError(f"{quote_text(label)} is not at this problem's confidence level: {advice}.", "work")
