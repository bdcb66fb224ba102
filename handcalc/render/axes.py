"""Axis ticks for a plot, and downsampling of its series."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from handcalc.core.blocks import Plot, Series, Text, Ticks
from handcalc.engine.layout_nodes import Number
from handcalc.render import symbols

_MIN_RELATIVE_SPAN = Decimal("1e-13")  # below it, floats cannot distinguish the positions
_MAX_COORDINATE = 1e306  # so that the last tick does not overflow a float
_MAX_MARKERS, _MAX_STEMS = 500, 150
_MARKER_KINDS = ("points", "rings", "crosses")
_PADDING_SHARE = 0.03  # of the range of an axis
_DOWNSAMPLING_GRID = 80, 52  # columns and rows; markers in one cell overlap


@dataclass(frozen=True)
class Axis:
    ticks: tuple[Decimal, ...]

    def to_positions(self, values: Sequence[float], start: float, end: float) -> list[float]:
        """Map `values` to positions, with the first tick at `start` and the last at `end`."""
        low = float(self.ticks[0])
        span, length = float(self.ticks[-1]) - low, end - start
        return [start + (value - low) / span * length for value in values]

    def get_tick_positions(self, start: float, end: float, subdivision_count: int = 1) -> list[float]:
        interval_count = (len(self.ticks) - 1) * subdivision_count
        return [start + (end - start) * index / interval_count for index in range(interval_count + 1)]

    @property
    def subdivision_count(self) -> int:
        """The number of minor grid cells per tick interval."""
        return 4 if (self.ticks[1] - self.ticks[0]).normalize().as_tuple().digits == (2,) else 5

    def format_labels(self, decimal_comma: bool) -> list[str]:
        numbers = [Number(tick if tick else Decimal(0)) for tick in self.ticks]
        return [symbols.format_number(number, decimal_comma).replace(" ", "") for number in numbers]


@dataclass(frozen=True)
class LabelledAxis:
    """An axis from `low` to `high` whose ticks the plot supplies."""

    low: float
    high: float
    ticks: Sequence[float]
    labels: list[str]

    @classmethod
    def from_ticks(
        cls, ticks: Ticks, value_range: tuple[float, float], format_text: Callable[[Text], str]
    ) -> LabelledAxis:
        positions = [position for position, _ in ticks]
        low, high = min([*value_range, *positions]), max([*value_range, *positions])
        return cls(low, high, positions, [format_text(label) for _, label in ticks])

    def to_positions(self, values: Sequence[float], start: float, end: float) -> list[float]:
        span = self.high - self.low
        return [start + ((value - self.low) / span if span else 0.5) * (end - start) for value in values]

    def get_tick_positions(self, start: float, end: float) -> list[float]:
        return self.to_positions(self.ticks, start, end)

    def format_labels(self, decimal_comma: bool) -> list[str]:
        return self.labels


def select_label_indexes(positions: Sequence[float], widths: Sequence[float], gap: float) -> range:
    """Return the indexes of the densest evenly spaced subset of centred labels that stay `gap` apart."""
    for stride in range(1, len(positions)):
        indexes = range(0, len(positions), stride)
        if all(
            positions[j] - positions[i] >= (widths[i] + widths[j]) / 2 + gap for i, j in pairwise(indexes)
        ):
            return indexes
    return range(min(1, len(positions)))


def build_axis(min_value: float, max_value: float, max_steps: int) -> Axis:
    """Cover the range with at most `max_steps` intervals of 1, 2 or 5 times a power of ten."""
    low, high = Decimal(repr(float(min_value))), Decimal(repr(float(max_value)))
    magnitude = max(abs(low), abs(high))
    if magnitude < 1 / _MAX_COORDINATE:
        low, high = Decimal(-1), Decimal(1)
    elif high - low <= magnitude * _MIN_RELATIVE_SPAN:
        low, high = low - magnitude / 10, high + magnitude / 10
    exponent = (high - low).adjusted() - 2
    while True:
        for leading in (1, 2, 5):
            step = Decimal(leading).scaleb(exponent)
            first, last = math.floor(low / step), math.ceil(high / step)
            if last - first <= max(max_steps, 2):
                return Axis(tuple(step * count for count in range(first, last + 1)))
        exponent += 1


def prepare_series(plot: Plot) -> tuple[list[Series], tuple[float, float], tuple[float, float]]:
    """Return the series without overlapping or non-finite points, and the ranges of x and y."""
    series = list(map(_drop_non_finite_points, map(_downsample_series, plot.series)))
    extent = plot.extent or ()
    xs = [value for value in extent[:2] if abs(value) < _MAX_COORDINATE]
    ys = [value for value in extent[2:] if abs(value) < _MAX_COORDINATE]
    for visible_series in series:
        xs += visible_series.xs
        ys += [*visible_series.ys, *visible_series.ends]
    x_range, y_range = (min(xs, default=0), max(xs, default=9)), (min(ys, default=0), max(ys, default=9))
    if plot.x_ticks is None and plot.y_ticks is None and (extent or series):
        markers = [visible_series for visible_series in series if visible_series.kind in _MARKER_KINDS]
        marker_xs = [x for marker in markers for x in marker.xs] if series else xs
        marker_ys = [y for marker in markers for y in marker.ys] if series else ys
        x_range, y_range = _pad_range(x_range, marker_xs), _pad_range(y_range, marker_ys)
    return series, x_range, y_range


def _pad_range(bounds: tuple[float, float], marker_values: Sequence[float]) -> tuple[float, float]:
    """Widen `bounds` so that no marker lies on the frame, without crossing 0."""
    if not marker_values:
        return bounds
    low, high = bounds
    padding = (high - low) * _PADDING_SHARE
    padded_low, padded_high = min(low, min(marker_values) - padding), max(high, max(marker_values) + padding)
    return max(padded_low, 0) if low >= 0 else padded_low, min(padded_high, 0) if high < 0 else padded_high


def _drop_non_finite_points(series: Series) -> Series:
    points = enumerate(zip(*series.columns, strict=True))
    return _select_points(
        series, [index for index, point in points if max(map(abs, point)) < _MAX_COORDINATE]
    )


def _downsample_series(series: Series) -> Series:
    """Keep one point per grid cell and the extremes, or an evenly spaced sample of stems."""
    point_count = len(series.xs)
    if series.kind == "stems" and point_count > _MAX_STEMS:
        return _select_points(series, range(0, point_count, point_count // _MAX_STEMS + 1))
    if series.kind not in ("points", "rings") or point_count <= _MAX_MARKERS:
        return series
    cells, extremes = [], set()
    for values, cell_count in zip(series.columns, _DOWNSAMPLING_GRID, strict=True):
        minimum, maximum = min(values), max(values)
        extremes |= {values.index(minimum), values.index(maximum)}
        cells.append(map(((maximum - minimum) / cell_count or 1.0).__rfloordiv__, values))
    index_by_cell = dict(zip(zip(*cells, strict=True), range(point_count), strict=True))
    return _select_points(series, sorted(extremes.union(index_by_cell.values())))


def _select_points(series: Series, indexes: Sequence[int]) -> Series:
    xs, ys, *ends = ([values[index] for index in indexes] for values in series.columns)
    return replace(series, xs=xs, ys=ys, ends=ends[0] if ends else ())
