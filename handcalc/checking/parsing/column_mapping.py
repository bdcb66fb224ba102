"""Finds the quantity that a heading or a question asks for."""

from itertools import combinations

from handcalc.checking.parsing.hooks import get_parsing_hooks
from handcalc.checking.parsing.interval_parser import resolve_interval_bounds
from handcalc.checking.parsing.label_normalization import (
    ABSOLUTE_VALUE,
    iter_label_forms,
    split_label,
    strip_question_wording,
)
from handcalc.checking.parsing.name_matching import resolve_label
from handcalc.checking.parsing.spellings import replace_variable_labels
from handcalc.checking.reference_solution import ReferenceSolution


def is_known_name(text: str, reference: ReferenceSolution) -> bool:
    if absolute := ABSOLUTE_VALUE.fullmatch(text):
        text = absolute[absolute.lastindex or 0]
    return bool(
        get_parsing_hooks(reference).equation_label.fullmatch(text)
        or resolve_label(text, reference)
        or resolve_interval_bounds(text, reference)
    )


def list_quantity_names(label: str, reference: ReferenceSolution) -> list[str]:
    """Return the quantities that `label` can mean, with both limits for an interval."""
    return [name for name, _ in resolve_label(label, reference)] + list(
        resolve_interval_bounds(label, reference)
    )


def extract_quantity_label(heading: str, reference: ReferenceSolution) -> str | None:
    """Return the part of `heading` that names one quantity, or None."""
    if label := next((text for text in iter_label_forms(heading) if is_known_name(text, reference)), None):
        return label
    unqualified_heading, match_count = get_parsing_hooks(reference).redundant_qualifier.subn(
        "", replace_variable_labels(strip_question_wording(heading), reference)
    )
    if match_count:
        return extract_quantity_label(unqualified_heading, reference)
    # `Mean (SE)` names two quantities, and `mean of x (s)` only one.
    units = {label.unit for label in reference.model.labels.values()}
    parts = [part for part in split_label(heading) if part not in units and is_known_name(part, reference)]
    name_sets = [
        {name for name, _ in resolve_label(part, reference)} - reference.model.known.keys() for part in parts
    ]
    is_one_quantity = all(first & second for first, second in combinations(filter(None, name_sets), 2))
    return parts[0] if parts and is_one_quantity else None
