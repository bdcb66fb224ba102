"""The sentences that say how frequencies and classes are used."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from handcalc.core.blocks import Text
from handcalc.engine.rounding import to_exact_formula

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext

MAX_LISTED_CLASSES = 12


def describe_grouping(context: RegressionContext) -> Iterator[Text]:
    if context.variant.has_frequencies:
        yield context.format_message("frequencies.rows")
    data = context.model.problem.data
    for name, variable in zip(context.model.labels, data.variables if data else (), strict=False):
        classes = sorted(set(variable.classes), key=lambda interval: interval.midpoint)
        midpoints = [
            context.format_message(
                "frequencies.midpoint",
                label=interval.label,
                value=to_exact_formula(interval.midpoint),
            )
            for interval in classes[:MAX_LISTED_CLASSES]
        ]
        if midpoints:
            yield context.format_message(
                "frequencies.classes" if len(midpoints) == len(classes) else "frequencies.many-classes",
                variable=context.format_variable_name(name),
                midpoints=context.messages.format_list(midpoints),
            )
