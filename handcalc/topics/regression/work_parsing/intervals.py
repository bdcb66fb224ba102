"""Resolves the label of an interval for a coefficient or a prediction."""

import re

from handcalc.checking.parsing.interval_parser import CONFIDENCE_LEVEL, list_possible_values
from handcalc.checking.parsing.name_matching import resolve_label
from handcalc.checking.parsing.spellings import replace_variable_labels
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.core.formula_sheet import IntervalSpec
from handcalc.core.name_resolution import split_index
from handcalc.engine.real import Real
from handcalc.topics.regression.rules.levels import add_level
from handcalc.topics.regression.work_parsing.name_matching import (
    NAME_AT_POINT,
    find_prediction_suffixes,
    get_model,
)

INTERVAL_LABEL = re.compile(
    r"(?:[\d.]+ ?% )?(?:(.+?)[ _])??(?:(ci|confidence interval|interval)|pi|prediction interval)"
    r"(?:[ _](?:for |of )?(?:the )?(.+)|(\(.+\)))?",
    re.IGNORECASE,
)
_RESPONSE = re.compile(
    r"(?:an? )?(?:mean|average|new|single|individual|predicted) (?:response|observation|value|(?:of )?y)",
    re.IGNORECASE,
)


def resolve_interval_label(text: str, reference: ReferenceSolution) -> IntervalSpec | None:
    """Resolve `95% CI for the slope` or `PI at 5`."""
    text, number = split_index(text)
    suffixes = ["" if number in (None, 1) else f"[{number}]"]
    if point := NAME_AT_POINT.fullmatch(text):
        text, suffixes = point[1], find_prediction_suffixes(point[2], reference)
    if not (match := INTERVAL_LABEL.fullmatch(text)):
        return None
    subject = match[1] or match[3] or (match[4] or "").strip("()")
    stems = [name for name, _ in resolve_label(subject, reference)] if subject else []
    is_of_y = (
        "pred" in stems or "y" in stems or _RESPONSE.fullmatch(replace_variable_labels(subject, reference))
    )
    if not match[2]:
        stems = ["pi"] if is_of_y or not subject else []
    elif is_of_y or not subject:
        stems = ["ci"] if subject or point or get_model(reference).variant.prediction_count else ["b1"]
    lows = [f"{stem}_low{suffix}" for stem in stems for suffix in suffixes]
    stated_level = CONFIDENCE_LEVEL.match(text)
    for level in get_model(reference).variant.extra_levels:
        if stated_level and Real.from_number(100 * level) in list_possible_values(stated_level[1]):
            lows = [add_level(low, level) for low in lows]
    intervals = reference.model.sheet.interval_by_part
    return next((intervals[low] for low in lows if low in intervals), None)
