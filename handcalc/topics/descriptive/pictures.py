"""The box plot and the histogram of one variable."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor, log2, log10
from typing import TYPE_CHECKING

from handcalc.core.blocks import Plot, Ticks
from handcalc.documents.sketches import Bar, BoxSummary, sketch_bars, sketch_box_plots
from handcalc.engine.rounding import to_exact_formula

if TYPE_CHECKING:
    from collections.abc import Sequence

    from handcalc.topics.descriptive.context import DescriptiveContext

MAX_TICK_CHARACTERS, MAX_BARS = 40, 20
BOX_NAMES = ("x_min", "q1", "median", "q3", "x_max")


def sketch_box_plot(context: DescriptiveContext) -> Plot:
    calculation = context.result.calculation
    low, q1, median, q3, high = (float(calculation.steps[name].number) for name in BOX_NAMES)
    outliers = list(map(float, context.outliers))
    if outliers:
        inliers = context.observed_values.keys() - set(context.outliers)
        low, high = min(float(min(inliers)), q1), max(float(max(inliers)), q3)
    caption = context.format_message(f"descriptive.plot.{'box-with-outliers' if outliers else 'box'}")
    box = BoxSummary((), low, q1, median, q3, high, outliers)
    return sketch_box_plots([box], context.format_variable_label("x"), caption)


def sketch_frequencies(context: DescriptiveContext) -> Plot:
    """Draw a histogram or, for a short table of single values, a bar chart."""
    details, frequencies = context.details, context.observed_values
    y_key, caption_key = "frequency", "histogram"
    if details.classes:
        ticks = sorted({boundary for row in details.classes for boundary in (row.lower, row.upper)})
        if not details.has_equal_widths:
            y_key, caption_key = "density", "density-histogram"
        spans = [
            (row.lower, row.upper, row.frequency if details.has_equal_widths else row.frequency / row.width)
            for row in details.classes
        ]
    elif len(frequencies) == 1 or (details.kind == "table" and len(frequencies) <= MAX_BARS):
        ticks, caption_key = sorted(frequencies), "bars"
        half_width = Fraction(min((right - left for left, right in pairwise(ticks)), default=1)) / 3
        spans = [(value - half_width, value + half_width, frequencies[value]) for value in ticks]
    else:
        caption_key = "binned-histogram"
        width = _choose_bin_width(max(frequencies) - min(frequencies), details.count)
        totals: Counter[int] = Counter()
        for value, frequency in frequencies.items():
            totals[value // width] += int(frequency)
        ticks = [index * width for index in range(min(totals), max(totals) + 2)]
        spans = [(left, right, Fraction(totals[left // width])) for left, right in pairwise(ticks)]
    return sketch_bars(
        [Bar(float(left), float(right), float(height)) for left, right, height in spans],
        _label_ticks(ticks, context),
        context.format_variable_label("x"),
        context.format_message(f"descriptive.plot.{y_key}"),
        context.format_message(f"descriptive.plot.{caption_key}"),
    )


def _choose_bin_width(span: Fraction, count: Fraction) -> Fraction:
    """Return the least of 1, 2 or 5 times a power of ten that gives no more bins than Sturges' rule."""
    minimum = span / (ceil(log2(count)) + 1)
    unit = Fraction(10) ** floor(log10(minimum))
    return next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor >= minimum)


def _label_ticks(positions: Sequence[Fraction], context: DescriptiveContext) -> Ticks:
    """Skip each label that would collide with the previous one."""
    length = max(len(f"{float(position):.12g}") for position in positions) + 1
    min_distance = (positions[-1] - positions[0]) * length / MAX_TICK_CHARACTERS
    kept = [positions[0]]
    for position in positions[1:]:
        if position - kept[-1] >= min_distance:
            kept.append(position)
    lay_out = context.notation.lay_out_formula
    return tuple((float(value), (lay_out(to_exact_formula(value)),)) for value in kept)
