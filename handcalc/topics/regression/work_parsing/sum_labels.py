"""Resolves SSR, SSE, RSS and ESS, which have opposite meanings in different books."""

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from handcalc.checking.parsing.label_normalization import strip_question_wording
from handcalc.checking.parsing.name_matching import compute_relative_distance
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue

# Each convention exchanges the meanings of two labels.
CONVENTIONS = {"ssr-residual": ("ssr", "sse"), "rss-regression": ("rss", "ess")}
OPPOSITE_NAMES = {"ssr": "sse", "sse": "ssr"}
MAX_DISTANCE = Decimal("0.01")  # a relative error of 2%


def resolve_sum_labels(
    labels: Mapping[SubmittedValue, str], reference: ReferenceSolution
) -> dict[SubmittedValue, SubmittedValue]:
    """Return replacements that exchange the meanings of a pair of labels, if more values are then correct."""
    candidates = {
        submitted: re.sub(r"[\s_]", "", strip_question_wording(label)).casefold()
        for submitted, label in labels.items()
        if submitted.name in OPPOSITE_NAMES
        and reference.calculation.compute_step(OPPOSITE_NAMES[submitted.name])
    }
    replacements: dict[SubmittedValue, SubmittedValue] = {}
    for convention, pair in CONVENTIONS.items():
        exchanged = {
            submitted: replace(submitted, name=OPPOSITE_NAMES[submitted.name], convention=convention)
            for submitted, label in candidates.items()
            if label in pair
        }
        score = _score_values(list(exchanged.values()), reference)
        if score[0] and score > _score_values(list(exchanged), reference):
            replacements |= exchanged
    for submitted, label in candidates.items():
        resolved = replacements.get(submitted, submitted)
        if label != resolved.name and any(label in pair for pair in CONVENTIONS.values()):
            replacements[submitted] = replace(resolved, written_label=label.upper())
    return replacements


def _score_values(
    submitted_values: list[SubmittedValue], reference: ReferenceSolution
) -> tuple[int, Decimal]:
    """Return the number of values near the expected ones and, to break a tie, their negated distance."""
    distances = [compute_relative_distance([submitted], reference) for submitted in submitted_values]
    near = [value for value in distances if value <= MAX_DISTANCE]
    return len(near), -sum(near, Decimal())
