"""Typesets layout nodes for PDF, and breaks and packs lines to the page width."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from handcalc.engine.layout_nodes import (
    Blank,
    Brackets,
    LayoutNode,
    Letter,
    MatrixNode,
    Number,
    Operator,
    Quotient,
    Root,
    Row,
    ScriptNode,
    Word,
)
from handcalc.render import fonts, symbols
from handcalc.render.page_layout import MAX_MATRIX_ROWS, iter_matrix_tiles
from handcalc.render.pdf.box_model import (
    MATH_AXIS_HEIGHT,
    LayoutBox,
    TextRun,
    build_rectangle_box,
    build_spacer,
    build_text_box,
    join_horizontally,
    position_boxes,
    stack_vertically,
)

_RULE_THICKNESS = 0.055
_SCRIPT_SCALE = 0.72
_MAX_INLINE_HEIGHT = 1.45  # taller than this, a formula needs tall brackets
_MAX_DELIMITER_SCALE = 1.3  # a bracket grows this much in both directions, then only upwards
_MIN_MATRIX_SCALE = 0.72
_MATRIX_GAP = 0.9
_MAX_HEIGHT = 56  # less than the height of any page
_INDENT = 1.5
_MIN_LINE_GAP, _MAX_LINE_GAP = 2.2, 4.5  # between lines that share a row


@dataclass(frozen=True)
class Typesetter:
    decimal_comma: bool
    available_width: float
    in_script: bool = False

    def lay_out_node(self, node: LayoutNode) -> LayoutBox:
        match node:
            case Number():
                return build_text_box(symbols.format_number(node, self.decimal_comma))
            case Letter():
                return _lay_out_letter(node)
            case Word():
                lines = symbols.wrap_text(
                    symbols.sanitize_text(node.text), self.available_width, fonts.measure_width
                )
                return (
                    build_text_box(lines[0])
                    if len(lines) == 1
                    else stack_vertically(list(map(build_text_box, lines)), 0.25)
                )
            case Operator():
                sign = (
                    symbols.format_spaced_operator(node, self.decimal_comma)
                    .replace("Σ", "∑")
                    .replace("∂", "𝜕")
                )
                return build_text_box(sign.strip() if self.in_script else sign)
            case Row():
                gaps = symbols.find_word_gaps(node.items)
                return join_horizontally(
                    build_text_box("\u2009") if i in gaps else self.lay_out_node(item)
                    for i, item in enumerate(node.items)
                )
            case Quotient():
                return _lay_out_fraction(
                    self._lay_out_wrapped(node.numerator), self._lay_out_wrapped(node.denominator)
                )
            case ScriptNode():
                return self._lay_out_script(node)
            case Root():
                return _lay_out_root(self._lay_out_wrapped(node.body))
            case Brackets():
                return (
                    self.lay_out_node(node.body)
                    if node.is_plain_text_only
                    else _lay_out_brackets(self._lay_out_wrapped(node.body), node.kind, node.closing)
                )
            case MatrixNode():
                return _lay_out_matrix(self._lay_out_cells(node), opens=True, closes=True)
            case Blank():
                width = min(max(3, 0.7 * node.characters + 1), self.available_width - 1)
                return join_horizontally(
                    [
                        build_spacer(0.1),
                        build_rectangle_box("blank", width, MATH_AXIS_HEIGHT + 1.1, 1.1 - MATH_AXIS_HEIGHT),
                        build_spacer(0.1),
                    ]
                )

    def _lay_out_wrapped(self, node: LayoutNode) -> LayoutBox:
        """Lay out a subformula, on several lines if it exceeds `available_width`."""
        inner = replace(self, available_width=max(self.available_width - 2, 8))
        terms = [inner.lay_out_node(term) for term in symbols.split_at_operators(symbols.unwrap_node(node))]
        lines = [
            join_horizontally(terms[line])
            for line in symbols.pack_lines([term.width for term in terms], inner.available_width)
        ]
        return lines[0] if len(lines) == 1 else stack_vertically(lines, 0.35)

    def _lay_out_script(self, node: ScriptNode) -> LayoutBox:
        base = self.lay_out_node(symbols.get_script_base(node))
        subscript, superscript = (
            None if part is None else symbols.unwrap_node(part) for part in (node.subscript, node.superscript)
        )
        if base.height + base.depth < _MAX_INLINE_HEIGHT:
            # The font's own small digits need no span.
            if superscript is None and (
                digits := _to_script_digits(subscript, symbols.SUBSCRIPT_TRANSLATION)
            ):
                return join_horizontally([base, build_text_box(digits)])
            if subscript is None and (
                digits := "′"
                if superscript == Word("′")
                else _to_script_digits(superscript, symbols.SUPERSCRIPT_TRANSLATION)
            ):
                return join_horizontally([base, build_text_box(digits)._replace(height=0.76)])
        script_typesetter = replace(self, in_script=True)
        parts = [(0.0, 0.0, base)]
        if subscript is not None:
            subscript_box = script_typesetter.lay_out_node(subscript).scale_by(_SCRIPT_SCALE)
            parts.append(
                (base.width, -max(0.18 if superscript is None else 0.27, base.depth - 0.1), subscript_box)
            )
        if superscript is not None:
            superscript_box = script_typesetter.lay_out_node(superscript).scale_by(_SCRIPT_SCALE)
            parts.append(
                (
                    base.width + 0.04,
                    max(0.37, base.height - 0.45, superscript_box.depth + 0.15),
                    superscript_box,
                )
            )
        return position_boxes(parts)

    def _lay_out_cells(self, matrix: MatrixNode) -> list[list[LayoutBox]]:
        """Return the cells of `matrix` by column, right-aligned."""
        columns = [[self.lay_out_node(cell) for cell in cells] for cells in zip(*matrix.rows, strict=True)]
        widths = [max(cell.width for cell in cells) for cells in columns]
        return [
            [position_boxes([(width - cell.width, 0, cell)]) for cell in cells]
            for cells, width in zip(columns, widths, strict=True)
        ]

    def _split_matrix(self, matrix: MatrixNode) -> list[LayoutBox]:
        """Fit `matrix` to the page by scaling it, or else in labelled groups of columns and rows."""
        columns = self._lay_out_cells(matrix)
        groups = symbols.pack_lines(
            [cells[0].width + _MATRIX_GAP for cells in columns], self.available_width / _MIN_MATRIX_SCALE - 2
        )
        row_count, tiles = len(matrix.rows), []
        if len(groups) == 1 and row_count <= MAX_MATRIX_ROWS:
            return [_lay_out_matrix(columns, opens=True, closes=True)]
        for group, rows, label in iter_matrix_tiles(groups, row_count):
            tile = _lay_out_matrix(
                [cells[rows] for cells in columns[group]], not group.start, group.stop == len(columns)
            )
            tile = tile.scale_by(_MIN_MATRIX_SCALE) if len(groups) > 1 else tile
            labelled_tile = stack_vertically([build_text_box(label).scale_by(0.8), tile], 0.3)
            tiles.append(join_horizontally([labelled_tile, build_spacer(0.6)]))
        return tiles

    def _lay_out_terms(self, side: Row) -> list[LayoutBox]:
        """Return the boxes of `side` between which a line may break."""
        terms = []
        for segment in symbols.split_at_operators(side):
            pending_nodes: list[LayoutNode] = []
            for item in segment.items:
                pending_nodes.append(item)
                if isinstance(item, MatrixNode):
                    first, *rest = self._split_matrix(item)
                    terms += [
                        join_horizontally([self.lay_out_node(Row(tuple(pending_nodes[:-1]))), first]),
                        *rest,
                    ]
                    pending_nodes = []
            if pending_nodes:
                terms.append(self.lay_out_node(Row(tuple(pending_nodes))))
        return [term.shrink_to_fit(self.available_width + 1, _MAX_HEIGHT) for term in terms]

    def _break_line(self, line: LayoutNode) -> list[LayoutBox]:
        """Break `line` into rows. A side that does not fit starts a row, aligned with the first relation."""
        narrower = replace(self, available_width=self.available_width - 2 * _INDENT - 1)
        sides = [
            narrower._lay_out_terms(side) for side in symbols.split_at_operators(line, symbols.RELATIONS)
        ]
        widths = [sum(term.width for term in side) for side in sides]
        is_aligned = len(sides) > 1 and widths[0] < 8
        rows: list[list[LayoutBox]] = [[]]
        used_width = 0.0
        for side_index, (side, width) in enumerate(zip(sides, widths, strict=True)):
            for index, term in enumerate(side):
                keeps_side_together = not index and not (is_aligned and side_index == 1)
                if (
                    used_width
                    and used_width + (width if keeps_side_together else term.width) > self.available_width
                ):
                    indent = (widths[0] if is_aligned else _INDENT) + (1.2 if index else 0)
                    used_width = min(indent, self.available_width - term.width)
                    rows.append([build_spacer(used_width)])
                rows[-1].append(term)
                used_width += term.width
        return list(map(join_horizontally, rows))

    def lay_out_rows(self, lines: Sequence[LayoutNode]) -> list[LayoutBox]:
        """Pack `lines` into rows. Short lines share a row, in aligned columns if that adds few rows."""
        rows: list[LayoutBox] = []
        for (is_single_row, _), run in groupby(map(self._break_line, lines), _get_row_sharing_key):
            boxes = [box for line_rows in run for box in line_rows]
            rows += self._pack_short_lines(boxes) if is_single_row else boxes
        return rows

    def _pack_short_lines(self, lines: list[LayoutBox]) -> list[LayoutBox]:
        rows = symbols.pack_lines(
            [line.width + _MIN_LINE_GAP for line in lines], self.available_width + _MIN_LINE_GAP
        )
        for row_count in range(len(rows), len(rows) * 3 // 2 + 1):
            column_count = math.ceil(len(lines) / row_count)
            widths = [
                max(line.width for line in lines[column::column_count]) for column in range(column_count)
            ]
            if column_count > 1 and sum(widths) + _MIN_LINE_GAP * (column_count - 1) <= self.available_width:
                return [
                    self._distribute_lines(lines[index : index + column_count], widths)
                    for index in range(0, len(lines), column_count)
                ]
        return [self._distribute_lines(lines[row], [line.width for line in lines[row]]) for row in rows]

    def _distribute_lines(self, lines: list[LayoutBox], widths: list[float]) -> LayoutBox:
        space = min(_MAX_LINE_GAP, (self.available_width - sum(widths)) / max(len(widths) - 1, 1))
        starts = accumulate((width + space for width in widths), initial=0.0)
        return position_boxes((x, 0.0, line) for x, line in zip(starts, lines, strict=False))


def _get_row_sharing_key(line_rows: list[LayoutBox]) -> tuple[bool, bool]:
    """Return a grouping key: only unbroken lines share a row, and a tall one only with another."""
    return len(line_rows) == 1, line_rows[0].height > 3.5


def _to_script_digits(node: LayoutNode | None, table: dict[int, int]) -> str:
    text = symbols.format_number(node, False) if isinstance(node, Number) else ""
    return text.translate(table) if text.isdecimal() else ""


def _lay_out_letter(node: Letter) -> LayoutBox:
    letters = symbols.to_math_alphabet(node.text, node.is_bold)
    if not node.accent or (len(letters) == 1 and fonts.get_vertical_extent(letters)[0] < 0.52):
        return build_text_box(symbols.format_letter(node))
    # The font's combining accents suit small letters only.
    base, accent = build_text_box(letters), build_text_box(symbols.SPACING_ACCENTS[node.accent])
    centre = fonts.get_accent_centre(letters) if len(letters) == 1 else base.width / 2
    return position_boxes([(0, 0, base), (centre - accent.width / 2, 0.21, accent)])._replace(
        width=base.width
    )


def _lay_out_fraction(numerator: LayoutBox, denominator: LayoutBox) -> LayoutBox:
    width = max(numerator.width, denominator.width) + 0.24
    bar = build_rectangle_box("rule", width, _RULE_THICKNESS)
    parts = [
        (0.08 + (width - numerator.width) / 2, MATH_AXIS_HEIGHT + 0.15 + numerator.depth, numerator),
        (0.08, MATH_AXIS_HEIGHT - _RULE_THICKNESS / 2, bar),
        (
            0.08 + (width - denominator.width) / 2,
            MATH_AXIS_HEIGHT - 0.18 - max(denominator.height, 0.76),
            denominator,
        ),
    ]
    return position_boxes(parts)._replace(width=width + 0.16)


def _lay_out_delimiter(character: str, height: float, depth: float) -> LayoutBox:
    """Stretch the bracket or radical `character` to `height` above the baseline and `depth` below it."""
    is_tall = height + depth > _MAX_INLINE_HEIGHT + 0.2
    above, below = fonts.get_vertical_extent(character, is_tall)
    vertical_scale = (height + depth) / (above + below)
    size = min(vertical_scale, _MAX_DELIMITER_SCALE) if is_tall else vertical_scale
    width = fonts.get_advance(character, is_tall) * size
    run = TextRun(0, height - above * vertical_scale, width, size, character, is_tall, vertical_scale / size)
    return LayoutBox(width, height, depth, (run,))


def _lay_out_root(body: LayoutBox) -> LayoutBox:
    height = max(body.height, 0.76) + 0.16
    sign = _lay_out_delimiter("√", height, body.depth + 0.02)
    thickness = 0.066 * min(sign.elements[0].size, _MAX_DELIMITER_SCALE)
    bar = build_rectangle_box("rule", body.width + 0.14, thickness)
    return position_boxes(
        [(0, 0, sign), (sign.width - 0.02, height - thickness, bar), (sign.width + 0.04, 0, body)]
    )


def _lay_out_brackets(body: LayoutBox, opening: str, closing: str) -> LayoutBox:
    if body.height + body.depth < _MAX_INLINE_HEIGHT:
        return join_horizontally([build_text_box(opening), body, build_text_box(closing)])
    half_height = max(body.height - MATH_AXIS_HEIGHT, body.depth + MATH_AXIS_HEIGHT) + 0.05
    if opening == "|":
        bar = join_horizontally(
            [
                build_spacer(0.12),
                build_rectangle_box(
                    "rule", _RULE_THICKNESS, MATH_AXIS_HEIGHT + half_height, half_height - MATH_AXIS_HEIGHT
                ),
                build_spacer(0.12),
            ]
        )
        return join_horizontally([bar, body, bar])
    return join_horizontally(
        [
            _lay_out_delimiter(opening, MATH_AXIS_HEIGHT + half_height, half_height - MATH_AXIS_HEIGHT),
            body,
            _lay_out_delimiter(closing, MATH_AXIS_HEIGHT + half_height, half_height - MATH_AXIS_HEIGHT),
        ]
    )


def _lay_out_matrix(columns: list[list[LayoutBox]], opens: bool, closes: bool) -> LayoutBox:
    space = build_spacer(_MATRIX_GAP)
    rows = [
        join_horizontally([part for cell in cells for part in (space, cell)][1:])
        for cells in zip(*columns, strict=True)
    ]
    body = stack_vertically(rows, 0.38)
    left, right = (
        build_rectangle_box(kind, 0.3, body.height + 0.15, body.depth + 0.15)
        for kind in ("opening", "closing")
    )
    ends = (left if opens else build_text_box("⋯ "), right if closes else build_text_box(" ⋯"))
    return join_horizontally(
        [build_spacer(0.1), ends[0], build_spacer(0.1), body, build_spacer(0.1), ends[1], build_spacer(0.1)]
    )
