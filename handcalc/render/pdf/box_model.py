"""Positioned boxes of mathematics for PDF, in ems from the left end of the baseline.

WeasyPrint has no mathematical layout, and nested boxes make it slow. So every character is positioned here,
from the font metrics, and a formula becomes one flat sequence of spans.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from handcalc.render import fonts

MATH_AXIS_HEIGHT = 0.258  # the height of a fraction bar, and of the middle of =
_POSITION_TOLERANCE = 0.004


class TextRun(NamedTuple):
    x: float
    y: float
    width: float
    size: float
    text: str
    is_tall: bool = False  # from the face of tall brackets
    stretch: float = 1  # upwards only


class Rectangle(NamedTuple):
    """A rectangle with its bottom edge at `y`. `kind` is the CSS class that selects the drawn sides."""

    x: float
    y: float
    width: float
    size: float  # its height
    kind: str


class LayoutBox(NamedTuple):
    width: float
    height: float
    depth: float
    elements: tuple[TextRun | Rectangle, ...] = ()

    def scale_by(self, factor: float) -> LayoutBox:
        elements = tuple(
            element._replace(
                x=element.x * factor,
                y=element.y * factor,
                width=element.width * factor,
                size=element.size * factor,
            )
            for element in self.elements
        )
        return LayoutBox(self.width * factor, self.height * factor, self.depth * factor, elements)

    def shrink_to_fit(self, max_width: float, max_height: float) -> LayoutBox:
        factor = min(max_width / max(self.width, 1), max_height / max(self.height + self.depth, 1))
        return self.scale_by(factor) if factor < 1 else self

    def centre_on_axis(self) -> LayoutBox:
        """Return the box centred vertically on the math axis."""
        return position_boxes([(0, MATH_AXIS_HEIGHT - (self.height - self.depth) / 2, self)])


def build_text_box(characters: str) -> LayoutBox:
    """Build a box of constant height and depth, so that adjacent fractions align."""
    width = fonts.measure_width(characters)
    return LayoutBox(width, 0.7, 0.2, (TextRun(0, 0, width, 1, characters),) if characters else ())


def build_spacer(width: float) -> LayoutBox:
    return LayoutBox(width, 0, 0)


def build_rectangle_box(kind: str, width: float, height: float, depth: float = 0) -> LayoutBox:
    return LayoutBox(width, height, depth, (Rectangle(0, -depth, width, height + depth, kind),))


def position_boxes(parts: Iterable[tuple[float, float, LayoutBox]]) -> LayoutBox:
    """Combine the (x, y, box) triples of `parts`, which are in reading order."""
    width = height = depth = 0.0
    elements: list[TextRun | Rectangle] = []
    for x, y, box in parts:
        width, height, depth = (
            max(width, x + box.width),
            max(height, y + box.height),
            max(depth, box.depth - y),
        )
        elements += (element._replace(x=element.x + x, y=element.y + y) for element in box.elements)
    return LayoutBox(width, height, depth, tuple(elements))


def join_horizontally(boxes: Iterable[LayoutBox]) -> LayoutBox:
    parts, x = [], 0.0
    for box in boxes:
        parts.append((x, 0.0, box))
        x += box.width
    return position_boxes(parts)


def stack_vertically(boxes: Sequence[LayoutBox], gap: float) -> LayoutBox:
    parts, y = [], boxes[0].height
    for box in boxes:
        y -= box.height
        parts.append((0.0, y, box))
        y -= box.depth + gap
    return position_boxes(parts).centre_on_axis()


def render_box(box: LayoutBox) -> str:
    """Render `box` as spans that margins position. Unscaled text on the baseline needs no span."""
    elements: list[TextRun | Rectangle] = []
    for element in box.elements:
        if (
            elements
            and isinstance(last := elements[-1], TextRun)
            and isinstance(element, TextRun)
            and _can_merge_runs(last, element)
        ):
            elements[-1] = last._replace(text=last.text + element.text, width=last.width + element.width)
        else:
            elements.append(element)
    spans, cursor = [], 0.0
    for element, next_x in zip(elements, [*(element.x for element in elements[1:]), box.width], strict=False):
        left_margin, right_margin = element.x - cursor, next_x - element.x - element.width
        is_on_baseline = isinstance(element, TextRun) and (element.y, element.size, element.is_tall) == (
            0,
            1,
            False,
        )
        if isinstance(element, TextRun) and is_on_baseline and abs(left_margin) < _POSITION_TOLERANCE:
            spans.append(escape(element.text))
            cursor = element.x + element.width
        else:
            spans.append(_render_span(element, left_margin, right_margin))
            cursor = next_x
    if box.width - cursor > _POSITION_TOLERANCE:
        spans.append(f'<i style="margin-left:{box.width - cursor:.3f}em"></i>')
    return "".join(spans)


def _can_merge_runs(last: TextRun, run: TextRun) -> bool:
    has_same_style = (last.y, last.size) == (run.y, run.size) and not (last.is_tall or run.is_tall)
    return has_same_style and abs(last.x + last.width - run.x) < _POSITION_TOLERANCE


def _render_span(element: TextRun | Rectangle, left_margin: float, right_margin: float) -> str:
    lengths = {"margin-left": left_margin, "margin-right": right_margin, "vertical-align": element.y}
    if isinstance(element, Rectangle):
        lengths |= {"width": element.width, "height": element.size}
        return f'<i class="{element.kind}" style="{_format_css_lengths(lengths, 1)}"></i>'
    style = _format_css_lengths(lengths, element.size) + (
        f"font-size:{element.size:.3f}em;" if element.size != 1 else ""
    )
    if element.stretch != 1:
        style += f"display:inline-block;transform:scaleY({element.stretch:.3f})"
    class_attribute = ' class="tall"' if element.is_tall else ""
    return f'<i{class_attribute} style="{style}">{escape(element.text)}</i>'


def _format_css_lengths(lengths: dict[str, float], size: float) -> str:
    return "".join(
        f"{name}:{value / size:.3f}em;" for name, value in lengths.items() if abs(value) > _POSITION_TOLERANCE
    )
