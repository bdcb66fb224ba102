"""Draws a plot with characters."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from handcalc.core.blocks import Plot, Text
from handcalc.render.axes import Axis, LabelledAxis, build_axis, prepare_series, select_label_indexes

_COLUMN_COUNT, _ROW_COUNT, _MAX_LABEL_WIDTH = 48, 12, 16
# In drawing order. Each has a substitute for an encoding that would confuse it with another marker.
_MARKERS = {
    "area": ("░", "."),
    "shaded": ("▓", "#"),
    "outline": ("·", "."),
    "line": ("·", "."),
    "dashed": ("-", "-"),
    "dotted": (":", ":"),
    "points": ("●", "*"),
    "crosses": ("x", "x"),
    "rings": ("○", "o"),
}
_POLYGON_KINDS, _PATH_KINDS = ("area", "shaded"), ("outline", "line", "dashed", "dotted")


def draw_text_plot(
    plot: Plot,
    decimal_comma: bool,
    wrap_text: Callable[[Text, int], str],
    transliterate_text: Callable[[str], str],
    line_width: int,
) -> str:
    def format_tick_label(text: Text) -> str:
        first_line, *other_lines = wrap_text(text, _MAX_LABEL_WIDTH).split("\n")
        return f"{first_line}…" if other_lines else first_line

    series, x_range, y_range = prepare_series(plot)
    x_axis: Axis | LabelledAxis
    y_axis: Axis | LabelledAxis
    right, bottom = _COLUMN_COUNT, max(round(_ROW_COUNT * plot.height), 2)
    if plot.x_ticks is None:
        x_axis = build_axis(*x_range, 8)
        while len(x_axis.ticks) > 3 and len("  ".join(x_axis.format_labels(False))) > _COLUMN_COUNT:
            x_axis = build_axis(*x_range, len(x_axis.ticks) - 2)
        right -= right % (len(x_axis.ticks) - 1)
    else:
        x_axis = LabelledAxis.from_ticks(plot.x_ticks, x_range, format_tick_label)
    if plot.y_ticks is None:
        y_axis = build_axis(*y_range, min(bottom, 6))
        bottom -= bottom % (len(y_axis.ticks) - 1)
    else:
        y_axis = LabelledAxis.from_ticks(plot.y_ticks, y_range, format_tick_label)

    canvas, legend = [[" "] * (right + 1) for _ in range(bottom + 1)], []
    for kind, (marker, substitute) in _MARKERS.items():
        if transliterate_text(marker) != marker:
            marker = substitute
        for visible_series in (candidate for candidate in series if candidate.kind == kind):
            symbol = "|" if kind == "line" and len(set(visible_series.xs)) == 1 else marker
            xs = x_axis.to_positions(visible_series.xs, 0, right)
            ys = y_axis.to_positions(visible_series.ys, bottom, 0)
            for column, row in _list_cells(kind, list(zip(xs, ys, strict=True))):
                canvas[row][column] = symbol
            if visible_series.label:
                legend.append(f"{symbol} {wrap_text(visible_series.label, line_width - 8)}")

    y_labels = map(transliterate_text, y_axis.format_labels(decimal_comma))
    label_by_row = dict(zip(map(round, y_axis.get_tick_positions(bottom, 0)), y_labels, strict=True))
    margin = max(map(len, label_by_row.values()), default=0)
    lines = [wrap_text(plot.y_label, line_width - 8)] if plot.y_label else []
    for row, cells in enumerate(canvas):
        edge = "┤" if row in label_by_row else "│" if label_by_row else " "
        lines.append(f"{label_by_row.get(row, ''):>{margin}} {edge}{''.join(cells)}")
    columns = list(map(round, x_axis.get_tick_positions(0, right)))
    rule = "".join("┬" if column in columns else "─" for column in range(right + 1))
    lines.append(f"{' ' * margin} {'└' if label_by_row else '─'}{rule}")
    x_labels, label_line = list(map(transliterate_text, x_axis.format_labels(decimal_comma))), ""
    for index in select_label_indexes(columns, list(map(len, x_labels)), 1):
        label = x_labels[index]
        label_line = label_line.ljust(margin + 2 + columns[index] - len(label) // 2) + label + " "
    x_title_lines = wrap_text(plot.x_label, right).split("\n") if plot.x_label else []
    return "\n".join(
        [*lines, label_line, *(" " * (margin + 2) + line.center(right) for line in x_title_lines), *legend]
    )


def _list_cells(kind: str, positions: Sequence[tuple[float, float]]) -> Iterator[tuple[int, int]]:
    """Yield the column and row of each character that a series of `kind` covers."""
    if kind not in _POLYGON_KINDS + _PATH_KINDS:
        yield from ((round(x), round(y)) for x, y in positions)
        return
    for (x0, y0), (x1, y1) in pairwise(positions):
        step_count = max(1, round(abs(x1 - x0) or abs(y1 - y0)))
        for step in range(step_count + 1):
            x, y = x0 + (x1 - x0) * step / step_count, y0 + (y1 - y0) * step / step_count
            if kind in _PATH_KINDS:
                yield round(x), round(y)
            elif y != positions[0][1]:
                top, base = sorted((round(y), round(positions[0][1])))
                yield from ((round(x), row) for row in range(top, base + 1))
