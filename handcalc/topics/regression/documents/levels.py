"""The sections and answers of intervals at further confidence levels."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from handcalc.core.blocks import Block, Lines, Sentence, Text
from handcalc.core.formula_sheet import IntervalSpec
from handcalc.documents.records import Section
from handcalc.documents.step_lines import lay_out_step
from handcalc.engine.rounding import to_exact_formula

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext


def format_level(level: Fraction, context: RegressionContext) -> Text:
    return context.messages.format_message("units.percent", number=to_exact_formula(100 * level))


def _describe_interval(interval: IntervalSpec, context: RegressionContext) -> Iterator[Block]:
    low, high = context.steps.get(interval.low), context.steps.get(interval.high)
    if not low or not high:
        return
    kind = interval.low.partition("_")[0]
    if kind not in ("ci", "pi"):
        subject = context.describe_quantity(interval.centre)
    else:
        key = "median" if kind == "ci" and context.variant.is_log_transformed("y") else kind
        point = context.format_prediction_point(interval.centre.removeprefix("pred"))
        subject = context.format_message(f"levels.{key}", at=point)
    yield Sentence(
        context.format_message(
            "levels.interval",
            confidence=format_level(interval.level or context.variant.confidence, context),
            subject=subject,
            low=low.display_value,
            high=high.display_value,
        )
    )


def build_level_section(section: Section, blocks: list[Block], context: RegressionContext) -> Iterator[Block]:
    """Yield the lines of each interval of `section`, followed by its statement."""
    lines = []
    for step in section.steps:
        lines.append(lay_out_step(step, context.notation))
        interval = context.model.sheet.interval_by_part.get(step.name)
        if step is section.steps[-1] or (interval and step.name == interval.high):
            yield Lines(tuple(lines))
            lines = []
            if interval and step.name == interval.high:
                yield from _describe_interval(interval, context)


def build_level_answers(context: RegressionContext) -> Iterator[Block]:
    """Yield the requested intervals, or else those of the slopes, at every level."""
    if not context.variant.extra_levels:
        return
    for interval in context.model.sheet.intervals:
        if context.result.requested_names or interval.centre != "b0":
            yield from _describe_interval(interval, context)
