"""The pictures that a teacher would sketch, for every topic. Coordinates are floats."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from handcalc.core.blocks import Plot, Series, SeriesKind, Text, Ticks

_CURVE_POINT_COUNT = 120
_CURVE_HEIGHT, _BAR_HEIGHT = 0.55, 0.75  # relative to a scatter plot


@dataclass(frozen=True)
class Bar:
    left: float
    right: float
    height: float
    is_shaded: bool = False


@dataclass(frozen=True)
class BoxSummary:
    label: Text
    low_whisker: float
    q1: float
    median: float
    q3: float
    high_whisker: float
    outliers: Sequence[float] = ()


@dataclass(frozen=True)
class Density:
    """A curve, which need not be normalized, and the range over which to draw it."""

    function: Callable[[float], float]
    low: float
    high: float


def create_normal_density(mean: float = 0, sd: float = 1) -> Density:
    return Density(lambda x: math.exp(-(((x - mean) / sd) ** 2) / 2), mean - 3.6 * sd, mean + 3.6 * sd)


def create_t_density(df: float) -> Density:
    return Density(lambda t: math.exp(-(df + 1) / 2 * math.log1p(t * t / df)), -4, 4)


def create_chi2_density(df: float) -> Density:
    spread = 4 * math.sqrt(2 * df)
    return Density(
        lambda x: math.exp((df / 2 - 1) * math.log(x / df) - (x - df) / 2), max(0, df - spread), df + spread
    )


def create_f_density(numerator_df: float, denominator_df: float) -> Density:
    def compute_density(f: float) -> float:
        ratio = (numerator_df * f + denominator_df) / (numerator_df + denominator_df)
        return math.exp(
            (numerator_df / 2 - 1) * math.log(f) - (numerator_df + denominator_df) / 2 * math.log(ratio)
        )

    return Density(compute_density, 0, 1 + 3 * math.sqrt(2 / numerator_df + 2 / denominator_df))


def _build_series(kind: SeriesKind, points: Iterable[tuple[float, float]], label: Text = ()) -> Series:
    point_list = list(points)
    return Series(kind, [x for x, _ in point_list], [y for _, y in point_list], label=label)


def sketch_bars(
    bars: Sequence[Bar],
    x_ticks: Ticks,
    x_label: Text,
    y_label: Text,
    caption: Text,
    legend: tuple[Text, Text] = ((), ()),
) -> Plot:
    """Draw a bar chart, or a histogram if the bars touch. `legend` names the plain and the shaded bars."""
    series = []
    for is_shaded, label in zip((False, True), legend, strict=True):
        corners = [
            corner
            for bar in bars
            if bar.is_shaded == is_shaded
            for corner in ((bar.left, 0), (bar.left, bar.height), (bar.right, bar.height), (bar.right, 0))
        ]
        if corners:
            series.append(_build_series("shaded" if is_shaded else "area", corners, label))
    extent = (bars[0].left, bars[-1].right, 0, 1.05 * max(bar.height for bar in bars))
    return Plot(x_label, y_label, caption, tuple(series), extent, x_ticks, height=_BAR_HEIGHT)


def sketch_paired_bars(
    labels: Sequence[Text],
    pairs: Sequence[tuple[float, float]],
    max_height: float,
    y_label: Text,
    caption: Text,
    legend: tuple[Text, Text],
) -> Plot:
    """Draw two bars for each of `labels`. `pairs` and `legend` are in the order (plain, shaded)."""
    bars = []
    for position, (plain, shaded) in enumerate(pairs, 1):
        bars += [Bar(position - 0.35, position, shaded, True), Bar(position, position + 0.35, plain)]
    plot = sketch_bars(bars, tuple(enumerate(labels, 1)), (), y_label, caption, legend)
    extent = (0.4, len(pairs) + 0.6, 0, 1.05 * max_height)
    return replace(plot, extent=extent, height=_CURVE_HEIGHT)


def sketch_box_plots(boxes: Sequence[BoxSummary], x_label: Text, caption: Text) -> Plot:
    """Draw horizontal box plots on one scale, the first at the top."""
    series, ticks = [], []
    for level, box in enumerate(reversed(boxes), 1):
        low, high = level - 0.25, level + 0.25
        corners = [(box.q1, low), (box.q1, high), (box.q3, high), (box.q3, low), (box.q1, low)]
        series += [
            _build_series("area", corners),
            _build_series("line", [(box.median, low), (box.median, high)]),
        ]
        for quartile, end in (box.q1, box.low_whisker), (box.q3, box.high_whisker):
            whisker = [(quartile, level), (end, level), (end, level - 0.12), (end, level + 0.12)]
            series.append(_build_series("outline", whisker))
        series.append(_build_series("crosses", ((outlier, level) for outlier in box.outliers)))
        if box.label:
            ticks.append((float(level), box.label))
    extent = (boxes[0].median, boxes[0].median, 0.5, len(boxes) + 0.5)
    height = min(0.12 + 0.18 * len(boxes), 1.6)
    return Plot(x_label, (), caption, tuple(series), extent, y_ticks=tuple(ticks), height=height)


def sketch_density(
    density: Density,
    shaded_ranges: Iterable[tuple[float, float]],
    x_label: Text,
    caption: Text,
    marks: Iterable[tuple[SeriesKind, Sequence[float], Text]] = (),
    x_ticks: Ticks | None = None,
    shaded_label: Text = (),
) -> Plot:
    """Draw a curve with shaded areas, whose ends may be infinite, and vertical `marks`.

    Each mark is a kind of line, its positions and its legend. The range grows to include marks that are near.
    """
    marks = list(marks)
    positions = [x for _, xs, _ in marks for x in xs if is_drawable(density, x)]
    padding = (density.high - density.low) / 20
    high = max([density.high, *(x + padding for x in positions)])
    low = min([density.low, *(x - padding for x in positions)])
    if density.low >= 0 and min(positions, default=0) >= 0:
        low = max(low, 0)
    step = (high - low) / _CURVE_POINT_COUNT
    grid = [low + step * index for index in range(_CURVE_POINT_COUNT + 1)]
    # The density of χ² or F with one degree of freedom has a pole at 0.
    peak = max(map(density.function, grid[3:]))

    def compute_height(x: float) -> float:
        return min(density.function(x or step / 100) / peak, 1.0)

    visible_grid = [x for x in grid if density.function(x or step / 100) <= peak]
    series = [_build_series("outline", ((x, compute_height(x)) for x in visible_grid))]
    for start, end in shaded_ranges:
        start, end = max(start, low), min(end, high)
        if start < end:
            curve = [(x, compute_height(x)) for x in [start, *(x for x in grid if start < x < end), end]]
            series.append(_build_series("shaded", [(start, 0), *curve, (end, 0)], shaded_label))
            shaded_label = ()
    for kind, xs, label in marks:
        for x in filter(positions.__contains__, xs):
            series.append(_build_series(kind, [(x, 0), (x, max(compute_height(x), 0.55))], label))
            label = ()
    return Plot(x_label, (), caption, tuple(series), (low, high, 0, 1), x_ticks, (), _CURVE_HEIGHT)


def is_drawable(density: Density, x: float) -> bool:
    """Return whether the axis can reach `x` and still show the shape of the curve."""
    span = density.high - density.low
    return density.low - span <= x <= density.high + span


def sketch_interval(
    ticks: Ticks, x_label: Text, caption: Text, reference: tuple[float, Text] | None = None
) -> Plot:
    """Draw an interval on a line. `ticks` are its lower limit, its estimate and its upper limit."""
    (low, _), (estimate, _), (high, _) = ticks
    length = high - low
    path = [(low, 0.7), (low, 1.3), (low, 1), (high, 1), (high, 1.3), (high, 0.7)]
    series = [_build_series("outline", path), _build_series("points", [(estimate, 1)])]
    if reference and low - length <= reference[0] <= high + length:
        series.append(_build_series("dashed", [(reference[0], 0), (reference[0], 2)], reference[1]))
    extent = (low - length / 3, high + length / 3, 0, 2)
    return Plot(x_label, (), caption, tuple(series), extent, ticks, (), 0.17)
