"""Computes the positions of a plot's markers and labels, in points. A template draws them as SVG."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from handcalc.core.blocks import Plot, Series, Text
from handcalc.render import fonts, symbols
from handcalc.render.axes import Axis, LabelledAxis, build_axis, prepare_series, select_label_indexes
from handcalc.render.plain_text import PlainTextFormatter

FONT_SIZE = 9
_LINE_HEIGHT = 11
_INSET = 6
_MARKER_PATHS = {
    "points": "M{:.1f} {:.1f}h.01",
    "rings": "M{:.1f} {:.1f}m-4.5 0a4.5 4.5 0 0 0 9 0a4.5 4.5 0 0 0-9 0",
    "crosses": "M{:.1f} {:.1f}m-3-3l6 6m0-6l-6 6",
}
_LAYER_ORDER = (
    *("band", "area", "shaded", "outline", "stems", "specks"),
    *("dotted", "dashed", "line", "points", "rings", "crosses"),
)
_MAX_TICK_LABEL_LINES, _MAX_TICK_LABEL_WIDTH = 3, 70


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    description: str
    paths: list[tuple[str, str]]  # the kind of stroke, and its path
    labels: list[tuple[float, float, str]]  # where each starts; WeasyPrint is slow to centre text itself
    upright: list[tuple[float, float, str]]  # the lines of the y label, in rotated coordinates


def draw_plot(plot: Plot, paired: bool, decimal_comma: bool, aside_width: float | None = None) -> Drawing:
    """`aside_width` is the width of the plot's column, if another block is printed beside it."""
    series, x_range, y_range = prepare_series(plot)
    is_blank_grid = not series
    if aside_width:
        width, frame_height = aside_width, 165 if is_blank_grid else 112
    elif paired:
        width, frame_height = 238, 200 if is_blank_grid else 128
    else:
        width, frame_height = (450, 250) if is_blank_grid else (330, 165)
    frame_height = round(frame_height * plot.height)
    format_label = PlainTextFormatter(decimal_comma, use_italic=True).format_text

    def wrap_label(text: Text, available_width: float) -> list[str]:
        words = format_label(text)
        return symbols.wrap_text(words, available_width, _measure_width) if words else []

    x_axis: Axis | LabelledAxis
    y_axis: Axis | LabelledAxis
    if plot.y_ticks is None:
        y_axis = build_axis(*y_range, 10 if is_blank_grid and not aside_width else 7)
    else:
        y_axis = LabelledAxis.from_ticks(
            plot.y_ticks, y_range, lambda text: _shorten_label(format_label(text), _MAX_TICK_LABEL_WIDTH)
        )
    y_labels, y_title_lines = y_axis.format_labels(decimal_comma), wrap_label(plot.y_label, frame_height + 8)
    left = len(y_title_lines) * _LINE_HEIGHT + max(map(_measure_width, y_labels), default=0) + 9
    top, bottom = 6, 6 + frame_height
    for max_steps in range(14 if is_blank_grid and not (paired or aside_width) else 9, 1, -1):
        if plot.x_ticks is None:
            x_axis = build_axis(*x_range, max_steps)
        else:
            x_axis = LabelledAxis.from_ticks(plot.x_ticks, x_range, format_label)
        x_labels = x_axis.format_labels(decimal_comma)
        overhangs = [min(_measure_width(label), _MAX_TICK_LABEL_WIDTH) / 2 for label in x_labels] or [0]
        left, right = max(left, overhangs[0] + 1), width - overhangs[-1] - 2
        if (max(map(_measure_width, x_labels), default=0) + 8) * (len(x_labels) - 1) <= right - left:
            break

    def build_grid_path(xs: Sequence[float], ys: Sequence[float]) -> str:
        return "".join(
            [*(f"M{x:.1f} {top}V{bottom}" for x in xs), *(f"M{left:.1f} {y:.1f}H{right:.1f}" for y in ys)]
        )

    # The scale is inset if a marker would otherwise overlap an axis.
    first_x, first_y = left, bottom
    if not is_blank_grid and x_axis.to_positions(x_range, left, right)[0] < left + _INSET:
        first_x += _INSET
    has_baseline = (
        any(visible_series.kind in ("area", "shaded") for visible_series in series) and not plot.y_ticks
    )
    if not (is_blank_grid or has_baseline) and y_axis.to_positions(y_range, bottom, top)[0] > bottom - _INSET:
        first_y -= _INSET
    xs, ys = x_axis.get_tick_positions(first_x, right), y_axis.get_tick_positions(first_y, top)
    has_x_grid = plot.x_ticks is None and plot.y_ticks != ()
    paths = [("grid", build_grid_path(xs if has_x_grid else [], ys if plot.y_ticks is None else []))]
    if is_blank_grid and isinstance(x_axis, Axis) and isinstance(y_axis, Axis):
        fine_grid = build_grid_path(
            x_axis.get_tick_positions(left, right, x_axis.subdivision_count),
            y_axis.get_tick_positions(bottom, top, y_axis.subdivision_count),
        )
        paths = [("fine-grid", fine_grid), ("pen-grid", build_grid_path(xs, ys))]
    zero_positions = [y for y, tick in zip(ys[1:], y_axis.ticks[1:], strict=True) if not tick]
    y_axis_positions = [] if plot.y_ticks == () else [left]
    ticks = [*(f"M{x:.1f} {bottom}v3" for x in xs), *(f"M{left:.1f} {y:.1f}h-3" for y in ys)]
    paths.append(("axes", build_grid_path(y_axis_positions, [bottom, *zero_positions]) + "".join(ticks)))
    for visible_series in sorted(
        series, key=lambda visible_series: _LAYER_ORDER.index(_get_stroke_kind(visible_series))
    ):
        heights = (y_axis.to_positions(values, first_y, top) for values in visible_series.columns[1:])
        paths.append(
            (
                _get_stroke_kind(visible_series),
                _build_svg_path(
                    visible_series.kind, x_axis.to_positions(visible_series.xs, first_x, right), *heights
                ),
            )
        )

    labels = _lay_out_x_labels(xs, x_labels, bottom + 13.0)
    baseline = max((y for _, y, _, _ in labels), default=bottom) + 2
    labels += [(left - 5, y + 3, "end", label) for y, label in zip(ys, y_labels, strict=True)]
    for line in wrap_label(plot.x_label, right - left):
        baseline += _LINE_HEIGHT
        labels.append(((left + right) / 2, baseline, "middle", line))
    x = float(width)
    for visible_series in series:
        if not visible_series.label:
            continue
        label_lines = wrap_label(visible_series.label, width - 32)
        if x + 22 + _measure_width(label_lines[0]) > width:
            x, baseline = 8, baseline + _LINE_HEIGHT + 1
        paths.append(
            (_get_stroke_kind(visible_series), _build_legend_path(visible_series.kind, x + 8, baseline - 3))
        )
        labels += [
            (x + 20, baseline + index * _LINE_HEIGHT, "start", line) for index, line in enumerate(label_lines)
        ]
        baseline += (len(label_lines) - 1) * _LINE_HEIGHT
        x = width if len(label_lines) > 1 else x + 30 + _measure_width(label_lines[0])

    formatter = PlainTextFormatter(decimal_comma)
    axis_titles = [formatter.format_text(title) for title in (plot.y_label, plot.x_label) if title]
    sentences = [" against ".join(axis_titles), formatter.format_text(plot.caption)]
    description = ". ".join(sentences if axis_titles else sentences[1:])
    return Drawing(
        width,
        baseline + 4,
        description.strip(),
        [(kind, path) for kind, path in paths if path],
        [_anchor_label(*label) for label in labels],
        [
            _anchor_label(-(top + bottom) / 2, FONT_SIZE + index * _LINE_HEIGHT, "middle", line)
            for index, line in enumerate(y_title_lines)
        ],
    )


