"""Worked lines as display equations, broken and packed to the available width."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from handcalc.engine.layout_nodes import Blank, LayoutNode, MatrixNode, Row, Word, build_row
from handcalc.render import fonts, symbols
from handcalc.render.page_layout import MAX_MATRIX_ROWS, iter_matrix_tiles
from handcalc.render.word.elements import build_cell, build_paragraph, build_table, build_table_row
from handcalc.render.word.omml import MATH_SCALE, OmmlRenderer

_INDENT, _MAX_ALIGNED_WIDTH = 1.5, 9.0
_LINE_GAP = 3.0  # between lines that share a row
_BLANK_HEIGHT, _CELL_PADDING = 2.2, 0.6
_BLANK_BORDERS = dict.fromkeys(("top", "left", "bottom", "right"), (0.5, "555555"))


def render_lines(
    lines: Sequence[LayoutNode], math: OmmlRenderer, indent: float, is_unbroken: bool, keep_next: bool
) -> str:
    rows = list(_lay_out_rows(lines, math))
    rendered = []
    for index, (offset, row_lines) in enumerate(rows, 1):
        keeps_row = is_unbroken if index < len(rows) else keep_next
        if any(isinstance(item, Blank) for line in row_lines for item in line.items):
            rendered.append(_render_row_with_blanks(row_lines, math, indent + offset, keeps_row))
        else:
            gap = Word("\u2003" * round(_LINE_GAP / MATH_SCALE))
            items = [item for line in row_lines for item in (gap, line)][1:]
            equation = math.render_display(Row(tuple(items)))
            rendered.append(
                build_paragraph(equation, "Equation", keep_next=keeps_row, indent=indent + offset)
            )
    return "".join(rendered)


def _lay_out_rows(lines: Sequence[LayoutNode], math: OmmlRenderer) -> Iterator[tuple[float, list[Row]]]:
    """Yield the indent of each row, and the lines in it. Only unbroken lines share a row."""
    broken_lines = (_break_line(line, math) for line in lines)
    for is_single_row, run in groupby(broken_lines, lambda rows: len(rows) == 1):
        rows = [row for line_rows in run for row in line_rows]
        if is_single_row:
            short_lines = [line for _, line in rows]
            widths = [_measure_term(line, math) + _LINE_GAP for line in short_lines]
            for row in symbols.pack_lines(widths, math.available_width + _LINE_GAP):
                yield 0, short_lines[row]
        else:
            yield from ((offset, [line]) for offset, line in rows)


def _measure_term(term: Row, math: OmmlRenderer) -> float:
    blank_count = sum(isinstance(item, Blank) for item in term.items)
    return math.measure_node(term) + 2 * _CELL_PADDING * blank_count


def _break_line(line: LayoutNode, math: OmmlRenderer) -> list[tuple[float, Row]]:
    """A side that does not fit starts a row, under the first relation. A longer one breaks at its terms."""
    sides = [
        [(term, _measure_term(term, math)) for term in _split_side(side, math)]
        for side in symbols.split_at_operators(line, symbols.RELATIONS)
    ]
    widths = [sum(width for _, width in side) for side in sides]
    is_aligned = len(sides) > 1 and widths[0] < _MAX_ALIGNED_WIDTH
    rows: list[tuple[float, list[Row]]] = [(0, [])]
    used_width = 0.0
    for side_index, side in enumerate(sides):
        for index, (term, width) in enumerate(side):
            keeps_side_together = not index and not (is_aligned and side_index == 1)
            required_width = widths[side_index] if keeps_side_together else width
            if used_width and used_width + required_width > math.available_width:
                indent = (widths[0] / MATH_SCALE if is_aligned else _INDENT) + (_INDENT if index else 0)
                used_width = max(min(indent, math.available_width - width), 0)
                rows.append((used_width, []))
            rows[-1][1].append(term)
            used_width += width
    return [(indent, build_row(*terms)) for indent, terms in rows]


def _split_side(side: Row, math: OmmlRenderer) -> Iterator[Row]:
    """Yield the terms between which `side` may break. Text and matrices that are too large are divided."""
    for segment in symbols.split_at_operators(side):
        items: list[LayoutNode] = []
        for item in segment.items:
            first, *rest = _split_item(
                item, replace(math, available_width=math.available_width - 2 * _INDENT)
            )
            items.append(first)
            if rest or isinstance(item, MatrixNode):
                yield build_row(*items)
                yield from map(build_row, rest)
                items = []
        if items:
            yield build_row(*items)


def _split_item(item: LayoutNode, math: OmmlRenderer) -> list[LayoutNode]:
    if isinstance(item, Word):
        *lines, last = symbols.wrap_text(item.text, math.available_width / MATH_SCALE, fonts.measure_width)
        return [*(Word(f"{line} ") for line in lines), Word(last)]
    if not isinstance(item, MatrixNode):
        return [item]
    row_count, columns = len(item.rows), zip(*item.rows, strict=True)
    widths = [max(map(math.measure_node, cells)) + MATH_SCALE for cells in columns]
    if sum(widths) <= math.available_width and row_count <= MAX_MATRIX_ROWS:
        return [item]
    label_width = math.measure_node(Word("columns 10 to 10, rows 10 to 10: "))
    groups = symbols.pack_lines(widths, math.available_width - label_width)
    return [
        build_row(Word(f" {label}: "), MatrixNode(tuple(cells[group] for cells in item.rows[rows])))
        for group, rows, label in iter_matrix_tiles(groups, row_count)
    ]


def _render_row_with_blanks(lines: Sequence[Row], math: OmmlRenderer, indent: float, keep_next: bool) -> str:
    """Render a table in which each Blank is a bordered cell, so that it can be typed in."""
    cells: list[str] = []
    widths: list[float] = []
    for line in lines:
        if cells:
            widths.append(_LINE_GAP)
            cells.append(build_cell("", _LINE_GAP))
        for is_blank, run in groupby(line.items, lambda item: isinstance(item, Blank)):
            segment = Row(tuple(run))
            if is_blank:
                widths.append(math.measure_node(segment) / MATH_SCALE)
                paragraph = build_paragraph(style="TableText", keep_next=keep_next, alignment="center")
                borders = _BLANK_BORDERS
            else:
                widths.append(math.measure_node(segment) + _CELL_PADDING)
                paragraph = build_paragraph(math.render_display(segment), "Equation", keep_next=keep_next)
                borders = {}
            cells.append(build_cell(paragraph, widths[-1], fill="", alignment="center", **borders))
    return build_table(
        [build_table_row(cells, min_height=_BLANK_HEIGHT)], widths, indent, keep_next=keep_next
    )
