"""Converts the drawing of a plot to TikZ commands. Coordinates are points, with y downwards."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby

from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path

from handcalc.render import fonts, plots
from handcalc.render.latex.escaping import escape_text

# One path for all markers of a series takes far less of TeX's memory than a path for each.
_MARKER_PATHS = {
    **dict.fromkeys(("points", "specks"), r"\p -- +(0.01,0)"),
    "rings": r"\p circle (4.5bp)",
    "crosses": r"\p +(-3,-3) -- +(3,3) +(-3,3) -- +(3,-3)",
}
_MARKER_POSITION = re.compile(r"M(-?[\d.]+) (-?[\d.]+)")
_LINE_LENGTH = 100


def iter_commands(drawing: plots.Drawing) -> Iterator[str]:
    """Yield a command for each path and label. Each kind of path is a style of the preamble."""
    yield rf"\useasboundingbox (0,0) rectangle ({drawing.width:g},{drawing.height:g});"
    for kind, path in drawing.paths:
        if kind in _MARKER_PATHS:
            points = dict.fromkeys(f"({x},{y})" for x, y in _MARKER_POSITION.findall(path))
            body = rf"\foreach \p in {{{', '.join(points)}}} {{{_MARKER_PATHS[kind]}}}"
        else:
            body = _convert_path(path)
        yield textwrap.fill(
            rf"\path[plot {kind}] {body};", _LINE_LENGTH, subsequent_indent="    ", break_on_hyphens=False
        )
    # Labels are centred, since their widths differ from those in the font that they were measured in.
    for x, y, text in drawing.labels:
        yield rf"\node at ({_get_centre(x, text):.1f},{y:g}) {{{escape_text(text)}}};"
    for x, y, text in drawing.upright:
        yield rf"\node[rotate=90] at ({y:g},{-_get_centre(x, text):.1f}) {{{escape_text(text)}}};"


def _get_centre(start: float, text: str) -> float:
    return start + fonts.measure_width(text) * plots.FONT_SIZE / 2


def _convert_path(svg_path: str) -> str:
    """Convert a path of straight segments."""
    pen = RecordingPen()
    parse_path(svg_path, pen)
    segments = []
    for (operation, points), _ in groupby(pen.value):  # skips repeated points
        if operation == "closePath":
            segments.append("-- cycle")
        for x, y in points:
            segments.append(f"{'-- ' if operation == 'lineTo' else ''}({x:g},{y:g})")
    return " ".join(segments)