def _lay_out_x_labels(
    positions: Sequence[float], labels: Sequence[str], baseline: float
) -> list[tuple[float, float, str, str]]:
    """Wrap each label at its spaces, and omit labels that would still overlap."""
    spacing = min((right - left for left, right in pairwise(positions)), default=_MAX_TICK_LABEL_WIDTH)
    wrapped_labels = []
    for label in labels:
        line_width = max(spacing - 4, *(_measure_width(f"{word} ") for word in label.split(" ")))
        lines = symbols.wrap_text(label, line_width, _measure_width)
        lines[_MAX_TICK_LABEL_LINES - 1 :] = filter(None, [" ".join(lines[_MAX_TICK_LABEL_LINES - 1 :])])
        max_width = max(spacing - 4, _MAX_TICK_LABEL_WIDTH)
        wrapped_labels.append([_shorten_label(line, max_width) if " " in line else line for line in lines])
    widths = [max(map(_measure_width, lines)) for lines in wrapped_labels]
    return [
        (positions[index], baseline + line_index * _LINE_HEIGHT, "middle", line)
        for index in select_label_indexes(positions, widths, 3)
        for line_index, line in enumerate(wrapped_labels[index])
    ]


def _shorten_label(label: str, max_width: float) -> str:
    lines = symbols.wrap_text(label, max_width, _measure_width)
    return label if len(lines) == 1 else f"{lines[0]}…"


def _anchor_label(x: float, y: float, anchor: str, text: str) -> tuple[float, float, str]:
    return (
        round(x - _measure_width(text) * {"start": 0, "middle": 0.5, "end": 1}[anchor], 1),
        round(y, 1),
        text,
    )


def _get_stroke_kind(series: Series) -> str:
    """Return the stroke of `series`. More than 30 points are drawn smaller, and below the line."""
    return "specks" if series.kind == "points" and len(series.xs) > 30 else series.kind


def _measure_width(text: str) -> float:
    return fonts.measure_width(text) * FONT_SIZE


def _build_svg_path(kind: str, xs: Sequence[float], ys: Sequence[float], ends: Sequence[float] = ()) -> str:
    if kind in _MARKER_PATHS:
        return "".join(map(_MARKER_PATHS[kind].format, xs, ys))
    if kind == "stems":
        return "".join(map("M{:.1f} {:.1f}V{:.1f}".format, xs, ys, ends))
    if kind == "band":
        xs, ys = [*xs, *reversed(xs)], [*ys, *reversed(ends)]
    return "M" + "L".join(map("{:.1f} {:.1f}".format, xs, ys)) if xs else ""


def _build_legend_path(kind: str, x: float, y: float) -> str:
    """Return the legend symbol of a series of `kind`, centred on (`x`, `y`)."""
    if kind in _MARKER_PATHS:
        return _build_svg_path(kind, [x], [y])
    if kind == "stems":
        return _build_svg_path(kind, [x], [y - 4], [y + 4])
    if kind in ("area", "shaded"):
        return f"M{x - 6:.1f} {y - 3.5:.1f}h12v7h-12z"
    return _build_svg_path(kind, [x - 8, x + 8], [y - 3] * 2 if kind == "band" else [y] * 2, [y + 3] * 2)
